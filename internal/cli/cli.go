// Package cli is the command line: it parses, calls and prints. Each command has a file.
package cli

import (
	"slices"

	"github.com/urfave/cli/v2"

	"webworks/internal/cli/shell"
	"webworks/internal/host"
)

// App returns the commands of webworks.
func App(p *shell.Program) *cli.App {
	var (
		out, dir, tasks = &p.Printer, p.Dir, p.Tasks
		person          = asker{stdin: p.In, stderr: p.Err, disabled: p.JSON}
		requests        = requestReader{dir: dir, tasks: tasks}
		launch          = launcher{out: out, dir: dir, tasks: tasks, person: person}
		explorations    = explorer{out: out, dir: dir, tasks: tasks, person: person}
	)
	commands := slices.Concat(
		[]*cli.Command{
			execCommand(requests, launch), resumeCommand(requests, launch, explorations),
			statusCommand(out, dir, requests), stopCommand(out, dir), watchCommand(out, dir),
			validateCommand(out, tasks), initCommand(out), recordCommand(out), mendCommand(out, dir),
			schemaCommand(out.Out), doctorCommand(out, dir),
			{Name: host.Command, Hidden: true, Action: func(c *cli.Context) error { return host.Serve(c.Context, dir) }},
		},
		category("Live sessions", liveCommands(out, dir)...),
		category("Agents", mcpCommand(dir, p.In, out.Out), exploreCommand(explorations), skillCommand(out)),
		category("Records", viewCommand(out, dir, tasks), runsCommand(out, dir), serveCommand(out, tasks)),
		category("Scripts",
			exportCommand(out, tasks), solidifyCommand(out), replayCommand(out), importCommand(out, p.In)),
	)
	return &cli.App{
		Name:      "webworks",
		Usage:     "carry out a JSON web task in a real browser, with evidence for every step",
		UsageText: "webworks init form\nwebworks exec form.task.json\nwebworks resume --confirm STEP",
		Commands:  commands,
	}
}

func category(name string, commands ...*cli.Command) []*cli.Command {
	for _, c := range commands {
		c.Category = name
	}
	return commands
}
