package effect

import (
	"slices"

	"webworks/internal/safety"
	"webworks/schema"
)

// Terms are what the caller of one command has agreed to.
type Terms struct {
	Policy schema.Policy
	// Confirm lists the ids of the steps, and of the containers, that the caller confirms.
	Confirm []string
	// Shown holds, by step id, the last draft that the caller had been shown before this command.
	Shown map[string]Shown
	// Digest identifies a draft as it is shown.
	Digest func(*schema.Draft) string
}

// Shown is a draft that the caller has seen, and the key of the step that it was drafted for.
type Shown struct{ Key, Digest string }

// waives reports whether the policy lets a side effect of these classes go unasked.
func (t Terms) waives(s Subject, classes []schema.Class) bool {
	needed := func(c schema.Class) bool { return safety.NeedsConfirmation(t.Policy, c) }
	return !s.Replayed && !s.AlwaysAsks && !s.partlySent && !slices.ContainsFunc(classes, needed)
}

// confirms reports whether the caller has agreed to this draft. A confirmation covers the draft
// that was shown; given before any draft of the step, it is consent in advance.
func (t Terms) confirms(s Subject, draft *schema.Draft) bool {
	named := slices.Contains(t.Confirm, s.StepID)
	contained := slices.ContainsFunc(s.Within, func(id string) bool { return slices.Contains(t.Confirm, id) })
	shown, drafted := t.Shown[s.StepID]
	switch {
	case s.Agreed != "" && s.Agreed == t.Digest(draft):
		return true
	case drafted && shown.Key == s.Key:
		return (named || contained) && shown.Digest == t.Digest(draft)
	case s.Replayed || s.partlySent:
		// A replay sends only what its step had set off late, and what was shown as a draft then.
		return false
	}
	// A draft that was shown for one item does not cover the next.
	return contained || named && !drafted
}
