package gate

import (
	"slices"

	"webworks/internal/browser"
	"webworks/internal/effect"
	"webworks/internal/page"
	"webworks/internal/traffic"
)

func requestOf(w *page.Write) traffic.Request {
	return traffic.Request{
		Method:     w.Method,
		URL:        w.URL,
		Body:       w.Body,
		From:       []string{w.PageURL, w.FrameURL},
		Form:       w.Form,
		Authorized: w.Header.Get("Authorization") != "",
	}
}

// follow says how much of the write's answer its receipt needs.
func (h *Hold) follow() page.Follow {
	if h.Sender == nil {
		return page.Follow{}
	}
	return page.Follow{Status: true, Body: traffic.IsGraphQL(h.Write.Body), Optional: h.thirdParty && !h.exchange().Awaited}
}

func (h *Hold) exchange() effect.Exchange {
	a := h.Write.Answer()
	if !a.Traced {
		// Nobody can see what a worker does with an answer, so it counts unless it is a third party's.
		a.Awaited, a.Heeded = !h.thirdParty, !h.thirdParty
	}
	return effect.Exchange{
		Request:    requestOf(h.Write),
		ThirdParty: h.thirdParty,
		Size:       h.Write.Size,
		Ended:      a.Ended,
		Status:     a.Status,
		Failure:    a.Failure,
		Cancelled:  a.Failure == browser.Aborted || a.Failure == browser.CutOff,
		CutOff:     a.Failure == browser.CutOff,
		Reply:      a.Body,
		Location:   a.Location,
		Awaited:    a.Awaited,
		Heeded:     a.Heeded,
	}
}

// track notes that a write is leaving, and needs a receipt.
func (g *Gate) track(h *Hold) {
	s := h.Sender
	if !slices.Contains(g.unsettled, s) {
		g.unsettled = append(g.unsettled, s)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	// The last message on a socket stands for them all.
	sameSocket := func(other *Hold) bool { return other.Write.Method == effect.Socket && other.Write.URL == h.Write.URL }
	s.sent = append(slices.DeleteFunc(slices.Clone(s.sent), sameSocket), h)
}

// forgetProbes drops the writes that only asked whether the server knows the operation which w now spells out.
func (s *Sender) forgetProbes(w *page.Write) {
	for _, h := range s.writes() {
		if _, refused := traffic.GraphQLRefusal(h.Write.Answer().Body); refused && traffic.SpellsOut(w.Body, h.Write.Body) {
			s.forget(h)
		}
	}
}

// forget drops a write that needs no receipt after all.
func (s *Sender) forget(h *Hold) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.sent = slices.DeleteFunc(slices.Clone(s.sent), func(other *Hold) bool { return other == h })
}

func (s *Sender) writes() []*Hold {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.sent
}

// Exchanges returns the writes that have left, with what has been heard of them.
func (s *Sender) Exchanges() (all []effect.Exchange) {
	for _, h := range s.writes() {
		all = append(all, h.exchange())
	}
	return all
}

// LastForm returns the last form that has left, or nil.
func (s *Sender) LastForm() *page.Write {
	for _, h := range slices.Backward(s.writes()) {
		if h.Write.Form {
			return h.Write
		}
	}
	return nil
}

// Refutable reports whether the page may show a refusal of its writes although their status is good.
func (s *Sender) Refutable() bool { return s.LastForm() != nil || s.Input().RefusedIf != nil }

func (s *Sender) hasWritten() bool {
	return slices.ContainsFunc(s.Exchanges(), effect.Exchange.Matters)
}

// SubmittedUnasked reports whether a form's submit handler has sent a write that was not treated as a side effect.
func (s *Sender) SubmittedUnasked() bool {
	status := s.Effect.Status()
	submits := func(h *Hold) bool { return h.Write.Submits && !h.thirdParty }
	return status.Class == "" && !status.Harmless && slices.ContainsFunc(s.writes(), submits)
}

// Rule has the ledger rule on a sender's writes. No further one leaves in the meantime.
func (g *Gate) Rule(s *Sender, ev effect.Evidence) (effect.Ruling, error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.storing.Add(1)
	defer g.storing.Add(-1)
	r, err := s.Effect.Rule(s.Exchanges(), ev)
	if r.Outcome != "" && err == nil {
		g.unsettled = slices.DeleteFunc(g.unsettled, func(other *Sender) bool { return other == s })
	}
	return r, err
}

// SetEvidence keeps what the step has seen of the page, for the ruling on a write that leaves later.
func (s *Sender) SetEvidence(ev effect.Evidence) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.evidence = ev
}

// Evidence returns what SetEvidence was last given.
func (s *Sender) Evidence() effect.Evidence {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.evidence
}

// Unsettled returns the senders with a write that has left since they were last ruled on, or that had no outcome then.
func (g *Gate) Unsettled() []*Sender {
	g.mu.Lock()
	defer g.mu.Unlock()
	return slices.Clone(g.unsettled)
}

// RecordAccepted puts on record the receipts of other steps' late requests that have all been accepted,
// so that a crash does not leave them in doubt. It waits for nothing, and leaves out those that the page may yet refute.
func (g *Gate) RecordAccepted(running *Sender) error {
	for _, s := range g.Unsettled() {
		if s == running || s.Refutable() {
			continue
		}
		if _, err := g.Rule(s, effect.Evidence{}); err != nil {
			return err
		}
	}
	return nil
}
