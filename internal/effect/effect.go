package effect

import (
	"slices"

	"webworks/schema"
)

// Subject is the step that an effect belongs to.
type Subject struct {
	// Key names the step in the run, and Hash stands for what it does.
	Key, StepID, Hash string
	// Within lists the ids of the containers round it.
	Within []string
	// AlwaysAsks is the step's confirm_before, and Harmless says that it declares itself safe to repeat.
	AlwaysAsks, Harmless bool
	// Scripted says that the step runs a script, any write of which is a side effect.
	Scripted bool
	// Replayed says that the step has passed before, and is taken again to rebuild the page.
	Replayed bool
	// Recurs says that the step may be taken again after it has passed, as those of a sign-in are.
	Recurs bool
	// Opening says that this is a page load and not a step, so its record ends when it passes.
	Opening bool
	// Resent says that a lookup has shown its first sending not to have happened, and Agreed is the digest of the
	// draft that was consented to then.
	Resent bool
	Agreed string
	// partlySent says that a part of it was accepted at an earlier try, so that its draft must be seen.
	partlySent bool
}

// SubjectOf describes a step that is taken under a key.
func SubjectOf(key, hash string, s schema.Step) Subject {
	return Subject{
		Key:        key,
		StepID:     s.ID,
		Hash:       hash,
		AlwaysAsks: s.ConfirmBefore,
		Scripted:   s.Action == schema.ActEvaluate,
		Harmless:   s.SideEffect == schema.NoEffect && !s.ConfirmBefore,
	}
}

// Effect is what one taking of a step sends. The ledger's lock guards all but its Subject.
type Effect struct {
	Subject
	ledger *Ledger
	state  State
	// intent is set while one is on record.
	intent *Intent
	// class is that of the side effect that has been cleared, if one has.
	class schema.Class
	// cleared is the digest of its draft.
	cleared string
	// left counts the writes that have left.
	left               int
	harmless, provable bool
	// waived says that the policy cleared it, and no confirmation.
	waived bool
	// passed says that its step has ended, so that any further write is a late one.
	passed bool
	// ruling is the latest word on its writes.
	ruling Ruling
	// ruled is how many writes had left by then.
	ruled int
}

// Status is how an effect stands at one moment.
type Status struct {
	State State
	// Class is empty unless a side effect has been cleared.
	Class schema.Class
	// Committed says that an intent is on record, so that the input is never sent again.
	Committed bool
	// Wrote says that a write has left.
	Wrote    bool
	Harmless bool
}

// Status returns how the effect stands. That of a look, which has none, is the zero value.
func (e *Effect) Status() Status {
	if e == nil {
		return Status{}
	}
	e.ledger.mu.Lock()
	defer e.ledger.mu.Unlock()
	return Status{State: e.state, Class: e.class, Committed: e.intent != nil, Wrote: e.left > 0, Harmless: e.harmless}
}

func (e *Effect) standing() *Standing {
	if e == nil {
		return nil
	}
	return &Standing{*e.intent, e.state, e.ruling}
}

// move makes a move, and reports whether the state has one of that kind.
func (e *Effect) move(by move) (made bool) {
	if e != nil {
		e.state, made = e.state.after(by)
		e.ledger.track(e)
	}
	return made
}

// needsRecord reports whether a write must be put on record before it leaves.
func (e *Effect) needsRecord() bool { return e.intent == nil || e.state == Accepted }

// earlier lists the writes that were accepted of earlier tries at the step, which were refused.
func (e *Effect) earlier() []string {
	other := e.ledger.onRecord[e.Key]
	switch {
	case other == nil:
		return nil
	case other.state == Refused || other.state == Reopened:
		return slices.Concat(other.intent.Earlier, other.ruling.taken())
	}
	return other.intent.Earlier
}

// record is the one place where an intent is made. A side effect's takes the place of a mere write's.
func (e *Effect) record(class schema.Class) error {
	if !e.needsRecord() && class == "" {
		return nil
	}
	l := e.ledger
	intent := &Intent{Key: e.Key, StepID: e.StepID, Hash: e.Hash, Class: class, Late: e.passed, Earlier: e.earlier()}
	intent.Provable, intent.Draft, intent.Resent = e.provable && !e.passed, e.cleared, e.Resent
	if class == "" && e.intent != nil {
		intent.Class = e.intent.Class
	}
	if err := l.store(Record{Intent: intent}); err != nil {
		return err
	}
	e.intent = intent
	if class != "" {
		e.class, l.spent[e.Key] = class, true
	}
	l.enter(e)
	e.move(intend)
	return nil
}

// erase is the one place where an intent is withdrawn, with the move that ends it. One that stands
// for accepted writes too is kept, and reopened.
func (e *Effect) erase(by move) error {
	l := e.ledger
	if len(e.earlier()) > 0 {
		if err := l.store(Record{Reopen: e.Key}); err != nil {
			return err
		}
		e.move(reopen)
		return nil
	}
	if err := l.store(Record{Withdraw: e.Key}); err != nil {
		return err
	}
	e.intent, e.class = nil, ""
	delete(l.spent, e.Key)
	l.remove(e.Key)
	e.move(by)
	return nil
}

// Amend says that the step's verify was mended before anything was on record.
func (e *Effect) Amend(hash string, provable bool) {
	e.ledger.mu.Lock()
	defer e.ledger.mu.Unlock()
	e.Hash, e.provable = hash, provable
}
