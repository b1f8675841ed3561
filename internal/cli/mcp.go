package cli

import (
	"github.com/urfave/cli/v2"

	"webworks/internal/cli/shell"
	"webworks/internal/mcp"
)

func (p *program) mcpCommand() *cli.Command {
	return &cli.Command{
		Name:      "mcp",
		Usage:     "serve the Model Context Protocol on standard input and output",
		UsageText: "webworks mcp [--allow-env NAME]...\n\nwebworks mcp --allow-env SHOP_PASSWORD",
		Flags:     []cli.Flag{listFlag("allow-env", "let tasks and actions use the environment variable `NAME`")},
		Action: func(c *cli.Context) error {
			return mcp.Serve(p.Ctx, mcp.Config{Dir: p.Dir, Version: shell.Version(), AllowEnv: c.StringSlice("allow-env")}, p.In, p.Out)
		},
	}
}
