// Package gate is the one door for requests. It puts each write down to the step that caused it,
// asks that step's effect whether it may leave, and holds it where it may not.
package gate

import (
	"context"
	"errors"
	"strings"
	"sync"
	"sync/atomic"

	"webworks/internal/browser"
	"webworks/internal/effect"
	"webworks/internal/page"
	"webworks/internal/traffic"
	"webworks/schema"
)

// Rules are what a gate needs of the task and the run.
type Rules struct {
	traffic.Rules
	// SubmitAsks makes a write that a form's submit handler sends a side effect, as the form's own request is.
	SubmitAsks bool
	// Owned, if set, fails where the run has gone on elsewhere, so that nothing may be sent from here.
	Owned func() error
	// Intact fails where a write has lost what steps put in its fields.
	Intact func(*page.Write) error
}

// Gate rules on what leaves one browser context. Its methods are called from any goroutine.
type Gate struct {
	rules atomic.Pointer[Rules]
	// storing counts the calls that wait for the checkpoint.
	storing atomic.Int32

	mu      sync.Mutex
	senders senders
	// interrupt ends the running attempt, and is nil while there is none.
	interrupt context.CancelCauseFunc
	// trouble is an error that came up while no attempt was running.
	trouble error
	holds   []*Hold
	// resent is the cancelled form that the page has been asked to send again.
	resent *Hold
	// unsettled are the senders with a write on which the ledger has yet to rule.
	unsettled []*Sender
}

// New returns a gate under these rules.
func New(rules Rules) *Gate {
	g := &Gate{senders: senders{byEpoch: map[int]*Sender{}}}
	g.SetRules(rules)
	return g
}

// SetRules replaces the rules.
func (g *Gate) SetRules(rules Rules) { g.rules.Store(&rules) }

// Begin starts an attempt, whose input the page knows by the epoch. s is nil for a mere look.
func (g *Gate) Begin(s *Sender, epoch int, interrupt context.CancelCauseFunc) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.interrupt = interrupt
	g.senders.add(s, epoch)
}

// Renew puts a further epoch down to the sender whose attempt is running.
func (g *Gate) Renew(s *Sender, epoch int) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.senders.add(s, epoch)
}

// End ends the attempt.
func (g *Gate) End() {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.interrupt = nil
}

// HandOver says whether a person has the window: what they send is theirs. An attempt takes it back.
func (g *Gate) HandOver(person bool) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.senders.person = person
}

// Storing reports whether a call waits for the checkpoint, during which the page cannot be heard.
func (g *Gate) Storing() bool { return g.storing.Load() > 0 }

// Handle gives an event to a sender's effect, off the clock of the attempt.
func (g *Gate) Handle(s *Sender, event effect.Event) (effect.Verdict, error) {
	g.storing.Add(1)
	defer g.storing.Add(-1)
	return s.Effect.Handle(event)
}

// Owned fails where the run has gone on elsewhere.
func (g *Gate) Owned() error {
	owned := g.rules.Load().Owned
	if owned == nil {
		return nil
	}
	g.storing.Add(1)
	defer g.storing.Add(-1)
	return owned()
}

// Allows reports whether a tab may open, or download, the address.
func (g *Gate) Allows(address string) bool {
	return g.rules.Load().Allow.Allows(address) || strings.HasPrefix(address, "chrome-error:")
}

// Sent is told of a socket message, which cannot be held. Another site's counts only where the input itself sent it.
func (g *Gate) Sent(w *page.Write) {
	g.mu.Lock()
	defer g.mu.Unlock()
	rules, s := g.rules.Load(), g.senders.byEpoch[w.Cause]
	if s == nil || rules.Ignores(w.URL) || !w.Direct && !rules.Own(w.URL, w.PageURL) {
		return
	}
	_, err := g.Handle(s, effect.Message{})
	g.fail(err)
	g.track(&Hold{Sender: s, Write: w})
}

// Hold decides on a write that waits in the browser.
func (g *Gate) Hold(w *page.Write) {
	if h := g.admit(w); h != nil {
		g.release(h)
	}
}

// admit returns the write where it is to leave now, and else has cancelled or kept it.
func (g *Gate) admit(w *page.Write) *Hold {
	g.mu.Lock()
	defer g.mu.Unlock()
	s := g.senders.of(w, g.interrupt != nil)
	if r := g.resent; r != nil && w.Form && w.URL == r.Write.URL {
		s, g.resent = r.Sender, nil
		// It is the request that was drafted only if it is so to the letter.
		if traffic.WithoutBoundary(w.Body) == traffic.WithoutBoundary(r.Write.Body) {
			w.Fields = r.Write.Fields
		}
	}
	rules := g.rules.Load()
	if s == nil {
		return &Hold{Write: w}
	}
	s.forgetProbes(w)
	request := requestOf(w)
	// A frame that had no input may be an embedded widget, whose own site is then a third party.
	if w.Framed && !s.inFrame() {
		request.From = []string{w.PageURL}
	}
	kind := rules.Kind(request)
	if kind == traffic.Read || kind == traffic.Ignored || w.Repeats && s.hasWritten() {
		return &Hold{Write: w}
	}
	// Nothing that a task's own script sends passes for telemetry.
	thirdParty := kind == traffic.ThirdParty && !s.Effect.Scripted
	h := &Hold{Sender: s, Write: w, thirdParty: thirdParty, class: rules.classOf(w)}
	verdict, err := g.decide(h)
	switch {
	case err != nil || verdict == effect.Never:
		w.Cancel()
		g.fail(err)
	case verdict == effect.Go:
		g.track(h)
		return h
	default:
		g.keep(h, verdict)
	}
	return nil
}

// classOf returns the side effect that a request by itself shows it to be, if any.
func (rules *Rules) classOf(w *page.Write) schema.Class {
	switch {
	case traffic.Deletes(w.Method, w.Header, w.Body):
		return schema.Delete
	case w.Form || w.Submits && rules.SubmitAsks:
		return schema.Submit
	}
	return ""
}

func (g *Gate) decide(h *Hold) (effect.Verdict, error) {
	switch {
	case h.thirdParty && h.Sender.Effect.Replayed:
		// It was let through as telemetry the first time, and must not be sent twice.
		return effect.Never, nil
	case h.thirdParty && !h.exchange().Awaited:
		return effect.Go, nil
	}
	write, status := h.event(), h.Sender.Effect.Status()
	if !status.Harmless && status.State != effect.Disowned {
		err := g.rules.Load().Intact(h.Write)
		if err == nil && h.Sender.Effect.Asks(write) {
			err = h.Sender.Suspicion()
		}
		if err != nil {
			return effect.Never, &Unsent{err}
		}
	}
	return g.Handle(h.Sender, write)
}

// Unsent is the reason for which a write was cancelled before it left.
type Unsent struct{ Reason error }

func (u *Unsent) Error() string { return u.Reason.Error() }

// Unwrap returns the reason.
func (u *Unsent) Unwrap() error { return u.Reason }

func (g *Gate) release(h *Hold) {
	// The page may also have given the request up, which is not an error.
	err := g.Release(context.Background(), h)
	if err != nil && !errors.Is(err, browser.ErrGone) && !errors.Is(err, browser.ErrClosed) {
		g.mu.Lock()
		defer g.mu.Unlock()
		g.fail(err)
	}
}

// Release is the one way out for a write, whoever caused it.
func (g *Gate) Release(ctx context.Context, h *Hold) error {
	err := g.Owned()
	if err != nil {
		h.Write.Cancel()
	} else {
		err = h.Write.Release(ctx, h.follow())
	}
	if err != nil && h.Sender != nil && (errors.Is(err, browser.ErrGone) || !h.Write.Answer().Ended) {
		h.Sender.forget(h)
	}
	return err
}

// fail ends the running attempt with err, or else the next one.
func (g *Gate) fail(err error) {
	switch {
	case err == nil:
	case g.interrupt != nil:
		g.interrupt(err)
	default:
		g.trouble = err
	}
}
