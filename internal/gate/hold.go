package gate

import (
	"cmp"
	"fmt"
	"slices"

	"webworks/internal/effect"
	"webworks/internal/page"
	"webworks/schema"
)

// Hold is a write that has come to the gate. Where it may not leave yet, a form's request is cancelled,
// since a page that waits for one answers nothing; any other stays paused.
type Hold struct {
	// Sender is nil for a write that no step caused.
	Sender *Sender
	Write  *page.Write

	thirdParty bool
	class      schema.Class
}

// Waiting is the error of a side effect that the ledger does not let go.
type Waiting struct {
	Effect  *effect.Effect
	Verdict effect.Verdict
	Draft   *schema.Draft
}

func (w *Waiting) Error() string {
	return fmt.Sprintf("%s is a side effect (%s), and nothing has been sent", w.Draft.Control, w.Draft.Class)
}

func (h *Hold) event() effect.Write {
	draft := draftOf(h.Write, h.Sender.Input().Control)
	draft.Class = cmp.Or(h.class, schema.Submit)
	return effect.Write{Class: h.class, Draft: draft, Method: h.Write.Method, URL: h.Write.URL}
}

func (h *Hold) waiting(verdict effect.Verdict) *Waiting {
	return &Waiting{Effect: h.Sender.Effect, Verdict: verdict, Draft: h.event().Draft}
}

func (g *Gate) keep(h *Hold, verdict effect.Verdict) {
	if h.Write.Form {
		h.Write.Cancel()
	}
	g.holds = append(g.holds, h)
	if g.interrupt != nil {
		g.interrupt(h.waiting(verdict))
	}
}

// NextCleared takes out the oldest held write, where that may go now, and else fails with a
// *Waiting. It returns nil where none is held.
func (g *Gate) NextCleared() (*Hold, error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if err := g.trouble; err != nil {
		g.trouble = nil
		return nil, err
	}
	for len(g.holds) > 0 {
		h := g.holds[0]
		var event effect.Event = h.event()
		if h.Write.Form {
			event = effect.Resend(h.event())
		}
		switch verdict, err := g.Handle(h.Sender, event); {
		case err != nil:
			return nil, err
		case verdict == effect.Go:
			g.holds = g.holds[1:]
			if !h.Write.Form {
				g.track(h)
			}
			return h, nil
		case verdict != effect.Never:
			return nil, h.waiting(verdict)
		}
		g.drop(func(other *Hold) bool { return other == h })
	}
	return nil, nil
}

// Expect says that the page is about to send a cancelled form again, or with nil, that it no longer is.
func (g *Gate) Expect(h *Hold) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.resent = h
}

// Expecting reports whether that form has yet to come.
func (g *Gate) Expecting() bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.resent != nil
}

// Forget cancels what a sender has left waiting.
func (g *Gate) Forget(s *Sender) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.drop(func(h *Hold) bool { return h.Sender == s })
}

// Close cancels all that waits. What has left and has no receipt is then in doubt.
func (g *Gate) Close() {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.drop(func(*Hold) bool { return true })
	for _, s := range g.unsettled {
		_, _ = s.Effect.Handle(effect.Lost{}) // It stores nothing, and so cannot fail.
	}
}

func (g *Gate) drop(which func(*Hold) bool) {
	for _, h := range g.holds {
		if which(h) && !h.Write.Form {
			h.Write.Cancel()
		}
	}
	g.holds = slices.DeleteFunc(g.holds, which)
}
