package fleetcli

import (
	"log/slog"

	"github.com/urfave/cli/v2"

	"webworks/internal/cli/shell"
	"webworks/internal/fleet"
)

func (p program) statusCommand() *cli.Command {
	return &cli.Command{
		Name:      "status",
		Usage:     "print the result of a run, or the table of a batch",
		UsageText: "webworks-fleet status ID [--wait]",
		Flags:     []cli.Flag{shell.Switch("wait", "wait until every run is done or blocked, and exit as the worst did")},
		Action: func(c *cli.Context) error {
			if c.NArg() != 1 {
				return shell.Usage("status takes the id that submit printed: webworks-fleet status ID")
			}
			return p.connected(slog.DiscardHandler, func(f *fleet.Fleet) error {
				status, err := f.Status(p.Ctx, c.Args().First(), c.Bool("wait"))
				if err != nil {
					return err
				}
				if err = p.print(status); !c.Bool("wait") {
					p.Exit = 0
				}
				return err
			})
		},
	}
}
