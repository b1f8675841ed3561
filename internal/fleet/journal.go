package fleet

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"webworks/checkpoint"
	"webworks/schema"
)

const (
	// lease is how long an accepted write shows that the run is still this attempt's. One that takes over waits as long.
	lease      = 2 * time.Second
	leaseTries = 10
	// Records that need not be durable are sent at the first step's end after this long.
	flushPeriod = 2 * time.Second
	// updateLimit outlasts a server's restart.
	updateLimit = time.Minute
)

// journal is a checkpoint.Journal whose records live in the run's workflow.
type journal struct {
	update updateFunc
	// beforeWrite puts in the bucket the files that the records may name.
	beforeWrite func() error
	epoch       int

	mu      sync.Mutex
	records []json.RawMessage
	// kept is how many of the records the workflow has.
	kept int
	// confirmed is when the last accepted update was sent.
	confirmed time.Time
	yield     bool
	drafted   bool
	// broken ends all writing, since a write that failed may yet have arrived.
	broken error
}

// claimJournal makes the running activity the owner of its run.
func claimJournal(ctx context.Context, c client.Client, invocation int) (*journal, call, error) {
	info := activity.GetInfo(ctx)
	j := &journal{confirmed: time.Now(), update: updater(ctx, c, info.WorkflowExecution)}
	var granted grant
	if err := j.update(claimUpdate, claim{invocation, int(info.Attempt)}, &granted); err != nil {
		return nil, call{}, err
	}
	if granted.Contested {
		time.Sleep(lease)
	}
	j.epoch, j.records, j.kept = granted.Epoch, granted.Records, len(granted.Records)
	return j, granted.Call, nil
}

// updateFunc sends an update to a workflow, and waits for its result.
type updateFunc func(name string, argument, result any) error

// updater relies on the SDK to try again while the server is away, and on an update's id to apply it once.
func updater(ctx context.Context, c client.Client, of workflow.Execution) updateFunc {
	return func(name string, argument, result any) error {
		// An interrupted run still records its end.
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), updateLimit)
		defer cancel()
		handle, err := c.UpdateWorkflow(ctx, client.UpdateWorkflowOptions{
			WorkflowID: of.ID, RunID: of.RunID,
			UpdateID: rand.Text(), UpdateName: name, Args: []any{argument}, WaitForStage: client.WorkflowUpdateStageCompleted,
		})
		if err == nil {
			err = handle.Get(ctx, result)
		}
		switch refusal, refused := errors.AsType[*temporal.ApplicationError](err); {
		case refused && refusal.Type() == fencedError:
			return errors.New(refusal.Message())
		case refused && refusal.Type() == busyError:
			return checkpoint.ErrBusy
		case err != nil:
			return fmt.Errorf("cannot write the checkpoint to Temporal: %w", err)
		}
		return nil
	}
}

func (j *journal) Load() ([][]byte, error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	return asBytes(j.records), nil
}

func asBytes(records []json.RawMessage) (all [][]byte) {
	for _, record := range records {
		all = append(all, record)
	}
	return all
}

func (j *journal) Append(record []byte, durable bool) error {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.records, j.drafted = append(j.records, record), j.drafted || durable && endsInDraft(record)
	return j.sendIf(durable)
}

func endsInDraft(record []byte) bool {
	var entry struct {
		End struct{ Outcome schema.Outcome }
	}
	return json.Unmarshal(record, &entry) == nil && entry.End.Outcome == schema.NeedsConfirmation
}

func (j *journal) Replace(records [][]byte, durable bool) error {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.records, j.kept = nil, 0
	for _, record := range records {
		j.records = append(j.records, record)
	}
	return j.sendIf(durable)
}

// Held asks the workflow unless it has just answered. So a worker that was frozen after its intent learns
// on waking that it may not send.
func (j *journal) Held() error {
	j.mu.Lock()
	defer j.mu.Unlock()
	// The monotonic clock stands still while a machine is suspended, and the other can be set back.
	for tries := 1; max(time.Since(j.confirmed), time.Since(j.confirmed.Round(0))) > lease && j.broken == nil; tries++ {
		if j.broken = j.send(); tries > leaseTries && j.broken == nil {
			j.broken = fmt.Errorf("this worker cannot be sure that it still owns the run, since Temporal takes over %s to answer", lease)
		}
	}
	return j.broken
}

func (j *journal) Close() error { return nil }

// stepEnded keeps the workflow near the run, and reports whether the invocation should end here.
func (j *journal) stepEnded(sideEffect bool) (yield bool) {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.sendIf(sideEffect || time.Since(j.confirmed) > flushPeriod) != nil || j.yield
}

func (j *journal) sendIf(due bool) error {
	if due && j.broken == nil {
		j.broken = j.send()
	}
	return j.broken
}

func (j *journal) send() error {
	if err := j.beforeWrite(); err != nil {
		return err
	}
	var answer receipt
	began := time.Now()
	if err := j.update(writeUpdate, write{j.epoch, j.kept, slices.Clone(j.records[j.kept:]), j.drafted}, &answer); err != nil {
		return err
	}
	j.kept, j.confirmed, j.yield = len(j.records), began, answer.Yield
	return nil
}

func (j *journal) failure() error {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.broken
}

// claimed is the checkpoint.Store of a worker. Each run brings the journal that its activity has claimed.
type claimed struct{}

func (claimed) Open(ctx context.Context, _ string) (checkpoint.Journal, error) {
	return ctx.Value(claimed{}).(*journal), nil
}
