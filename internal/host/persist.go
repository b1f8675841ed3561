package host

import (
	"context"
	"errors"
	"time"

	"webworks/runner"
	"webworks/schema"
)

const (
	crashTries = 3
	crashPause = 250 * time.Millisecond
)

// RunToEnd is Run for a run that nobody watches. It goes on with the run under the request's Key where
// there is one, so that a finished run stays finished, and does so again where the browser or the
// host is lost. retried says that this happened.
func (k *Kept) RunToEnd(ctx context.Context, request runner.Request) (result *schema.Result, retried bool) {
	for try := 1; ; try++ {
		_, _, err := runner.Status(k.client.place.dir, &runner.Request{Key: request.Key})
		request.Resume = !request.Restart && !errors.Is(err, runner.ErrNoRun)
		if result, err = k.Run(ctx, request, nil); err != nil {
			result = &schema.Result{TaskID: request.Task.TaskID, Outcome: schema.Error, Error: err.Error()}
		}
		if result.Outcome != schema.Error || try == crashTries {
			return result, try > 1
		}
		// The first call's reply must not be applied to whatever the run asks next.
		request.Restart, request.Answer = false, ""
		select {
		case <-ctx.Done():
			return result, try > 1
		case <-time.After(time.Duration(try) * crashPause):
		}
	}
}
