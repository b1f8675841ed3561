package cdp

import (
	"context"
	"errors"
	"image"

	"github.com/go-rod/rod/lib/proto"

	"webworks/internal/browser"
	"webworks/internal/browser/rpc"
)

// tab is a browser.Tab.
type tab struct {
	context *browserContext
	frame   browser.FrameID
	session *session
	// setup holds the answers to the calls that make the tab ready.
	setup []*rpc.Call
}

// attach adds a session to the tab: its own, or that of a frame in another process.
func (t *tab) attach(id proto.TargetSessionID) *session {
	s := &session{id: id, tab: t, realms: map[string]*realm{}}
	t.context.browser.sessions[id] = s
	return s
}

func (t *tab) Frame() browser.FrameID { return t.frame }

func (t *tab) Screenshot(ctx context.Context) ([]byte, error) {
	return t.capture(ctx, proto.PageCaptureScreenshot{})
}

func (t *tab) ScreenshotOf(ctx context.Context, area image.Rectangle) ([]byte, error) {
	clip := proto.PageViewport{
		X: float64(area.Min.X), Y: float64(area.Min.Y), Width: float64(area.Dx()), Height: float64(area.Dy()), Scale: 1,
	}
	return t.capture(ctx, proto.PageCaptureScreenshot{Clip: &clip, CaptureBeyondViewport: true})
}

func (t *tab) capture(ctx context.Context, request proto.PageCaptureScreenshot) ([]byte, error) {
	var shot proto.PageCaptureScreenshotResult
	request.Format, request.OptimizeForSpeed = proto.PageCaptureScreenshotFormatPng, true
	err := t.session.send(request).Wait(ctx, &shot)
	return shot.Data, rpc.GoneIfRefused(err)
}

func (t *tab) PDF(ctx context.Context) ([]byte, error) {
	var printed proto.PagePrintToPDFResult
	request := proto.PagePrintToPDF{
		PrintBackground: true, PreferCSSPageSize: true, PaperWidth: new(8.27), PaperHeight: new(11.69), // In inches.
	}
	err := t.session.send(request).Wait(ctx, &printed)
	return printed.Data, rpc.GoneIfRefused(err)
}

func (t *tab) Title(ctx context.Context) (string, error) {
	target, err := t.context.browser.describe(ctx, t.frame)
	return target.Title, rpc.GoneIfRefused(err)
}

func (t *tab) Ping(ctx context.Context) error { return t.session.ping().Ack(ctx) }

func (t *tab) Activate() { t.session.send(proto.PageBringToFront{}) }

func (t *tab) Close() browser.Ack {
	return t.context.send(proto.TargetCloseTarget{TargetID: proto.TargetTargetID(t.frame)}).Ack
}

func (t *tab) Navigate(url string) browser.Reply[browser.Navigation] {
	r := t.session.send(proto.PageNavigate{URL: url})
	return func(ctx context.Context) (browser.Navigation, error) {
		var result struct{ LoaderID, ErrorText string }
		err := r.Wait(ctx, &result)
		if refused, is := errors.AsType[*rpc.Refusal](err); is {
			return browser.Navigation{Failure: refused.Message}, nil
		}
		commits := result.LoaderID != "" && result.ErrorText != browser.Aborted
		return browser.Navigation{Failure: result.ErrorText, Commits: commits}, err
	}
}

func (t *tab) Reload() browser.Ack { return t.session.send(proto.PageReload{}).Ack }

func (t *tab) Stop() browser.Ack { return t.session.send(proto.PageStopLoading{}).Ack }

func (t *tab) History(ctx context.Context) (browser.History, error) {
	var history struct {
		CurrentIndex int
		Entries      []browser.HistoryEntry
	}
	err := t.session.send(proto.PageGetNavigationHistory{}).Wait(ctx, &history)
	return browser.History{Entries: history.Entries, Current: history.CurrentIndex}, rpc.GoneIfRefused(err)
}

func (t *tab) Travel(to browser.HistoryEntry) browser.Ack {
	return t.session.send(proto.PageNavigateToHistoryEntry{EntryID: to.ID}).Ack
}

func (t *tab) ResetHistory(ctx context.Context) error {
	return t.session.send(proto.PageResetNavigationHistory{}).Ack(ctx)
}
