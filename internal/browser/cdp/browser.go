// Package cdp drives Chromium over the DevTools protocol, behind the interfaces of package browser.
// It is the only importer of rod.
package cdp

import (
	"context"
	"sync"

	"github.com/go-rod/rod/lib/proto"
	"github.com/segmentio/encoding/json"

	"webworks/internal/browser"
	"webworks/internal/browser/route"
	"webworks/internal/browser/rpc"
)

// chromium is a browser.Browser.
type chromium struct {
	conn  *conn
	life  *browser.Lifetime
	place place
	stop  func()
	// identity is nil unless the browser was launched to accept a relay.
	identity *route.Identity
	// shared is true for an attached browser, which has tabs that are not ours.
	shared bool
	// product is the browser's name and version.
	product string

	// mu guards what leads an event to its context. Handlers run with it held, so nothing that they call takes it.
	mu       sync.Mutex
	contexts map[proto.BrowserBrowserContextID]*browserContext
	sessions map[proto.TargetSessionID]*session
	// owners has the context of each frame and worker. A frame stays in it, since its last request may outlive it.
	owners map[browser.FrameID]*browserContext
	// unowned has the paused requests whose frames are not known yet.
	unowned   []*requestPaused
	downloads map[browser.DownloadID]*browserContext
}

func newBrowser(wire wire, place place, stop func()) *chromium {
	b := &chromium{
		life:      browser.NewLifetime(),
		place:     place,
		stop:      sync.OnceFunc(stop),
		contexts:  map[proto.BrowserBrowserContextID]*browserContext{},
		sessions:  map[proto.TargetSessionID]*session{},
		owners:    map[browser.FrameID]*browserContext{},
		downloads: map[browser.DownloadID]*browserContext{},
	}
	b.conn = &conn{wire: wire, onEvent: b.onEvent}
	return b
}

var autoAttach = proto.TargetSetAutoAttach{AutoAttach: true, WaitForDebuggerOnStart: true, Flatten: true}

func (b *chromium) start(ctx context.Context) error {
	b.life.Go(func() { b.life.End(b.conn.read()) })
	b.life.AtEnd(b.stop)
	setup := []*rpc.Call{b.send(autoAttach), b.intercept()}
	var err error
	if b.product, err = b.Version(ctx); err != nil {
		return err
	}
	return rpc.WaitAll(ctx, setup)
}

func (b *chromium) send(request proto.Request) *rpc.Call { return b.conn.send(b.life, "", request) }

func (b *chromium) Lifetime() *browser.Lifetime { return b.life }

func (b *chromium) Version(ctx context.Context) (string, error) {
	var version struct{ Product string }
	err := b.send(proto.BrowserGetVersion{}).Wait(ctx, &version)
	return version.Product, err
}

func (b *chromium) Close() {
	b.life.End(browser.ErrClosed)
	b.stop()
	b.place.remove()
}

// on decodes an event for its handler. Each handler's type holds only the fields that it uses, so that a change
// elsewhere in the protocol does no harm.
func on[E any](m message, handle func(E)) error {
	var event E
	if err := json.Unmarshal(m.Params, &event); err != nil {
		return rpc.Unreadable("event "+m.Method, err)
	}
	handle(event)
	return nil
}

// onEvent passes an event on. What is known of a context is wrong once it has missed one, so an event that cannot be
// read ends its context or, where that is not known, the browser.
func (b *chromium) onEvent(m message) {
	b.mu.Lock()
	defer b.mu.Unlock()
	err := b.dispatch(m)
	if err == nil {
		return
	}
	// What does not decode here is left empty.
	var frame struct{ FrameID browser.FrameID }
	var paused struct{ RequestID proto.FetchRequestID }
	_, _ = json.Unmarshal(m.Params, &frame), json.Unmarshal(m.Params, &paused)
	if m.Method == "Fetch.requestPaused" || m.Method == "Fetch.authRequired" {
		b.cancel(paused.RequestID)
	}
	switch s, owner := b.sessions[m.SessionID], b.owners[frame.FrameID]; {
	case s != nil:
		s.tab.context.life.End(err)
	case owner != nil:
		owner.life.End(err)
	default:
		b.life.End(err)
	}
}

func (b *chromium) dispatch(m message) error {
	switch m.Method {
	case "Target.attachedToTarget":
		return on(m, func(e attached) { b.onAttached(m.SessionID, e) })
	case "Target.detachedFromTarget":
		return on(m, b.onDetached)
	case "Fetch.requestPaused":
		if m.SessionID == "" {
			return on(m, b.onPaused)
		}
	case "Fetch.authRequired":
		return on(m, b.onChallenge)
	case "Browser.downloadWillBegin":
		return on(m, b.onDownloadBegin)
	case "Browser.downloadProgress":
		return on(m, b.onDownloadProgress)
	}
	if s := b.sessions[m.SessionID]; s != nil {
		return s.dispatch(m)
	}
	return nil
}

type targetInfo struct {
	// TargetID is also the name of a tab's top frame, and what a worker's requests have in place of a frame.
	TargetID                browser.FrameID
	Type, Title             string
	BrowserContextID        proto.BrowserBrowserContextID
	OpenerID, OpenerFrameID string
}

func (b *chromium) describe(ctx context.Context, target browser.FrameID) (targetInfo, error) {
	var answer struct{ TargetInfo targetInfo }
	err := b.send(proto.TargetGetTargetInfo{TargetID: proto.TargetTargetID(target)}).Wait(ctx, &answer)
	return answer.TargetInfo, err
}

type attached struct {
	SessionID  proto.TargetSessionID
	TargetInfo targetInfo
}

// onAttached takes charge of a new target, which waits for that before it runs.
func (b *chromium) onAttached(parent proto.TargetSessionID, e attached) {
	target := e.TargetInfo
	c, holder := b.contexts[target.BrowserContextID], b.sessions[parent]
	switch {
	case c != nil && c.pool.tab == target.TargetID:
		// The pool keeps this session, and the handler is not told of it.
		b.conn.send(b.life, e.SessionID, proto.RuntimeRunIfWaitingForDebugger{})
	case c != nil && target.Type == "page" && parent == "":
		c.adopt(e)
	case holder != nil && target.Type == "iframe":
		holder.tab.attach(e.SessionID).instrument()
		b.own(target.TargetID, holder.tab.context)
	default:
		if c != nil && (target.Type == "service_worker" || target.Type == "shared_worker") {
			b.own(target.TargetID, c)
		}
		resumed := b.conn.send(b.life, e.SessionID, proto.RuntimeRunIfWaitingForDebugger{})
		b.life.Go(func() {
			_ = resumed.Wait(context.Background(), nil) // A target that refuses is let go of too.
			b.conn.send(b.life, parent, proto.TargetDetachFromTarget{SessionID: e.SessionID})
		})
	}
}

func (b *chromium) onDetached(e struct{ SessionID proto.TargetSessionID }) {
	b.abandonCalls(e.SessionID)
	s := b.sessions[e.SessionID]
	if s == nil {
		return
	}
	delete(b.sessions, s.id)
	s.clearRealms()
	if t := s.tab; t.session == s {
		delete(t.context.tabs, t.frame)
		s.emit(browser.TabClosed{})
	}
}

func (b *chromium) abandonCalls(id proto.TargetSessionID) {
	b.conn.pending.Abandon(string(id))
}
