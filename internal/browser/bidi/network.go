package bidi

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"webworks/internal/browser"
	"webworks/internal/browser/rpc"
)

const (
	// redirectLimit is how long after a redirect its next request may come. A page can also ask not to follow one.
	redirectLimit = time.Second
	// keptBeacons bounds those whose requests never come, as where a content policy refuses them.
	keptBeacons = 64
)

type bytesValue struct {
	Type  string `json:"type"`
	Value string `json:"value"`
}

func (v bytesValue) String() string {
	if v.Type != "base64" {
		return v.Value
	}
	decoded, _ := base64.StdEncoding.DecodeString(v.Value) // Firefox has just encoded it.
	return string(decoded)
}

type headerField struct {
	Name  string     `json:"name"`
	Value bytesValue `json:"value"`
}

func headerOf(fields []headerField) http.Header {
	header := http.Header{}
	for _, field := range fields {
		header.Add(field.Name, field.Value.String())
	}
	return header
}

func fieldsOf(header http.Header) (fields []headerField) {
	for name, values := range header {
		for _, value := range values {
			fields = append(fields, headerField{name, bytesValue{"string", value}})
		}
	}
	return fields
}

type networkEvent struct {
	IsBlocked             bool
	Navigation, ErrorText string
	RedirectCount         int
	Request               struct {
		Request                                 browser.RequestID
		URL, Method, Destination, InitiatorType string
		BodySize                                int64
		Headers                                 []headerField
	}
	Response struct {
		Status         int
		Headers        []headerField
		AuthChallenges []struct{ Realm string }
	}
}

// takeBeacon reports whether a request is a beacon that the page has told of. No browser's gate holds one.
func (f *frame) takeBeacon(e *networkEvent) bool {
	i := slices.Index(f.beacons, e.Request.URL)
	if i < 0 || e.Request.Method != http.MethodPost || e.Request.InitiatorType != "" {
		return false
	}
	f.beacons = slices.Delete(f.beacons, i, i+1)
	return true
}

func (f *frame) resourceOf(e *networkEvent) browser.Resource {
	switch r := e.Request; {
	case e.Navigation != "":
		return browser.Document
	case r.Destination == "script" || r.Destination == "style":
		return browser.Code
	case f.takeBeacon(e) || r.Destination == "report" || r.Method == http.MethodOptions:
		return browser.Passive
	case r.InitiatorType == "fetch" || r.InitiatorType == "xmlhttprequest" || r.Method != http.MethodGet:
		return browser.Data
	case r.Destination == "" || r.Destination == "document":
		return browser.LinkedFile
	}
	return browser.Passive
}

// assets maps a request's destination to its kind.
var assets = map[string]browser.Asset{
	"script": browser.Script, "style": browser.Style, "font": browser.Font, "image": browser.Image,
	"audio": browser.Media, "video": browser.Media,
}

// exchange is one request and its answer. A redirect leads to another, with the same ID.
type exchange struct {
	browser.Request
	frame *frame
	pause browser.PauseID
	// address is the URL with its fragment.
	address, navigation string
	// wantsResponse says that a ResponsePaused is owed, and responsePaused that the handler has yet to pass one on.
	wantsResponse, responsePaused atomic.Bool
	// intercept is the command that has a document's response paused.
	intercept atomic.Pointer[rpc.Call]
	// ended is closed once the whole answer has come, or failure has been set.
	ended   chan struct{}
	failure string

	// The browser's lock guards these. held has the events that wait for a paused response to be passed on.
	status                 int
	redirects, isChallenge bool
	held                   []browser.Event
	// earlyFailure is that of a write which failed while it was paused.
	earlyFailure string
}

func (f *frame) onRequest(e *networkEvent) {
	c, id := f.tab.context, e.Request.Request
	url, _, _ := strings.Cut(e.Request.URL, "#")
	last := c.exchanges[id]
	if last != nil && last.isChallenge {
		// The same request goes again, with a password.
		last.status, last.isChallenge = 0, false
		c.send("network.continueRequest", object{"request": id})
		return
	}
	x := &exchange{
		Request: browser.Request{ID: id, Frame: f.id, Resource: f.resourceOf(e), Method: e.Request.Method, URL: url},
		frame:   f, address: e.Request.URL, navigation: e.Navigation, ended: make(chan struct{}),
		pause: browser.PauseID(string(id) + "/" + strconv.Itoa(e.RedirectCount)),
	}
	c.exchanges[id] = x
	sent := browser.RequestSent{Request: x.Request}
	paused := browser.RequestPaused{
		Request: x.Request, Pause: x.pause, Header: headerOf(e.Request.Headers), Control: requestControl{x},
	}
	if last != nil {
		last.flush()
		last.stopIntercepting()
		sent.RedirectStatus, paused.RedirectOf = last.status, last.pause
		if !last.redirects {
			sent.RedirectStatus = http.StatusTemporaryRedirect // Firefox's own, as from http to https.
		}
	}
	if x.Resource == browser.Document {
		f.document, f.errorPage = x, false
	}
	if x.Resource != browser.LinkedFile {
		f.emit(sent)
	}
	x.rule(e, paused)
}

// rule has the handler decide on a request, where there is something to decide.
func (x *exchange) rule(e *networkEvent, paused browser.RequestPaused) {
	c := x.frame.tab.context
	if !e.IsBlocked {
		if !x.Reads() {
			c.life.End(fmt.Errorf("the browser did not pause a %s request, which may have been sent", x.Method))
		}
		return
	}
	c.undecided.Store(x.ID, nil)
	switch {
	case slices.Contains(strings.Fields(c.options.Access.Blocked), string(assets[e.Request.Destination])):
		paused.Control.Cancel()
	case x.Resource == browser.Passive || x.Resource == browser.Code:
		paused.Control.Continue(false)
	case e.Request.BodySize == 0:
		c.emit(nil, paused)
	default:
		x.withBody(func(body string) {
			paused.Body = body
			c.emit(nil, paused)
		})
	}
}

func (f *frame) onResponse(e *networkEvent) {
	c := f.tab.context
	x := c.exchanges[e.Request.Request]
	if x != nil {
		header, status := headerOf(e.Response.Headers), e.Response.Status
		x.status = status
		x.redirects = status/100 == 3 && status != http.StatusNotModified && header.Get("Location") != ""
		// A challenge that will be answered with a password is not the final response.
		x.isChallenge = status == http.StatusUnauthorized && header.Get("WWW-Authenticate") != ""
		if !x.isChallenge && x.respond(header, e.IsBlocked) {
			return
		}
	}
	if e.IsBlocked {
		c.send("network.continueResponse", object{"request": e.Request.Request})
	}
}

// respond reports the beginning of the answer, and whether the handler is to pass it on.
func (x *exchange) respond(header http.Header, blocked bool) bool {
	paused := x.pauseResponse(browser.ResponsePaused{Status: x.status, Header: header}, blocked)
	if !x.redirects {
		x.reportStarted()
	}
	if x.Resource == browser.Document && (x.status == http.StatusNoContent || x.status == http.StatusResetContent) {
		x.end(browser.Aborted)
	}
	return paused
}

func (x *exchange) reportStarted() {
	started := browser.ResponseStarted{ID: x.ID, Status: x.status}
	if x.frame.tab.context.keepsBodies.Load() {
		started.Body = x.keptBody
	}
	x.report(started)
}

func (f *frame) onCompleted(e *networkEvent) {
	c := f.tab.context
	x := c.exchanges[e.Request.Request]
	switch {
	case x == nil:
		return
	case x.status == 0:
		f.onResponse(e)
	}
	switch {
	case x.redirects:
		c.browser.after(redirectLimit, func() {
			if c.exchanges[x.ID] == x {
				x.reportStarted()
				x.end("")
			}
		})
	case x.isChallenge:
		x.respond(headerOf(e.Response.Headers), false)
		x.end("")
	default:
		x.end("")
	}
}

func (f *frame) onFailed(e *networkEvent) {
	x := f.tab.context.exchanges[e.Request.Request]
	if x == nil {
		return
	}
	// Firefox cancels a page's requests as soon as the page begins to leave. A write that is lost so must not pass for
	// one that the page withdrew: it fails only once it has been decided on, and is then in doubt.
	if _, waits := f.tab.context.undecided.Load(x.ID); waits && x.isScriptsWrite() {
		x.earlyFailure = failureOf(e.ErrorText)
		return
	}
	x.fail(failureOf(e.ErrorText))
}

func (x *exchange) fail(failure string) {
	f := x.frame
	answer := browser.ResponsePaused{Failure: failure}
	if failure == browser.Aborted && x.isScriptsWrite() {
		answer.Failure = browser.CutOff
	}
	x.pauseResponse(answer, false)
	x.end(failure)
	if x == f.document && failure != browser.Aborted && (x.status == 0 || x.redirects) {
		f.showErrorPage(x)
	}
}

func (x *exchange) end(failure string) {
	c := x.frame.tab.context
	if c.exchanges[x.ID] != x {
		return
	}
	delete(c.exchanges, x.ID)
	x.stopIntercepting()
	x.failure = failure
	close(x.ended)
	x.report(browser.RequestEnded{ID: x.ID, Failure: failure})
}

// report emits an event of the exchange, after its response has been passed on.
func (x *exchange) report(event browser.Event) {
	x.held = append(x.held, event)
	x.flush()
}

func (x *exchange) flush() {
	if x.responsePaused.Load() {
		return
	}
	for _, event := range x.held {
		x.frame.emit(event)
	}
	x.held = nil
}

func (f *frame) onChallenge(e *networkEvent) {
	c, id := f.tab.context, e.Request.Request
	answer := func(action string, more object) {
		more["request"], more["action"] = id, action
		c.send("network.continueWithAuth", more)
	}
	challenge := browser.Challenge{
		Pause: browser.PauseID(id), URL: e.Request.URL, Origin: browser.OriginOf(e.Request.URL),
		Provide: func(user, password string) {
			given := object{"type": "password", "username": user, "password": password}
			answer("provideCredentials", object{"credentials": given})
		},
		Refuse: func() { answer("cancel", object{}) },
		Defer:  func() { answer("default", object{}) },
	}
	if offered := e.Response.AuthChallenges; len(offered) > 0 {
		challenge.Realm = offered[0].Realm
	}
	if x := c.exchanges[id]; x != nil {
		x.isChallenge = true
	}
	c.emit(nil, challenge)
}
