package cli

import (
	"slices"

	"github.com/urfave/cli/v2"

	"webworks/internal/cli/shell"
	"webworks/internal/explore"
)

func resumeCommand(requests requestReader, launch launcher, explorations explorer) *cli.Command {
	return &cli.Command{
		Name:      "resume",
		Usage:     "go on with a blocked, interrupted or killed run",
		UsageText: "webworks resume [TASK] [flags]\n\nwebworks resume --confirm place-order\nwebworks resume order.json --answer 2",
		Flags: slices.Concat([]cli.Flag{
			&cli.StringFlag{Name: "answer", Usage: "reply to the blocker with an `OPTION`, a selector, or the secret that it asks for"},
			&cli.StringFlag{Name: "row", Usage: "go on with the row of this `KEY`, from exec --rows"},
			&cli.StringFlag{Name: "run", Usage: "go on with the run of this `RUN_ID`, and no other"},
			shell.Switch("decline", "end the run, and send nothing"),
			shell.Switch("by-user", "a person has looked at the escalation, or agrees to the weakened goal"),
		}, runFlags()),
		Action: launch.notifying(func(c *cli.Context, launch launcher) error {
			return resume(c, requests, launch, explorations)
		}),
	}
}

func resume(c *cli.Context, requests requestReader, launch launcher, explorations explorer) error {
	if c.NArg() > 1 {
		return shell.Usage("resume takes one task file at most: webworks resume [TASK]")
	}
	if c.IsSet("run") && c.String("run") == "" {
		return shell.Usage("--run takes the id of a run. `webworks runs` lists them")
	}
	if c.IsSet("row") && c.String("row") == "" {
		return shell.Usage("--row takes the name of a row. The table of `webworks exec TASK --rows FILE` has them")
	}
	if c.NArg() == 0 && !c.IsSet("state-file") && !c.IsSet("run") && explorations.isLatest() {
		if c.Bool("decline") {
			return shell.Usage("the latest run is an exploration, which cannot be declined and sends nothing until it is confirmed. " +
				"For a task's run, give --run RUN_ID")
		}
		answer := explore.Answer{Text: c.String("answer"), Confirm: c.StringSlice("confirm")}
		return explorations.resume(c.Context, answer)
	}
	request, err := requests.read(c)
	if err != nil {
		return err
	}
	request.Resume, request.Answer, request.ByUser, request.HandOver = true, c.String("answer"), c.Bool("by-user"), c.Bool("headed")
	request.Run, request.Decline = c.String("run"), c.Bool("decline")
	return launch.run(c.Context, request, c.String("row"), c.Bool("detach"))
}
