package effect

import (
	"fmt"
	"slices"
	"sync"

	"webworks/schema"
)

// Ledger holds the effects of one run. It lasts as long as the run's tab does, since a page can send
// between two commands. It is safe for concurrent use.
type Ledger struct {
	mu sync.Mutex
	// terms are the latest command's, and store is nil between two commands.
	terms Terms
	store Store
	// withheld says that no side effect may leave in the rest of this command.
	withheld bool
	// spent holds the keys whose confirmation this command has used.
	spent map[string]bool
	// latest holds the last effect that was opened for each step that has not passed.
	latest map[string]*Effect
	// onRecord holds the effects whose intents stand, and order their keys.
	onRecord map[string]*Effect
	order    []string
	// troubled holds the keys of those that are in doubt or refused. It spares each step a search of all the others.
	troubled map[string]bool
}

// Standing is an intent that is on record, and how its effect stands.
type Standing struct {
	Intent
	State State
	// Ruling holds its receipts, where they failed the step or came after it had passed.
	Ruling Ruling
}

// String names the step, and the kind of what it sent.
func (s Standing) String() string {
	if s.Class == "" {
		return s.Key + " (write)"
	}
	return fmt.Sprintf("%s (%s)", s.Key, s.Class)
}

// Begin starts a command.
func (l *Ledger) Begin(terms Terms, store Store) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.terms, l.store, l.withheld, l.spent = terms, store, false, map[string]bool{}
}

// End ends a command. What is on record and has not passed is now in doubt, and whatever needs a
// record or a consent waits for the next command.
func (l *Ledger) End() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.store = nil
	for _, e := range l.onRecord {
		// A late write has no step that waits for it, and may yet get its receipt.
		if !e.passed {
			e.move(stop)
		}
	}
}

// Stop puts a step's intent in doubt before the command ends, since the step is to be taken up anew.
func (l *Ledger) Stop(key string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.onRecord[key].move(stop)
}

// Withhold makes every further write of this command a side effect that nothing can confirm.
func (l *Ledger) Withhold() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.withheld = true
}

// Open returns the effect of a step that is about to be taken.
func (l *Ledger) Open(s Subject) *Effect {
	l.mu.Lock()
	defer l.mu.Unlock()
	e := &Effect{Subject: s, ledger: l, state: Open, harmless: s.Harmless}
	if s.Replayed {
		e.state, e.passed = Accepted, true
	} else {
		l.latest[s.Key] = e
	}
	return e
}

// Pass says that a step has ended for good. The journal's entry of the step is its record.
func (l *Ledger) Pass(key string) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, e := range []*Effect{l.latest[key], l.onRecord[key]} {
		if e != nil {
			e.passed = e.move(pass) || e.state == Vouched
		}
	}
	delete(l.latest, key)
	switch e := l.onRecord[key]; {
	case e == nil:
	case e.Opening:
		return e.erase(withdraw)
	case e.ruling.Outcome == schema.WriteAccepted && e.left > e.ruled && e.state == Accepted:
		// A write has left since the step's last look, and is a late one.
		e.left--
		return e.leave("")
	}
	return nil
}

// Vouch takes the caller's word that what is in doubt happened. The journal's entry of the answer is its record.
func (l *Ledger) Vouch(key string) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if !l.onRecord[key].move(vouch) {
		return fmt.Errorf("step %s is not in doubt", key)
	}
	return nil
}

// Retry lets a step be taken anew: one in doubt that did not happen, or one that was refused.
func (l *Ledger) Retry(key string) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	e := l.onRecord[key]
	if e == nil || e.state != InDoubt && e.state != Refused {
		return fmt.Errorf("step %s is neither in doubt nor refused", key)
	}
	// The confirmation that a refused side effect has used covers no other.
	spent := l.spent[key] && e.state == Refused
	err := e.erase(disown)
	if spent {
		l.spent[key] = true
	}
	return err
}

// Rewind forgets the writes of fields that are to be filled in again. A side effect stays on record, and so does
// anything that was not accepted. The journal's entry of the rewind is its record.
func (l *Ledger) Rewind(keys []string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, key := range keys {
		l.rewind(key)
	}
}

func (l *Ledger) rewind(key string) {
	if e := l.onRecord[key]; e != nil && e.state == Accepted && e.intent.Class == "" {
		l.remove(key)
	}
}

// Decline turns down whatever waits for a confirmation.
func (l *Ledger) Decline() {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, e := range l.latest {
		e.move(decline)
	}
}

// Of returns how a step's intent stands, or nil where it has none.
func (l *Ledger) Of(key string) *Standing {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.onRecord[key].standing()
}

// Doubt returns the oldest effect that is in doubt, or nil.
func (l *Ledger) Doubt() *Standing {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.doubtBesides(nil).standing()
}

// Sent returns what has happened or may have, oldest first: side effects and other writes.
func (l *Ledger) Sent() []Standing {
	return l.where(func(e *Effect) bool { return e.state != Refused || len(e.earlier()) > 0 })
}

// Refusals returns the effects that were refused, and may not be sent again as they are.
func (l *Ledger) Refusals() []Standing {
	l.mu.Lock()
	none := len(l.troubled) == 0
	l.mu.Unlock()
	if none {
		return nil
	}
	return l.where(func(e *Effect) bool { return e.state == Refused })
}

func (l *Ledger) where(test func(*Effect) bool) (found []Standing) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, key := range l.order {
		if e := l.onRecord[key]; test(e) {
			found = append(found, *e.standing())
		}
	}
	return found
}

// SideEffects is Sent without the writes that are not side effects.
func (l *Ledger) SideEffects() []Standing {
	return slices.DeleteFunc(l.Sent(), func(s Standing) bool { return s.Class == "" })
}

func (l *Ledger) doubtBesides(own *Effect) *Effect {
	if len(l.troubled) == 0 {
		return nil
	}
	for _, key := range l.order {
		if e := l.onRecord[key]; e != own && e.state == InDoubt {
			return e
		}
	}
	return nil
}

func (l *Ledger) enter(e *Effect) {
	l.remove(e.Key)
	l.onRecord[e.Key] = e
	l.order = append(l.order, e.Key)
	l.track(e)
}

// track keeps troubled up with an effect's state.
func (l *Ledger) track(e *Effect) {
	switch {
	case l.onRecord[e.Key] != e:
	case e.state == InDoubt || e.state == Refused:
		l.troubled[e.Key] = true
	default:
		delete(l.troubled, e.Key)
	}
}

func (l *Ledger) remove(key string) {
	if l.onRecord[key] != nil {
		delete(l.onRecord, key)
		delete(l.troubled, key)
		l.order = slices.DeleteFunc(l.order, func(other string) bool { return other == key })
	}
}
