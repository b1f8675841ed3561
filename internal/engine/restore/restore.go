// Package restore notes how a run's page can be had again, and rebuilds it from that in another tab.
package restore

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"webworks/internal/action"
	"webworks/internal/browser"
	"webworks/internal/effect"
	"webworks/internal/engine/block"
	"webworks/internal/engine/shown"
	"webworks/internal/journal"
	"webworks/internal/plan"
	"webworks/internal/step"
	"webworks/internal/storage"
	"webworks/schema"
)

// A step that is replayed as far as it goes gets this long, in milliseconds.
const tentativeTimeout = 1000

// State is what is known of a tab's documents. It lasts as long as the tab.
type State struct {
	// anchored is the document that the last anchor was taken in.
	anchored shown.Document
	// unsafe are the documents that came straight from a side effect, or out of the history.
	unsafe []shown.Document
}

// Steps is what a rebuild needs of the engine.
type Steps interface {
	// Open loads a page that no step asks for.
	Open(ctx context.Context, address string) error
	// Replay takes a unit again, as adjust makes it of its filled-in step, with no right to a side effect.
	Replay(ctx context.Context, u plan.Unit, adjust func(schema.Step) schema.Step) (*step.Failure, error)
}

// Restorer takes the anchors of one tab and rebuilds its page, for the length of one command.
type Restorer struct {
	Plan     *plan.Plan
	Progress *journal.Progress
	Ledger   *effect.Ledger
	Page     *step.Page
	State    *State
	Steps    Steps

	// Rebuilt says that the page is not the one that the earlier steps ran in, and that no step has passed in it.
	Rebuilt bool
	// Incomplete says that a rebuild left something out, so that the page proves nothing.
	Incomplete bool
}

// Storage gives a new tab the run's cookies and storage, as the replay must find them.
func (r *Restorer) Storage(ctx context.Context) error {
	if r.Progress.Anchor.StateDropped && replayStores(r.Progress) {
		return &block.Block{
			Category: schema.StateLost,
			Cause:    "The run has gone back so many pages that it no longer has their storage, and its steps would store things twice.",
		}
	}
	return r.Page.Context.Restore(ctx, storageBeforeReplay(r.Progress))
}

// LatestStorage overwrites what the replay has stored, which need not be the same to the letter as the first time.
func (r *Restorer) LatestStorage(ctx context.Context) error {
	if !r.Progress.LatestIsCurrent() || !replayStores(r.Progress) {
		return nil
	}
	return r.Page.Context.Overlay(ctx, *r.Progress.Latest)
}

func replayStores(p *journal.Progress) bool {
	return p.StoredAhead || slices.ContainsFunc(p.SinceAnchor(), func(key string) bool { return p.Steps[key].Stored })
}

// storageBeforeReplay is the latest state, unless the replay would then store things a second time. In
// that case only the cookies that no script can have set are taken from it.
func storageBeforeReplay(p *journal.Progress) storage.State {
	if p.Latest == nil {
		return p.Anchor.State
	}
	if !replayStores(p) {
		return *p.Latest
	}
	state := p.Anchor.State
	state.Cookies = slices.Clone(state.Cookies)
	for _, c := range p.Latest.Cookies {
		if c.HTTPOnly {
			state.Cookies = append(state.Cookies, c)
		}
	}
	return state
}

// Rebuild opens the anchor's tabs and replays the steps since, but for side effects and writes.
func (r *Restorer) Rebuild(ctx context.Context) error {
	err := r.openTabs(ctx, r.Progress.Anchor)
	if err == nil {
		r.State.anchored = shown.Current(r.Page)
		err = r.replay(ctx, r.Progress.Anchor)
	}
	r.Rebuilt, r.Incomplete = true, r.Incomplete || err != nil
	return err
}

func (r *Restorer) openTabs(ctx context.Context, a *journal.Anchor) error {
	c := r.Page.Context
	for _, tab := range c.Tabs()[1:] {
		if err := tab.Close(ctx); err != nil && !errors.Is(err, browser.ErrGone) {
			return err
		}
	}
	for i, address := range a.Tabs {
		if i > 0 {
			if _, err := c.NewTab(ctx); err != nil {
				return err
			}
		}
		if address != "" && address != "about:blank" {
			if err := r.Steps.Open(ctx, address); err != nil {
				return err
			}
		}
	}
	tabs := c.Tabs()
	current := tabs[min(a.Current, len(tabs)-1)]
	current.Activate()
	if a.Tabs[a.Current] == "" {
		return &block.Block{
			Category: schema.StateLost,
			Cause:    "It was the answer to a side effect, and asking for it again could repeat that.",
		}
	}
	wall, _ := shown.Wall(ctx, r.Page) // A page that does not answer is not taken for a wall.
	if wall != "" && !a.Wall && len(r.Progress.Order) > 0 && !shown.SameAddress(current.URL(), a.Tabs[a.Current]) {
		return &block.Block{Category: schema.LoginWall}
	}
	for i, earlier := range a.Earlier[:min(len(a.Earlier), len(tabs))] {
		if err := tabs[i].SetEarlier(ctx, earlier); err != nil {
			return err
		}
	}
	return nil
}

func (r *Restorer) replay(ctx context.Context, a *journal.Anchor) error {
	// pending says of each step to take again whether it must pass.
	pending := map[string]bool{}
	for _, key := range a.Replay {
		pending[key] = slices.Contains(a.Entered, key)
	}
	for _, key := range r.Progress.SinceAnchor() {
		pending[key] = true
	}
	for u := range r.Plan.Units() {
		if len(pending) == 0 {
			break
		}
		if required, listed := pending[u.Key]; listed {
			delete(pending, u.Key)
			if err := r.replayUnit(ctx, u, required); err != nil {
				return err
			}
		}
	}
	return nil
}

// replayUnit takes a step again. One that is not required may fail, and leaves the page incomplete.
func (r *Restorer) replayUnit(ctx context.Context, u plan.Unit, required bool) error {
	traits, wrote := action.Of(u.Step.Action), r.Ledger.Of(u.Key) != nil
	changesPage := !traits.NoReplay || u.Step.Target.Next != ""
	leavesValue := required && (traits.TypesText || traits.Control == action.Choice)
	done := r.Progress.Ended(u.Key)
	if done == nil || done.Result.Status != schema.Passed || !changesPage || wrote && !leavesValue {
		return nil
	}
	f, err := r.Steps.Replay(ctx, u, func(s schema.Step) schema.Step {
		if wrote {
			// Its value is back only where the site has kept it.
			kept := &schema.Verify{ElementValue: new(s.Value.Text())}
			s = schema.Step{ID: s.ID, Action: schema.ActAssert, Target: s.Target, Verify: kept}
		} else if slices.Contains(r.Progress.Anchor.Replay, u.Key) {
			s.Verify = nil
		}
		if !required {
			s.TimeoutMS = tentativeTimeout
		}
		return s
	})
	if f == nil || err != nil {
		return err
	}
	r.Incomplete = true
	if !required {
		return nil
	}
	return &block.Block{
		Category: schema.StateLost,
		Cause:    fmt.Sprintf("Step %s could not be taken again: %s.", u.Key, f.Message),
	}
}
