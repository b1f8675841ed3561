// Package plan says which unit of a task is next, given the progress, and what its references stand for.
// It touches neither a browser nor a disk.
package plan

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"webworks/internal/action"
	"webworks/internal/journal"
	"webworks/schema"
)

// StartKey is the key of the opening of start_url, which is not a step of the task.
const StartKey = "start_url"

// Role is what a unit does for its step.
type Role int

// A plain step is one unit that acts. A container is one that enters it, the units of its rounds, and one that
// leaves it. A round that may be left out has one that begins it, and an item that is done once, or may fail, also
// has one that ends it. Their step is the container.
const (
	Act Role = iota
	Enter
	Leave
	Begin
	End
)

// Unit is the smallest piece of work that a run carries out and records. The zero Unit stands for the task as a whole.
type Unit struct {
	// Key is the unit's path, such as "rows[Ada].save". It names the unit in the journal and in the ledger.
	Key string
	// Step is as the task has it, with its references.
	Step schema.Step
	Role Role

	// scope is nil for a unit that stands in no list; index is its place there.
	scope *scope
	index int
}

// scope is one pass through a list of steps: the task's, its setup's, or one round of a container.
type scope struct {
	steps []schema.Step
	// prefix begins the keys of its units.
	prefix string
	setup  bool
	// container is the unit that entered this round, and round its number from 0.
	container *Unit
	round     int
	// item is set in a round of an each.
	item *item
	// begins and ends say that the round has a unit of that role.
	begins, ends bool
}

// edge returns the unit that begins or ends a round.
func (s *scope) edge(role Role) Unit {
	u := Unit{Key: strings.TrimSuffix(s.prefix, ".") + ":begin", Step: s.container.Step, Role: role, scope: s}
	if role == End {
		u.Key = strings.TrimSuffix(s.prefix, ".") + ":end"
	}
	return u
}

// call returns the innermost scope, from s outwards, that is a called file's, or nil.
func (s *scope) call() *scope {
	for ; s != nil && s.container != nil; s = s.container.scope {
		if s.container.Step.Action == schema.ActCall {
			return s
		}
	}
	return nil
}

// localID returns the id of a step of the scope as its own file has it.
func (s *scope) localID(id string) string {
	if call := s.call(); call != nil {
		return strings.TrimPrefix(id, call.container.Step.ID+"/")
	}
	return id
}

// unit returns the first unit of the step at an index.
func (s *scope) unit(index int) Unit {
	u := Unit{Key: s.prefix + s.steps[index].ID, Step: s.steps[index], scope: s, index: index}
	if s.container != nil {
		u.Step = u.Step.Within(s.container.Step)
	}
	if containerOf(u.Step) != nil {
		u.Key, u.Role = u.Key+"[]", Enter
	}
	return u
}

// Start returns the unit that opens an address which no step asks for.
func Start(address string) Unit {
	open := schema.Step{ID: StartKey, Action: schema.ActNavigate, Target: schema.Target{URL: address}}
	return Unit{Key: StartKey, Step: open}
}

// Interruption returns the nth run of an interruption, from 1. Each has a key, and so an intent, of its own.
func Interruption(s schema.Step, n int) Unit {
	return Unit{Key: fmt.Sprintf("interruption:%s#%d", s.ID, n), Step: s}
}

// Path is the key of the unit's step, which for a container is that of the unit which leaves it.
func (u Unit) Path() string {
	if u.scope == nil {
		return u.Key
	}
	if u.AtEdge() {
		return u.scope.container.Path()
	}
	return u.scope.prefix + u.Step.ID
}

// AtEdge reports whether the unit begins or ends a round.
func (u Unit) AtEdge() bool { return u.Role == Begin || u.Role == End }

// inLoop reports whether the unit is inside a container that may have several rounds.
func (u Unit) inLoop() bool {
	return slices.ContainsFunc(u.Containers(), func(s schema.Step) bool { return action.Of(s.Action).Loop })
}

// OnlyInGroups reports whether the unit is nested, and in nothing but groups, so that its data counts as the task's.
func (u Unit) OnlyInGroups() bool {
	other := func(s schema.Step) bool { return s.Action != schema.ActGroup }
	return u.Nested() && u.Role != Enter && !slices.ContainsFunc(u.Containers(), other)
}

func (u Unit) as(role Role) Unit {
	u.Key, u.Role = u.Path(), role
	if role == Enter {
		u.Key += "[]"
	}
	return u
}

// scopes yields the unit's scope, and then those round it.
func (u Unit) scopes() iter.Seq[*scope] {
	return func(yield func(*scope) bool) {
		for s := u.scope; s != nil && yield(s) && s.container != nil; {
			s = s.container.scope
		}
	}
}

// InSetup reports whether the unit belongs to signing in.
func (u Unit) InSetup() bool { return u.scope != nil && u.scope.setup }

// Containers returns the steps that the unit is nested in, the innermost first.
func (u Unit) Containers() (steps []schema.Step) {
	for s := range u.scopes() {
		if s.container != nil {
			steps = append(steps, s.container.Step)
		}
	}
	return steps
}

// Nested reports whether the unit is inside a container.
func (u Unit) Nested() bool { return u.scope != nil && u.scope.container != nil }

// Following returns the steps that come after the unit's in its own list.
func (u Unit) Following() []schema.Step {
	if u.scope == nil || u.AtEdge() {
		return nil
	}
	return u.scope.steps[u.index+1:]
}

// Parent is the unit's journal.Step.Parent.
func (u Unit) Parent() string {
	switch {
	case u.InSetup():
		return journal.SetupParent
	case u.Role == Enter:
		return u.Key
	case u.Nested():
		return u.scope.container.Key
	}
	return ""
}
