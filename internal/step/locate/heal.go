package locate

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"webworks/internal/page"
	"webworks/internal/page/script"
	"webworks/internal/safety"
	"webworks/internal/step/failure"
	"webworks/internal/step/frames"
	"webworks/schema"
	"webworks/selectors"
)

// searchLimit is the time that a search for look-alikes may take beyond the attempt's own.
const searchLimit = 20 * time.Second

// Memory is the element that a step passed on.
type Memory struct {
	Print selectors.Fingerprint `json:"print"`
	// SideEffect says that the step was one.
	SideEffect bool `json:"side_effect,omitempty"`
}

// Healing is what a step's attempts have learnt of its element, for remembering and recognising it.
type Healing struct {
	// unmatched says that the last look found nothing for the target, and on that looks then go by the fingerprint.
	unmatched, on bool
	// offerOnly says that a look-alike is offered, and never taken.
	offerOnly bool
	// searched says that the time of one search has been added to the attempt's.
	searched bool
	// aim is the element that the last look ended on, and print its fingerprint once it was prepared.
	aim   page.Element
	print *selectors.Fingerprint
}

// Begin makes the next looks go by the fingerprint. With offerOnly, they only list the nearest elements.
func (h *Healing) Begin(offerOnly bool) { h.on, h.offerOnly, h.searched = true, offerOnly, false }

// Unmatched reports whether the last look found nothing for the target.
func (h *Healing) Unmatched() bool { return h.unmatched }

// Print returns the fingerprint of the element that was prepared, if one was.
func (h *Healing) Print() *selectors.Fingerprint { return h.print }

// Healer is what a Locator must know of its step in order to heal it.
type Healer struct {
	State *Healing
	// Known is the element that the step passed on in an earlier run, if it has.
	Known *Memory
	// SideEffect says that the step declares itself one, and Sent that its input has gone.
	SideEffect, Sent bool
	// Clock is the attempt's.
	Clock interface{ Extend(time.Duration) }
}

// heal finds the one element that is very like the remembered one. r is the look that found nothing.
func (l Locator) heal(ctx context.Context, r Result) (Result, error) {
	h, q := l.Healer, r.Query
	// An interruption's dialog would shut the element out, and may hold a look-alike.
	if id := l.shownInterruption(ctx); id != "" {
		f := failure.Now(schema.NotActionable, "no visible element matches %s while a pop-up is shown", q)
		f.Interruption = id
		return r, f
	}
	began := time.Now()
	elements, sure, err := l.lookalikes(ctx, q)
	if !h.Sent && !h.State.searched {
		h.State.searched = true
		h.Clock.Extend(time.Since(began))
	}
	if err != nil {
		return r, err
	}
	why := "no element is clearly the same one"
	switch {
	case h.Known.SideEffect || h.SideEffect:
		why = "a side effect is never healed"
	case h.State.offerOnly:
		why = "a qa run is never healed"
	case l.matchesHidden(ctx, q):
		why = "what matches is hidden, or behind a dialog"
	case sure:
		first := q.Candidates[0]
		r.Elements = elements[:1]
		r.sources = []matches{{candidate: first, elements: r.Elements}}
		r.Used = &schema.SelectorUse{Kind: string(first.Kind), Value: first.Value, Healed: true}
		return r, nil
	}
	f := failure.New(schema.LayoutDrift,
		"no visible element matches %s, which used to be %s, and %s", q.withScope(), labelOf(h.Known.Print), why)
	f.Explain = func(ctx context.Context) { f.Choices = l.choicesByRole(ctx, elements) }
	if !h.Sent {
		// A retry gives the selectors their time again.
		h.State.on, f.Ends = false, true
	}
	return r, f
}

// matchesHidden reports whether the target is still there, so that any look-alike is another element.
func (l Locator) matchesHidden(ctx context.Context, q Query) bool {
	r, err := l.Find(ctx, q.as(script.AsPresent))
	return err == nil && !r.Partial()
}

// lookalikes returns the elements of all frames that are nearest to the remembered one, best first.
func (l Locator) lookalikes(ctx context.Context, q Query) (nearest []page.Element, sure bool, err error) {
	// A large page takes longer than a short timeout allows, and has not hung for that.
	l.Healer.Clock.Extend(searchLimit)
	defer l.Healer.Clock.Extend(-searchLimit)

	known, complete := l.Healer.Known.Print, true
	var elements []page.Element
	var prints []selectors.Fingerprint
	whole, err := frames.Walk(ctx, l.Page, func(ctx context.Context, v frames.Visit) ([]script.FrameState, error) {
		if !v.Reachable {
			return nil, nil
		}
		answer, err := script.Lookalikes(ctx, v.World, script.LookalikesRequest{
			Query: q.Query, Tag: known.Tag, Name: known.Name, InScope: v.Scoped, Owners: v.Owners,
		})
		for _, one := range answer.Found {
			elements = append(elements, page.Element{World: v.World, Ref: one.Ref})
			prints = append(prints, one.Print.Masked(l.Secrets.Mask))
		}
		complete = complete && answer.Whole
		return answer.Frames, err
	})
	ranked, sure := known.Rank(prints)
	for _, r := range ranked[:min(len(ranked), maxNearest)] {
		nearest = append(nearest, elements[r.Index])
	}
	return nearest, sure && whole && complete, err
}

// Suspicion is a reason to doubt that an element is the one that the task means.
type Suspicion struct {
	// Warning is for a step that goes on with the element.
	Warning string
	reason  string
	pick    failure.Pick
}

// Drift returns the failure of a side effect on the element.
func (s *Suspicion) Drift() *failure.Failure {
	f := failure.Final(schema.LayoutDrift, "%s. The step is a side effect, and nothing has been sent", s.reason)
	if s.pick.Label != "" {
		f.Choices = []failure.Choice{{Label: s.pick.Label, Pick: s.pick}}
	}
	return f
}

// Recognise takes the fingerprint of a prepared element, and compares it with the remembered one. used is
// the selector that found it. compared is false for any element but the step's target, and after its input.
func (l Locator) Recognise(ctx context.Context, el page.Element, t script.Prepared, used *schema.SelectorUse) (
	s *Suspicion, compared bool,
) {
	h := l.Healer
	if h == nil || el != h.State.aim || t.Print == nil || h.Sent {
		return nil, false
	}
	known, now := h.Known, t.Print.Masked(l.Secrets.Mask)
	h.State.print = &now
	switch {
	case known == nil || l.answered():
	case used != nil && used.Healed:
		s = &Suspicion{
			Warning: "no selector matched, so it was healed to " + t.Label +
				". `webworks mend TASK` proposes a better one",
			reason: t.Label + " was found only by healing",
		}
		if described, err := l.Describe(ctx, el); err == nil {
			s.pick = l.pickByRole(described[0])
		}
	case known.Print.PlainlyNot(now) || !known.SideEffect && namesNewEffect(known.Print.Name, now.Name):
		reason := fmt.Sprintf("the target used to be %s, and is now %s", labelOf(known.Print), t.Label)
		s = &Suspicion{Warning: reason, reason: reason}
		if described, err := l.Describe(ctx, el); err == nil {
			s.pick = failure.Pick{Label: described[0].Label}
		}
	}
	return s, true
}

// namesNewEffect reports whether a control that was neutral is now named for a side effect, as a row's
// "Edit" that became "Delete".
func namesNewEffect(was, is string) bool {
	return was != "" && !strings.Contains(is, was) && len(safety.Classes(was)) == 0 && len(safety.Classes(is)) > 0
}

// WithLookalikes returns a Drift that also offers the other elements which are most like the remembered one.
func (l Locator) WithLookalikes(drift failure.Failure) *failure.Failure {
	if l.Healer == nil {
		return &drift
	}
	drift.Explain = func(ctx context.Context) {
		q, _ := l.Query(script.WantsAny)      // It has been parsed before.
		nearest, _, _ := l.lookalikes(ctx, q) // A blocker can do without its options.
		others := slices.DeleteFunc(nearest, func(el page.Element) bool { return el == l.Healer.State.aim })
		drift.Choices = slices.Concat(drift.Choices, l.choicesByRole(ctx, others))
	}
	return &drift
}

func labelOf(p selectors.Fingerprint) string {
	label := cmp.Or(p.Role, p.Tag)
	if p.Name != "" {
		label += fmt.Sprintf(" %.80q", p.Name)
	}
	return label
}
