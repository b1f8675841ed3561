package cdp

import (
	"context"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"webworks/internal/browser"
)

var assets = map[string]browser.Asset{
	"Script": browser.Script, "Stylesheet": browser.Style, "Font": browser.Font, "Image": browser.Image, "Media": browser.Media,
}

const rawResponseWait = 5 * time.Second

// pauseAssets intercepts on the page's session, so that other contexts do not pay for it.
func (s *session) pauseAssets() {
	var patterns []*proto.FetchRequestPattern
	for resource, kind := range assets {
		if s.tab.context.options.Assets[kind] {
			patterns = append(patterns, &proto.FetchRequestPattern{ResourceType: proto.NetworkResourceType(resource)})
		}
	}
	if len(patterns) > 0 {
		s.send(proto.FetchEnable{Patterns: patterns})
	}
}

func (s *session) onAssetPaused(e *requestPaused) {
	waiting, fetched := s.fetching.LoadAndDelete(e.RequestID)
	switch kind := assets[e.ResourceType]; {
	case fetched:
		waiting.(chan *requestPaused) <- e
	case e.isResponse() || e.Request.Method != http.MethodGet || !s.tab.context.options.Assets[kind]:
		s.send(proto.FetchContinueRequest{RequestID: e.RequestID})
	default:
		header := e.requestHeader()
		control := assetControl{session: s, id: e.RequestID, networkID: e.NetworkID, header: header, setsCookie: make(chan bool, 1)}
		s.emit(browser.AssetPaused{Kind: kind, URL: e.Request.URL, Header: header, Control: control})
	}
}

// rawResponse is an answer as it came over the network. Only here does the browser show Set-Cookie.
type rawResponse struct {
	RequestID  browser.RequestID
	StatusCode int
	Headers    map[string]string
}

func (s *session) onRawResponse(e rawResponse) {
	// A redirect has the same id as the request that follows it.
	if e.StatusCode != http.StatusOK {
		return
	}
	isCookie := func(name string) bool { return strings.EqualFold(name, "Set-Cookie") }
	s.tellOfCookie(e.RequestID, slices.ContainsFunc(slices.Collect(maps.Keys(e.Headers)), isCookie))
}

func (s *session) tellOfCookie(id browser.RequestID, maySet bool) {
	if waiting, has := s.awaitingRaw.LoadAndDelete(id); has {
		waiting.(chan bool) <- maySet
	}
}

type assetControl struct {
	session *session
	id      proto.FetchRequestID
	header  http.Header
	// networkID names the request in the events that setsCookie hears from.
	networkID  browser.RequestID
	setsCookie chan bool
}

func (a assetControl) Block() {
	a.session.send(proto.FetchFailRequest{RequestID: a.id, ErrorReason: proto.NetworkErrorReasonBlockedByClient})
}

func (a assetControl) Continue() { a.session.send(proto.FetchContinueRequest{RequestID: a.id}) }

func (a assetControl) Serve(header http.Header, body []byte) {
	// With no body at all, the browser would keep that of the server's answer.
	if body == nil {
		body = []byte{}
	}
	a.session.send(proto.FetchFulfillRequest{
		RequestID: a.id, ResponseCode: http.StatusOK, ResponseHeaders: headerEntries(header), Body: body,
	})
}

func (a assetControl) Fetch(ctx context.Context, more http.Header) (int, http.Header, error) {
	request := proto.FetchContinueRequest{RequestID: a.id, InterceptResponse: true}
	if len(more) > 0 {
		header := a.header.Clone()
		maps.Copy(header, more)
		request.Headers = headerEntries(header)
	}
	answered := make(chan *requestPaused, 1)
	a.session.fetching.Store(a.id, answered)
	a.session.awaitingRaw.Store(a.networkID, a.setsCookie)
	defer a.session.fetching.CompareAndDelete(a.id, answered)
	if err := a.session.send(request).Ack(ctx); err != nil {
		return 0, nil, err
	}
	select {
	case e := <-answered:
		return e.ResponseStatusCode, e.responseHeader(), nil
	case <-a.session.tab.context.life.Done():
		return 0, nil, browser.ErrGone
	case <-ctx.Done():
		return 0, nil, context.Cause(ctx)
	}
}

func (a assetControl) Body(ctx context.Context) ([]byte, error) {
	return responseBody(ctx, a.session.send(proto.FetchGetResponseBody{RequestID: a.id}))
}

func (a assetControl) MaySetCookie(ctx context.Context) bool {
	// The events of a page that has been left may never come.
	ctx, cancel := context.WithTimeout(ctx, rawResponseWait)
	defer cancel()
	select {
	case sets := <-a.setsCookie:
		return sets
	case <-a.session.tab.context.life.Done():
		return len(a.setsCookie) == 0 || <-a.setsCookie
	case <-ctx.Done():
		return true
	}
}
