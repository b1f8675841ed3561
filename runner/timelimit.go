package runner

import (
	"context"
	"errors"
	"time"
)

var errTimeLimit = errors.New("the time limit has passed")

// timeLimit ends an invocation's context, and can stand still while a person is asked.
type timeLimit struct {
	timer *time.Timer
	end   time.Time
}

func (t *timeLimit) suspend() (resume func()) {
	t.timer.Stop()
	left := time.Until(t.end)
	return func() {
		t.end = time.Now().Add(left)
		t.timer.Reset(left)
	}
}

// limitTime starts the task's time limit.
func (in *invocation) limitTime(ctx context.Context) (_ context.Context, stop func()) {
	ctx, cancel := context.WithCancelCause(ctx)
	limit := time.Duration(in.task.Constraints.TimeoutSeconds) * time.Second
	in.clock = &timeLimit{time.AfterFunc(limit, func() { cancel(errTimeLimit) }), time.Now().Add(limit)}
	return ctx, func() {
		in.clock.timer.Stop()
		cancel(nil)
	}
}
