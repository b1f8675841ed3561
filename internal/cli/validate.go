package cli

import (
	"errors"
	"fmt"

	"github.com/urfave/cli/v2"

	"webworks/internal/cli/shell"
	"webworks/internal/report"
	"webworks/runner"
	"webworks/schema"
)

func (p *program) validateCommand() *cli.Command {
	return &cli.Command{
		Name:      "validate",
		Usage:     "check task files, and warn of weak steps",
		UsageText: "webworks validate TASK...\n\nwebworks validate order.json inbox/*.json",
		Action:    p.validate,
	}
}

func (p *program) validate(c *cli.Context) error {
	if c.NArg() == 0 {
		return shell.Usage("validate takes one task file or more: webworks validate TASK...")
	}
	result := &schema.Result{Outcome: schema.Done}
	for _, path := range c.Args().Slice() {
		task, err := p.ReadTask(path)
		bad, is := errors.AsType[shell.Problems](err)
		if err != nil && !is {
			return err
		}
		if task != nil {
			bad = runner.CheckTask(task)
		}
		if result.Problems = append(result.Problems, bad...); len(bad) > 0 {
			result.Outcome = schema.Invalid
			continue
		}
		for _, warning := range schema.Lint(task) {
			if result.Warnings = append(result.Warnings, warning.String()); !p.JSON {
				warning.Message = "warning: " + warning.Message
				fmt.Fprintln(p.Err, report.Text(warning.String()))
			}
		}
		if !p.JSON {
			fmt.Fprintf(p.Out, "%s is valid.\n", report.Text(path))
		}
	}
	p.Finish(result, schema.Output{})
	return nil
}
