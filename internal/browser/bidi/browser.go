// Package bidi drives Firefox over WebDriver BiDi, behind the interfaces of package browser.
package bidi

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/coder/websocket"

	"webworks/internal/browser"
	"webworks/internal/browser/rpc"
)

// ownerLimit is how long events wait for their frame to be announced. A paused request is then cancelled.
const ownerLimit = 30 * time.Second

// firefox is a browser.Browser.
type firefox struct {
	conn    *conn
	life    *browser.Lifetime
	folder  string
	stop    func()
	version string

	// mu guards what is known of contexts, tabs, frames and requests. Handlers run with it held, so nothing that they
	// call takes it.
	mu       sync.Mutex
	contexts map[string]*userContext
	// frames keeps a frame until its context ends, since its last request may outlive it.
	frames map[browser.FrameID]*frame
	// early has the events of frames that have not been announced yet.
	early map[browser.FrameID][]message
}

func newBrowser(socket *websocket.Conn, p *process) *firefox {
	b := &firefox{
		life:     browser.NewLifetime(),
		folder:   p.folder,
		contexts: map[string]*userContext{},
		frames:   map[browser.FrameID]*frame{},
		early:    map[browser.FrameID][]message{},
	}
	b.stop = sync.OnceFunc(func() {
		p.kill()
		_ = socket.CloseNow()
	})
	b.conn = &conn{socket: socket, onEvent: b.onEvent}
	return b
}

// frameEvents has the handler of each event that names a frame.
var frameEvents = map[string]func(*frame, message) error{
	"browsingContext.contextDestroyed":    on((*frame).onDestroyed),
	"browsingContext.navigationCommitted": on((*frame).onCommitted),
	"browsingContext.navigationFailed":    on((*frame).onLoadingStopped),
	"browsingContext.load":                on((*frame).onLoadingStopped),
	"browsingContext.domContentLoaded":    on((*frame).onContentLoaded),
	"browsingContext.fragmentNavigated":   on((*frame).onURLChanged),
	"browsingContext.historyUpdated":      on((*frame).onURLChanged),
	"browsingContext.userPromptOpened":    on((*frame).onDialog),
	"browsingContext.userPromptClosed":    on((*frame).onDialogClosed),
	"browsingContext.downloadWillBegin":   on((*frame).onDownloadStarted),
	"browsingContext.downloadEnd":         on((*frame).onDownloadEnded),
	"input.fileDialogOpened":              on((*frame).onChooser),
	"log.entryAdded":                      on((*frame).onLogged),
	"network.beforeRequestSent":           on((*frame).onRequest),
	"network.responseStarted":             on((*frame).onResponse),
	"network.responseCompleted":           on((*frame).onCompleted),
	"network.fetchError":                  on((*frame).onFailed),
	"network.authRequired":                on((*frame).onChallenge),
	"script.message":                      on((*frame).onMessage),
}

const (
	frameCreated   = "browsingContext.contextCreated"
	realmDestroyed = "script.realmDestroyed"
)

// on decodes an event for its handler.
func on[E any](handle func(*frame, E)) func(*frame, message) error {
	return func(f *frame, m message) error {
		var event E
		if err := json.Unmarshal(m.Params, &event); err != nil {
			return rpc.Unreadable("event "+m.Method, err)
		}
		handle(f, event)
		return nil
	}
}

func (b *firefox) start(ctx context.Context) error {
	b.life.Go(func() { b.life.End(b.conn.read()) })
	b.life.AtEnd(b.stop)
	var session struct {
		Capabilities struct{ BrowserVersion string }
	}
	prompts := object{"default": "ignore", "beforeUnload": "ignore", "file": "dismiss"}
	wanted := object{"alwaysMatch": object{"unhandledPromptBehavior": prompts}}
	if err := b.send("session.new", object{"capabilities": wanted}).Wait(ctx, &session); err != nil {
		return err
	}
	b.version = "Firefox/" + session.Capabilities.BrowserVersion
	events := append(slices.Collect(maps.Keys(frameEvents)), frameCreated, realmDestroyed)
	return rpc.WaitAll(ctx, []*rpc.Call{
		b.send("session.subscribe", object{"events": events}),
		// For the whole browser, it covers a pop-up from its first request.
		b.send("network.addIntercept", object{"phases": []string{"beforeRequestSent", "authRequired"}}),
	})
}

func (b *firefox) send(method string, params object) *rpc.Call {
	return b.conn.send(b.life, method, params)
}

func (b *firefox) Lifetime() *browser.Lifetime { return b.life }

func (b *firefox) Version(context.Context) (string, error) { return b.version, b.life.Err() }

func (b *firefox) Close() {
	b.life.End(browser.ErrClosed)
	b.stop()
}

// locked calls f with the browser's lock held.
func (b *firefox) locked(f func()) {
	b.mu.Lock()
	defer b.mu.Unlock()
	f()
}

// after calls f with the browser's lock held, once some time has passed.
func (b *firefox) after(delay time.Duration, f func()) {
	time.AfterFunc(delay, func() { b.life.Run(func() { b.locked(f) }) })
}

func (b *firefox) onEvent(m message) { b.locked(func() { b.dispatch(m) }) }

// subject is what an event says of where it belongs.
type subject struct {
	Context, Parent    browser.FrameID
	Source             struct{ Context browser.FrameID }
	UserContext, Realm string
	OriginalOpener     browser.FrameID
}

// dispatch passes an event on. What is known of a context is wrong once it has missed one, so an event that cannot be
// read ends its context or, where that is not known, the browser.
func (b *firefox) dispatch(m message) {
	var s subject
	if err := json.Unmarshal(m.Params, &s); err != nil {
		b.life.End(rpc.Unreadable("event "+m.Method, err))
		return
	}
	id := s.Context + s.Source.Context // An event has one of the two.
	switch f, handle := b.frames[id], frameEvents[m.Method]; {
	case m.Method == frameCreated:
		b.onFrameCreated(s)
	case m.Method == realmDestroyed:
		b.onRealmDestroyed(s.Realm)
	case handle == nil:
	case f == nil:
		b.keepEarly(id, m)
	case f.tab.context.life.Err() != nil:
		b.refuse(m)
	default:
		if err := handle(f, m); err != nil {
			f.tab.context.life.End(err)
		}
	}
}

func (b *firefox) keepEarly(id browser.FrameID, m message) {
	if b.early[id] == nil {
		b.after(ownerLimit, func() {
			for _, m := range b.takeEarly(id) {
				b.refuse(m)
			}
		})
	}
	b.early[id] = append(b.early[id], m)
}

func (b *firefox) takeEarly(id browser.FrameID) []message {
	defer delete(b.early, id)
	return b.early[id]
}

// refuse cancels the request of an event that no context will decide on, if it has one.
func (b *firefox) refuse(m message) {
	var e networkEvent
	if json.Unmarshal(m.Params, &e) == nil && e.IsBlocked {
		b.cancel(e.Request.Request)
	}
}

func (b *firefox) cancel(id browser.RequestID) { b.send("network.failRequest", object{"request": id}) }

func (b *firefox) onFrameCreated(s subject) {
	switch c, parent := b.contexts[s.UserContext], b.frames[s.Parent]; {
	case c != nil && s.Parent == "":
		c.adopt(s.Context, b.frames[s.OriginalOpener])
	case parent != nil:
		b.frames[s.Context] = &frame{id: s.Context, parent: s.Parent, tab: parent.tab}
		parent.emit(browser.FrameAttached{Frame: s.Context, Parent: s.Parent})
	case s.Parent != "":
		if params, err := json.Marshal(s); err == nil {
			b.keepEarly(s.Parent, message{Method: frameCreated, Params: params})
		}
		return
	default:
		return
	}
	for _, m := range b.takeEarly(s.Context) {
		b.dispatch(m)
	}
}

func (b *firefox) onRealmDestroyed(id string) {
	for _, f := range b.frames {
		if f.realm != nil && f.realm.id == id {
			f.dropRealm()
		}
	}
}
