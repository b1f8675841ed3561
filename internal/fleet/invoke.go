package fleet

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/temporal"

	"webworks/internal/report"
	"webworks/runner"
	"webworks/schema"
)

// invoke is the activity: one invocation of a run. An error has Temporal try again, on any worker.
func (a *activities) invoke(ctx context.Context, asked invocation) (*ending, error) {
	id := activity.GetInfo(ctx).WorkflowExecution.ID
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	go heartbeat(ctx)
	result, output, err := a.attempt(ctx, id, asked)
	if err != nil {
		a.OnEnd(id, &schema.Result{Outcome: schema.Error, Error: err.Error()})
		// An error that is marked benign is not logged a second time.
		return nil, temporal.NewApplicationErrorWithOptions(err.Error(), "", temporal.ApplicationErrorOptions{Category: temporal.ApplicationErrorCategoryBenign})
	}
	a.OnEnd(id, result)
	end := &ending{standing: standing{Outcome: result.Outcome}}
	if b := result.Blocker; b != nil {
		end.Category, end.Step = b.Category, b.StepID
	}
	if end.Result, err = json.Marshal(result); err == nil {
		end.Output, err = json.Marshal(schema.Output{Format: output.Format, Fields: output.Fields})
	}
	return end, err
}

func heartbeat(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(heartbeatPeriod):
			activity.RecordHeartbeat(ctx)
		}
	}
}

func (a *activities) attempt(
	ctx context.Context, id string, asked invocation,
) (result *schema.Result, output schema.Output, err error) {
	j, said, err := claimJournal(ctx, a.temporal, asked.Number)
	if err != nil {
		return nil, output, err
	}
	given, begun := asked.Order.mended(said.Mended), len(j.records) > 0
	task, problems := schema.Parse("the task", given.Task)
	if len(problems) > 0 {
		return &schema.Result{Outcome: schema.Invalid, Problems: problems}, output, nil
	}
	dir, err := os.MkdirTemp(a.scratch, "run")
	if err != nil {
		return nil, output, err
	}
	defer func() { _ = os.RemoveAll(dir) }() // It goes with the worker's folder at the latest.
	space := &workspace{bucket: a.bucket, id: id}
	if space.Root, err = os.OpenRoot(dir); err != nil {
		return nil, output, err
	}
	defer func() { _ = space.Close() }()
	if err := space.fill(ctx, given.Files, begun); err != nil {
		return nil, output, err
	}
	lasting := context.WithoutCancel(ctx)
	j.beforeWrite = func() error { return space.push(lasting, false) }

	request := a.request(id, task, given, said)
	request.Dir, request.Key, request.Resume = dir, fmt.Sprint(id, " ", j.epoch), begun
	result = a.carryOut(ctx, request, j)
	// An attempt that has lost the run must not overwrite the new owner's bundle.
	if err := j.failure(); err != nil {
		return nil, output, err
	}
	if err := space.push(lasting, true); err != nil {
		return nil, output, err
	}
	if result.Outcome == schema.Error {
		respell := strings.NewReplacer("`webworks resume ", "`webworks-fleet resume ", " --run "+result.RunID, "")
		return nil, output, errors.New(respell.Replace(result.Error))
	}
	return relocate(result, space), task.Output, nil
}

func (a *activities) request(id string, task *schema.Task, given order, said call) runner.Request {
	request := runner.Request{Task: task, Confirm: said.Confirm, Answer: said.Answer, ByUser: said.ByUser}
	request.Decline = said.Decline
	request.Settings = runner.Settings{
		// As a path, the id is what the runner writes in the command that goes on.
		Path: id, Vars: given.Vars, Profile: given.Profile, Capture: given.Capture, Login: given.Login,
		Headless: new(true), Unattended: true, Confine: &runner.Confinement{Script: a.AllowScript},
	}
	if given.Login != "" {
		a.logins.Store(given.Login, true)
	}
	request.UseEnvironment()
	for _, ref := range task.Refs() {
		if (ref.Kind == "env" || ref.Kind == "totp") && a.mayUse(ref.Name) {
			request.Confine.Env = append(request.Confine.Env, ref.Name)
		}
	}
	return request
}

// carryOut interrupts the run between two steps, where the workflow or the worker asks for that.
func (a *activities) carryOut(ctx context.Context, request runner.Request, j *journal) *schema.Result {
	stopping := activity.GetWorkerStopChannel(ctx)
	ctx, cancel := context.WithCancel(context.WithValue(ctx, claimed{}, j))
	defer cancel()
	return a.runner.Run(ctx, request, func(e runner.Event) {
		if e.Step == nil || e.Step.Status == schema.Failed {
			return
		}
		yield := j.stepEnded(e.Step.SideEffect != "" && e.Next != "")
		select {
		case <-stopping:
			yield = true
		default:
		}
		if yield && e.Next != "" {
			cancel()
		}
	})
}

// relocate puts a result in the fleet's terms: its id, its commands, and its files in the bucket.
func relocate(r *schema.Result, space *workspace) *schema.Result {
	r.RunID, r.Bundle = space.id, space.address(r.Bundle)
	r.Screenshot, r.DOMSnapshot = space.address(r.Screenshot), space.address(r.DOMSnapshot)
	for i, s := range r.Steps {
		if s.File != nil {
			moved := *s.File
			moved.Path, r.Steps[i].File = space.address(moved.Path), &moved
		}
	}
	if b := r.Blocker; b != nil {
		b.Screenshot = space.address(b.Screenshot)
		if b.Category == schema.MissingCredentials && b.StepID == "" {
			b.Question += " That is the environment of the workers."
		}
		b.Remedy = fleetRemedy(report.RemedyOf(b))
		b.Next = report.Commands{Resume: "webworks-fleet resume " + space.id}.Next(b)
	}
	return r
}

// fleetRemedy keeps the replies that the fleet can take. A worker shows no window, has an environment of
// its own, and keeps a run under one id, so any other blocker can only be resumed.
func fleetRemedy(r schema.Remedy) schema.Remedy {
	switch r.Kind {
	case schema.RemedyConfirm, schema.RemedyChoose, schema.RemedyGiveValue, schema.RemedyDoneOrRetry:
		return r
	default:
		return schema.Remedy{Kind: schema.RemedyResume, ByUser: r.ByUser}
	}
}
