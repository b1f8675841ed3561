package selectors_test

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"webworks/selectors"
)

var vocabulary = strings.Fields("open export report invoice draft folder user team April Größe 保存 archive list total")

func phrase(r *rand.Rand, least, most int) string {
	var picked []string
	for _, i := range r.Perm(len(vocabulary))[:least+r.IntN(most-least+1)] {
		picked = append(picked, vocabulary[i])
	}
	return strings.Join(picked, " ")
}

func anyButton(r *rand.Rand) selectors.Fingerprint {
	return selectors.Fingerprint{Tag: "button", Role: "button", Name: phrase(r, 1, 3), Hint: phrase(r, 0, 1), Classes: phrase(r, 0, 2), Icon: phrase(r, 0, 1),
		Before: phrase(r, 0, 3), After: phrase(r, 0, 3), Near: phrase(r, 0, 6), Heading: phrase(r, 0, 2), Record: phrase(r, 0, 4),
		Alone: r.IntN(2) == 0, X: r.IntN(1280), Y: r.IntN(4000)}
}

func forAll(t *testing.T, holds func(r *rand.Rand, stored selectors.Fingerprint) bool) {
	t.Helper()
	r := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		if stored := anyButton(r); !holds(r, stored) {
			t.Fatalf("does not hold for %+v", stored)
		}
	}
}

func heals(stored selectors.Fingerprint, elements ...selectors.Fingerprint) bool {
	_, sure := stored.Rank(elements)
	return sure
}

func TestUnchangedElementIsRecognised(t *testing.T) {
	forAll(t, func(_ *rand.Rand, f selectors.Fingerprint) bool {
		ranked, sure := f.Rank([]selectors.Fingerprint{f})
		return sure && ranked[0].Score == 1 && !f.PlainlyNot(f)
	})
}

func TestNothingAndTwinsAreNotHealed(t *testing.T) {
	forAll(t, func(r *rand.Rand, f selectors.Fingerprint) bool {
		twin := f
		twin.Y += r.IntN(200)
		return !heals(f) && !heals(f, f, twin)
	})
}

func TestRankIsBoundedAndIgnoresOrder(t *testing.T) {
	forAll(t, func(r *rand.Rand, f selectors.Fingerprint) bool {
		elements := []selectors.Fingerprint{anyButton(r), anyButton(r), f, anyButton(r), {}}
		ranked, sure := f.Rank(elements)
		best := elements[ranked[0].Index]
		r.Shuffle(len(elements), reflect.Swapper(elements))
		again, sureAgain := f.Rank(elements)
		bounded := !slices.ContainsFunc(ranked, func(l selectors.Likeness) bool { return !(l.Score >= 0 && l.Score <= 1) })
		return bounded && sure == sureAgain && best == elements[again[0].Index]
	})
}

func TestNeighbourOfWhatIsGoneIsNotTaken(t *testing.T) {
	for name, change := range map[string]func(stored, other *selectors.Fingerprint){
		"another row":    func(s, o *selectors.Fingerprint) { s.Record, o.Record = s.Record+" 1001", o.Record+" 1002" },
		"another number": func(s, o *selectors.Fingerprint) { s.Name, o.Name = s.Name+" 1001", o.Name+" 1002" },
		"another word":   func(s, o *selectors.Fingerprint) { s.Name, o.Name = s.Name+" CSV", o.Name+" PDF" },
		"the opposite":   func(_, o *selectors.Fingerprint) { o.Name = "Never " + o.Name },
		"another kind":   func(_, o *selectors.Fingerprint) { o.Role = "checkbox" },
	} {
		t.Run(name, func(t *testing.T) {
			forAll(t, func(_ *rand.Rand, stored selectors.Fingerprint) bool {
				other := stored
				change(&stored, &other)
				return !heals(stored, other)
			})
		})
	}
}

func TestOrdinaryChangeIsNotAnotherElement(t *testing.T) {
	forAll(t, func(r *rand.Rand, f selectors.Fingerprint) bool {
		now, unrelated := anyButton(r), anyButton(r)
		now.Name = fmt.Sprintf("%s $%d.%d (%d)", strings.ToUpper(f.Name), r.IntN(99), r.IntN(99), r.IntN(9))
		unrelated.Name = "Erase everything"
		return !f.PlainlyNot(now) && f.PlainlyNot(unrelated)
	})
}

func TestMaskedLeavesNoTextOfThePage(t *testing.T) {
	var f selectors.Fingerprint
	for _, field := range reflect.ValueOf(&f).Elem().Fields() {
		if field.Kind() == reflect.String {
			field.SetString("secret")
		}
	}
	// These come from the browser's own vocabulary, or are a hash.
	f.Tag, f.Type, f.Role, f.Region, f.Link = "", "", "", "", ""
	if masked := fmt.Sprintf("%+v", f.Masked(func(string) string { return "" })); strings.Contains(masked, "secret") {
		t.Error(masked)
	}
}
