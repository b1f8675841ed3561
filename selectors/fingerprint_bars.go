package selectors

import (
	"slices"
	"strings"
)

// negations turn a name into its opposite with one word more.
var negations = wordsOf("no not don without never nicht kein ohne ne pas non sans sin não sem senza niet не без 不")

// bars reports whether el shows itself to be another element. A score alone would take the nearest
// neighbour for an element that is gone, since the two share nearly everything.
func (t traits) bars(el traits) bool {
	return t.kind() != el.kind() || t.otherRecord(el) || (t.otherName(el) || t.otherPlace(el)) && !t.sharesKey(el)
}

// sharesKey reports whether the two have the same mark of the kind that developers give to one element.
func (t traits) sharesKey(el traits) bool {
	same := func(a, b string) bool { return a != "" && a == b }
	// The radio buttons of a group share their name, and a numbered id may follow the order of the page.
	return same(t.TestID, el.TestID) || same(t.ID, el.ID) && !hasDigit(t.ID) || same(t.Field, el.Field) && t.kind() == "text"
}

// otherRecord reports whether el belongs to another row: all that the stored one's row said must still be there.
func (t traits) otherRecord(el traits) bool {
	same := func(text words, least float64) bool {
		return (t.record.within(text) || t.Alone && text.within(t.record)) && t.record.likeness(text) >= least
	}
	switch {
	case len(t.record) == 0:
		return false
	case len(el.record) > 0:
		return !same(el.record, sameRecord)
	case same(el.near, sameRecord):
		return false
	}
	// The row may have become plain markup. What holds it and its neighbours too says much more.
	held := slices.ContainsFunc(strings.Split(el.Around, "\n"), func(text string) bool { return same(wordsOf(text), sameUnmarkedRecord) })
	return !held || !slices.Equal(t.before, el.before) && !slices.Equal(t.after, el.after)
}

// otherPlace reports whether el may be a twin of the stored element, which only its place tells apart.
func (t traits) otherPlace(el traits) bool {
	if t.Alone || len(t.record) > 0 || t.Link != "" && t.Link == el.Link || t.ID != "" && t.ID == el.ID {
		return false
	}
	alike := func(a, b words) bool { return len(a)+len(b) == 0 || a.likeness(b) >= samePlace }
	// With no words of its own, it needs some that are close by, as a label is.
	unmarked := len(t.name)+len(t.icon) == 0 && (len(t.near) > shortText || !alike(t.near, el.near))
	return unmarked || !alike(t.before, el.before) || !alike(t.after, el.after) || !alike(t.heading, el.heading)
}

// otherName reports whether el says something else. Words may be added or dropped, but not replaced.
func (t traits) otherName(el traits) bool {
	if len(t.name) == 0 || len(el.name) == 0 {
		return len(t.name) != len(el.name) || len(t.icon)+len(el.icon) > 0 && t.icon.likeness(el.icon) < 0.6
	}
	lost, gained := t.name.without(el.name.has), el.name.without(t.name.has)
	switch changed := slices.Concat(lost, gained); {
	case len(changed) == 0:
		return false
	case t.Link != "" && t.Link == el.Link && len(changed.without(hasDigit)) == 0:
		// Only a count has changed, or the link would lead elsewhere.
		return false
	case len(lost) > 0 && len(gained) > 0 || slices.ContainsFunc(changed, negations.has):
		return true
	case t.kind() == "press" && (slices.Equal(el.name, t.before) || slices.Equal(el.name, t.after)):
		// It stood beside the stored element.
		return true
	}
	return t.nameLikeness(el) < sameName
}
