package runner

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"time"

	"webworks/internal/step"
	"webworks/schema"
)

const (
	// snapshotLimit bounds the reading of a page's storage, and lookLimit a look that is only a courtesy.
	snapshotLimit = 5 * time.Second
	lookLimit     = 2 * time.Second
	maxUnsafe     = 20
	// maxReplay bounds the steps before a write that a rebuild takes again, on a page that never reloads.
	maxReplay = 100
)

// anchorAfter returns the anchor that a step calls for: after a new document, or after a write,
// which a rebuild cannot replay. Where the page cannot be read, the last one goes on serving,
// unless a side effect has left its document: later steps must not be taken in the page from before it.
func (in *invocation) anchorAfter(ctx context.Context, done *stepEntry, job *step.Job) *anchor {
	s := in.session
	effect := in.log.effectOf(done.Key)
	loaded := s.document() != s.shown
	if !loaded && effect == nil && !job.Report.Wrote {
		return nil
	}
	tab := s.page.Context.LastTab()
	if tab == nil && effect != nil {
		return in.unread(in.addresses(nil), done)
	} else if tab == nil {
		return nil
	}
	doc := tab.Document()
	posted := doc.Method != "" && doc.Method != http.MethodGet
	var unsafe []string
	direct := job.AskedFor(doc) || !job.Report.Wrote && !doc.Redirected && done.Result.Action != schema.ActRefresh
	if loaded && (posted || effect != nil && direct) {
		unsafe = []string{doc.URL}
	}
	// The history shows such a page again from the cache, which proves nothing about asking for it.
	if isOneOf(done.Result.Action, schema.ActBack, schema.ActForward) {
		s.unsafe = append(s.unsafe, s.document())
	}
	a := in.addresses(unsafe)
	err := in.readPage(ctx, a)
	if err != nil && loaded && effect != nil {
		return in.unread(a, done)
	}
	// Replaying the step is the surer way back to a sign-in page, or to the answer to a harmless form.
	if err != nil || loaded && effect == nil && (a.Wall || posted) {
		return nil
	}
	if a.Partial = !loaded; a.Partial {
		if err := in.noteReplay(ctx, a, done); err != nil {
			return nil
		}
	}
	return a
}

// addresses begins an anchor with what is known without asking the browser.
func (in *invocation) addresses(unsafe []string) *anchor {
	s := in.session
	s.shown = s.document()
	a, current := &anchor{Unsafe: unsafe}, s.page.Context.LastTab()
	if last := in.log.anchor; last != nil && current != nil {
		// An address that has since been opened as any other is safe again.
		kept := slices.DeleteFunc(slices.Clone(last.Unsafe), func(url string) bool { return url == current.URL() && !slices.Contains(s.unsafe, s.shown) })
		a.Unsafe = slices.Concat(kept[max(0, len(kept)-maxUnsafe):], unsafe)
	}
	if len(unsafe) > 0 {
		s.unsafe = append(s.unsafe, s.shown)
	}
	for i, tab := range s.page.Context.Tabs() {
		if a.Tabs = append(a.Tabs, tab.URL()); a.forbids(tab.URL()) {
			a.Tabs[i] = ""
		}
		if tab == current {
			a.Current = i
		}
	}
	return a
}

// readPage adds to an anchor the tabs' histories, the cookies and the storage.
func (in *invocation) readPage(ctx context.Context, a *anchor) error {
	page := in.session.page
	current, err := page.Context.Tab()
	if err != nil {
		return err
	}
	for _, tab := range page.Context.Tabs() {
		earlier, err := tab.Earlier(ctx)
		if err != nil && tab == current {
			return err
		}
		for slices.ContainsFunc(earlier, a.forbids) {
			earlier = earlier[1:]
		}
		a.Earlier = append(a.Earlier, earlier)
	}
	if a.State, err = page.Context.State(ctx); err != nil {
		return err
	}
	wall, err := page.Wall(ctx)
	a.Wall = wall != ""
	return err
}

// unread completes an anchor whose page could not be read, with the last state that is known. Where
// steps have stored things since, the page cannot be had again as it was.
func (in *invocation) unread(a *anchor, done *stepEntry) *anchor {
	a.State, a.Earlier, a.Partial = in.log.stateToRestore(), nil, true
	if len(a.Tabs) == 0 || done.Stored || in.log.replayStores() {
		a.Tabs, a.Current = []string{""}, 0
	}
	return a
}

// forbids reports whether opening the address could repeat a side effect. No server sees a fragment.
func (a *anchor) forbids(address string) bool {
	request := func(address string) string {
		before, _, _ := strings.Cut(address, "#")
		return before
	}
	return slices.ContainsFunc(a.Unsafe, func(unsafe string) bool { return request(unsafe) == request(address) })
}

// noteReplay lists the steps in this document that a rebuild should take again although its storage
// is newer than they are: not those whose work is in that storage, nor typing that has been used up.
func (in *invocation) noteReplay(ctx context.Context, a *anchor, done *stepEntry) (err error) {
	if a.Entered, err = in.session.page.StillEntered(ctx); err != nil {
		return err
	}
	log := in.log
	keys := slices.Clone(log.order[log.anchorAt:])
	if log.anchor != nil {
		keys = slices.Concat(log.anchor.Replay, keys)
	}
	for _, key := range append(keys, done.Key) {
		e := log.steps[key]
		if key == done.Key {
			e = done
		}
		entering := isEntry(e.Result.Action)
		if entering && slices.Contains(a.Entered, key) || !entering && !e.Stored && log.effectOf(key) == nil && sameDocumentAddress(e.URL, done.URL) {
			a.Replay = append(a.Replay, key)
		}
	}
	a.Replay = a.Replay[max(0, len(a.Replay)-maxReplay):]
	return nil
}

// isEntry reports whether the action puts a value in a field.
func isEntry(action schema.Action) bool {
	return isOneOf(action, schema.ActType, schema.ActFill, schema.ActSelect, schema.ActCheck, schema.ActUncheck)
}
