package fleet

import (
	"context"
	"slices"
	"sync"

	"webworks/runner"
	"webworks/schema"
)

// Resume gives a waiting run the request's confirmations, its answer and, if it has one, its task.
// Given a batch, it does so for each row that they fit. With wait, it reports once those have stopped again.
func (f *Fleet) Resume(ctx context.Context, dir, id string, request runner.Request, wait bool) (*Status, error) {
	said := call{Confirm: request.Confirm, Answer: request.Answer, ByUser: request.ByUser, Decline: request.Decline}
	if request.Task != nil {
		mended, err := orderOf(dir, request)
		if said.Mended = &mended; err != nil {
			return nil, err
		}
	}
	s, err := f.describe(ctx, id)
	switch {
	case err != nil:
		return nil, err
	case s.isBatch:
		return f.resumeBatch(ctx, id, said, wait)
	case s.Outcome == schema.Running:
		// A reply given now could apply to a question that the caller has not seen.
		return nil, mistake("the run is under way, and waits for nothing. See `webworks-fleet status %s --wait`", id)
	case !s.waits():
		return f.report(ctx, s, false)
	}
	if err := f.signal(ctx, s, said); err != nil {
		return nil, err
	}
	if !wait {
		return f.report(ctx, seen{id: id, standing: standing{Outcome: schema.Running}}, false)
	}
	if s, err = f.await(ctx, id, s.Invocation+1); err != nil {
		return nil, err
	}
	return f.report(ctx, s, true)
}

func (f *Fleet) signal(ctx context.Context, s seen, said call) error {
	if err := f.temporal.SignalWorkflow(ctx, s.id, "", resumeSignal, resumption{s.Invocation, said}); err != nil {
		return refused(err)
	}
	return nil
}

// resumeBatch leaves alone a row that is in doubt or escalated, and a draft that is not being confirmed.
func (f *Fleet) resumeBatch(ctx context.Context, id string, said call, wait bool) (*Status, error) {
	if said.Answer != "" || said.Decline {
		return nil, mistake("--answer and --decline apply to one row, not to a batch. "+
			"Give that row's id, which `webworks-fleet status %s` lists", id)
	}
	list, err := f.readBatch(ctx, id)
	if err != nil {
		return nil, err
	}
	var mu sync.Mutex
	from := map[string]int{}
	err = forEach(ctx, len(list.Rows), func(ctx context.Context, i int) error {
		s, err := f.describeRow(ctx, list.Rows[i].ID, false, 0)
		drafted := s.Outcome == schema.NeedsConfirmation && !slices.Contains(said.Confirm, s.Step) && said.Mended == nil
		if err != nil || !s.waits() || drafted || s.Category == schema.SideEffectInDoubt || s.Outcome == schema.EscalateUser && !said.ByUser {
			return err
		}
		mu.Lock()
		from[s.id] = s.Invocation + 1
		mu.Unlock()
		return f.signal(ctx, s, said)
	})
	if err != nil {
		return nil, err
	}
	return f.batchStatus(ctx, id, wait, from)
}
