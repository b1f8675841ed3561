package bidi

import (
	"context"
	"slices"

	"webworks/internal/browser"
)

// history follows a tab's history, which the protocol does not list, by what its documents say of their entries.
type history struct {
	entries []entry
	// first is the oldest entry that has not been forgotten.
	first, current int
}

// entry is a place in the history. Its Key is that of the Navigation API.
type entry struct{ Key, URL string }

// visit notes that the tab shows an entry: one that is known, one that replaces the current one, or else the next.
func (h *history) visit(e entry, replaces bool) {
	if known := slices.IndexFunc(h.entries, func(other entry) bool { return other.Key == e.Key }); known >= 0 {
		h.current = known
	} else if !replaces {
		h.current++
		h.entries = append(h.entries[:h.current], e)
	}
	h.entries[h.current] = e
	h.first = min(h.first, h.current)
}

// list gives each entry its distance from the current one as its ID.
func (h *history) list() browser.History {
	listed := browser.History{Current: h.current - h.first}
	for i, e := range h.entries[h.first:] {
		listed.Entries = append(listed.Entries, browser.HistoryEntry{ID: i - listed.Current, URL: e.URL})
	}
	return listed
}

// reset forgets all but the current entry.
func (h *history) reset() { h.first, h.entries = h.current, h.entries[:h.current+1] }

// withHistory calls f once the history is up to date.
func (t *tab) withHistory(ctx context.Context, f func()) error {
	if err := t.evaluate("globalThis.webworksAdapter?.tellEntry()").Ack(ctx); err != nil {
		return err
	}
	t.context.browser.locked(f)
	return nil
}

func (t *tab) History(ctx context.Context) (listed browser.History, err error) {
	err = t.withHistory(ctx, func() { listed = t.history.list() })
	return listed, err
}

func (t *tab) ResetHistory(ctx context.Context) error { return t.withHistory(ctx, t.history.reset) }

func (t *tab) Travel(to browser.HistoryEntry) browser.Ack {
	return t.send("browsingContext.traverseHistory", object{"delta": to.ID}).Ack
}
