package journal

import (
	"cmp"
	"slices"

	"webworks/internal/storage"
	"webworks/schema"
)

// Refusal is what a run had been given when the server refused a write, and how that was told.
type Refusal struct {
	Category schema.Category `json:"category"`
	Message  string          `json:"message"`
	// Task, Secrets and Login are digests, by which a later command knows that something has changed.
	Task    string `json:"task"`
	Secrets string `json:"secrets,omitempty"`
	Login   string `json:"login,omitempty"`
}

// Rewind takes back the last steps that have ended, so that they are taken again.
type Rewind struct {
	// Keys are theirs, in order.
	Keys []string `json:"keys,omitempty"`
	// Refused is the key of the step whose refusal it follows, if any.
	Refused string `json:"refused,omitempty"`
	// AsksAnew says that no draft which was shown can be confirmed any more.
	AsksAnew bool `json:"asks_anew,omitempty"`
	// NewLogin says that the run's cookies and storage make way for a login that has changed.
	NewLogin bool `json:"new_login,omitempty"`
	// Resend is set where a lookup has shown that a side effect did not happen.
	Resend *Resend `json:"resend,omitempty"`
}

// Resend is the consent to send a step's side effect once more, as it was drafted.
type Resend struct {
	Key   string `json:"key"`
	Draft string `json:"draft,omitempty"`
}

// voidDraft replaces the digest of a draft that can no longer be confirmed. It matches no real draft.
const voidDraft = "void"

// placedAnchor is an anchor, and how many steps had ended when it was taken.
type placedAnchor struct {
	*Anchor
	at int
}

func (p *Progress) applyRewind(r *Rewind) {
	p.Order = slices.Clip(p.Order[:max(0, len(p.Order)-len(r.Keys))])
	for _, key := range r.Keys {
		p.StoredAhead = p.StoredAhead || p.Steps[key] != nil && p.Steps[key].Stored
		delete(p.Steps, key)
		delete(p.receipts, key)
	}
	p.LastCompleted = ""
	for _, key := range p.Order {
		p.noteCompleted(p.Steps[key])
	}
	p.Mending, p.Resend = cmp.Or(r.Refused, p.Mending), r.Resend
	p.rewindAnchor(r.NewLogin)
	if !r.AsksAnew {
		return
	}
	for id, q := range p.Drafts {
		void := *q
		void.Draft, p.Drafts[id] = voidDraft, &void
	}
}

// rewindAnchor goes back to the last anchor that is left. The cookies stay the newest, since a site may have
// replaced those that it had set before.
func (p *Progress) rewindAnchor(newLogin bool) {
	if p.Anchor == nil {
		return
	}
	p.Latest, p.latestAt = cmp.Or(p.Latest, &p.Anchor.State), -1
	for len(p.anchors) > 1 && p.anchors[len(p.anchors)-1].at > len(p.Order) {
		p.anchors = p.anchors[:len(p.anchors)-1]
	}
	last := &p.anchors[len(p.anchors)-1]
	if newLogin {
		signedOut := *last.Anchor
		signedOut.State, signedOut.StateDropped = storage.State{}, false
		last.Anchor, p.Latest = &signedOut, nil
	}
	p.Anchor, p.anchorAt = last.Anchor, min(last.at, len(p.Order))
}

// LoadedAt returns how many steps had ended when the document was loaded that step number n, from 0, was taken in.
func (p *Progress) LoadedAt(n int) int {
	for _, a := range slices.Backward(p.anchors) {
		if a.at <= n && !a.Partial {
			return a.at
		}
	}
	return 0
}
