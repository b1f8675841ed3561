// Package cli is the command line: it parses, calls and prints. Each command has a file.
package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"webworks/internal/host"
	"webworks/schema"
	"webworks/selectors/nearest"
)

// version is set by the release build.
var version string

// Streams are a command's standard streams.
type Streams struct {
	In       *os.File
	Out, Err io.Writer
}

// program is one run of the command line.
type program struct {
	Streams
	ctx context.Context
	// dir is the working directory.
	dir string
	// json says that standard output is one JSON object, whatever happens.
	json bool
	// exit is the status that the command has earned so far.
	exit int
}

// Main runs a command, and returns its exit status. Ending ctx interrupts it.
func Main(ctx context.Context, args []string, streams Streams) int {
	p := &program{Streams: streams, ctx: ctx, json: wantsJSON(args)}
	var err error
	if p.dir, err = workingDirectory(); err == nil {
		app := p.app()
		err = p.runApp(app, flagsFirst(app, args))
	}
	if err != nil {
		p.fail(err)
	}
	return p.exit
}

// runApp also keeps --help and --version within the one object that --json promises.
func (p *program) runApp(app *cli.App, args []string) error {
	var help strings.Builder
	if p.json {
		app.Writer = &help
	}
	err := app.RunContext(p.ctx, args)
	if _, unknownTopic := err.(cli.ExitCoder); unknownTopic && strings.HasPrefix(err.Error(), "No help topic") { //nolint:errorlint // The parser wraps nothing.
		return usage("%v. See `webworks --help`", err)
	}
	if err == nil && help.Len() > 0 {
		return p.answer(map[string]any{"text": help.String()}, "")
	}
	return err
}

// wantsJSON reads the one flag that must hold even where the others cannot be parsed.
func wantsJSON(args []string) (wanted bool) {
	for _, arg := range args {
		if arg == "--" {
			break
		}
		if name, value, _ := strings.Cut(arg, "="); name == "--json" || name == "-json" {
			wanted, _ = strconv.ParseBool(cmp.Or(value, "true"))
		}
	}
	return wanted
}

// noArguments refuses what a command would otherwise ignore, such as a task after stop.
func noArguments(c *cli.Context) error {
	if c.NArg() > 0 {
		return usage("%s takes no arguments, and was given %q", c.Command.Name, c.Args().First())
	}
	return nil
}

func (p *program) app() *cli.App {
	commands := slices.Concat(
		[]*cli.Command{
			p.execCommand(), p.resumeCommand(), p.statusCommand(), p.stopCommand(), p.watchCommand(),
			p.validateCommand(), p.initCommand(), p.schemaCommand(), p.doctorCommand(),
			{Name: host.Command, Hidden: true, Action: func(*cli.Context) error { return host.Serve(p.ctx, p.dir) }},
		},
		category("Live sessions", p.liveCommands()...),
		category("Agents", p.mcpCommand(), p.exploreCommand(), p.skillCommand()),
		category("Records", p.viewCommand(), p.runsCommand(), p.serveCommand()),
		category("Scripts", p.exportCommand(), p.solidifyCommand(), p.replayCommand(), p.importCommand()),
	)
	for _, c := range commands {
		c.Flags = append(c.Flags, jsonFlag())
		c.HideHelpCommand, c.OnUsageError = true, usageError
	}
	return &cli.App{
		Name:                      "webworks",
		Usage:                     "carry out a JSON web task in a real Chromium, with evidence for every step",
		UsageText:                 "webworks init form\nwebworks exec form.task.json\nwebworks resume --confirm STEP",
		Description:               exitStatusHelp,
		Version:                   buildVersion(),
		Commands:                  commands,
		Flags:                     []cli.Flag{jsonFlag()},
		Reader:                    p.In,
		Writer:                    p.Out,
		ErrWriter:                 p.Err,
		DisableSliceFlagSeparator: true,
		EnableBashCompletion:      true,
		OnUsageError:              usageError,
		ExitErrHandler:            func(*cli.Context, error) {},
		Action:                    unknownCommand,
	}
}

func category(name string, commands ...*cli.Command) []*cli.Command {
	for _, c := range commands {
		c.Category = name
	}
	return commands
}

func jsonFlag() cli.Flag {
	return &cli.BoolFlag{Name: "json", Usage: "print exactly one JSON object on standard output", DisableDefaultText: true}
}

func buildVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		return info.Main.Version
	}
	return version
}

// usage is a mistake on the command line.
func usage(format string, arguments ...any) error {
	return problems{{Message: fmt.Sprintf(format, arguments...)}}
}

func usageError(c *cli.Context, err error, _ bool) error {
	name, unknown := strings.CutPrefix(err.Error(), "flag provided but not defined: -")
	help := "See `" + strings.TrimSpace(c.Command.HelpName) + " --help`"
	if !unknown {
		return usage("%v. %s", err, help)
	}
	var names []string
	for _, flag := range c.Command.Flags {
		names = append(names, flag.Names()[0])
	}
	if near, found := nearest.Name(name, names); found {
		return usage("there is no flag --%s. Did you mean --%s?", name, near)
	}
	return usage("there is no flag --%s. %s", name, help)
}

func unknownCommand(c *cli.Context) error {
	name := c.Args().First()
	if name == "" {
		if c.Bool("json") {
			return usage("no command was given. See `webworks --help`")
		}
		return cli.ShowAppHelp(c)
	}
	var names []string
	for _, command := range c.App.VisibleCommands() {
		names = append(names, command.Name)
	}
	if near, found := nearest.Name(name, names); found {
		return usage("there is no command %q. Did you mean %q?", name, near)
	}
	return usage("there is no command %q. To run a task: webworks exec TASK. See `webworks --help`", name)
}

// flagsFirst moves a command's flags ahead of its arguments, where the parser looks for them.
func flagsFirst(app *cli.App, args []string) []string {
	at := slices.IndexFunc(args[1:], func(arg string) bool { return !strings.HasPrefix(arg, "-") }) + 1
	command := app.Command(args[at])
	if at == 0 || command == nil || slices.Contains(args, "--generate-bash-completion") {
		return args
	}
	takesValue := func(arg string) bool {
		return slices.ContainsFunc(command.Flags, func(flag cli.Flag) bool {
			described, ok := flag.(cli.DocGenerationFlag)
			return ok && described.TakesValue() && slices.Contains(flag.Names(), strings.TrimLeft(arg, "-"))
		})
	}
	flags, positional := slices.Clone(args[:at+1]), []string{"--"}
	for rest := args[at+1:]; len(rest) > 0; rest = rest[1:] {
		switch arg := rest[0]; {
		case arg == "--":
			return slices.Concat(flags, positional, rest[1:])
		case !isFlag(arg):
			positional = append(positional, arg)
		case slices.Contains(cli.HelpFlag.Names(), strings.TrimLeft(arg, "-")):
			// The parser would take a file name for the topic.
			return append(flags, arg)
		case !takesValue(arg):
			flags = append(flags, arg)
		case len(rest) == 1:
			return append(flags, arg)
		default:
			flags, rest = append(flags, arg, rest[1]), rest[1:]
		}
	}
	return append(flags, positional...)
}

// isFlag is false for "-", which is standard input, and for a negative number.
func isFlag(arg string) bool {
	return len(arg) > 1 && arg[0] == '-' && (arg[1] < '0' || arg[1] > '9')
}

// problems is bad input, which ends a command as INVALID.
type problems []schema.Problem

func (p problems) Error() string { return p[0].String() }

func (p *program) fail(err error) {
	result := &schema.Result{Outcome: schema.Error, Error: err.Error()}
	if bad, is := errors.AsType[problems](err); is {
		result = &schema.Result{Outcome: schema.Invalid, Problems: bad}
	} else if _, is := errors.AsType[interruption](err); is {
		result = &schema.Result{Outcome: schema.Interrupted}
	}
	p.finish(result, schema.Output{})
}
