package recording

import (
	"slices"
	"strings"

	"webworks/internal/action"
	"webworks/internal/engine/shown"
	"webworks/internal/journal"
	"webworks/internal/plan"
	"webworks/internal/step"
	"webworks/schema"
)

// State is what recordings know of a tab. It lasts as long as the tab.
type State struct {
	// sensitive is the last document that may have shown a sensitive step's state.
	sensitive shown.Document
}

// sensitive knows which pages may show the state of a sensitive step.
type sensitive struct {
	state *State
	// addresses are those at which one ran: going back, another tab or a rebuild can bring its state again.
	addresses map[string]bool
	// replayed says that a rebuild would take one again, wherever that leaves the page.
	replayed bool
}

// recallSensitive takes the sensitive steps of earlier commands from the journal.
func recallSensitive(task *schema.Task, p *journal.Progress) sensitive {
	s, ids := sensitive{addresses: map[string]bool{}}, map[string]bool{}
	for _, one := range task.AllSteps() {
		ids[one.ID] = ids[one.ID] || one.Sensitive
	}
	isSensitive := func(key string) bool { return p.Steps[key] != nil && ids[p.Steps[key].Result.ID] }
	for key, done := range p.Steps {
		if isSensitive(key) {
			s.add(done.URL)
		}
	}
	for i, key := range p.Order {
		if i > 0 && isSensitive(key) {
			s.add(p.Steps[p.Order[i-1]].URL)
		}
	}
	s.replayed = slices.ContainsFunc(p.SinceAnchor(), isSensitive) ||
		p.Anchor != nil && slices.ContainsFunc(p.Anchor.Replay, isSensitive)
	return s
}

func withoutFragment(address string) string {
	address, _, _ = strings.Cut(address, "#")
	return address
}

func (s *sensitive) add(address string) {
	if address != "" {
		s.addresses[withoutFragment(address)] = true
	}
}

// mark notes that the page, if there is one, shows a sensitive step's state.
func (s *sensitive) mark(page *step.Page) {
	if page != nil {
		s.state.sensitive = shown.Current(page)
		s.add(shown.URL(page))
	}
}

// showsSensitive reports whether the page may show a sensitive step's state. Once true for a document, it stays true.
func (r *Recording) showsSensitive() bool {
	s := &r.sensitive
	if s.replayed || s.addresses[withoutFragment(shown.URL(r.page))] || r.current != nil && r.current.Step.Sensitive {
		s.replayed = false
		s.mark(r.page)
	}
	return s.state.sensitive == shown.Current(r.page)
}

// sensitiveFollows reports whether a sensitive step may begin in the state that a unit leaves.
func sensitiveFollows(u plan.Unit) bool {
	rest := u.Following()
	for _, container := range u.Containers() {
		rest = slices.Concat(rest, container.Steps)
	}
	return beginsSensitive(rest)
}

// beginsSensitive reports whether a sensitive step may come before any that changes the page.
func beginsSensitive(steps []schema.Step) bool {
	for _, s := range steps {
		if s.Sensitive || beginsSensitive(s.Steps) {
			return true
		}
		if s.If == nil && !action.Of(s.Action).OnlyLooks {
			return false
		}
	}
	return false
}
