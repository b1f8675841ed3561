// Package cli is the command line: it parses, calls and prints. Each command has a file.
package cli

import (
	"slices"

	"github.com/urfave/cli/v2"

	"webworks/internal/cli/shell"
	"webworks/internal/host"
)

// program is one run of the command line.
type program struct{ *shell.Program }

// App returns the commands of webworks.
func App(base *shell.Program) *cli.App { return (&program{base}).app() }

func (p *program) app() *cli.App {
	commands := slices.Concat(
		[]*cli.Command{
			p.execCommand(), p.resumeCommand(), p.statusCommand(), p.stopCommand(), p.watchCommand(),
			p.validateCommand(), p.initCommand(), p.schemaCommand(), p.doctorCommand(),
			{Name: host.Command, Hidden: true, Action: func(*cli.Context) error { return host.Serve(p.Ctx, p.Dir) }},
		},
		category("Live sessions", p.liveCommands()...),
		category("Agents", p.mcpCommand(), p.exploreCommand(), p.skillCommand()),
		category("Records", p.viewCommand(), p.runsCommand(), p.serveCommand()),
		category("Scripts", p.exportCommand(), p.solidifyCommand(), p.replayCommand(), p.importCommand()),
	)
	return &cli.App{
		Name:      "webworks",
		Usage:     "carry out a JSON web task in a real Chromium, with evidence for every step",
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
