package gate

import (
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"webworks/internal/effect"
	"webworks/internal/page"
	"webworks/internal/safety"
	"webworks/schema"
)

// rememberedSenders bounds the steps that are kept in mind because a timer of theirs may still send.
const rememberedSenders = 256

// Sender is one taking of a step, as the gate knows it.
type Sender struct {
	Effect *effect.Effect

	mu        sync.Mutex
	input     Input
	suspicion error
	// sent are its writes that have left, and evidence is what it had last seen of the page.
	sent     []*Hold
	evidence effect.Evidence
}

// Input is where a sender's input goes.
type Input struct {
	// Control describes its element, or else names its action.
	Control string
	// World is the element's document, and Ref its number there, if there is an element.
	World *page.World
	Ref   int
	// RefusedIf, if set, is how the page would show that the input's write was refused.
	RefusedIf *schema.Verify
	// Epoch is the number by which the page knows it, and Timeout its step's own, or 0.
	Epoch   int
	Timeout time.Duration
	// Tab and Document are what was shown when it was sent; Tab is nil before that.
	Tab      *page.Tab
	Document int
}

// SetInput says where the input goes, or has gone.
func (s *Sender) SetInput(in Input) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.input = in
}

// Input returns what SetInput was last given.
func (s *Sender) Input() Input {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.input
}

// Suspect gives the error that the step fails with if it turns out to be a side effect, or nil.
func (s *Sender) Suspect(err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.suspicion = err
}

// Suspicion returns what Suspect was last given.
func (s *Sender) Suspicion() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.suspicion
}

// stillShown reports whether the input has been sent, to the document that its tab still shows.
func (s *Sender) stillShown() bool {
	in := s.Input()
	return in.Tab != nil && in.Tab.Document().Serial == in.Document
}

// inFrame reports whether the input is for an element in a frame.
func (s *Sender) inFrame() bool {
	world := s.Input().World
	if world == nil {
		return false
	}
	_, framed := world.Owner()
	return framed
}

// senders are the recent steps, to which writes are put down.
type senders struct {
	byEpoch map[int]*Sender
	current *Sender
	// person says that someone has the window.
	person bool
}

func (all *senders) add(s *Sender, epoch int) {
	all.person = false
	if s == nil {
		return
	}
	all.current = s
	// A step that borrows another's epoch leaves that one the cause of what it set off.
	if all.byEpoch[epoch] == nil {
		all.byEpoch[epoch] = s
	}
	if len(all.byEpoch) > rememberedSenders {
		delete(all.byEpoch, slices.Min(slices.Collect(maps.Keys(all.byEpoch))))
	}
}

// of returns the step whose write this is, or nil where no step caused it.
func (all *senders) of(w *page.Write, running bool) *Sender {
	// Trackers and embeds post into frames of their own making.
	embed := w.Framed && !safety.SameSite(w.URL, w.PageURL) && (!strings.HasPrefix(w.FrameURL, "http") || w.Cause < 0)
	switch s := all.byEpoch[w.Cause]; {
	case all.person || w.Cause == page.CausePerson || w.Form && embed:
		return nil
	case s != nil:
		return s
	case w.Form || w.Cause > 0:
		return all.current
	case w.Cause == 0 && running && all.current != nil && all.current.stillShown():
		// A worker's request has no trace, so any that leaves during a step is put down to it.
		return all.current
	}
	return nil
}
