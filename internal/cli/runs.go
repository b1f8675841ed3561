package cli

import (
	"fmt"
	"strconv"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/urfave/cli/v2"

	"webworks/internal/cli/shell"
	"webworks/internal/report"
	"webworks/runner"
)

func runsCommand(out *shell.Printer, dir string) *cli.Command {
	return &cli.Command{
		Name:      "runs",
		Usage:     "list this folder's runs, or remove old finished ones",
		UsageText: "webworks runs\nwebworks runs --prune [--older-than 7d] [--downloads] [--dry-run]",
		Flags: []cli.Flag{
			shell.Switch("prune", "remove the folders of old runs that are done, declined or abandoned"),
			&cli.StringFlag{Name: "older-than", Usage: "with --prune: count as old after `AGE`, such as 30d, 12h or 0", Value: "7d"},
			shell.Switch("downloads", "with --prune: also remove runs that hold downloads, and their downloads"),
			shell.Switch("dry-run", "with --prune: only say what would be removed"),
		},
		Action: func(c *cli.Context) error { return listRuns(c, out, dir) },
	}
}

func listRuns(c *cli.Context, out *shell.Printer, dir string) error {
	if c.NArg() > 0 {
		return shell.Usage("runs takes no argument. To look at one run: webworks view RUN")
	}
	if c.Bool("prune") {
		return prune(c, out, dir)
	}
	for _, name := range []string{"older-than", "downloads", "dry-run"} {
		if c.IsSet(name) {
			return shell.Usage("--%s goes with --prune", name)
		}
	}
	runs, err := runner.Runs(dir)
	if err != nil {
		return err
	}
	text := "There is no run in this folder. Start one with `webworks exec TASK`.\n"
	if len(runs) > 0 {
		text = runTable(runs)
	}
	return out.Answer(map[string]any{"runs": runs}, text)
}

func runTable(runs []runner.RunInfo) string {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "RUN\tSTARTED\tSTEPS\tSTATE\tTASK")
	for _, run := range runs {
		state := string(run.State)
		if run.Category != "" {
			state += " (" + string(run.Category) + ")"
		}
		fmt.Fprintf(table, "%s\t%s\t%d\t%s\t%s\n", report.Text(run.ID), run.StartedAt.Local().Format("2006-01-02 15:04"), run.Steps, report.Text(state), report.Text(run.TaskID))
	}
	_ = table.Flush() // A builder takes everything.
	return text.String()
}

func prune(c *cli.Context, out *shell.Printer, dir string) error {
	given := c.String("older-than")
	age, err := time.ParseDuration(given)
	if days, inDays := strings.CutSuffix(given, "d"); inDays {
		var n uint64
		n, err = strconv.ParseUint(days, 10, 16)
		age = time.Duration(n) * 24 * time.Hour
	}
	if err != nil || age < 0 {
		return shell.Usage("--older-than %q is not an age. Write one such as 30d, 12h or 0", given)
	}
	dry := c.Bool("dry-run")
	removed, spared, err := runner.Prune(dir, runner.Pruning{Before: time.Now().Add(-age), Downloads: c.Bool("downloads"), DryRun: dry})
	if err != nil {
		return err
	}
	text := fmt.Sprintf("No finished run older than %s can be removed.\n", given)
	if len(removed) > 0 {
		text = map[bool]string{false: "Removed:\n", true: "Would remove:\n"}[dry] + runTable(removed)
	}
	if len(spared) > 0 {
		text += "Kept for their downloads, which may be the only copies; --downloads removes them too:\n" + runTable(spared)
	}
	return out.Answer(map[string]any{"removed": removed, "kept_for_downloads": spared, "dry_run": dry}, text)
}
