package plan

import (
	"iter"
	"slices"

	"webworks/internal/journal"
	"webworks/schema"
)

// Progress is what a plan needs to know of its run. A step that has ended stays so, until the plan is rewound.
type Progress interface {
	// Ended returns nil for a step that has not.
	Ended(key string) *journal.Step
	// Retried reports whether a failed item has been taken up again, out of the task's order.
	Retried() bool
}

// Plan is a task's units, as far as the progress has decided them. It is not safe for concurrent use.
type Plan struct {
	progress    Progress
	values      Values
	task, setup *scope
	logins      []*scope
	version     string

	// lastEnded is the unit after which Next goes on looking.
	lastEnded *Unit
	// items holds the items of every each step that has been entered, by that unit's key.
	items map[string][]item
}

// New returns the plan of a task.
func New(task *schema.Task, progress Progress, values Values) *Plan {
	return &Plan{
		progress: progress,
		values:   values,
		version:  task.Version,
		task:     &scope{steps: task.Steps},
		setup:    &scope{steps: task.Setup, prefix: "setup:", setup: true},
		logins:   loginScopes(task),
		items:    map[string][]item{},
	}
}

// Next returns the first unit that has not ended. It goes on from where it last looked.
func (p *Plan) Next() (Unit, bool) {
	for u := range p.Remaining() {
		if p.progress.Ended(u.Key) == nil {
			return u, true
		}
		p.lastEnded = &u
	}
	return Unit{}, false
}

// Rewind says that steps which had ended no longer have.
func (p *Plan) Rewind() {
	p.lastEnded = nil
	clear(p.items)
}

// Find returns the unit of the task, its setup or a login that has this key.
func (p *Plan) Find(key string) (Unit, bool) {
	for _, units := range []iter.Seq[Unit]{slices.Values(p.SignInOf(key)), p.Units()} {
		for u := range units {
			if u.Key == key {
				return u, true
			}
		}
	}
	return Unit{}, false
}

// Remaining yields the units from about the next one on. Its first ones may have ended.
func (p *Plan) Remaining() iter.Seq[Unit] {
	if p.lastEnded == nil {
		return p.Units()
	}
	return p.from(p.after(*p.lastEnded))
}

// Units yields the task's units in order. It passes over the rounds of a container that has not been entered by the
// time that the loop moves on from there.
func (p *Plan) Units() iter.Seq[Unit] { return p.from(first(p.task)) }

// Setup yields the units of signing in, as Units does.
func (p *Plan) Setup() iter.Seq[Unit] { return p.from(first(p.setup)) }

// Append adds a step to the end of the task, as a live session does, and returns its unit.
func (p *Plan) Append(s schema.Step) Unit {
	p.task.steps = append(p.task.steps, s)
	return p.task.unit(len(p.task.steps) - 1)
}

func first(s *scope) (Unit, bool) {
	if len(s.steps) == 0 {
		return Unit{}, false
	}
	return s.unit(0), true
}

func (p *Plan) from(start Unit, exists bool) iter.Seq[Unit] {
	return func(yield func(Unit) bool) {
		for u, more := start, exists; more && yield(u); {
			u, more = p.after(u)
		}
	}
}

// after returns the unit that follows u. The steps that an item had not come to when it failed are passed over.
func (p *Plan) after(u Unit) (Unit, bool) {
	next, more := p.following(u)
	if !more || p.progress.Ended(next.Key) != nil {
		return next, more
	}
	for s := range next.scopes() {
		if p.ending(s) != nil && (next.Role != Begin || s != next.scope) {
			next = s.edge(End)
		}
	}
	return next, true
}

func (p *Plan) following(u Unit) (Unit, bool) {
	switch s := u.scope; {
	case u.Role == Enter:
		return p.beginRound(u, 0), true
	case u.Role == Begin && p.leftOut(s), u.Role == End:
		return p.beginRound(*s.container, s.round+1), true
	case u.Role == Begin:
		return s.unit(0), true
	case u.index+1 < len(s.steps):
		return s.unit(u.index + 1), true
	case s.ends:
		return s.edge(End), true
	case s.container != nil:
		return p.beginRound(*s.container, s.round+1), true
	}
	return Unit{}, false
}

// beginRound returns the first unit of a container's round n. With no such round, that is the one to leave it.
func (p *Plan) beginRound(enter Unit, n int) Unit {
	switch round := p.round(enter, n); {
	case round == nil || len(round.steps) == 0:
		return enter.as(Leave)
	case round.begins:
		return round.edge(Begin)
	default:
		return round.unit(0)
	}
}

// Assume returns the entries that put the task's first n steps on record as passed, on somebody else's evidence.
// The rounds of a container among them are unknown, so it counts as not entered.
func (p *Plan) Assume(n int, url string, evidence schema.Evidence) (entries []journal.Entry) {
	for i := range n {
		u := p.task.unit(i)
		hash, result := p.Hash(u.Step), schema.StepResult{ID: u.Step.ID, Action: u.Step.Action, Status: schema.Skipped}
		if u.Role == Enter {
			entered := &journal.Step{Key: u.Key, Hash: hash, Parent: u.Parent(), Result: result}
			entries = append(entries, journal.Entry{Step: entered})
		}
		result.Status, result.Evidence = schema.Passed, []schema.Evidence{evidence}
		passed := &journal.Step{Key: u.Path(), Hash: hash, Result: result, URL: url}
		entries = append(entries, journal.Entry{Step: passed})
	}
	return entries
}
