package fleetcli

import (
	"fmt"
	"log/slog"

	"github.com/urfave/cli/v2"

	"webworks/internal/cli/shell"
	"webworks/internal/fleet"
	"webworks/internal/rows"
	"webworks/schema"
)

func (p program) submitCommand() *cli.Command {
	return &cli.Command{
		Name:      "submit",
		Usage:     "queue a task, or one run for each row, and print the id",
		UsageText: "webworks-fleet submit TASK|- [flags]\n\nwebworks-fleet submit order.json --var item=lamp --wait\nwebworks-fleet submit enter.json --rows people.csv --key email --confirm save",
		Flags: append(shell.RequestFlags(),
			&cli.StringFlag{Name: "rows", Usage: "run the task once for each row of a CSV, JSON Lines or .xlsx `FILE`"},
			&cli.StringFlag{Name: "sheet", Usage: "with --rows: read the workbook's sheet of this `NAME`"},
			&cli.StringFlag{Name: "key", Usage: "with --rows: know each row by this `COLUMN`, and not by its content"},
			&cli.StringFlag{Name: "round", Usage: "the `NAME` of this round, such as today's date; a new name runs the same task and rows again"},
			shell.Switch("wait", "return once every run is done or blocked"),
		),
		Action: p.submit,
	}
}

func (p program) submit(c *cli.Context) error {
	if c.NArg() != 1 {
		return shell.Usage("submit takes one task file, or - for standard input: webworks-fleet submit TASK")
	} else if (c.IsSet("key") || c.IsSet("sheet")) && c.String("rows") == "" {
		return shell.Usage("submit takes --key and --sheet only with --rows FILE")
	}
	request, err := p.Tasks.Request(c, c.Args().First())
	if err != nil {
		return err
	}
	options := rows.Options{File: c.String("rows"), Sheet: c.String("sheet"), Key: c.String("key")}
	submission, err := fleet.Prepare(p.Dir, request, options, c.String("round"))
	if err != nil {
		return asProblems(err)
	}
	return p.connected(slog.DiscardHandler, func(f *fleet.Fleet) error {
		id, known, err := f.Submit(p.Ctx, submission)
		if err != nil {
			return err
		}
		if known > 0 {
			p.say("Submitted before, and left as they are: %d. To confirm or mend them, use `webworks-fleet resume %s`.", known, id)
		}
		if p.warnIfUnserved(f); !c.Bool("wait") {
			p.ExitAs(schema.Running)
			return p.Answer(map[string]any{"task_id": request.Task.TaskID, "run_id": id, "outcome": schema.Running}, fmt.Sprintln(id))
		}
		p.say("Waiting for %s", id)
		status, err := f.Status(p.Ctx, id, true)
		if err != nil {
			return err
		}
		return p.print(status)
	})
}
