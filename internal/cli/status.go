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

func statusCommand(out *shell.Printer, dir string, requests requestReader) *cli.Command {
	return &cli.Command{
		Name:      "status",
		Usage:     "print the latest result again",
		UsageText: "webworks status [TASK] [--wait SECONDS]\n\nwebworks status order.json --wait 600 --json",
		Flags: []cli.Flag{
			&cli.Float64Flag{Name: "wait", Usage: "wait up to `SECONDS` for the run to stop, and exit as it did", DefaultText: "no wait"},
			&cli.StringSliceFlag{Name: "var", Usage: "pick the run that has this variable, as `NAME=VALUE`", KeepSpace: true},
		},
		Action: func(c *cli.Context) error { return status(c, out, dir, requests) },
	}
}

func status(c *cli.Context, out *shell.Printer, dir string, requests requestReader) error {
	if c.NArg() > 1 {
		return shell.Usage("status takes one task file at most: webworks status [TASK]")
	}
	request, err := requests.read(c)
	if err != nil {
		return err
	}
	deadline := time.Now().Add(time.Duration(c.Float64("wait") * float64(time.Second)))
	for {
		result, output, err := runner.Status(dir, &request)
		if errors.Is(err, runner.ErrNoRun) {
			return shell.Usage("there is no such run in this folder. Start one with `webworks exec TASK`")
		} else if err != nil {
			return err
		}
		if result.Outcome != schema.Running || !time.Now().Before(deadline) || c.Err() != nil {
			if out.Finish(result, output); !c.IsSet("wait") {
				out.Exit = 0
			}
			return nil
		}
		for runner.Running(dir, request.Key) && time.Now().Before(deadline) && c.Err() == nil {
			time.Sleep(min(statusInterval, time.Until(deadline)))
		}
	}
}
