package browser

import (
	"context"
	"net/http"
)

// Aborted is the failure of a request that was given up or cancelled, as when its answer is a download. Every
// adapter spells it so; any other failure is in the browser's own words.
const Aborted = "net::ERR_ABORTED"

// CutOff stands in for Aborted in the answer to a script's write, where the browser may have cancelled it by itself.
const CutOff = "it was cancelled, as Firefox does when a page begins to leave"

// RequestID names a request and the redirects that follow from it.
type RequestID string

// PauseID names one paused request and its paused response. A redirect has a new one.
type PauseID string

// Resource is what a request is for.
type Resource int

// The resources.
const (
	// Passive is an image, font, beacon, stream or worker, which no step waits for.
	Passive Resource = iota
	Document
	// Code is a script or a style sheet, which the page uses only once it is whole.
	Code
	// Data is a fetch or an XMLHttpRequest.
	Data
	// LinkedFile may be the file of a link with the download attribute. It is paused, but has no RequestSent.
	LinkedFile
)

// Request is what every event that begins or pauses a request says of it.
type Request struct {
	// ID is empty for a paused request that has no RequestSent, such as a worker's.
	ID RequestID
	// Frame may be one that has been detached, or may name a worker.
	Frame       FrameID
	Resource    Resource
	Method, URL string
}

// Reads reports whether the method is one that changes nothing.
func (r Request) Reads() bool {
	return r.Method == http.MethodGet || r.Method == http.MethodHead || r.Method == http.MethodOptions
}

// The events that report a page's requests. How far an upload has come is not among them: a script that can see
// that sends a Signal.
type (
	// RequestSent says that a page has made a request, which may still be paused.
	RequestSent struct {
		Request
		// RedirectStatus is that of the redirect which led to the request, or 0.
		RedirectStatus int
	}
	// ResponseStarted says that the status and headers of an answer have reached the page.
	ResponseStarted struct {
		ID     RequestID
		Status int
		// Body is nil unless the context keeps bodies. It fails with ErrGone before the answer has ended, and once
		// the browser has dropped it.
		Body func(context.Context) ([]byte, error)
	}
	// RequestEnded may never come for a body that the page does not read.
	RequestEnded struct {
		ID      RequestID
		Failure string
	}
)

// RequestPaused is a request that has not left, and waits for the Handler's decision. Each request for a Document or
// for Data that could change something is paused, from any tab, frame or worker of the context, and so is each
// request for a top frame's Document. Others may be. It may come before or after its RequestSent.
type RequestPaused struct {
	Request
	Pause PauseID
	// RedirectOf is the pause of the request that was redirected to this one, if any.
	RedirectOf PauseID
	Header     http.Header
	Body       string
	Control    RequestControl
}

// RequestControl decides on a paused request, once.
type RequestControl interface {
	// Continue lets the request leave. The Ack fails with ErrGone where the page has given it up.
	// With pauseResponse, a ResponsePaused follows.
	Continue(pauseResponse bool) Ack
	// ContinueFresh is Continue(true) for a request that must not arrive twice. A browser sends a request again by
	// itself where a connection that it had kept fails, so the adapter does what it can to have a new one used.
	ContinueFresh() Ack
	// Cancel drops the request unsent. Where it is for a document, the frame keeps the one that it has.
	Cancel()
	// Fulfill answers with a web page, and asks no server.
	Fulfill(html string)
}

// ResponsePaused is the answer to a request, or its failure, before the page learns of it.
type ResponsePaused struct {
	Request
	Pause PauseID
	// Status is 0 where Failure says why there is no answer.
	Status  int
	Failure string
	Header  http.Header
	Control ResponseControl
}

// ResponseControl reads a paused response, and passes it on.
type ResponseControl interface {
	// Body waits for the whole body. A redirect and a failure have none.
	Body(ctx context.Context) ([]byte, error)
	// Continue gives the response to the page: as it came, or with header in place of its own where that is not nil.
	Continue(header http.Header)
}

// Challenge is a server's or a proxy's demand for a password. Its request waits for Provide or Refuse, or for Defer,
// which leaves it to a person at the window.
type Challenge struct {
	Pause PauseID
	// URL is the address of the request, and Origin that of whoever asks.
	URL, Origin, Realm string
	Proxy              bool
	Provide            func(user, password string)
	Refuse, Defer      func()
}

func (RequestSent) event()     {}
func (ResponseStarted) event() {}
func (RequestEnded) event()    {}
func (RequestPaused) event()   {}
func (ResponsePaused) event()  {}
func (Challenge) event()       {}
