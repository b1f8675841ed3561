package cdp

import (
	"context"
	"errors"
	"maps"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"webworks/internal/browser"
	"webworks/internal/browser/route"
	"webworks/internal/browser/rpc"
)

const disposeLimit = 2 * time.Second

// browserContext is a browser.Context.
type browserContext struct {
	browser *chromium
	id      proto.BrowserBrowserContextID
	life    *browser.Lifetime
	options browser.Options
	// relay is nil unless the context trusts certificates of its own.
	relay *route.Relay
	pool  pool
	// setup has the answers to the calls that set the context up. Its tabs wait for them.
	setup []*rpc.Call
	// overrides are what each session is told of the user.
	overrides []proto.Request
	// undecided holds, as its keys, the requests that the handler has left paused.
	undecided   sync.Map
	disposing   sync.Once
	keepsBodies atomic.Bool
	// onTheirDisk has the paths of the context's files on the browser's own disk: uploads by their fileVersion, and
	// downloads that are still there by their id.
	onTheirDisk sync.Map
	// isCourier is true for a context whose downloads are meant to stay on the browser's disk.
	isCourier atomic.Bool

	// The browser's lock guards these. opened is closed, and replaced, at each new tab.
	tabs   map[browser.FrameID]*tab
	opened chan struct{}
}

func (b *chromium) NewContext(ctx context.Context, options browser.Options) (browser.Context, error) {
	c := &browserContext{
		browser: b,
		life:    b.life.Child(),
		options: options,
		tabs:    map[browser.FrameID]*tab{},
		opened:  make(chan struct{}),
	}
	c.pool.context = c
	if err := c.create(ctx); err != nil {
		c.life.End(err)
		c.closeRelay()
		return nil, err
	}
	c.life.AtEnd(c.discard)
	c.emulate()
	c.setup = append(c.setup, c.send(proto.BrowserSetDownloadBehavior{
		Behavior:         proto.BrowserSetDownloadBehaviorBehaviorAllowAndName,
		BrowserContextID: c.id,
		DownloadPath:     b.place.downloads(),
		EventsEnabled:    true,
	}))
	b.mu.Lock()
	b.contexts[c.id] = c
	b.mu.Unlock()
	return c, nil
}

// create makes the context in the browser, with its way to the network.
func (c *browserContext) create(ctx context.Context) error {
	access := c.options.Access
	var relay string
	if access.Certificates != "" {
		if err := c.startRelay(); err != nil {
			return err
		}
		relay = c.relay.Address()
	}
	if access.Login.Origin+access.Proxy.User+access.Proxy.Password != "" {
		// Only an intercepted request's challenge can be answered. Other runs then pay for this too.
		if err := c.browser.intercept("Script", "Stylesheet", "Image", "Font", "Media").Wait(ctx, nil); err != nil {
			return err
		}
	}
	request := proto.TargetCreateBrowserContext{DisposeOnDetach: true}
	request.ProxyServer, request.ProxyBypassList = access.Proxy.Rules(relay)
	var created proto.TargetCreateBrowserContextResult
	err := c.send(request).Wait(ctx, &created)
	c.id = created.BrowserContextID
	return err
}

func (c *browserContext) startRelay() error {
	access, identity := c.options.Access, c.browser.identity
	if identity == nil {
		return errors.New("this browser was not started for a trusted certificate")
	}
	trust, err := route.ParseTrust([]byte(access.Certificates))
	if err != nil {
		return err
	}
	c.relay, err = route.StartRelay(access.Proxy, trust, identity, c.life.Go)
	return err
}

func (c *browserContext) closeRelay() {
	if c.relay != nil {
		c.relay.Close()
	}
}

func (c *browserContext) send(request proto.Request) *rpc.Call {
	return c.browser.conn.send(c.life, "", request)
}

// emit is called with the browser's lock held.
func (c *browserContext) emit(t browser.Tab, event browser.Event) {
	if c.life.Err() == nil {
		c.life.Run(func() { c.options.Handler(t, event) })
	}
}

func (c *browserContext) Lifetime() *browser.Lifetime { return c.life }

func (c *browserContext) NewTab(ctx context.Context) (browser.Tab, error) {
	var created struct{ TargetID browser.FrameID }
	request := proto.TargetCreateTarget{URL: "about:blank", BrowserContextID: c.id}
	if err := c.send(request).Wait(ctx, &created); err != nil {
		return nil, err
	}
	t, err := c.awaitTab(ctx, created.TargetID)
	if err != nil {
		return nil, err
	}
	// A navigation that overtakes the setup commits unseen.
	return t, rpc.WaitAll(ctx, t.setup)
}

func (c *browserContext) awaitTab(ctx context.Context, frame browser.FrameID) (*tab, error) {
	for {
		c.browser.mu.Lock()
		t, opened := c.tabs[frame], c.opened
		c.browser.mu.Unlock()
		if t != nil {
			return t, nil
		}
		select {
		case <-opened:
		case <-c.life.Done():
			return nil, c.life.Err()
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		}
	}
}

func (c *browserContext) adopt(e attached) {
	t := &tab{context: c, frame: e.TargetInfo.TargetID}
	t.session = t.attach(e.SessionID)
	t.setup = append(t.session.instrument(
		proto.EmulationSetDeviceMetricsOverride{Width: c.options.Width, Height: c.options.Height, DeviceScaleFactor: 1},
		// A tab in the background would get no frames.
		proto.EmulationSetFocusEmulationEnabled{Enabled: true},
	), c.setup...)
	c.emit(t, browser.TabOpened{HasOpener: e.TargetInfo.OpenerID != "" || e.TargetInfo.OpenerFrameID != ""})
	c.browser.own(t.frame, c)
	c.tabs[t.frame] = t
	close(c.opened)
	c.opened = make(chan struct{})
}

func (c *browserContext) Diagnose(origin, failure string) browser.Diagnosis {
	has := func(part string) bool { return strings.Contains(failure, part) }
	d := browser.Diagnosis{
		Untrusted:    has("ERR_CERT_"),
		Proxy:        has("_PROXY_") || has("_TUNNEL_") || has("_SOCKS_"),
		Unauthorized: has("_AUTH_"),
	}
	if address, secure := strings.CutPrefix(origin, "https://"); secure && c.relay != nil {
		d.Detail = c.relay.Trouble(address)
	}
	return d
}

func (c *browserContext) Close() {
	c.dispose()
	c.life.End(browser.ErrGone)
	c.emptyFiles()
}

func (c *browserContext) dispose() {
	c.disposing.Do(func() {
		ctx, cancel := context.WithTimeout(context.Background(), disposeLimit)
		defer cancel()
		// A browser that is gone has closed it.
		_ = c.browser.send(proto.TargetDisposeBrowserContext{BrowserContextID: c.id}).Wait(ctx, nil)
		c.closeRelay()
	})
}

// discard clears up after the context's lifetime, however that ended.
func (c *browserContext) discard() {
	b := c.browser
	for id := range c.undecided.Range {
		b.cancel(id.(proto.FetchRequestID))
	}
	c.dispose()
	b.mu.Lock()
	defer b.mu.Unlock()
	delete(b.contexts, c.id)
	maps.DeleteFunc(b.owners, func(_ browser.FrameID, owner *browserContext) bool { return owner == c })
	maps.DeleteFunc(b.downloads, func(_ browser.DownloadID, owner *browserContext) bool { return owner == c })
}
