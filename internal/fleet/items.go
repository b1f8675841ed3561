package fleet

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"webworks/checkpoint"
)

const (
	// itemsLease is how long a run that writes nothing keeps a task's items from the others. Past it they can be
	// taken over, which is safe: its later writes are refused, and it claims an item before it sends anything for it.
	itemsLease = 5 * time.Minute
	// itemsPause is the wait before a run asks again for items that another one has.
	itemsPause = time.Second
)

// items is the workflow that keeps one task's record of done items, for all its runs. It never ends.
type items struct {
	doneItems
	updates int
}

func itemsWorkflow(ctx workflow.Context, s doneItems) error {
	mustKnow(s.Format)
	w := &items{doneItems: s}
	err := errors.Join(
		workflow.SetUpdateHandlerWithOptions(ctx, claimUpdate, w.claim, workflow.UpdateHandlerOptions{Validator: w.mayClaim}),
		workflow.SetUpdateHandlerWithOptions(ctx, writeUpdate, w.write, workflow.UpdateHandlerOptions{Validator: w.mayWrite}),
	)
	if err != nil {
		return err
	}
	if err := workflow.Await(ctx, func() bool { return longHistory(ctx, w.updates) }); err != nil {
		return err
	}
	return workflow.NewContinueAsNewError(ctx, itemsWorkflowName, w.doneItems)
}

func (w *items) mayClaim(ctx workflow.Context, run string) error {
	if run != w.Holder && workflow.Now(ctx).Before(w.HeldUntil) {
		return temporal.NewNonRetryableApplicationError("another run has the task's items", busyError, nil)
	}
	return nil
}

func (w *items) claim(ctx workflow.Context, run string) (grant, error) {
	w.Holder, w.HeldUntil = run, workflow.Now(ctx).Add(itemsLease)
	w.Epoch++
	w.updates++
	return grant{Epoch: w.Epoch, Records: w.Records}, nil
}

func (w *items) mayWrite(given itemsWrite) error {
	if given.Epoch != w.Epoch {
		return temporal.NewNonRetryableApplicationError("another run has taken the task's items over", fencedError, nil)
	}
	return nil
}

func (w *items) write(ctx workflow.Context, given itemsWrite) error {
	w.Records, w.HeldUntil = append(w.Records, given.Records...), workflow.Now(ctx).Add(itemsLease)
	if given.Release {
		w.HeldUntil = time.Time{}
	}
	w.updates++
	return nil
}

// itemStore is the checkpoint.Store in which an activity finds the record of done items.
type itemStore struct{ *Fleet }

func (s itemStore) Open(ctx context.Context, key string) (checkpoint.Journal, error) {
	id := "webworks-items-" + s.key.name(key, s.queue)
	_, err := s.temporal.ExecuteWorkflow(ctx, client.StartWorkflowOptions{
		ID: id, TaskQueue: s.queue, WorkflowIDConflictPolicy: enums.WORKFLOW_ID_CONFLICT_POLICY_USE_EXISTING,
	}, itemsWorkflowName, doneItems{Format: messageFormat})
	if err != nil {
		return nil, fmt.Errorf("cannot reach Temporal's record of the items that are done: %w", err)
	}
	j := &itemsJournal{update: updater(ctx, s.temporal, workflow.Execution{ID: id})}
	err = j.update(claimUpdate, activity.GetInfo(ctx).WorkflowExecution.ID, &j.grant)
	if errors.Is(err, checkpoint.ErrBusy) {
		time.Sleep(itemsPause)
	}
	if err != nil {
		return nil, err
	}
	return j, nil
}

// itemsJournal is a checkpoint.Journal that is only added to, and whose every record is durable.
type itemsJournal struct {
	update updateFunc
	grant  grant
}

func (j *itemsJournal) Load() ([][]byte, error) { return asBytes(j.grant.Records), nil }

func (j *itemsJournal) Append(record []byte, _ bool) error {
	return j.update(writeUpdate, itemsWrite{Epoch: j.grant.Epoch, Records: []json.RawMessage{record}}, nil)
}

func (j *itemsJournal) Replace([][]byte, bool) error { return errors.ErrUnsupported }

func (j *itemsJournal) Held() error {
	return j.update(writeUpdate, itemsWrite{Epoch: j.grant.Epoch}, nil)
}

func (j *itemsJournal) Close() error {
	return j.update(writeUpdate, itemsWrite{Epoch: j.grant.Epoch, Release: true}, nil)
}
