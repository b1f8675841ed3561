package selectors

import (
	"cmp"
	"math"
	"slices"
)

// The weights and these limits were tuned as docs/selectors.md describes.
const (
	// veryLike is the least score of an element that is healed to, and clearLead its least lead over the next.
	veryLike  = 0.6
	clearLead = 0.08
	// sameName is the least likeness of two names, one with words added, that still say the same.
	sameName = 0.75
	// sameRecord is the least likeness of a row's text to what it was, and sameUnmarkedRecord that of any text around.
	sameRecord         = 0.7
	sameUnmarkedRecord = 0.9
	// samePlace is the least likeness of the texts beside a twin, and shortText the most words of one that labels it.
	samePlace = 0.6
	shortText = 6
	// reach is the distance, in pixels, at which a place stops counting.
	reach = 600
)

// Likeness is how one element compares with a stored one.
type Likeness struct {
	// Index is the element's place in the list that was ranked.
	Index int
	// Score is from 0 to 1.
	Score float64
	// Barred says that something shows it to be another element, whatever its score.
	Barred bool
}

// Rank compares each element with the stored one, and returns them best first. sure says that the
// first is very like it and clearly ahead of all others.
func (f Fingerprint) Rank(elements []Fingerprint) (ranked []Likeness, sure bool) {
	stored := traitsOf(f)
	for i, el := range elements {
		t := traitsOf(el)
		ranked = append(ranked, Likeness{Index: i, Score: stored.score(t), Barred: stored.bars(t)})
	}
	slices.SortStableFunc(ranked, func(a, b Likeness) int { return cmp.Compare(b.Score, a.Score) })
	if len(ranked) == 0 || ranked[0].Barred || ranked[0].Score < veryLike {
		return ranked, false
	}
	return ranked, len(ranked) == 1 || ranked[0].Score-ranked[1].Score >= clearLead
}

// PlainlyNot reports whether an element that a selector matches cannot be the stored one: it is
// another kind of control, or says something else altogether. Numbers and rows are data, and do not count.
func (f Fingerprint) PlainlyNot(el Fingerprint) bool {
	a, b := traitsOf(f), traitsOf(el)
	was, is := a.name.without(hasDigit), b.name.without(hasDigit)
	switch {
	case a.kind() != b.kind():
		return was.likeness(is) < 1 && (a.kind() == "press" || b.kind() == "press")
	case len(was) == 0 || len(is) == 0 || slices.ContainsFunc(was, is.hasStemOf):
		return false
	}
	// A row's link or checkbox may be named by the row's data alone.
	return a.Record == "" || b.Record == "" || a.Role == "button"
}

// traits is a fingerprint with its texts split into words.
type traits struct {
	Fingerprint
	name, hint, id, classes, icon, before, after, near, record, heading words
}

func traitsOf(f Fingerprint) traits {
	return traits{f, wordsOf(f.Name), wordsOf(f.Hint), partsOf(f.ID), partsOf(f.Classes), partsOf(f.Icon).without(iconNoise.has),
		wordsOf(f.Before), wordsOf(f.After), wordsOf(f.Near), wordsOf(f.Record), wordsOf(f.Heading)}
}

// iconNoise holds the words that name a set of icons or a style, and no icon.
var iconNoise = wordsOf("icon icons fa fas far fab fw bi glyphicon svg img solid regular outline o alt nav")

// mean is a weighted mean in the making.
type mean struct{ sum, weight float64 }

func (m *mean) add(weight, likeness float64) {
	m.sum, m.weight = m.sum+weight*likeness, m.weight+weight
}

// words counts unless both sets are empty. One that is only missing counts half.
func (m *mean) words(weight float64, a, b words) {
	if len(a) > 0 && len(b) > 0 {
		m.add(weight, a.likeness(b))
	} else if len(a)+len(b) > 0 {
		m.add(weight/2, 0)
	}
}

// key counts in full where it is the same. A redesign renames keys freely, so another one counts for less.
func (m *mean) key(weight float64, a, b string) {
	if a != "" && a == b {
		m.add(weight, 1)
	} else if a != "" && b != "" {
		m.add(weight/2, 0)
	}
}

func (t traits) score(el traits) float64 {
	var m mean
	m.add(1, share(t.kind() == el.kind(), t.Tag == el.Tag, t.Type == el.Type))
	if len(t.name)+len(el.name) > 0 {
		m.add(5, t.nameLikeness(el))
	}
	m.words(1, t.hint, el.hint)
	if len(t.id) > 0 && len(el.id) > 0 {
		m.add(1.5, t.id.likeness(el.id))
	}
	m.key(2, t.Field, el.Field)
	m.key(4, t.TestID, el.TestID)
	m.key(2, t.Link, el.Link)
	m.words(0.5, t.classes, el.classes)
	if len(t.name) > 0 {
		m.words(0.5, t.icon, el.icon)
	} else {
		m.words(3, t.icon, el.icon)
	}
	m.words(1, t.before, el.before)
	m.words(1, t.after, el.after)
	m.words(1, t.near, el.near)
	m.words(1, t.heading, el.heading)
	if len(t.record) > 0 && len(el.record) > 0 {
		m.add(2, t.record.likeness(el.record))
	}
	m.add(0.5, share(t.Region == el.Region))
	m.add(1, max(0, 1-math.Hypot(float64(t.X-el.X), float64(t.Y-el.Y))/reach))
	return m.sum / m.weight
}

func share(tests ...bool) float64 {
	held := 0
	for _, holds := range tests {
		if holds {
			held++
		}
	}
	return float64(held) / float64(len(tests))
}

// nameLikeness forgives the numbers of a name, such as a badge's count, in part.
func (t traits) nameLikeness(el traits) float64 {
	return max(t.name.likeness(el.name), 0.9*t.name.without(hasDigit).likeness(el.name.without(hasDigit)))
}
