package bidi

import (
	"context"
	"maps"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"webworks/internal/browser"
	"webworks/internal/browser/rpc"
)

const (
	disposeLimit = 5 * time.Second
	// keptBytesEach is the size of the largest body that Firefox keeps for us.
	keptBytesEach = 50_000_000
)

// userContext is a browser.Context.
type userContext struct {
	browser *firefox
	id      string
	life    *browser.Lifetime
	options browser.Options
	// folder is where its downloads are saved.
	folder string
	// undo has the commands that take back what was set up for it.
	undo []command
	// undecided holds, as its keys, the requests that are paused.
	undecided   sync.Map
	disposing   sync.Once
	keepsBodies atomic.Bool

	// The browser's lock guards these. downloads has those under way, oldest first.
	exchanges map[browser.RequestID]*exchange
	downloads []*download
	// lastBody is closed once the latest write has gone to the handler, so that the next keeps its turn.
	lastBody chan struct{}
}

type command struct {
	method string
	params object
}

func (b *firefox) NewContext(ctx context.Context, options browser.Options) (browser.Context, error) {
	if unmet := options.Access.UnmetInFirefox(); len(unmet) > 0 {
		return nil, unmet[0].Lack
	}
	var created struct{ UserContext string }
	if err := b.send("browser.createUserContext", object{}).Wait(ctx, &created); err != nil {
		return nil, err
	}
	c := &userContext{
		browser: b, id: created.UserContext, life: b.life.Child(), options: options,
		exchanges: map[browser.RequestID]*exchange{},
	}
	b.locked(func() { b.contexts[c.id] = c })
	err := c.setUp(ctx)
	c.life.AtEnd(c.discard)
	if err != nil {
		c.life.End(err)
		return nil, err
	}
	return c, nil
}

func (c *userContext) setUp(ctx context.Context) (err error) {
	if c.folder, err = os.MkdirTemp(c.browser.folder, "downloads-"); err != nil {
		return err
	}
	var calls []*rpc.Call
	for _, setting := range c.settings() {
		setting.params["userContexts"] = []string{c.id}
		calls = append(calls, c.send(setting.method, setting.params))
	}
	for _, r := range calls {
		var added struct{ Script, Collector string }
		if err := r.Wait(ctx, &added); err != nil {
			return err
		}
		if added.Script != "" {
			c.undo = append(c.undo, command{"script.removePreloadScript", object{"script": added.Script}})
		}
		if added.Collector != "" {
			c.undo = append(c.undo, command{"network.removeDataCollector", object{"collector": added.Collector}})
		}
	}
	return nil
}

// settings returns the commands that make the context what its options describe.
func (c *userContext) settings() []command {
	o, e := c.options, c.options.Access.Emulation
	saving := object{"type": "allowed", "destinationFolder": c.folder}
	all := append(preloads(o.Scripts),
		command{"browser.setDownloadBehavior", object{"downloadBehavior": saving}},
		command{"network.addDataCollector", object{
			"dataTypes": []string{"request", "response"}, "maxEncodedDataSize": keptBytesEach,
		}},
	)
	add := func(needed bool, method string, params object) {
		if needed {
			all = append(all, command{method, params})
		}
	}
	add(o.Width > 0, "browsingContext.setViewport", object{"viewport": object{"width": o.Width, "height": o.Height}})
	add(e.Locale != "", "emulation.setLocaleOverride", object{"locale": e.Locale})
	add(e.Timezone != "", "emulation.setTimezoneOverride", object{"timezone": e.Timezone})
	add(e.UserAgent != "", "emulation.setUserAgentOverride", object{"userAgent": e.UserAgent})
	return all
}

func (c *userContext) send(method string, params object) *rpc.Call {
	return c.browser.conn.send(c.life, method, params)
}

// emit is called with the browser's lock held.
func (c *userContext) emit(t browser.Tab, event browser.Event) {
	if c.life.Err() == nil {
		c.life.Run(func() { c.options.Handler(t, event) })
	}
}

func (c *userContext) Lifetime() *browser.Lifetime { return c.life }

func (c *userContext) KeepBodies() { c.keepsBodies.Store(true) }

// NewTab opens a window, since a new tab would hide the last one. Firefox announces it before it answers.
func (c *userContext) NewTab(ctx context.Context) (browser.Tab, error) {
	var created struct{ Context browser.FrameID }
	err := c.send("browsingContext.create", object{"type": "window", "userContext": c.id}).Wait(ctx, &created)
	if err != nil {
		return nil, err
	}
	var f *frame
	c.browser.locked(func() { f = c.browser.frames[created.Context] })
	if f == nil {
		return nil, browser.ErrGone
	}
	return f.tab, nil
}

// adopt takes charge of a new tab. opener is nil unless a page opened it.
func (c *userContext) adopt(id browser.FrameID, opener *frame) {
	t := &tab{context: c, history: history{entries: []entry{{URL: "about:blank"}}}}
	t.top = &frame{id: id, tab: t}
	c.browser.frames[id] = t.top
	if opener != nil {
		opener.tab.onOpened()
	}
	c.emit(t, browser.TabOpened{HasOpener: opener != nil})
	if opener != nil {
		// What its script said before the pop-up had a window named no frame.
		t.evaluate("globalThis.webworksAdapter?.tellRealm()")
	}
}

// Diagnose finds nothing. Firefox takes no proxy and no certificate, so that advice on either would mislead.
func (c *userContext) Diagnose(_, _ string) browser.Diagnosis { return browser.Diagnosis{} }

func (c *userContext) Close() {
	c.life.End(browser.ErrGone)
	c.dispose()
}

func (c *userContext) dispose() {
	c.disposing.Do(func() {
		b := c.browser
		b.locked(func() {
			for id := range c.undecided.Range {
				b.cancel(id.(browser.RequestID))
			}
		})
		for _, undo := range c.undo {
			b.send(undo.method, undo.params)
		}
		ctx, cancel := context.WithTimeout(context.Background(), disposeLimit)
		defer cancel()
		// A browser that is gone has closed it.
		_ = b.send("browser.removeUserContext", object{"userContext": c.id}).Wait(ctx, nil)
	})
}

// discard clears up after the context's lifetime, however that ended.
func (c *userContext) discard() {
	c.dispose()
	b := c.browser
	b.locked(func() {
		delete(b.contexts, c.id)
		maps.DeleteFunc(b.frames, func(_ browser.FrameID, f *frame) bool { return f.tab.context == c })
	})
}
