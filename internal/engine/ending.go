package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"webworks/internal/browser"
	"webworks/internal/engine/block"
	"webworks/internal/engine/credentials"
	"webworks/internal/engine/recording"
	"webworks/internal/journal"
	"webworks/internal/page"
	"webworks/internal/report"
	"webworks/internal/request"
	"webworks/internal/runs"
	"webworks/schema"
)

// interruptedBy reports whether an error is the one with which the caller has ended ctx.
func interruptedBy(ctx context.Context, err error) bool {
	return ctx.Err() != nil && errors.Is(err, context.Cause(ctx))
}

// end turns what a command's work has returned into the command's end, in r.out. It returns the block, if any.
func (r *run) end(ctx context.Context, reply reply, err error) *block.Block {
	b, end := block.In(err), &r.out.end
	if errors.Is(err, errTimeLimit) {
		b = r.timeLimitBlock(reply)
	}
	switch problems, invalid := errors.AsType[request.Invalid](err); {
	case err == nil:
		end.Outcome = schema.Done
	case errors.Is(err, errDeclined):
		end.Outcome = schema.Declined
	case b != nil:
		end.Outcome, end.Question, end.Step = schema.NeedsMentor, b.Question, b.Step
		end.Blocker = b.Blocker(r.journal.History, r.commands())
		if b.Category == schema.ConfirmationRequired {
			end.Outcome = schema.NeedsConfirmation
		}
	case interruptedBy(ctx, err):
		end.Outcome = schema.Interrupted
	case invalid:
		end.Outcome, end.Error = schema.Invalid, problems.Error()
	default:
		end.Outcome, end.Error = schema.Error, r.explain(err)
	}
	return b
}

// decline ends the run. Closing its tab cancels whatever is held there.
func (r *run) decline() error {
	ledger := r.session.ledger
	ledger.Decline()
	r.recording.Detach()
	r.session.closeTab()
	if sent := ledger.Sent(); len(sent) > 0 {
		r.out.warn("before it was declined, the run had sent, or may have sent: %s", block.List(sent))
	}
	return errDeclined
}

func (r *run) timeLimitBlock(reply reply) *block.Block {
	b := &block.Block{
		Category: schema.Timeout,
		Cause:    fmt.Sprintf("The time limit of %d seconds has passed.", r.task.Constraints.TimeoutSeconds),
		Advice:   "Resume to go on, or raise constraints.timeout_seconds.",
	}
	if u := r.out.at; u != nil {
		b.StepID = u.Step.ID
		// The question that was asked about this step can still be answered.
		if reply.asked == nil || reply.asked.Key != u.Key {
			b.Question = block.Maker{Plan: r.plan}.Question(*u, b.Category)
		}
	}
	return b
}

func (r *run) explain(err error) string {
	for _, lost := range []error{browser.ErrClosed, page.ErrNoTab} {
		if errors.Is(err, lost) && r.session.tab != nil {
			return fmt.Sprintf("%v. The run's progress is kept, and `%s` goes on", lost, r.commands().Resume)
		}
	}
	return err.Error()
}

// commands spells the commands on this run, which reach no other.
func (r *run) commands() report.Commands {
	path := r.request.Path
	c := report.Commands{Resume: "webworks resume", Run: "webworks exec " + report.ShellWord(cmp.Or(path, "-"))}
	if path != "" {
		c.Resume += " " + report.ShellWord(path)
	}
	if r.journal != nil && r.journal.Begun() {
		c.Resume += " --run " + r.journal.Begin.RunID
	}
	if masked := browser.MaskAddress(r.request.CDP); browser.IsMasked(masked) {
		flag := " --cdp " + report.ShellWord(masked)
		c.Resume, c.Run = c.Resume+flag, c.Run+flag
	}
	for _, name := range slices.Sorted(maps.Keys(r.request.Vars)) {
		value := r.request.Vars[name]
		if r.out.masker.Contains(value) {
			value = "…"
		}
		c.Run += " --var " + report.ShellWord(name+"="+value)
	}
	return c
}

// result is the run's result as it may be shown. Every result passes through here to be masked.
func (r *run) result(end *journal.End) *schema.Result {
	result, m := runs.Result(&r.journal.Progress, end), r.out.masker
	result.TaskID = r.task.TaskID
	warn := func(format string, name string) { result.Warnings = append(result.Warnings, fmt.Sprintf(format, name)) }
	for _, member := range result.Data.Record {
		if _, changed := m.MaskDatum(member.Value); changed {
			warn("step %s: a secret was masked in the extracted data", member.Name)
		}
	}
	if result.Outcome == schema.Done {
		for _, name := range report.UnknownFields(r.task.Output, result) {
			warn("output.fields names %q, which the result does not have, so its value is null", name)
		}
	}
	return m.MaskResult(result)
}

// finishRecording records the unit that the last command stopped at, if any, and the result.
func (r *run) finishRecording(result *schema.Result) error {
	if r.recording == nil {
		return nil
	}
	u := r.out.at
	if u == nil {
		return r.recording.Finish(result, nil)
	}
	stop := &recording.Stop{Unit: *u, Failed: r.out.end.Step}
	if t := r.session.tab; t != nil && t.jobs.current != nil && t.jobs.current.Key == u.Key {
		stop.Report = t.jobs.current.Report
	}
	if stop.Report.Password && !credentials.NamesPassword(u.Step) {
		r.recording.Remask()
	}
	return r.recording.Finish(result, stop)
}
