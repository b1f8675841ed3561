package watch

import (
	"context"
	"errors"
	"os"
	"slices"
	"time"

	"github.com/tailscale/hujson"

	"webworks/internal/engine/confine"
	"webworks/runner"
	"webworks/schema"
)

// halfWritten is how long a file that is not JSON must lie untouched before it counts as invalid.
const halfWritten = 5 * time.Second

// take does what a file needs, if anything. unchanged is how long it has been as it is. again says
// that it should be looked at again soon.
func (w *watcher) take(ctx context.Context, path string, unchanged time.Duration) (again bool) {
	f, err := Hold(ctx, w.Dir, path)
	if err == nil {
		defer f.Release()
		again, err = w.consider(ctx, f, unchanged)
	}
	if err != nil && !errors.Is(err, errNoFile) && ctx.Err() == nil {
		result := &schema.Result{Outcome: schema.Error, Error: err.Error()}
		_ = writeResult(path, result) // The log has it, where this is what failed.
		w.tell(Event{Path: path, Result: result})
	}
	return again
}

func (w *watcher) consider(ctx context.Context, f *File, unchanged time.Duration) (again bool, err error) {
	data, err := f.read()
	if err != nil {
		return false, err
	}
	_, noResult := os.Lstat(resultPath(f.path))
	known := f.record.Contents[f.record.Key] == f.content
	if f.record.Settled == f.content && (!known || !w.lackedVariables(f)) {
		if noResult == nil {
			return false, f.noteSettled(data)
		}
		if last, _ := f.status(); last != nil && known {
			return false, writeResult(f.path, last)
		}
	}
	if result := f.superseded(); result != nil {
		return false, w.publish(f, result, 0)
	}
	task, problems := schema.Load(f.path, data, confine.Reader(f.dir))
	if len(problems) == 0 {
		return w.run(ctx, f, task)
	}
	if _, broken := hujson.Parse(data); broken != nil && unchanged < halfWritten {
		return true, nil
	}
	return false, w.publish(f, &schema.Result{Outcome: schema.Invalid, Problems: problems}, 0)
}

// lackedVariables reports whether the file's run stopped for want of variables that this watcher may have.
func (w *watcher) lackedVariables(f *File) bool {
	if slices.Equal(f.record.Env, w.AllowEnv) {
		return false
	}
	last, _ := f.status()
	return last != nil && last.Blocker != nil && last.Blocker.Category == schema.MissingCredentials && last.Blocker.StepID == ""
}

func (w *watcher) run(ctx context.Context, f *File, task *schema.Task) (again bool, err error) {
	request := runner.Request{Settings: w.Settings}
	f.record.Env, f.record.Script = w.AllowEnv, w.AllowScript
	if err := f.begin(&request, task); err != nil {
		return false, err
	}
	// Here the problems still have their lines.
	if problems := runner.Check(w.Dir, request); len(problems) > 0 {
		return false, w.publish(f, &schema.Result{TaskID: task.TaskID, Outcome: schema.Invalid, Problems: problems}, 0)
	}
	request.UseEnvironment()
	// Two files of one task may be taken at the same moment, and the second must see how the first has ended.
	if _, busy := w.underWay.LoadOrStore(request.Key, true); busy {
		return true, nil
	}
	defer w.underWay.Delete(request.Key)
	// The engine then decides as for exec: it runs the task anew, unless that had a side effect.
	request.Restart = f.record.Repeats == f.content && f.isOver()
	w.tell(Event{Path: f.path})
	began := time.Now()
	result, _ := w.Host.RunToEnd(ctx, request)
	if result.Outcome == schema.Interrupted {
		w.tell(Event{Path: f.path, Result: result, Took: time.Since(began)})
		return true, nil
	}
	return false, w.publish(f, result, time.Since(began))
}

func (w *watcher) publish(f *File, result *schema.Result, took time.Duration) error {
	err := f.Publish(result)
	if err == nil {
		w.tell(Event{Path: f.path, Result: result, Took: took})
	}
	return err
}
