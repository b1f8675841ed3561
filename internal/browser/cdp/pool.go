package cdp

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"webworks/internal/browser"
	"webworks/internal/browser/rpc"
)

const (
	// poolLimit is how long a write waits for the idle connections to be closed.
	poolLimit = 10 * time.Second
	// hiddenTabsSince is a version of Chromium that has hidden tabs. An older one might open an ordinary tab.
	hiddenTabsSince = 140

	poolPage = "chrome://net-internals/"
	// Closing gives no answer. The query does, and reaches the network service after it.
	closeIdleScript = `import("chrome://resources/js/cr.js").then(({sendWithPromise}) => {
		chrome.send("closeIdleSockets");
		return sendWithPromise("hstsQuery", "localhost");
	})`
)

// pool is the connections that a context keeps open.
//
// Chromium sends any request again where a connection that it had kept ends with no answer, or gives status 408. On a
// new connection it does not. The protocol has no command to close connections, so a hidden tab asks the browser's
// own page for that. The headless shell has no such page.
type pool struct {
	context *browserContext
	// tab is the hidden tab, once there is one. The browser's lock guards it.
	tab browser.FrameID
	// session is that of the hidden tab while it works. Only the goroutine whose turn it is in the queue uses it.
	session proto.TargetSessionID

	mu sync.Mutex
	// last is the end of the queue: the channel that afterClosingIdle returned last.
	last chan struct{}
}

// canCloseIdle reports whether a browser, by its version, has both hidden tabs and poolPage.
// The headless shell calls itself HeadlessChrome.
func canCloseIdle(version string) bool {
	var major int
	_, err := fmt.Sscanf(version, "Chrome/%d", &major)
	return err == nil && major >= hiddenTabsSince
}

// afterClosingIdle queues send, to run once the idle connections are closed or cannot be.
// It returns a channel that is closed after that.
func (p *pool) afterClosingIdle(send func()) <-chan struct{} {
	p.mu.Lock()
	defer p.mu.Unlock()
	earlier, done := p.last, make(chan struct{})
	p.last = done
	p.context.life.Go(func() {
		defer close(done)
		if earlier != nil {
			<-earlier
		}
		ctx, cancel := context.WithTimeout(context.Background(), poolLimit)
		defer cancel()
		if err := p.closeIdle(ctx); err != nil {
			// The write leaves as it would in any browser, and the next one tries with a new tab.
			p.closeTab()
		}
		send()
	})
	return done
}

func (p *pool) closeIdle(ctx context.Context) error {
	if p.session == "" {
		if err := p.openTab(ctx); err != nil {
			return err
		}
	}
	var result struct{ ExceptionDetails *struct{ Text string } }
	err := p.send(proto.RuntimeEvaluate{Expression: closeIdleScript, AwaitPromise: true}).Wait(ctx, &result)
	if result.ExceptionDetails != nil {
		return errors.New(result.ExceptionDetails.Text)
	}
	return err
}

func (p *pool) send(request proto.Request) *rpc.Call {
	return p.context.browser.conn.send(p.context.life, p.session, request)
}

func (p *pool) openTab(ctx context.Context) error {
	c := p.context
	var created proto.TargetCreateTargetResult
	hidden := map[string]any{"url": "about:blank", "browserContextId": c.id, "hidden": true}
	if err := c.send(command{"Target.createTarget", hidden}).Wait(ctx, &created); err != nil {
		return err
	}
	c.browser.mu.Lock()
	p.tab = browser.FrameID(created.TargetID)
	c.browser.mu.Unlock()

	var attached proto.TargetAttachToTargetResult
	attach := proto.TargetAttachToTarget{TargetID: created.TargetID, Flatten: true}
	if err := c.send(attach).Wait(ctx, &attached); err != nil {
		return err
	}
	p.session = attached.SessionID
	return p.send(proto.PageNavigate{URL: poolPage}).Wait(ctx, nil)
}

func (p *pool) closeTab() {
	p.context.send(proto.TargetCloseTarget{TargetID: proto.TargetTargetID(p.tab)})
	p.session = ""
}
