package step

import (
	"time"

	"webworks/schema"
)

// A pop-up that has just been closed may take this long to fade.
const fadeLimit = time.Second

// Interruption is a pop-up that the task knows how to close.
type Interruption struct {
	ID     string
	Target schema.Target
	// Fading says that it has been closed for this job already, so that it may be on its way out.
	Fading bool
}

func (a *attempt) interruptible() bool {
	return len(a.job.Interruptions) > 0 && !a.job.input.sent && !a.lookOnly && !a.committed()
}

// shownInterruption returns the id of the first interruption whose target is visible, if any.
func (a *attempt) shownInterruption() string {
	for _, i := range a.job.Interruptions {
		if i.Fading && a.clock.elapsed() < min(fadeLimit, a.timeout()/2) {
			continue
		}
		q, err := newQuery(i.Target.Selectors, i.Target.Within, "target")
		if err != nil {
			continue
		}
		if _, err := a.find(q, ""); err == nil {
			return i.ID
		}
	}
	return ""
}

// covered is the failure of a target that the pointer cannot reach. It ends the attempt at once
// where an interruption may clear the way.
func (a *attempt) covered(t ready) *Failure {
	f := fail(schema.NotActionable, "%s is covered by %s", t.Label, t.By)
	if a.interruptible() {
		f.Interruption = a.shownInterruption()
		f.ends = f.Interruption != ""
	}
	return f
}

// behindDialog ends the attempt where an interruption's dialog shuts the target out. l is what
// can be reached: a match in part, such as "Save 10% today" for "Save", may be the dialog's own.
func (a *attempt) behindDialog(l located) *Failure {
	reached := len(l.sources) > 0
	if reached && !l.sources[0].partial || !a.interruptible() {
		return nil
	}
	id := a.shownInterruption()
	if id == "" {
		return nil
	}
	q := l.query
	q.Presence = "shown"
	behind, err := a.find(q, "")
	if err != nil || reached && behind.sources[0].partial {
		return nil //nolint:nilerr // The target is nowhere, which the caller's own look has found.
	}
	f := fail(schema.NotActionable, "%s lies behind a dialog", q).now()
	f.Interruption = id
	return f
}
