package cdp

import (
	"context"
	"encoding/base64"
	"net/http"

	"github.com/go-rod/rod/lib/proto"

	"webworks/internal/browser"
	"webworks/internal/browser/rpc"
)

// intercept pauses the requests that a context's handler rules on, and those of more kinds. On the browser's
// session, it covers a pop-up from its first request.
func (b *chromium) intercept(more ...proto.NetworkResourceType) *rpc.Call {
	var patterns []*proto.FetchRequestPattern
	for _, kind := range append(more, "Document", "XHR", "Fetch", "Other") {
		patterns = append(patterns, &proto.FetchRequestPattern{ResourceType: kind})
	}
	return b.send(proto.FetchEnable{Patterns: patterns, HandleAuthRequests: true})
}

func (b *chromium) cancel(id proto.FetchRequestID) {
	b.send(proto.FetchFailRequest{RequestID: id, ErrorReason: proto.NetworkErrorReasonAborted})
}

func (b *chromium) pass(id proto.FetchRequestID) { b.send(proto.FetchContinueRequest{RequestID: id}) }

type requestPaused struct {
	RequestID           proto.FetchRequestID
	RedirectedRequestID browser.PauseID
	NetworkID           browser.RequestID
	FrameID             browser.FrameID
	ResourceType        string
	Request             struct {
		URL, Method, PostData string
		Headers               map[string]string
	}
	ResponseStatusCode  int
	ResponseErrorReason string
	ResponseHeaders     []struct{ Name, Value string }
}

func (e *requestPaused) isResponse() bool {
	return e.ResponseStatusCode != 0 || e.ResponseErrorReason != ""
}

func (e *requestPaused) requestHeader() http.Header {
	header := http.Header{}
	for name, value := range e.Request.Headers {
		header.Add(name, value)
	}
	return header
}

func (e *requestPaused) responseHeader() http.Header {
	header := http.Header{}
	for _, h := range e.ResponseHeaders {
		header.Add(h.Name, h.Value)
	}
	return header
}

func headerEntries(header http.Header) (entries []*proto.FetchHeaderEntry) {
	for name, values := range header {
		for _, value := range values {
			entries = append(entries, &proto.FetchHeaderEntry{Name: name, Value: value})
		}
	}
	return entries
}

func (e *requestPaused) request() browser.Request {
	r := browser.Request{
		ID: e.NetworkID, Frame: e.FrameID, Resource: resources[e.ResourceType],
		Method: e.Request.Method, URL: e.Request.URL,
	}
	if e.NetworkID == "" && e.ResourceType == "Other" {
		r.Resource = browser.LinkedFile
	}
	return r
}

func (b *chromium) onPaused(e *requestPaused) {
	switch c, r := b.owners[e.FrameID], e.request(); {
	case c != nil:
		c.onPaused(e)
	case e.isResponse() || r.Reads() && r.Resource != browser.Document:
		b.pass(e.RequestID)
	default:
		b.awaitOwner(e)
	}
}

func (c *browserContext) onPaused(e *requestPaused) {
	c.undecided.Store(e.RequestID, nil)
	if c.life.Err() != nil {
		c.browser.cancel(e.RequestID)
		return
	}
	p := pause{c, e.RequestID}
	if !e.isResponse() {
		c.emit(nil, browser.RequestPaused{
			Request:    e.request(),
			Pause:      browser.PauseID(e.RequestID),
			RedirectOf: e.RedirectedRequestID,
			Header:     e.requestHeader(),
			Body:       e.Request.PostData,
			Control:    requestControl{p},
		})
		return
	}
	failure := e.ResponseErrorReason
	if failure == string(proto.NetworkErrorReasonAborted) {
		failure = browser.Aborted
	}
	c.emit(nil, browser.ResponsePaused{
		Request: e.request(),
		Pause:   browser.PauseID(e.RequestID),
		Status:  e.ResponseStatusCode,
		Failure: failure,
		Header:  e.responseHeader(),
		Control: responseControl{p, e.ResponseStatusCode},
	})
}

// pause is a request, or its response, that waits for a decision.
type pause struct {
	context *browserContext
	id      proto.FetchRequestID
}

// decide sends the command that ends the pause. Once the context has ended nothing is sent, and discard cancels it.
func (p pause) decide(request proto.Request) *rpc.Call {
	if p.context.life.Err() == nil {
		p.context.undecided.Delete(p.id)
	}
	return p.context.send(request)
}

type requestControl struct{ pause }

func (r requestControl) Continue(pauseResponse bool) browser.Ack {
	return r.decide(proto.FetchContinueRequest{RequestID: r.id, InterceptResponse: pauseResponse}).Ack
}

func (r requestControl) ContinueFresh() browser.Ack {
	if !canCloseIdle(r.context.browser.product) {
		return r.Continue(true)
	}
	var continued browser.Ack
	sent := r.context.pool.afterClosingIdle(func() { continued = r.Continue(true) })
	return func(ctx context.Context) error {
		select {
		case <-sent:
			return continued.Wait(ctx)
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

func (r requestControl) Cancel() {
	r.decide(proto.FetchFailRequest{RequestID: r.id, ErrorReason: proto.NetworkErrorReasonAborted})
}

func (r requestControl) Fulfill(html string) {
	r.decide(proto.FetchFulfillRequest{
		RequestID:       r.id,
		ResponseCode:    http.StatusOK,
		ResponseHeaders: []*proto.FetchHeaderEntry{{Name: "Content-Type", Value: "text/html"}},
		Body:            []byte(html),
	})
}

type responseControl struct {
	pause
	status int
}

func (r responseControl) Body(ctx context.Context) ([]byte, error) {
	return responseBody(ctx, r.context.send(proto.FetchGetResponseBody{RequestID: r.id}))
}

func responseBody(ctx context.Context, asked *rpc.Call) ([]byte, error) {
	var got proto.FetchGetResponseBodyResult
	if err := asked.Wait(ctx, &got); err != nil {
		return nil, rpc.GoneIfRefused(err)
	}
	if got.Base64Encoded {
		return base64.StdEncoding.DecodeString(got.Body)
	}
	return []byte(got.Body), nil
}

func (r responseControl) Continue(header http.Header) {
	if header == nil {
		r.decide(proto.FetchContinueRequest{RequestID: r.id})
		return
	}
	r.decide(proto.FetchContinueResponse{RequestID: r.id, ResponseCode: &r.status, ResponseHeaders: headerEntries(header)})
}

type authRequired struct {
	RequestID     proto.FetchRequestID
	FrameID       browser.FrameID
	Request       struct{ URL string }
	AuthChallenge struct{ Source, Origin, Realm string }
}

func (b *chromium) onChallenge(e authRequired) {
	answer := func(response proto.FetchAuthChallengeResponseResponse, user, password string) {
		given := proto.FetchAuthChallengeResponse{Response: response, Username: user, Password: password}
		b.send(proto.FetchContinueWithAuth{RequestID: e.RequestID, AuthChallengeResponse: &given})
	}
	challenge := browser.Challenge{
		Pause:   browser.PauseID(e.RequestID),
		URL:     e.Request.URL,
		Origin:  e.AuthChallenge.Origin,
		Realm:   e.AuthChallenge.Realm,
		Proxy:   e.AuthChallenge.Source == "Proxy",
		Provide: func(user, password string) { answer("ProvideCredentials", user, password) },
		Refuse:  func() { answer("CancelAuth", "", "") },
		Defer:   func() { answer("Default", "", "") },
	}
	if c := b.owners[e.FrameID]; c != nil {
		c.emit(nil, challenge)
	} else {
		// In a tab that is not ours, the browser asks its user.
		challenge.Defer()
	}
}
