package bidi

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync/atomic"
	"time"

	"webworks/internal/browser"
	"webworks/internal/browser/rpc"
)

// Firefox can report a request a moment before it has its body.
const (
	bodyTries = 5
	bodyPause = 20 * time.Millisecond
)

// decide sends the command that ends a pause. Once the context has ended nothing is sent, and dispose cancels it.
func (x *exchange) decide(method string, params object) *rpc.Call {
	c := x.frame.tab.context
	if c.life.Err() == nil {
		c.undecided.Delete(x.ID)
	}
	params["request"] = x.ID
	if x.isScriptsWrite() {
		c.life.Go(func() { c.browser.locked(x.reportEarlyFailure) })
	}
	return c.send(method, params)
}

func (x *exchange) isScriptsWrite() bool { return x.Resource == browser.Data && !x.Reads() }

func (x *exchange) reportEarlyFailure() {
	if failure := x.earlyFailure; failure != "" {
		x.earlyFailure = ""
		x.fail(failure)
	}
}

type requestControl struct{ *exchange }

func (r requestControl) Continue(pauseResponse bool) browser.Ack {
	r.wantsResponse.Store(pauseResponse)
	if r.hasEnded() {
		// The page has given it up, and Firefox would not say so.
		r.Cancel()
		return func(context.Context) error { return browser.ErrGone }
	}
	if t := r.frame.tab; pauseResponse && r.Resource == browser.Document {
		r.intercept.Store(t.context.send("network.addIntercept", object{
			"phases": []string{"responseStarted"}, "contexts": []browser.FrameID{t.top.id},
		}))
	}
	continued := r.decide("network.continueRequest", object{})
	return func(ctx context.Context) error {
		err := continued.Wait(ctx, nil)
		if _, refused := errors.AsType[*rpc.Refusal](err); refused && r.isScriptsWrite() {
			return nil // Its failure follows, as onFailed explains.
		}
		return rpc.GoneIfRefused(err)
	}
}

// ContinueFresh needs no new connection, since the preferences forbid a second attempt.
func (r requestControl) ContinueFresh() browser.Ack { return r.Continue(true) }

func (r requestControl) Cancel() { r.decide("network.failRequest", object{}) }

func (r requestControl) Fulfill(html string) {
	r.decide("network.provideResponse", object{
		"statusCode": http.StatusOK,
		"headers":    fieldsOf(http.Header{"Content-Type": {"text/html"}}),
		"body":       bytesValue{"string", html},
	})
}

func (x *exchange) stopIntercepting() {
	added := x.intercept.Swap(nil)
	if added == nil {
		return
	}
	b := x.frame.tab.context.browser
	b.life.Go(func() {
		var result struct{ Intercept string }
		if added.Wait(context.Background(), &result) == nil {
			b.send("network.removeIntercept", object{"intercept": result.Intercept})
		}
	})
}

// pauseResponse gives the handler the response, and reports whether it had asked for that.
//
// Firefox has no body for a response that it has blocked, so only that of a document is. Any other goes on to the
// page, and only the events that tell of it wait.
func (x *exchange) pauseResponse(e browser.ResponsePaused, blocked bool) bool {
	if !x.wantsResponse.Swap(false) {
		return false
	}
	x.stopIntercepting()
	x.responsePaused.Store(true)
	control := &responseControl{exchange: x}
	control.blocked.Store(blocked)
	e.Request, e.Pause, e.Control = x.Request, x.pause, control
	x.frame.tab.context.emit(nil, e)
	return true
}

type responseControl struct {
	*exchange
	blocked atomic.Bool
}

func (r *responseControl) Body(ctx context.Context) ([]byte, error) {
	r.unblock(nil)
	life := r.frame.tab.context.life
	select {
	case <-r.ended:
		return r.keptBody(ctx)
	case <-life.Done():
		return nil, life.Err()
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

func (r *responseControl) Continue(header http.Header) {
	r.responsePaused.Store(false)
	r.unblock(header)
	c := r.frame.tab.context
	c.life.Go(func() { c.browser.locked(r.flush) })
}

func (r *responseControl) unblock(header http.Header) {
	if !r.blocked.Swap(false) {
		return
	}
	params := object{}
	if header != nil {
		params["headers"] = fieldsOf(header)
	}
	r.decide("network.continueResponse", params)
}

func (x *exchange) hasEnded() bool {
	select {
	case <-x.ended:
		return true
	default:
		return false
	}
}

// keptBody returns the body of an answer that has ended.
func (x *exchange) keptBody(ctx context.Context) ([]byte, error) {
	if !x.hasEnded() {
		return nil, fmt.Errorf("%w (the answer has not ended)", browser.ErrGone)
	}
	if x.failure != "" {
		return nil, fmt.Errorf("%w (%s)", browser.ErrGone, x.failure)
	}
	body, err := x.data(ctx, "response")
	return []byte(body), rpc.GoneIfRefused(err)
}

func (x *exchange) data(ctx context.Context, kind string) (string, error) {
	var got struct{ Bytes bytesValue }
	err := x.frame.tab.context.send("network.getData", object{"request": x.ID, "dataType": kind}).Wait(ctx, &got)
	return got.Bytes.String(), err
}

// withBody calls f, with the browser's lock held, once it has the request's body. That is empty where it is too large.
func (x *exchange) withBody(f func(body string)) {
	c := x.frame.tab.context
	earlier, done := c.lastBody, make(chan struct{})
	c.lastBody = done
	c.life.Go(func() {
		defer close(done)
		body, err := x.data(context.Background(), "request")
		for tries := 1; err != nil && tries < bodyTries; tries++ {
			time.Sleep(bodyPause)
			body, err = x.data(context.Background(), "request")
		}
		if earlier != nil {
			<-earlier
		}
		c.browser.locked(func() { f(body) })
	})
}
