package cdp

import (
	"context"
	"slices"
	"time"

	"webworks/internal/browser"
	"webworks/internal/browser/rpc"
)

// A request is paused by the browser's process, and its frame is announced by the page's, which may be busy. So a
// request can come first. It then stays paused until its context is known, or it is known to be of none of ours.

// ownerLimit is how long that may take. The request is then cancelled.
const ownerLimit = 30 * time.Second

// own notes the context of a frame or worker, and gives it the requests that waited for that.
func (b *chromium) own(frame browser.FrameID, c *browserContext) {
	if b.contexts[c.id] != c {
		return
	}
	b.owners[frame] = c
	for _, e := range slices.Clone(b.unowned) {
		if e.FrameID == frame && b.takeUnowned(e) {
			c.onPaused(e)
		}
	}
}

// takeUnowned reports whether the request was still waiting.
func (b *chromium) takeUnowned(e *requestPaused) bool {
	before := len(b.unowned)
	b.unowned = slices.DeleteFunc(b.unowned, func(other *requestPaused) bool { return other == e })
	return len(b.unowned) < before
}

func (b *chromium) awaitOwner(e *requestPaused) {
	b.unowned = append(b.unowned, e)
	b.life.Go(func() {
		ctx, cancel := context.WithTimeout(context.Background(), ownerLimit)
		defer cancel()
		free := b.mayPass(ctx, e)
		b.mu.Lock()
		defer b.mu.Unlock()
		switch {
		case !b.takeUnowned(e):
		case free:
			b.pass(e.RequestID)
		default:
			b.cancel(e.RequestID)
		}
	})
}

// mayPass reports whether a request needs no handler's decision. It takes the time in which the request's frame would
// be announced, if it were ours.
func (b *chromium) mayPass(ctx context.Context, e *requestPaused) bool {
	target, err := b.describe(ctx, e.FrameID)
	if ctx.Err() != nil {
		return false
	}
	if err != nil {
		// It is a frame inside a tab, and such a frame may show any document.
		return e.request().Reads() || b.awaitAnnouncements(ctx) && b.shared
	}
	b.mu.Lock()
	c := b.contexts[target.BrowserContextID]
	b.mu.Unlock()
	if c == nil {
		return true
	}
	if target.Type == "page" {
		_, _ = c.awaitTab(ctx, e.FrameID) // A tab that comes takes the request.
		return false
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.own(e.FrameID, c)
	return false
}

// awaitAnnouncements reports whether each of our pages has announced all the frames that it has made so far.
func (b *chromium) awaitAnnouncements(ctx context.Context) bool {
	var pings []*rpc.Call
	b.mu.Lock()
	for _, s := range b.sessions {
		if !s.crashed {
			pings = append(pings, s.ping())
		}
	}
	b.mu.Unlock()
	for _, ping := range pings {
		_ = ping.Wait(ctx, nil) // A page that is gone has nothing more to announce.
	}
	return ctx.Err() == nil
}
