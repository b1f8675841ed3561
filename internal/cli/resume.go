package cli

import (
	"errors"
	"slices"

	"github.com/urfave/cli/v2"

	"webworks/internal/cli/shell"
	"webworks/internal/explore"
	"webworks/runner"
)

func (p *program) resumeCommand() *cli.Command {
	return &cli.Command{
		Name:      "resume",
		Usage:     "go on with a blocked, interrupted or killed run",
		UsageText: "webworks resume [TASK] [flags]\n\nwebworks resume --confirm place-order\nwebworks resume order.json --answer 2",
		Flags: slices.Concat([]cli.Flag{
			&cli.StringFlag{Name: "answer", Usage: "reply to the blocker with an `OPTION`, a selector, or the secret that it asks for"},
			&cli.StringFlag{Name: "row", Usage: "go on with the row of this `KEY`, from exec --rows"},
			shell.Switch("by-user", "a person has looked at the escalation, or agrees to the weakened goal"),
		}, runFlags()),
		Action: p.resume,
	}
}

func (p *program) resume(c *cli.Context) error {
	if c.NArg() > 1 {
		return shell.Usage("resume takes one task file at most: webworks resume [TASK]")
	}
	if c.NArg() == 0 && !c.IsSet("state-file") && p.explorationIsLatest() {
		return p.explored(explore.Resume(p.Ctx, p.Dir, explore.Answer{Text: c.String("answer"), Confirm: c.StringSlice("confirm")}, p.say))
	}
	request, err := p.request(c)
	if err != nil {
		return err
	}
	request.Resume, request.Answer, request.ByUser, request.HandOver = true, c.String("answer"), c.Bool("by-user"), c.Bool("headed")
	if c.IsSet("row") {
		return p.resumeRow(c, request)
	}
	if err := runner.Recall(p.Dir, &request); errors.Is(err, runner.ErrNoRun) {
		return shell.Usage("there is no run to resume in this folder. Name the task to start it: webworks resume TASK")
	} else if err != nil {
		return err
	}
	if request.Task == nil {
		if request.Task, err = p.ReadTask(request.Path); err != nil {
			return err
		}
	}
	return p.run(request, c.Bool("detach"))
}
