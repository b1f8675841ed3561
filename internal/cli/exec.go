package cli

import (
	"slices"

	"github.com/urfave/cli/v2"

	"webworks/internal/cli/shell"
)

func execCommand(requests requestReader, launch launcher) *cli.Command {
	return &cli.Command{
		Name:      "exec",
		Usage:     "run a task, or go on with its unfinished run",
		UsageText: "webworks exec TASK|- [flags]\n\nwebworks exec order.json --var item=lamp\nwebworks exec order.json --confirm place-order --json\nwebworks exec enter.json --rows people.csv --key email --confirm save",
		Flags: slices.Concat(runFlags(), []cli.Flag{
			shell.Switch("restart", "abandon the unfinished run, and start anew"),
			shell.Switch("again", "repeat a finished run that had a side effect"),
		}, rowsFlags()),
		Action: launch.notifying(func(c *cli.Context, launch launcher) error {
			if c.NArg() != 1 {
				return shell.Usage("exec takes one task file, or - for standard input: webworks exec TASK")
			}
			if err := checkRowsFlags(c); err != nil {
				return err
			}
			request, err := requests.read(c)
			if err != nil {
				return err
			}
			request.Restart, request.Again = c.Bool("restart"), c.Bool("again")
			if c.IsSet("rows") {
				return launch.runRows(c, request)
			}
			return launch.run(c.Context, request, "", c.Bool("detach"))
		}),
	}
}

// runFlags are those that exec and resume share.
func runFlags() []cli.Flag {
	return append(shell.RequestFlags(),
		&cli.StringFlag{Name: "state-file", Usage: "keep the state file at `PATH`"},
		&cli.StringFlag{Name: "cdp", Usage: "use the running or hosted browser at `URL`, and leave it running"},
		shell.Switch("headless", "show no window"),
		shell.Switch("headed", "show the browser's window"),
		shell.Switch("detach", "go on in the background; get the result with status --wait"),
		notifyFlag(),
	)
}
