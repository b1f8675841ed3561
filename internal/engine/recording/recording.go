// Package recording writes a run's bundle as its steps are taken: their records, pictures and outlines, and the
// page's console and requests. It leaves out whatever may show a sensitive step.
package recording

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"webworks/internal/action"
	"webworks/internal/bundle"
	"webworks/internal/engine/shown"
	"webworks/internal/journal"
	"webworks/internal/plan"
	"webworks/internal/secret"
	"webworks/internal/step"
	"webworks/internal/workdir"
	"webworks/schema"
)

// wholeRun is the index of an event that belongs to no step.
const wholeRun = -1

// Config says what is recorded, and where.
type Config struct {
	Dir      string
	Task     *schema.Task
	Progress *journal.Progress
	Masker   *secret.Masker
	// Capture is the mode that the caller chose, if any. Without one, Profile decides, and failures are pictured.
	Capture string
	Profile schema.Profile
	Warn    func(format string, arguments ...any)
}

// Recording is a bundle that is being written.
type Recording struct {
	bundle           *bundle.Bundle
	capture          string
	picturesFailures bool
	warn             func(format string, arguments ...any)

	// page is nil while the run has no tab.
	page      *step.Page
	sensitive sensitive
	// current is the step under way, and began the document that it began in.
	current *bundle.StepRun
	began   shown.Document
	// url and document are where the page was last seen.
	url      string
	document shown.Document
}

// Open begins a run's bundle, or goes on with it.
func Open(c Config) (*Recording, error) {
	r := &Recording{capture: c.Capture, warn: c.Warn, sensitive: recallSensitive(c.Task, c.Progress)}
	if c.Profile == schema.Deep {
		r.capture = cmp.Or(r.capture, bundle.Screenshots)
	}
	r.capture = cmp.Or(r.capture, bundle.Metadata)
	r.picturesFailures = c.Capture == "" || r.picturesEveryStep()
	begin := c.Progress.Begin
	var err error
	r.bundle, err = bundle.Open(c.Dir, workdir.Bundle(begin.RunID), bundle.Run{
		ID: begin.RunID, TaskID: begin.TaskID, Objective: c.Task.Objective,
		Capture: r.capture, StartedAt: begin.At, Masker: c.Masker,
	})
	if err != nil {
		return nil, err
	}
	if c.Progress.Calls == 1 {
		r.note(wholeRun, bundle.Invocation, "The run began")
	} else {
		r.note(r.bundle.Stop(), bundle.Invocation, "The run was resumed")
	}
	return r, nil
}

// Close releases the bundle's files. A nil Recording has none.
func (r *Recording) Close() {
	if r != nil {
		r.bundle.Close()
	}
}

func (r *Recording) note(index int, topic bundle.Topic, summary string) {
	r.bundle.Note(index, summary, bundle.Detail{Topic: topic})
}

// Reply records what the caller has said to the question that it was asked, if any.
func (r *Recording) Reply(asked *journal.Question, answer string, confirm []string) error {
	stop := r.bundle.Stop()
	if answer != "" && asked != nil && asked.Ask != "" {
		r.Remask()
		r.note(stop, bundle.Answer, "The caller gave "+asked.Ask)
	} else if answer != "" {
		r.note(stop, bundle.Answer, "The caller answered: "+answer)
	}
	for _, id := range confirm {
		if asked != nil && asked.Draft != "" && asked.StepID == id {
			r.note(stop, bundle.Confirmation, "The caller confirmed the draft of step "+id)
		} else {
			r.note(wholeRun, bundle.Confirmation, "The caller consented in advance to step "+id)
		}
	}
	return r.bundle.Err()
}

// Remask masks again all that has been written, since another secret has become known.
func (r *Recording) Remask() { r.bundle.Remask() }

// Attach makes this the page that is recorded.
func (r *Recording) Attach(page *step.Page, state *State) {
	r.page, r.sensitive.state = page, state
	r.url, r.document = shown.URL(page), shown.Current(page)
	page.Context.KeepLog(r.capture == bundle.Trace)
}

// Detach says that the page has been closed.
func (r *Recording) Detach() { r.page = nil }

// runOf returns the record of a unit, and begins it where that is not under way.
func (r *Recording) runOf(u plan.Unit) *bundle.StepRun {
	if r.current == nil || r.current.Key != u.Key {
		r.flush(wholeRun)
		r.current = &bundle.StepRun{Key: u.Key, Index: r.bundle.IndexFor(u.Key), Step: u.Step, Began: time.Now()}
		r.began = r.document
		if u.Step.Sensitive {
			r.sensitive.mark(r.page)
			// A step that only reads shows what was on the page before it began.
			r.bundle.WithholdBefore(action.Of(u.Step.Action).OnlyLooks)
		}
	}
	return r.current
}

// flush records where the page has gone, and its console and requests. It asks the page nothing.
func (r *Recording) flush(index int) {
	if r.page == nil {
		return
	}
	url, document := shown.URL(r.page), shown.Current(r.page)
	if url != "" && (url != r.url || document != r.document) {
		r.url, r.document = url, document
		r.bundle.Note(index, "The page is at "+url, bundle.Detail{Topic: bundle.Navigation, URL: url})
	}
	lines, dropped := r.page.Context.Log()
	noConsole := len(lines) > 0 && r.showsSensitive()
	for _, l := range lines {
		if l.Level == "" || !noConsole {
			r.bundle.Log(index, bundle.Line{
				At: l.At, Level: l.Level, Method: l.Method, URL: l.URL, Status: l.Status, Text: l.Text,
			})
		}
	}
	if dropped > 0 {
		r.note(index, bundle.Warning, fmt.Sprintf("%d more console messages and requests were not kept", dropped))
	}
}

// BeginStep begins the record of a unit, whose step has been filled in.
func (r *Recording) BeginStep(ctx context.Context, u plan.Unit, filled schema.Step) (err error) {
	run := r.runOf(u)
	run.Step = filled
	if r.picturesEveryStep() {
		withhold := action.Of(u.Step.Action).OnlyLooks && sensitiveFollows(u)
		run.Pre, err = r.pictureStep(ctx, bundle.Pre(run.Index), withhold)
	}
	return err
}

// Retry records a failed attempt that another follows.
func (r *Recording) Retry(job *step.Job, attempt int) {
	index := wholeRun
	if r.current != nil && r.current.Key == job.Key {
		index = r.current.Index
	}
	summary := fmt.Sprintf("Attempt %d failed, and is followed by another: %s", attempt, job.Report.Failure.Message)
	r.bundle.Note(index, summary, bundle.Detail{Topic: bundle.Retry, Tried: job.Report.Tried})
}

// Interruption records a pop-up that is dealt with in the middle of a step, whose pictures show it.
func (r *Recording) Interruption(s schema.Step) {
	index := wholeRun
	if r.current != nil {
		index = r.current.Index
	}
	r.note(index, bundle.Interruption, fmt.Sprintf("The interruption %s runs first", s.ID))
	if !s.Sensitive {
		return
	}
	r.sensitive.mark(r.page)
	r.bundle.WithholdBefore(false)
	if r.current != nil && r.current.Pre {
		r.bundle.Withhold(bundle.Pre(index))
	}
}

// EndStep records a unit that has ended for good.
func (r *Recording) EndStep(ctx context.Context, u plan.Unit, report step.Report, result schema.StepResult) error {
	var err error
	run, skipped := r.runOf(u), result.Status == schema.Skipped
	if u.Step.Sensitive {
		r.sensitive.mark(r.page)
	}
	if r.picturesEveryStep() && !skipped || result.Status == schema.Failed && r.picturesFailures {
		run.Post, err = r.pictureStep(ctx, bundle.Post(run.Index), sensitiveFollows(u))
	}
	if err == nil && !skipped {
		err = r.outlineStep(ctx, u, run.Index)
	}
	if result.File != nil && u.Step.Action != schema.ActDownload && (r.showsSensitive() || sensitiveFollows(u)) {
		run.Private = true
		r.warn("step %s has recorded the page of a sensitive step in %s, as the task asks", u.Step.ID, result.File.Path)
	}
	r.endRun(report, result)
	return cmp.Or(err, r.bundle.Err())
}

func (r *Recording) endRun(report step.Report, result schema.StepResult) {
	run := r.current
	r.flush(run.Index)
	healed := result.Selector != nil && result.Selector.Healed
	if healed {
		r.note(run.Index, bundle.Healing, "No selector matched, so the step was healed to "+result.Element)
	}
	for _, warning := range report.Warnings {
		if !healed || !strings.Contains(warning, "healed") {
			r.note(run.Index, bundle.Warning, warning)
		}
	}
	run.Result, run.Tried, run.Point, run.Shifted = result, report.Tried, report.Point, report.Shifted
	run.URL, run.Loaded = r.url, r.document != r.began
	r.bundle.Add(*run)
	r.current = nil
}

// Stop is the unit that a command stopped at.
type Stop struct {
	Unit   plan.Unit
	Report step.Report
	// Failed is the result of the step that failed, if one did.
	Failed *schema.StepResult
}

// Finish records the end of a command, whose result has been masked. stop may be nil.
func (r *Recording) Finish(result *schema.Result, stop *Stop) error {
	index := wholeRun
	if stop != nil && result.Outcome != schema.Done {
		run := r.runOf(stop.Unit)
		index, run.Stopped = run.Index, true
		r.endRun(stop.Report, stop.result(result))
	}
	r.flush(wholeRun)
	if b := result.Blocker; b != nil {
		told, topic := *b, bundle.Block
		told.Screenshot, told.History = "", nil
		if b.Draft != nil {
			topic = bundle.Confirmation
		}
		r.bundle.Note(index, b.Question, bundle.Detail{Topic: topic, Blocker: &told})
	}
	r.note(wholeRun, bundle.Invocation, "The invocation ended as "+string(result.Outcome))
	return r.bundle.Finish(result)
}

// result is how the step stands. One that waits, or was interrupted, has not failed.
func (s *Stop) result(run *schema.Result) schema.StepResult {
	if s.Failed != nil && s.Failed.ID == s.Unit.Step.ID {
		return *s.Failed
	}
	r := schema.StepResult{
		ID: s.Unit.Step.ID, Action: s.Unit.Step.Action, Status: schema.Pending, Message: run.Error,
		Selector: s.Report.Selector, Element: s.Report.Element, Evidence: s.Report.Evidence,
	}
	if b := run.Blocker; b != nil && b.Draft == nil {
		r.Status, r.Category, r.Message = schema.Failed, b.Category, b.Question
	}
	return r
}
