package mcp

import (
	"context"
	"fmt"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"webworks/internal/dispatch"
	"webworks/runner"
	"webworks/schema"
)

const statusInterval = 100 * time.Millisecond

// running is the answer for a run that has outlasted its call.
type running struct {
	TaskID  string         `json:"task_id"`
	RunID   string         `json:"run_id"`
	Outcome schema.Outcome `json:"outcome"`
	Status  schema.Status  `json:"status"`
	Next    string         `json:"next"`
}

// patience returns a channel that receives once a call has waited for MaxWait, and never where that is unset.
func (s *server) patience() <-chan time.Time {
	if s.MaxWait == 0 {
		return nil
	}
	return time.After(s.MaxWait)
}

// carryOut has the host run a request, and tells the client of each step. Cancelling the call interrupts the run,
// but one that has been answered with RUNNING goes on for as long as the server.
func (s *server) carryOut(ctx context.Context, call *sdk.CallToolRequest, ready *dispatch.Run) *schema.Result {
	request := ready.Request
	events, ended, answered := make(chan runner.Event), make(chan *schema.Result, 1), make(chan struct{})
	defer close(answered)
	run, interrupt := context.WithCancel(context.WithoutCancel(ctx))
	defer context.AfterFunc(ctx, interrupt)()
	go func() {
		defer interrupt()
		defer ready.Close()
		result, err := s.host.Run(run, request, false, func(e runner.Event) {
			select {
			case events <- e:
			case <-answered:
			}
		})
		if err != nil {
			result = failed(err)
		}
		_ = ready.Finish(run, result) // It is among the result's warnings.
		ended <- result
	}()

	notify, patience := progress(ctx, call), s.patience()
	soFar := &schema.Result{TaskID: request.Task.TaskID, Outcome: schema.Running}
	// Until the run has an id, status could not find it.
	for overdue := false; !overdue || soFar.RunID == ""; {
		select {
		case result := <-ended:
			return result
		case <-patience:
			overdue = true
		case e := <-events:
			if e.RunID != "" {
				soFar.RunID = e.RunID
			}
			notify(e)
		}
	}
	return soFar
}

func progress(ctx context.Context, call *sdk.CallToolRequest) func(runner.Event) {
	token, steps := call.Params.GetProgressToken(), 0
	return func(e runner.Event) {
		if e.Step == nil || token == nil {
			return
		}
		steps++
		// A client that does not listen still gets the result.
		_ = call.Session.NotifyProgress(ctx, &sdk.ProgressNotificationParams{
			ProgressToken: token, Progress: float64(steps), Message: fmt.Sprintf("%s %s", e.Step.ID, e.Step.Status),
		})
	}
}

func (s *server) status(ctx context.Context, _ *sdk.CallToolRequest, a taskArguments) *sdk.CallToolResult {
	patience := s.patience()
	for {
		result, key := s.latest(a)
		if result.Outcome != schema.Running {
			return s.resultOf(result)
		}
		for owned := true; owned; owned = runner.Running(s.Dir, key) {
			select {
			case <-time.After(statusInterval):
			case <-patience:
				return s.resultOf(result)
			case <-ctx.Done():
				return s.resultOf(result)
			}
		}
	}
}

// latest returns the stored result of the run that a call means, and the run's key.
func (s *server) latest(a taskArguments) (result *schema.Result, key string) {
	request := runner.Request{Resume: true, Run: a.RunID, Settings: runner.Settings{Path: a.Path, Vars: a.Vars}}
	if a.Path != "" || a.Task != nil {
		var problems []schema.Problem
		if request.Task, problems = s.readTask(a); len(problems) > 0 {
			return invalid(problems), ""
		}
	}
	result, _, err := runner.Status(s.Dir, &request)
	if err != nil {
		return failed(err), ""
	}
	return result, request.Key
}
