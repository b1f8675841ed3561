package bidi

import (
	"context"
	"errors"
	"image"
	"regexp"
	"sync/atomic"
	"time"

	"webworks/internal/browser"
	"webworks/internal/browser/rpc"
)

// titleLimit is how long a page may take to give its title. The one that it had when it loaded is then used.
const titleLimit = 2 * time.Second

// tab is a browser.Tab.
type tab struct {
	context         *userContext
	top             *frame
	hands           hands
	catchesChoosers atomic.Bool

	// The browser's lock guards the rest.
	history history
	title   string
	// requested counts the pop-ups that have had a TabRequested, and are still to open. opensBlank says that the next
	// one beyond those is to load nothing.
	requested  int
	opensBlank bool
}

// unknownAddress stands for that of a pop-up, until its request is reported.
const unknownAddress = "about:blank#opening"

// onOpened sees to it that a pop-up of the tab, unless it stays blank, has had its TabRequested.
func (t *tab) onOpened() {
	switch {
	case t.requested > 0:
		t.requested--
	case t.opensBlank:
		t.opensBlank = false
	default:
		t.top.emit(browser.TabRequested{URL: unknownAddress})
	}
}

func (t *tab) send(method string, params object) *rpc.Call {
	params["context"] = t.top.id
	return t.context.send(method, params)
}

// frames is called with the browser's lock held.
func (t *tab) frames() (frames []*frame) {
	for _, f := range t.context.browser.frames {
		if f.tab == t {
			frames = append(frames, f)
		}
	}
	return frames
}

// evaluate runs an expression in the sandbox of whatever document the tab shows.
func (t *tab) evaluate(expression string) *rpc.Call {
	target := object{"context": t.top.id, "sandbox": sandbox}
	return t.context.send("script.evaluate", object{"expression": expression, "target": target, "awaitPromise": false})
}

func (t *tab) Frame() browser.FrameID { return t.top.id }

func (t *tab) Screenshot(ctx context.Context) ([]byte, error) {
	return data(ctx, t.send("browsingContext.captureScreenshot", object{}))
}

func (t *tab) ScreenshotOf(ctx context.Context, area image.Rectangle) ([]byte, error) {
	clip := object{"type": "box", "x": area.Min.X, "y": area.Min.Y, "width": area.Dx(), "height": area.Dy()}
	return data(ctx, t.send("browsingContext.captureScreenshot", object{"origin": "document", "clip": clip}))
}

func (t *tab) PDF(ctx context.Context) ([]byte, error) {
	a4 := object{"width": 21.0, "height": 29.7} // In centimetres.
	return data(ctx, t.send("browsingContext.print", object{"background": true, "page": a4}))
}

func data(ctx context.Context, r *rpc.Call) ([]byte, error) {
	var got struct{ Data []byte }
	err := r.Wait(ctx, &got)
	return got.Data, rpc.GoneIfRefused(err)
}

func (t *tab) Title(ctx context.Context) (title string, err error) {
	brief, cancel := context.WithTimeout(ctx, titleLimit)
	defer cancel()
	value, err := readValue(brief, t.evaluate("document.title"))
	if err != nil && brief.Err() != nil && ctx.Err() == nil {
		t.context.browser.locked(func() { title = t.title })
		return title, nil
	}
	return value.text(), err
}

func (t *tab) Ping(ctx context.Context) error { return t.evaluate("0").Ack(ctx) }

func (t *tab) Activate() { t.send("browsingContext.activate", object{}) }

func (t *tab) Close() browser.Ack { return t.send("browsingContext.close", object{}).Ack }

var errorName = regexp.MustCompile(`\b(NS|SEC|SSL|MOZILLA)_[A-Z0-9_]+`)

// failureOf spells Firefox's reason for a failed request as package browser wants it.
func failureOf(reason string) string {
	switch name := errorName.FindString(reason); name {
	case "NS_BINDING_ABORTED", "NS_ERROR_ABORT", "NS_BINDING_CANCELLED_OLD_LOAD", "NS_BINDING_RETARGETED":
		return browser.Aborted
	case "":
		return reason
	default:
		return name
	}
}

// Navigate waits for nothing, which Firefox takes to mean the commit.
func (t *tab) Navigate(url string) browser.Reply[browser.Navigation] {
	r := t.send("browsingContext.navigate", object{"url": url, "wait": "none"})
	return func(ctx context.Context) (outcome browser.Navigation, err error) {
		var result navigationEvent
		err = r.Wait(ctx, &result)
		refused, failed := errors.AsType[*rpc.Refusal](err)
		if err != nil && !failed {
			return outcome, err
		}
		t.context.browser.locked(func() {
			switch f := t.top; {
			case failed:
				outcome.Failure = failureOf(refused.Message)
				outcome.Commits = f.errorPage && outcome.Failure != browser.Aborted
			case f.stayed.navigation == result.Navigation:
				outcome.Failure = f.stayed.failure
			default:
				outcome.Commits = true
			}
		})
		return outcome, nil
	}
}

func (t *tab) Reload() browser.Ack {
	r := t.send("browsingContext.reload", object{"wait": "none"})
	return func(ctx context.Context) error {
		err := r.Wait(ctx, nil)
		if refused, is := errors.AsType[*rpc.Refusal](err); is && errorName.MatchString(refused.Message) {
			return nil // The events of its request say how it failed.
		}
		return rpc.GoneIfRefused(err)
	}
}

func (t *tab) Stop() browser.Ack { return t.evaluate("window.stop()").Ack }
