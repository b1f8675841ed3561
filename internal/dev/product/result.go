package product

import (
	"encoding/json"
	"strings"

	"webworks/schema"
)

// Result is a command's output, with what --json printed.
type Result struct {
	schema.Result
	Output
}

// Result parses standard output, and ends the test unless that is exactly one JSON object.
func (o Output) Result() Result {
	o.t.Helper()
	r := Result{Output: o}
	if !strings.HasPrefix(strings.TrimSpace(o.Stdout), "{") {
		o.t.Fatalf("want a JSON object from %s", o)
	}
	if err := json.Unmarshal([]byte(o.Stdout), &r.Result); err != nil {
		o.t.Fatalf("want one JSON object (%v) from %s", err, o)
	}
	return r
}

// WantOutcome ends the test unless the command ended so, in both its result and its exit status.
func (r Result) WantOutcome(outcome schema.Outcome, exit int) Result {
	r.t.Helper()
	if r.Outcome != outcome || r.Exit != exit {
		r.t.Fatalf("want %s and exit %d from %s", outcome, exit, r.Output)
	}
	return r
}

// WantDone ends the test unless the run is done.
func (r Result) WantDone() Result {
	r.t.Helper()
	return r.WantOutcome(schema.Done, 0)
}

// WantBlocker ends the test unless the run is blocked for this reason, with the exit status that goes with it.
func (r Result) WantBlocker(category schema.Category) Result {
	r.t.Helper()
	if r.Blocker == nil || r.Blocker.Category != category {
		r.t.Fatalf("want the blocker %s from %s", category, r.Output)
	}
	if category == schema.ConfirmationRequired {
		return r.WantOutcome(schema.NeedsConfirmation, 4)
	}
	return r.WantOutcome(schema.NeedsMentor, 3)
}

// Step returns a step's result, and ends the test if there is none.
func (r Result) Step(id string) schema.StepResult {
	r.t.Helper()
	for _, step := range r.Steps {
		if step.ID == id {
			return step
		}
	}
	r.t.Fatalf("want a step %q from %s", id, r.Output)
	return schema.StepResult{}
}

// WantData fails the test unless a step extracted this: a text as it is, anything else as compact JSON.
func (r Result) WantData(id, want string) Result {
	r.t.Helper()
	if got, ok := r.Data.Get(id); !ok {
		r.t.Errorf("want data for %q from %s", id, r.Output)
	} else if got.String() != want {
		r.t.Errorf("step %q extracted %s, want %s", id, got, want)
	}
	return r
}
