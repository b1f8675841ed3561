package cli

import (
	"slices"

	"github.com/urfave/cli/v2"

	"webworks/internal/cli/shell"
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
			shell.Switch("restart", "abandon the unfinished run, and start anew"),
			shell.Switch("again", "repeat a finished run that had a side effect"),
		}, rowsFlags()),
		Action: func(c *cli.Context) error {
			if c.NArg() != 1 {
				return shell.Usage("exec takes one task file, or - for standard input: webworks exec TASK")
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

// runFlags are those that exec and resume share.
func runFlags() []cli.Flag {
	return append(shell.RequestFlags(),
		&cli.StringFlag{Name: "state-file", Usage: "keep the state file at `PATH`"},
		&cli.StringFlag{Name: "cdp", Usage: "use the running browser at `URL`, and leave it running"},
		shell.Switch("headless", "show no window"),
		shell.Switch("headed", "show the browser's window"),
		shell.Switch("detach", "go on in the background; `webworks status --wait` gets the result"),
	)
}

func (p *program) request(c *cli.Context) (request runner.Request, err error) {
	request, err = p.Request(c, c.Args().First())
	if err == nil && request.Path != "" {
		// A file that a watcher has taken in has one run, whichever command names it.
		request.Key, err = watch.KeyOf(p.Dir, request.Path)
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
	if bad := runner.Check(p.Dir, request); len(bad) > 0 {
		return shell.Problems(bad)
	}
	request.UseEnvironment()
	client, err := host.For(p.Dir)
	if err != nil {
		return err
	}
	events := p.progress(request.Task)
	for {
		result, err := client.Run(p.Ctx, request, detach, events)
		if err != nil {
			return err
		}
		if !p.ask(result, &request) {
			if err := keep(result); err != nil {
				result.Warnings = append(result.Warnings, err.Error())
			}
			p.Finish(result, request.Task.Output)
			return nil
		}
	}
}

func (p *program) progress(task *schema.Task) func(runner.Event) {
	if p.JSON {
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
