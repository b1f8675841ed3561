package cli

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"webworks/internal/host"
	"webworks/internal/report"
	"webworks/internal/rows"
	"webworks/runner"
	"webworks/schema"
)

const barWidth = 24

func rowsFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "rows", Usage: "run the task once for each row of a CSV or JSON Lines `FILE`"},
		&cli.StringFlag{Name: "key", Usage: "with --rows: know each row by this `COLUMN`, and not by its content"},
		&cli.IntFlag{Name: "jobs", Value: 1, Usage: "with --rows: run `N` rows at once"},
		&cli.IntFlag{Name: "limit", Usage: "with --rows: run at most `N` of the rows that are not done", DefaultText: "all"},
		&cli.Float64Flag{Name: "rate", Usage: "with --rows: begin at most `PER_MINUTE` rows in a minute", DefaultText: "no limit"},
		switchFlag("by-user", "with --rows: a person says that the new rows are no corrections, and has looked at the escalated ones"),
	}
}

func checkRowsFlags(c *cli.Context) error {
	var bad problems
	for _, flag := range rowsFlags()[1:] {
		if name := flag.Names()[0]; c.IsSet(name) && !c.IsSet("rows") {
			bad = append(bad, schema.Problem{Path: "--" + name, Message: "exec takes it only with --rows FILE"})
		}
	}
	for _, name := range []string{"jobs", "limit", "rate"} {
		// A rate so low that its interval overflows is none either.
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

func asProblems(err error) error {
	if bad, is := errors.AsType[rows.Invalid](err); is {
		return problems(bad)
	}
	return err
}

func (p *program) runRows(c *cli.Context, request runner.Request) error {
	request.ByUser = c.Bool("by-user")
	request.UseEnvironment()
	client, err := host.For(p.dir)
	if err != nil {
		return err
	}
	batch, err := rows.Open(p.ctx, p.dir, request, rows.Options{File: c.String("rows"), Key: c.String("key"), Jobs: c.Int("jobs"), Limit: c.Int("limit"), Rate: c.Float64("rate")})
	if err != nil {
		return asProblems(err)
	}
	defer func() { _ = batch.Close() }()
	kept := client.Keep(slices.Collect(maps.Keys(request.Secrets)))
	defer kept.Release()
	summary, err := batch.Run(p.ctx, kept, p.progressBar())
	if err != nil {
		return err
	}
	if p.exit = exitStatus(p.ctx, summary.Outcome); p.json {
		return report.Object(p.Out, summary)
	}
	if isTerminal(p.Err) {
		fmt.Fprint(p.Err, "\r\x1b[K")
	}
	if summary.Results == "" {
		report.Blocker(p.Err, summary.Blocker)
		return nil
	}
	defer p.printSummary(summary)
	return batch.WriteTable(p.Out, isTerminal(p.Out))
}

// progressBar redraws one line on a terminal. Elsewhere it writes a line for each tenth.
func (p *program) progressBar() func(rows.Progress) {
	began, terminal, erase := time.Now(), isTerminal(p.Err), ""
	if terminal {
		erase = "\r\x1b[K"
	}
	return func(at rows.Progress) {
		if p.json {
			return
		}
		if need := at.Row; need != nil {
			fmt.Fprintf(p.Err, "%sRow %s, line %d: %s %s\n", erase, report.Text(need.Row), need.Line, need.Outcome, need.Category)
		}
		full := barWidth * at.Ended / at.Total
		left := time.Since(began) / time.Duration(at.Ended) * time.Duration(at.Total-at.Ended)
		bar := fmt.Sprintf("[%s%s] %d/%d, %d stuck, %s left", strings.Repeat("#", full), strings.Repeat("-", barWidth-full), at.Ended, at.Total, at.Stuck, left.Round(time.Second))
		if terminal {
			fmt.Fprint(p.Err, erase, bar)
		} else if 10*at.Ended/at.Total > 10*(at.Ended-1)/at.Total {
			fmt.Fprintln(p.Err, bar)
		}
	}
}

func (p *program) printSummary(s *rows.Summary) {
	line := func(format string, arguments ...any) {
		fmt.Fprintln(p.Err, report.Text(fmt.Sprintf(format, arguments...)))
	}
	n := s.Rows
	line("Rows: %d. Done: %d (%d earlier). Blocked: %d (%d in doubt). Failed: %d. Pending: %d.", n.Total, n.Done, n.Earlier, n.Blocked, n.InDoubt, n.Failed, n.Pending)
	for _, need := range s.Needs {
		line("Row %s, line %d: %s", need.Row, need.Line, need.Question)
		for _, option := range need.Options {
			line("  %s) %s", option.ID, option.Label)
		}
		line("  To go on: %s", need.Next)
	}
	if more := s.More["needs"]; more > 0 {
		line("… and %d more, which the table has with their commands.", more)
	}
	if s.Outcome == schema.NeedsConfirmation {
		line("The first row that waits:")
		report.Blocker(p.Err, s.Blocker)
	}
	for _, warning := range s.Warnings {
		line("Warning: %s.", warning)
	}
	if s.Stopped != "" {
		line("Stopped early: %s.", s.Stopped)
	}
	if s.Next != "" {
		line("For all the rows that are left: %s", s.Next)
	}
	line("Table: %s", s.Results)
}

// resumeRow answers one row of a batch, and brings the batch's table up to date.
func (p *program) resumeRow(c *cli.Context, request runner.Request) error {
	if request.Task == nil {
		return usage("--row needs the task: webworks resume TASK --row KEY")
	}
	one, err := rows.Find(p.dir, request, c.String("row"))
	if err != nil {
		return asProblems(err)
	}
	return p.carryOut(one.Request, c.Bool("detach"), func(result *schema.Result) error {
		result.Blocker = rows.ForRow(result.Blocker, c.String("row"))
		return asProblems(one.Refresh(p.ctx))
	})
}
