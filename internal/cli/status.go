package cli

import (
	"errors"
	"time"

	"github.com/urfave/cli/v2"

	"webworks/internal/cli/shell"
	"webworks/runner"
	"webworks/schema"
)

const statusInterval = 100 * time.Millisecond

func (p *program) statusCommand() *cli.Command {
	return &cli.Command{
		Name:      "status",
		Usage:     "print the latest result again",
		UsageText: "webworks status [TASK] [--wait SECONDS]\n\nwebworks status order.json --wait 600 --json",
		Flags: []cli.Flag{
			&cli.Float64Flag{Name: "wait", Usage: "wait up to `SECONDS` for the run to stop, and exit as it did", DefaultText: "no wait"},
			&cli.StringSliceFlag{Name: "var", Usage: "mean the run with this variable, as `NAME=VALUE`", KeepSpace: true},
		},
		Action: p.status,
	}
}

func (p *program) status(c *cli.Context) error {
	if c.NArg() > 1 {
		return shell.Usage("status takes one task file at most: webworks status [TASK]")
	}
	request, err := p.request(c)
	if err != nil {
		return err
	}
	deadline := time.Now().Add(time.Duration(c.Float64("wait") * float64(time.Second)))
	for {
		result, output, err := runner.Status(p.Dir, &request)
		if errors.Is(err, runner.ErrNoRun) {
			return shell.Usage("there is no such run in this folder. Start one with `webworks exec TASK`")
		} else if err != nil {
			return err
		}
		if result.Outcome != schema.Running || !time.Now().Before(deadline) || p.Ctx.Err() != nil {
			if p.Finish(result, output); !c.IsSet("wait") {
				p.Exit = 0
			}
			return nil
		}
		for runner.Running(p.Dir, request.Key) && time.Now().Before(deadline) && p.Ctx.Err() == nil {
			time.Sleep(min(statusInterval, time.Until(deadline)))
		}
	}
}
