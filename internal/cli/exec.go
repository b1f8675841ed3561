package cli

import (
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"webworks/internal/host"
	"webworks/internal/report"
	"webworks/internal/watch"
	"webworks/runner"
	"webworks/schema"
)

func (p *program) execCommand() *cli.Command {
	return &cli.Command{
		Name:      "exec",
		Usage:     "run a task, or go on with its unfinished run",
		UsageText: "webworks exec TASK|- [flags]\n\nwebworks exec order.json --var item=lamp\nwebworks exec order.json --confirm place-order --json\nwebworks exec enter.json --rows people.csv --key email --confirm save",
		Flags: slices.Concat(runFlags(), []cli.Flag{
			switchFlag("restart", "abandon the unfinished run, and start anew"),
			switchFlag("again", "repeat a finished run that had a side effect"),
		}, rowsFlags()),
		Action: func(c *cli.Context) error {
			if c.NArg() != 1 {
				return usage("exec takes one task file, or - for standard input: webworks exec TASK")
			}
			if err := checkRowsFlags(c); err != nil {
				return err
			}
			request, err := p.request(c)
			if err != nil {
				return err
			}
			request.Restart, request.Again = c.Bool("restart"), c.Bool("again")
			if c.IsSet("rows") {
				return p.runRows(c, request)
			}
			return p.run(request, c.Bool("detach"))
		},
	}
}

func switchFlag(name, usage string) cli.Flag {
	return &cli.BoolFlag{Name: name, Usage: usage, DisableDefaultText: true}
}

// runFlags are those that exec and resume share.
func runFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringSliceFlag{Name: "var", Usage: "set a variable of the task, as `NAME=VALUE`", KeepSpace: true},
		&cli.StringSliceFlag{Name: "confirm", Usage: "agree to the side effect of `STEP`", KeepSpace: true},
		&cli.StringFlag{Name: "profile", Usage: "override the task's `PROFILE`: turbo, balanced or deep"},
		&cli.StringFlag{Name: "capture", Usage: "keep this `MODE` of record: off, metadata, screenshots or trace"},
		&cli.StringFlag{Name: "state-file", Usage: "keep the state file at `PATH`"},
		&cli.StringFlag{Name: "cdp", Usage: "use the running browser at `URL`, and leave it running"},
		switchFlag("headless", "show no window"),
		switchFlag("headed", "show the browser's window"),
		switchFlag("detach", "go on in the background; `webworks status --wait` gets the result"),
	}
}

// request reads the shared flags, and the task where one is named. It reports all their problems at once.
func (p *program) request(c *cli.Context) (request runner.Request, err error) {
	request.Confirm = c.StringSlice("confirm")
	request.Settings = runner.Settings{
		Profile:   schema.Profile(strings.ToLower(c.String("profile"))),
		Capture:   strings.ToLower(c.String("capture")),
		CDP:       c.String("cdp"),
		StateFile: c.String("state-file"),
		Vars:      map[string]string{},
	}
	var bad problems
	for _, pair := range c.StringSlice("var") {
		name, value, found := strings.Cut(pair, "=")
		if !found || name == "" {
			bad = append(bad, schema.Problem{Path: "--var", Message: "write a variable as NAME=VALUE"})
		}
		request.Vars[name] = value
	}
	if headless, headed := c.Bool("headless"), c.Bool("headed"); headless && headed {
		bad = append(bad, schema.Problem{Path: "--headed", Message: "it contradicts --headless. Give one of them"})
	} else if headless || headed {
		request.Headless = &headless
	}
	if path := c.Args().First(); path != "" {
		if request.Task, err = p.readTask(path); path != "-" {
			request.Path = path
		}
	}
	if more, is := err.(problems); is { //nolint:errorlint // readTask wraps nothing.
		bad = append(bad, more...)
	}
	if len(bad) > 0 {
		return request, bad
	}
	if err == nil && request.Path != "" {
		// A file that a watcher has taken in has one run, whichever command names it.
		request.Key, err = watch.KeyOf(p.dir, request.Path)
	}
	return request, err
}

func (p *program) run(request runner.Request, detach bool) error {
	if watch.IsKey(request.Key) {
		return p.runWatched(request, detach)
	}
	return p.carryOut(request, detach, func(*schema.Result) error { return nil })
}

// carryOut has the host carry out a request, and prints its progress and, after keep has had it, its
// result. At a terminal it asks what a program would answer with another command.
func (p *program) carryOut(request runner.Request, detach bool, keep func(*schema.Result) error) error {
	if bad := runner.Check(p.dir, request); len(bad) > 0 {
		return problems(bad)
	}
	request.UseEnvironment()
	client, err := host.For(p.dir)
	if err != nil {
		return err
	}
	events := p.progress(request.Task)
	for {
		result, err := client.Run(p.ctx, request, detach, events)
		if err != nil {
			return err
		}
		if !p.ask(result, &request) {
			if err := keep(result); err != nil {
				result.Warnings = append(result.Warnings, err.Error())
			}
			p.finish(result, request.Task.Output)
			return nil
		}
	}
}

func (p *program) progress(task *schema.Task) func(runner.Event) {
	if p.json {
		return nil
	}
	progress, understood := report.NewProgress(p.Err, task.ResponseQuality), false
	return func(e runner.Event) {
		switch {
		case e.Understanding != nil && !understood:
			progress.Understanding(*e.Understanding)
			understood = true
		case e.Step != nil:
			progress.Step(*e.Step, e.Next)
		case e.Note != "":
			progress.Note(e.Note)
		}
	}
}
