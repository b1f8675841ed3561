package cli

import (
	"github.com/urfave/cli/v2"

	"webworks/internal/cli/shell"
	"webworks/schema"
)

func (p *program) schemaCommand() *cli.Command {
	return &cli.Command{
		Name:      "schema",
		Usage:     "print the JSON Schema of task files, for editors and agents",
		UsageText: "webworks schema > web-task.schema.json",
		Before:    shell.NoArguments,
		Action: func(*cli.Context) error {
			_, err := p.Out.Write(schema.JSONSchema())
			return err
		},
	}
}
