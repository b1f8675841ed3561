package drive

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"webworks/schema"
)

// Result is a run's result, with checks that print all of it when they fail.
type Result struct {
	*schema.Result
	t testing.TB
}

// String gives the result as JSON.
func (r Result) String() string {
	text, err := json.Marshal(r.Result)
	if err != nil {
		return err.Error()
	}
	return string(text)
}

// WantOutcome ends the test unless the invocation ended so.
func (r Result) WantOutcome(outcome schema.Outcome) Result {
	r.t.Helper()
	if r.Outcome != outcome {
		r.t.Fatalf("want %s from %s", outcome, r)
	}
	return r
}

// WantDone ends the test unless the run is done.
func (r Result) WantDone() Result {
	r.t.Helper()
	return r.WantOutcome(schema.Done)
}

// WantBlocker ends the test unless the run is blocked for this reason, with these texts in the question.
func (r Result) WantBlocker(category schema.Category, texts ...string) Result {
	r.t.Helper()
	if r.Blocker == nil || r.Blocker.Category != category {
		r.t.Fatalf("want the blocker %s from %s", category, r)
	}
	for _, text := range texts {
		if !strings.Contains(r.Blocker.Question, text) {
			r.t.Errorf("want %q in the question %q", text, r.Blocker.Question)
		}
	}
	return r
}

// Step returns a step's result, and ends the test if there is none.
func (r Result) Step(id string) schema.StepResult {
	r.t.Helper()
	at := slices.IndexFunc(r.Steps, func(step schema.StepResult) bool { return step.ID == id })
	if at < 0 {
		r.t.Fatalf("want a step %q from %s", id, r)
	}
	return r.Steps[at]
}

// WantStatuses fails the test unless the steps ended so, in order.
func (r Result) WantStatuses(want ...schema.Status) Result {
	r.t.Helper()
	if !slices.EqualFunc(r.Steps, want, func(step schema.StepResult, status schema.Status) bool { return step.Status == status }) {
		r.t.Errorf("want the steps %s from %s", want, r)
	}
	return r
}

// WantData fails the test unless a step extracted this: a text as it is, anything else as compact JSON.
func (r Result) WantData(id, want string) Result {
	r.t.Helper()
	if got, ok := r.Data.Get(id); !ok {
		r.t.Errorf("want data for %q from %s", id, r)
	} else if got.String() != want {
		r.t.Errorf("step %q extracted %s, want %s", id, got, want)
	}
	return r
}

// WantWarning fails the test unless a warning holds this text.
func (r Result) WantWarning(text string) Result {
	r.t.Helper()
	if !slices.ContainsFunc(r.Warnings, func(warning string) bool { return strings.Contains(warning, text) }) {
		r.t.Errorf("want a warning with %q from %s", text, r)
	}
	return r
}
