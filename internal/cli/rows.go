package cli

import (
	"fmt"
	"maps"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"webworks/internal/cli/shell"
	"webworks/internal/host"
	"webworks/internal/notify"
	"webworks/internal/report"
	"webworks/internal/rows"
	"webworks/runner"
	"webworks/schema"
)

const barWidth = 24

func rowsFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "rows", Usage: "run the task once for each row of a CSV, JSON Lines or .xlsx `FILE`"},
		&cli.StringFlag{Name: "sheet", Usage: "with --rows: read the workbook's sheet of this `NAME`"},
		&cli.StringFlag{Name: "key", Usage: "with --rows: know each row by this `COLUMN`, and not by its content"},
		shell.Switch("changed", "with --rows and --key: run a done row again if its values have changed"),
		shell.Switch("drafts", "with --rows: draft every row, for the inbox, instead of stopping at three drafts"),
		&cli.IntFlag{Name: "jobs", Value: 1, Usage: "with --rows: run `N` rows at once"},
		&cli.IntFlag{Name: "limit", Usage: "with --rows: run at most `N` of the rows that are not done", DefaultText: "all"},
		&cli.Float64Flag{Name: "rate", Usage: "with --rows: begin at most `PER_MINUTE` rows in a minute", DefaultText: "no limit"},
		shell.Switch("by-user", "with --rows: a person has checked that new rows do not correct done ones, and has looked at the escalated ones"),
	}
}

func checkRowsFlags(c *cli.Context) error {
	var bad shell.Problems
	for _, flag := range rowsFlags()[1:] {
		if name := flag.Names()[0]; c.IsSet(name) && !c.IsSet("rows") {
			bad = append(bad, schema.Problem{Path: "--" + name, Message: "exec takes it only with --rows FILE"})
		}
	}
	if c.Bool("changed") && c.IsSet("rows") && c.String("key") == "" {
		message := "it needs --key COLUMN, to tell a changed row from a new one"
		bad = append(bad, schema.Problem{Path: "--changed", Message: message})
	}
	for _, name := range []string{"jobs", "limit", "rate"} {
		// A rate so low that its interval overflows is refused too.
		if c.IsSet(name) && !(c.Float64(name) >= 1e-3) { // Written so that NaN fails too.
			bad = append(bad, schema.Problem{Path: "--" + name, Message: "it must be above 0"})
		}
	}
	if c.IsSet("rows") && (c.Bool("detach") || c.Args().First() == "-") {
		bad = append(bad, schema.Problem{Path: "--rows", Message: "it needs a task in a file, and cannot be given --detach. Run the command in the background instead"})
	}
	if len(bad) > 0 {
		return bad
	}
	return nil
}

func (l launcher) runRows(c *cli.Context, request runner.Request) error {
	debug.SetGCPercent(rows.GCPercent)
	request.ByUser = c.Bool("by-user")
	request.UseEnvironment()
	client, err := host.For(l.dir)
	if err != nil {
		return err
	}
	batch, err := rows.Open(c.Context, l.dir, request, rows.Options{
		File: c.String("rows"), Sheet: c.String("sheet"), Key: c.String("key"), Changed: c.Bool("changed"),
		Drafts: c.Bool("drafts"), Jobs: c.Int("jobs"), Limit: c.Int("limit"), Rate: c.Float64("rate"),
	})
	if err != nil {
		return asProblems(err)
	}
	defer func() { _ = batch.Close() }()
	kept := client.Keep(slices.Collect(maps.Keys(request.Secrets)))
	defer kept.Release()
	summary, err := batch.Run(c.Context, kept, progressBar(l.out))
	if err != nil {
		return err
	}
	summary.Warnings = append(summary.Warnings, l.post(c.Context, notify.OfBatch(summary))...)
	l.out.ExitAs(summary.Outcome)
	if l.out.JSON {
		return report.Object(l.out.Out, summary)
	}
	if shell.IsTerminal(l.out.Err) {
		fmt.Fprint(l.out.Err, "\r\x1b[K")
	}
	if summary.Results == "" {
		report.Blocker(l.out.Err, summary.Blocker)
		return nil
	}
	defer summary.Write(l.out.Err)
	return batch.WriteTable(l.out.Out, shell.IsTerminal(l.out.Out))
}

// progressBar redraws one line on a terminal. Elsewhere it writes a line for each tenth.
func progressBar(out *shell.Printer) func(rows.Progress) {
	began, terminal, erase := time.Now(), shell.IsTerminal(out.Err), ""
	if terminal {
		erase = "\r\x1b[K"
	}
	return func(at rows.Progress) {
		if out.JSON {
			return
		}
		if need := at.Row; need != nil {
			fmt.Fprintf(out.Err, "%sRow %s, line %d: %s %s\n",
				erase, report.Text(need.Row), need.Line, need.Outcome, need.Category)
		}
		full := barWidth * at.Ended / at.Total
		left := time.Since(began) / time.Duration(at.Ended) * time.Duration(at.Total-at.Ended)
		bar := fmt.Sprintf("[%s%s] %d/%d, %d stuck, %s left", strings.Repeat("#", full), strings.Repeat("-", barWidth-full), at.Ended, at.Total, at.Stuck, left.Round(time.Second))
		if terminal {
			fmt.Fprint(out.Err, erase, bar)
		} else if 10*at.Ended/at.Total > 10*(at.Ended-1)/at.Total {
			fmt.Fprintln(out.Err, bar)
		}
	}
}
