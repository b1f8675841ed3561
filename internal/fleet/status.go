package fleet

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/serviceerror"
	"go.temporal.io/api/workflow/v1"
	"go.temporal.io/sdk/client"

	"webworks/schema"
)

const (
	pollPeriod = 200 * time.Millisecond
	// Only a worker can answer a query.
	queryLimit = 20 * time.Second
)

var errUnknown = errors.New("Temporal knows no such run") //nolint:staticcheck // A name begins it.

// Status is how a run or a batch stands. One of Result and Batch is set.
type Status struct {
	Result *schema.Result
	Batch  *Summary
	Output schema.Output
}

// seen is a workflow as the server describes it.
type seen struct {
	standing
	id      string
	isBatch bool
	// closed is how it has ended, if not by being done.
	closed string
}

func (s seen) waits() bool {
	return s.Outcome != schema.Running && !s.over() && s.closed == ""
}

// over reports whether the run has ended for good.
func (s standing) over() bool { return s.Outcome == schema.Done || s.Outcome == schema.Declined }

func (f *Fleet) describe(ctx context.Context, id string) (s seen, err error) {
	s.id, s.Outcome = id, schema.Running
	described, err := f.temporal.DescribeWorkflow(ctx, id, "")
	if err != nil {
		described = &client.WorkflowExecutionDescription{}
	}
	info := described.RawResponse.GetWorkflowExecutionInfo()
	name := info.GetType().GetName()
	if _, unknown := errors.AsType[*serviceerror.NotFound](err); unknown || err == nil && name != runWorkflowName && name != batchWorkflowName {
		return s, mistake("%w as %q. `webworks-fleet submit` prints the id, also for a task that was submitted before", errUnknown, id)
	} else if err != nil {
		return s, refused(err)
	}
	switch s.isBatch = name == batchWorkflowName; info.GetStatus() {
	case enums.WORKFLOW_EXECUTION_STATUS_COMPLETED:
		// Only a run that is declined leaves its end in the memo.
		if err = f.readStanding(info, &s.standing); s.Outcome != schema.Declined {
			s.standing = standing{Outcome: schema.Done}
		}
	case enums.WORKFLOW_EXECUTION_STATUS_RUNNING, enums.WORKFLOW_EXECUTION_STATUS_CONTINUED_AS_NEW:
		err = f.readStanding(info, &s.standing)
	default:
		s.Outcome, s.closed = schema.Error, strings.ToLower(info.GetStatus().String())
	}
	return s, err
}

func (f *Fleet) readStanding(info *workflow.WorkflowExecutionInfo, s *standing) error {
	memo := info.GetMemo().GetFields()[standingMemo]
	if memo == nil {
		return nil
	}
	return f.key.converter().FromPayload(memo, s)
}

// await waits until a run is done, or is blocked in the given invocation or a later one.
// It outlasts a server that is away.
func (f *Fleet) await(ctx context.Context, id string, from int) (seen, error) {
	for {
		s, err := f.describe(ctx, id)
		_, away := errors.AsType[*serviceerror.Unavailable](err)
		_, slow := errors.AsType[*serviceerror.DeadlineExceeded](err)
		going := err == nil && (s.Outcome == schema.Running || s.waits() && s.Invocation < from)
		if !away && !slow && !going && ctx.Err() == nil {
			return s, err
		}
		select {
		case <-ctx.Done():
			return s, context.Cause(ctx)
		case <-time.After(pollPeriod):
		}
	}
}

// Status reports on a run or a batch; with wait, once each run is done or blocked.
func (f *Fleet) Status(ctx context.Context, id string, wait bool) (*Status, error) {
	s, err := f.describe(ctx, id)
	if err == nil && s.isBatch {
		return f.batchStatus(ctx, id, wait, nil)
	} else if err == nil && wait {
		s, err = f.await(ctx, id, 0)
	}
	if err != nil {
		return nil, err
	}
	return f.report(ctx, s, false)
}

// report fetches a run's result. With answered, that is the refusal of the last answer, if it met one.
func (f *Fleet) report(ctx context.Context, s seen, answered bool) (*Status, error) {
	status := &Status{Result: s.brief()}
	end, err := f.endingOf(ctx, s)
	switch {
	case err != nil && s.waits() && ctx.Err() == nil:
		status.Result.Warnings = []string{fmt.Sprintf("no worker answered with the run's details (%v). Start one, and ask again", err)}
		return status, nil
	case end == nil:
		return status, err
	case answered && end.Refusal != nil:
		end.Result = end.Refusal
	case end.Failure != "":
		status.Result.Error = fmt.Sprintf("%d attempts have failed, the last with: %s. Mend that, and run `webworks-fleet resume %s`", maxAttempts, end.Failure, s.id)
		return status, nil
	}
	status.Result = &schema.Result{}
	return status, errors.Join(json.Unmarshal(end.Result, status.Result), json.Unmarshal(end.Output, &status.Output))
}

func (f *Fleet) endingOf(ctx context.Context, s seen) (end *ending, err error) {
	if s.over() {
		err = f.temporal.GetWorkflow(ctx, s.id, "").Get(ctx, &end)
		return end, err
	} else if !s.waits() {
		return nil, nil
	}
	ctx, cancel := context.WithTimeout(ctx, queryLimit)
	defer cancel()
	answer, err := f.temporal.QueryWorkflow(ctx, s.id, "", reportQuery)
	if err == nil {
		err = answer.Get(&end)
	}
	return end, err
}

// brief is as much of a result as the server alone can tell.
func (s seen) brief() *schema.Result {
	r := &schema.Result{RunID: s.id, Outcome: s.Outcome, Status: schema.StatusBlocked}
	switch {
	case s.closed != "":
		r.Error = fmt.Sprintf("the run was %s in Temporal. Check on the site what it has done; `submit --round NAME` runs the task anew", s.closed)
	case s.Outcome == schema.Running:
		r.Status = schema.StatusRunning
	case s.Category != "":
		r.Blocker = &schema.Blocker{StepID: s.Step, Category: s.Category, Question: "The run waits.", Next: "webworks-fleet status " + s.id}
	}
	return r
}
