package fleet

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"webworks/schema"
)

const (
	// A worker that is silent for this long loses its runs.
	silenceLimit = 15 * time.Second
	// invocationMargin is for what an attempt does outside the task's own time limit, such as moving files.
	invocationMargin = 30 * time.Minute
	maxAttempts      = 10
	// Temporal allows a history 2,000 updates.
	maxUpdates = 500
	batchLife  = 90 * 24 * time.Hour
)

// run is the workflow of one run. Recorded histories are replayed against it:
// see workflow.GetVersion before changing what it does.
type run struct {
	state
	// attempt is the highest that has claimed this invocation, and active says that its activity is under way.
	attempt int
	active  bool
	wrote   bool
	updates int
}

func runWorkflow(ctx workflow.Context, s state) (*ending, error) {
	mustKnow(s.Format)
	r := &run{state: s, active: true}
	err := errors.Join(
		workflow.SetUpdateHandlerWithOptions(ctx, claimUpdate, r.claim, workflow.UpdateHandlerOptions{Validator: r.mayClaim}),
		workflow.SetUpdateHandlerWithOptions(ctx, writeUpdate, r.write, workflow.UpdateHandlerOptions{Validator: r.mayWrite}),
		workflow.SetQueryHandler(ctx, reportQuery, func() (*ending, error) { return r.Last, nil }),
	)
	for err == nil {
		end := r.invoke(ctx)
		switch {
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case end.Outcome == schema.Done:
			return end, nil
		case end.Outcome == schema.Declined:
			return end, workflow.UpsertMemo(ctx, map[string]any{standingMemo: end.standing})
		case end.Outcome != schema.Interrupted:
			err = r.wait(ctx, end)
		}
		r.Invocation++
		if err == nil && longHistory(ctx, r.updates) {
			err = workflow.NewContinueAsNewError(ctx, runWorkflowName, r.state)
		}
	}
	return nil, err
}

// mustKnow panics at a newer format. That fails only this workflow task, which a newer worker then takes.
func mustKnow(format int) {
	if format > messageFormat {
		panic(fmt.Sprintf("the workflow has format %d, which this webworks-fleet does not know. Upgrade the workers", format))
	}
}

func (r *run) invoke(ctx workflow.Context) *ending {
	given := r.Order
	if r.Call.Mended != nil {
		given = *r.Call.Mended
	}
	ctx = workflow.WithActivityOptions(ctx, workflow.ActivityOptions{
		StartToCloseTimeout: time.Duration(given.Seconds)*time.Second + invocationMargin,
		HeartbeatTimeout:    silenceLimit,
		RetryPolicy:         &temporal.RetryPolicy{MaximumInterval: 30 * time.Second, MaximumAttempts: maxAttempts},
	})
	r.attempt, r.active, r.wrote = 0, true, false
	end := &ending{}
	running := workflow.ExecuteActivity(ctx, invokeActivity, invocation{r.Invocation, r.Order})
	if err := running.Get(ctx, end); err != nil {
		end = &ending{standing: standing{Outcome: schema.Error}, Failure: "no worker finished the run"}
		if failed, is := errors.AsType[*temporal.ApplicationError](err); is {
			end.Failure = failed.Message()
		}
	} else {
		r.Owned = false
	}
	r.active, end.Invocation = false, r.Invocation
	if r.wrote && r.Call.Mended != nil {
		r.Order, r.Call.Mended = r.Order.mended(r.Call.Mended), nil
	}
	return end
}

// mended returns the order with another's task, and with its files too.
func (o order) mended(by *order) order {
	if by == nil {
		return o
	}
	files := map[string][]byte{}
	for _, from := range []map[string][]byte{o.Files, by.Files} {
		for path, content := range from {
			files[path] = content
		}
	}
	o.Task, o.Seconds, o.Files = by.Task, by.Seconds, files
	return o
}

// wait holds no worker: it is a signal that wakes the workflow.
func (r *run) wait(ctx workflow.Context, end *ending) error {
	if end.Outcome == schema.Invalid && r.Last != nil && !r.wrote {
		r.Last.Invocation, r.Last.Refusal = r.Invocation, end.Result
	} else {
		r.Last = end
	}
	if err := workflow.UpsertMemo(ctx, map[string]any{standingMemo: r.Last.standing}); err != nil {
		return err
	}
	signals := workflow.GetSignalChannel(ctx, resumeSignal)
	for {
		if err := workflow.Await(ctx, func() bool { return signals.Len() > 0 }); err != nil {
			return err
		}
		if said := (resumption{}); signals.ReceiveAsync(&said) && said.Invocation == r.Invocation {
			r.Call = said.Call
			next := standing{Invocation: r.Invocation + 1, Outcome: schema.Running}
			return workflow.UpsertMemo(ctx, map[string]any{standingMemo: next})
		}
	}
}

// longHistory reports whether a workflow that has had so many updates should continue as new.
func longHistory(ctx workflow.Context, updates int) bool {
	return updates >= maxUpdates || workflow.GetInfo(ctx).GetContinueAsNewSuggested()
}

func fenced() error {
	return temporal.NewNonRetryableApplicationError("another worker has taken the run over", fencedError, nil)
}

func (r *run) mayClaim(c claim) error {
	if !r.active || c.Invocation != r.Invocation || c.Attempt <= r.attempt {
		return fenced()
	}
	return nil
}

// claim makes an attempt the owner. From here on, no write of an earlier one is accepted.
func (r *run) claim(_ workflow.Context, c claim) (grant, error) {
	contested := r.Owned
	r.attempt, r.Owned = c.Attempt, true
	r.Epoch++
	r.updates++
	return grant{r.Epoch, r.Call, r.Records, contested}, nil
}

func (r *run) mayWrite(w write) error {
	if !r.active || r.attempt == 0 || w.Epoch != r.Epoch || w.Keep < 0 || w.Keep > len(r.Records) {
		return fenced()
	}
	return nil
}

func (r *run) write(ctx workflow.Context, w write) (receipt, error) {
	r.keep(w)
	return receipt{Yield: longHistory(ctx, r.updates)}, nil
}

func (r *run) keep(w write) {
	r.updates++
	if len(w.Records) > 0 {
		r.Records = slices.Concat(r.Records[:w.Keep], w.Records)
		// The answer is in the records now. Given to a later attempt, "retry" would send a second time.
		r.Call.Answer, r.Call.ByUser, r.wrote = "", false, true
	}
	if w.Drafted {
		// A later attempt would take the confirmation for one of this draft, which nobody has seen.
		r.Call.Confirm = nil
	}
}

// batchWorkflow only keeps its argument at hand, for longer than a closed workflow is kept.
func batchWorkflow(ctx workflow.Context, _ batch) error { return workflow.Sleep(ctx, batchLife) }

// keyWorkflow only keeps its memo.
func keyWorkflow(ctx workflow.Context) error {
	return workflow.Await(ctx, func() bool { return false })
}
