package cli

import (
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"webworks/internal/cli/shell"
	"webworks/internal/mend"
	"webworks/internal/report"
	"webworks/internal/watch"
)

func mendCommand(out *shell.Printer, dir string) *cli.Command {
	return &cli.Command{
		Name:      "mend",
		Usage:     "print, as a diff, the selectors that healing and answers have found better",
		UsageText: "webworks mend TASK [--write]\n\nwebworks mend order.json\nwebworks mend order.json --write",
		Flags:     []cli.Flag{shell.Switch("write", "write the selectors into the task's files, and change nothing else")},
		Action:    func(c *cli.Context) error { return mendTask(c, out, dir) },
	}
}

func mendTask(c *cli.Context, out *shell.Printer, dir string) error {
	path := c.Args().First()
	if c.NArg() != 1 || path == "-" {
		return shell.Usage("mend takes one task file: webworks mend TASK")
	}
	m, err := mend.Find(dir, path)
	if err != nil {
		return asProblems(err)
	}
	written := c.Bool("write") && len(m.Changes) > 0
	if written {
		if err := refuseWatched(dir, m.Files()); err != nil {
			return err
		}
		if err := m.Write(); err != nil {
			return err
		}
	}
	warnings := []string{}
	for _, left := range m.Left {
		warnings = append(warnings, left.String())
	}
	object := map[string]any{"changes": m.Changes, "diff": m.Diff(), "written": written, "warnings": warnings}
	if err := out.Answer(object, m.Diff()); err != nil || out.JSON {
		return err
	}
	for _, warning := range warnings {
		fmt.Fprintln(out.Err, "webworks: warning:", report.Text(warning))
	}
	fmt.Fprintln(out.Err, report.Text(mendSummary(m, path, written)))
	return nil
}

func refuseWatched(dir string, files []string) error {
	for _, file := range files {
		if key, err := watch.KeyOf(dir, file); err != nil {
			return err
		} else if key != "" {
			return shell.Usage("%s is watched, and a watcher runs an edited task anew, with its side effects. "+
				"Mend a copy outside its folder", file)
		}
	}
	return nil
}

func mendSummary(m *mend.Mending, path string, written bool) string {
	switch {
	case written:
		return "Mended " + strings.Join(m.Files(), ", ") + "."
	case len(m.Changes) > 0:
		return "To put this in the task: webworks mend " + report.ShellWord(path) + " --write"
	case len(m.Left) > 0:
		return "There is nothing else to mend."
	}
	return "Nothing to mend: no step of " + path + ", as it is written now, " +
		"last passed in this folder by healing or an answer."
}
