package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"webworks/internal/cli/shell"
	"webworks/internal/live"
	"webworks/internal/record"
	"webworks/internal/request"
	"webworks/runner"
)

func recordCommand(out *shell.Printer) *cli.Command {
	return &cli.Command{
		Name:      "record",
		Usage:     "open a window, and write what you do there as a task",
		UsageText: "webworks record URL [-o TASK]\n\nwebworks record https://shop.example.com -o order.task.json",
		Flags: []cli.Flag{
			&cli.StringFlag{
				Name: "output", Aliases: []string{"o"}, Value: "recording.task.json", Usage: "write the task to `PATH`",
			},
		},
		Action: func(c *cli.Context) error { return recordTask(c, out) },
	}
}

func recordTask(c *cli.Context, out *shell.Printer) error {
	if c.NArg() != 1 {
		return shell.Usage("record takes the address to start at: webworks record URL")
	}
	start, path := live.WithScheme(c.Args().First()), c.String("output")
	switch u, err := url.Parse(start); {
	case err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https":
		return shell.Usage("record needs a web address, such as https://example.com/")
	case u.User != nil:
		return shell.Usage("the address holds a user or password, which would be written into the task. Leave it out")
	case path == "" || path == "-":
		return shell.Usage("record writes after every step, and so needs a file. Name one with -o")
	}
	task, err := record.Run(c.Context, record.Request{
		URL: start, Path: path, Machine: request.Machine(runner.ThisMachine()),
		Opened: func() {
			fmt.Fprintf(out.Err, "Recording to %s. Close the window, or press Ctrl-C, to finish.\n", path)
		},
	})
	switch {
	case errors.Is(err, fs.ErrExist):
		return shell.Usage("%s exists already, and was left as it is. Name another file with -o", path)
	case err != nil && task.Text != nil:
		fmt.Fprintf(out.Err, "The task could not be saved. Here it is:\n%s", task.Text)
		return err
	case err != nil && c.Err() == nil:
		return err
	case task.Steps == 0:
		return out.AnswerLines(map[string]any{"steps": 0}, []string{"Nothing was recorded, so no file was written."}, nil)
	}
	return reportRecorded(out, path, task)
}

func reportRecorded(out *shell.Printer, path string, task record.Task) error {
	secrets := live.VariablesIn(task.Task.Refs())
	var words []string
	for _, name := range secrets {
		words = append(words, name+"=…")
	}
	words = append(words, "webworks", "exec", commandWord(path))
	for _, name := range slices.Sorted(maps.Keys(task.Task.Vars)) {
		words = append(words, "--var", commandWord(name+"="+task.Task.Vars[name]))
	}
	command, steps := strings.Join(words, " "), len(task.Task.Setup)+len(task.Task.Steps)
	lines := []string{fmt.Sprintf("Wrote %s. Steps: %d", path, steps)}
	if len(secrets) > 0 {
		lines = append(lines, "It holds no password. Set: "+strings.Join(secrets, ", "))
	}
	if len(task.SideEffects) > 0 {
		lines = append(lines, "It asks before: "+strings.Join(task.SideEffects, ", "))
	}
	object := map[string]any{
		"path": path, "steps": steps, "command": command,
		"variables": append([]string{}, secrets...), "side_effects": append([]string{}, task.SideEffects...),
	}
	return out.AnswerLines(object, append(lines, "Run: "+command), task.Warnings)
}
