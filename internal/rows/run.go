package rows

import (
	"context"
	"fmt"
	"slices"
	"time"

	"webworks/runner"
	"webworks/schema"
)

// streakLimit is how many neighbouring rows with one blocker stop a batch.
const streakLimit = 3

// Host takes a run to its end, and reports whether a crash made it try again.
type Host interface {
	RunToEnd(ctx context.Context, request runner.Request) (result *schema.Result, retried bool)
}

// Progress is how far a command has got with the rows that it is to run.
type Progress struct {
	Ended, Stuck, Total int
	// Row is the one that has just ended, where it needs a person.
	Row *Need
}

// ended is a row's run on its way back from its goroutine.
type ended struct {
	index   int
	result  *schema.Result
	retried bool
}

// Run runs the rows that are not done. Ending ctx starts no more of them.
func (b *Batch) Run(ctx context.Context, host Host, tell func(Progress)) (*Summary, error) {
	if b.changed != nil {
		return &Summary{TaskID: b.request.Task.TaskID, Outcome: schema.NeedsMentor, Blocker: b.changed}, nil
	}
	queue, results := b.queue(), make(chan ended)
	progress, running, interrupted := Progress{Total: len(queue)}, 0, false
	due, signal := time.After(0), ctx.Done()
	for {
		more := len(queue) > 0 && b.stopped == "" && !interrupted && ctx.Err() == nil
		if !more && running == 0 {
			b.takeReplies()
			return b.conclude(interrupted || ctx.Err() != nil && len(queue) > 0)
		}
		var start <-chan time.Time
		if more && running < max(b.options.Jobs, 1) {
			start = due
		}
		select {
		case <-signal:
			signal = nil
		case <-start:
			go b.start(ctx, host, queue[0], results)
			queue, running, due = queue[1:], running+1, time.After(b.interval())
		case e := <-results:
			running--
			interrupted = interrupted || e.result.Outcome == schema.Interrupted
			progress.Ended++
			if progress.Row = b.end(e); progress.Row != nil {
				progress.Stuck++
			}
			tell(progress)
		}
	}
}

// takeReplies learns of the blocked rows that another command has finished or declined meanwhile. That command
// found the batch busy, and has left the table to this one.
func (b *Batch) takeReplies() {
	for _, r := range b.rows {
		if r.blocker == nil {
			continue
		}
		if now := b.status(r.entry); now != nil && (now.Outcome == schema.Done || now.Outcome == schema.Declined) {
			r.take(now, b.request.Task.Output)
		}
	}
}

func (b *Batch) interval() time.Duration {
	if b.options.Rate <= 0 {
		return 0
	}
	return time.Duration(float64(time.Minute) / b.options.Rate)
}

// queue returns the rows to run. Those that a kill cut short come first, while their tabs still wait.
// One that is known to be in doubt, with no lookup, is left for its answer, since asking again would only escalate it.
func (b *Batch) queue() []int {
	var first, rest []int
	for i, r := range b.rows {
		switch {
		case r.over() || r.inDoubt() && !b.looksUp(r.blocker.StepID):
		case r.cut():
			first = append(first, i)
		default:
			rest = append(rest, i)
		}
	}
	queue := slices.Concat(first, rest)
	if limit := b.options.Limit; limit > 0 && limit < len(queue) {
		return queue[:limit]
	}
	return queue
}

func (b *Batch) start(ctx context.Context, host Host, index int, results chan<- ended) {
	r := b.rows[index]
	request := b.requestFor(r)
	request.Restart = request.Restart && r.blocker != nil
	result, retried := host.RunToEnd(ctx, request)
	results <- ended{index, result, retried}
}

// end takes a row's result, and stops the batch where that completes a streak.
func (b *Batch) end(e ended) *Need {
	r := b.rows[e.index]
	begun, before := r.outcome != "", r.cause()
	r.take(e.result, b.request.Task.Output)
	r.ran = true
	// A blocker that the row already had must not keep the rows below it from ever being reached.
	old := r.cause() == before && r.blocker != nil && r.blocker.Draft == nil
	wanted := b.options.Drafts && r.outcome == schema.NeedsConfirmation
	if crashed := r.inDoubt() && (begun || e.retried); !crashed && !old && !wanted {
		r.streakCause = r.cause()
	}
	limit := streakLimit
	if r.inDoubt() {
		// A login that expires leaves a doubt with each row that is under way.
		limit = max(limit, b.options.Jobs+1)
	}
	from, to := e.index, e.index+1
	for r.streakCause != "" && from > 0 && b.rows[from-1].streakCause == r.streakCause {
		from--
	}
	for r.streakCause != "" && to < len(b.rows) && b.rows[to].streakCause == r.streakCause {
		to++
	}
	if to-from >= limit && b.stopped == "" {
		b.stopped = fmt.Sprintf("%d consecutive rows, from line %d, met %s", to-from, b.rows[from].Line, r.streakCause)
	}
	return b.needOf(r)
}
