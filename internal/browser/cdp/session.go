package cdp

import (
	"cmp"
	"strconv"
	"sync"

	"github.com/go-rod/rod/lib/proto"

	"webworks/internal/browser"
	"webworks/internal/browser/rpc"
)

const (
	worldName   = "webworks"
	bindingName = "webworksSignal"
)

// session is the connection to one process of a tab. It turns that process's events into those of package browser.
type session struct {
	id  proto.TargetSessionID
	tab *tab
	// fetching has a channel for the answer to each request for an asset that has left, by the request's id.
	fetching sync.Map
	// awaitingRaw has one for whether that answer sets a cookie, by the request's id in the Network domain.
	awaitingRaw sync.Map

	// The browser's lock guards these. realms has the isolated worlds by their unique names.
	realms  map[string]*realm
	crashed bool
}

func (s *session) send(request proto.Request) *rpc.Call {
	c := s.tab.context
	return c.browser.conn.send(c.life, s.id, request)
}

// ping is answered by the page's main thread, after every event that it has raised so far.
func (s *session) ping() *rpc.Call { return s.send(proto.RuntimeEvaluate{Expression: "0"}) }

func (s *session) emit(event browser.Event) { s.tab.context.emit(s.tab, event) }

// instrument sets the session up, and lets it run.
func (s *session) instrument(first ...proto.Request) (calls []*rpc.Call) {
	s.override()
	s.pauseAssets()
	scripts := s.tab.context.options.Scripts
	for _, request := range append(first,
		proto.PageEnable{},
		proto.RuntimeEnable{},
		proto.RuntimeAddBinding{Name: bindingName, ExecutionContextName: worldName},
		proto.PageAddScriptToEvaluateOnNewDocument{
			Source: scripts.Isolated, WorldName: worldName, RunImmediately: true,
		},
		proto.PageAddScriptToEvaluateOnNewDocument{Source: scripts.Main, RunImmediately: true},
		s.tab.context.reportRequests(),
		autoAttach,
		proto.RuntimeRunIfWaitingForDebugger{},
	) {
		calls = append(calls, s.send(request))
	}
	return calls
}

func (s *session) dispatch(m message) error {
	switch m.Method {
	case "Runtime.bindingCalled":
		return on(m, func(e struct{ Payload string }) { s.emit(browser.Signal{Text: e.Payload}) })
	case "Runtime.executionContextCreated":
		return on(m, s.onWorldCreated)
	case "Runtime.executionContextDestroyed":
		return on(m, func(e struct{ ExecutionContextUniqueID string }) { s.dropRealm(e.ExecutionContextUniqueID) })
	case "Runtime.executionContextsCleared":
		s.clearRealms()
	case "Runtime.consoleAPICalled":
		return on(m, s.onConsole)
	case "Runtime.exceptionThrown":
		return on(m, s.onException)
	case "Page.frameAttached":
		return on(m, s.onFrameAttached)
	case "Page.frameDetached":
		return on(m, s.onFrameDetached)
	case "Page.frameRequestedNavigation":
		return on(m, s.onNavigationRequested)
	case "Page.frameNavigated":
		return on(m, s.onCommitted)
	case "Page.navigatedWithinDocument":
		return on(m, func(e frameEvent) { s.emit(browser.URLChanged{Frame: e.FrameID, URL: e.URL}) })
	case "Page.frameStoppedLoading":
		return on(m, func(e frameEvent) { s.emit(browser.LoadingStopped{Frame: e.FrameID}) })
	case "Page.domContentEventFired":
		s.emit(browser.ContentLoaded{})
	case "Page.javascriptDialogOpening":
		return on(m, s.onDialog)
	case "Page.javascriptDialogClosed":
		return on(m, s.onDialogClosed)
	case "Page.fileChooserOpened":
		return on(m, s.onChooser)
	case "Page.windowOpen":
		return on(m, func(e struct{ URL string }) { s.emit(browser.TabRequested{URL: e.URL}) })
	case "Network.requestWillBeSent":
		return on(m, s.onRequest)
	case "Network.responseReceived":
		return on(m, s.onResponse)
	case "Network.loadingFinished", "Network.loadingFailed":
		return on(m, s.onRequestEnded)
	case "Network.responseReceivedExtraInfo":
		return on(m, s.onRawResponse)
	case "Fetch.requestPaused":
		return on(m, s.onAssetPaused)
	case "Inspector.targetCrashed":
		s.onCrashed()
	}
	return nil
}

func (s *session) onCrashed() {
	s.crashed = true
	if s == s.tab.session {
		s.emit(browser.TabCrashed{})
	}
	s.clearRealms()
	s.tab.context.browser.abandonCalls(s.id)
}

type worldCreated struct {
	Context struct {
		ID             proto.RuntimeExecutionContextID
		Name, UniqueID string
		AuxData        struct{ FrameID browser.FrameID }
	}
}

func (s *session) onWorldCreated(e worldCreated) {
	if e.Context.Name != worldName {
		return
	}
	r := &realm{session: s, frame: e.Context.AuxData.FrameID, id: e.Context.ID, uniqueID: e.Context.UniqueID}
	s.realms[r.uniqueID], s.crashed = r, false
	s.emit(browser.RealmCreated{Frame: r.frame, Realm: r})
	s.own(r.frame)
}

func (s *session) dropRealm(uniqueID string) {
	if r := s.realms[uniqueID]; r != nil {
		delete(s.realms, uniqueID)
		s.emit(browser.RealmDestroyed{Frame: r.frame, Realm: r})
	}
}

func (s *session) clearRealms() {
	for uniqueID := range s.realms {
		s.dropRealm(uniqueID)
	}
}

func (s *session) own(frame browser.FrameID) { s.tab.context.browser.own(frame, s.tab.context) }

type frameEvent struct {
	FrameID, ParentFrameID   browser.FrameID
	URL, Reason, Disposition string
}

func (s *session) onFrameAttached(e frameEvent) {
	s.emit(browser.FrameAttached{Frame: e.FrameID, Parent: e.ParentFrameID})
	s.own(e.FrameID)
}

func (s *session) onFrameDetached(e frameEvent) {
	// A swapped frame lives on in another process.
	if e.Reason != "swap" {
		s.emit(browser.FrameDetached{Frame: e.FrameID})
	}
}

func (s *session) onNavigationRequested(e frameEvent) {
	event := browser.NavigationRequested{Frame: e.FrameID, URL: e.URL, Elsewhere: e.Disposition != "currentTab"}
	switch e.Reason {
	case "anchorClick", "formSubmissionGet", "formSubmissionPost":
		event.Initiator = browser.ByControl
	case "initialFrameNavigation", "metaTagRefresh", "httpHeaderRefresh":
		event.Initiator = browser.ByLoading
	}
	s.emit(event)
}

type frameNavigated struct {
	Frame struct {
		ID, ParentID                     browser.FrameID
		LoaderID                         browser.RequestID
		URL, URLFragment, UnreachableURL string
	}
}

func (s *session) onCommitted(e frameNavigated) {
	f := e.Frame
	s.emit(browser.Committed{
		Frame:     f.ID,
		Parent:    f.ParentID,
		Request:   f.LoaderID,
		URL:       cmp.Or(f.UnreachableURL, f.URL+f.URLFragment),
		ErrorPage: f.UnreachableURL != "",
	})
	s.own(f.ID)
}

func (s *session) onDialog(e struct{ Type, Message, DefaultPrompt string }) {
	answer := func(accept bool, text string) {
		s.send(proto.PageHandleJavaScriptDialog{Accept: accept, PromptText: text})
	}
	s.emit(browser.DialogOpened{Kind: e.Type, Message: e.Message, Default: e.DefaultPrompt, Answer: answer})
}

type dialogClosed struct {
	Result    bool
	UserInput string
}

func (s *session) onDialogClosed(e dialogClosed) {
	s.emit(browser.DialogClosed{Accepted: e.Result, Text: e.UserInput})
}

type chooserOpened struct {
	FrameID       browser.FrameID
	Mode          string
	BackendNodeID int
}

func (s *session) onChooser(e chooserOpened) {
	input := browser.NodeID(strconv.Itoa(e.BackendNodeID))
	s.emit(browser.ChooserOpened{Frame: e.FrameID, Input: input, Multiple: e.Mode == "selectMultiple"})
}

type requestSent struct {
	RequestID        browser.RequestID
	FrameID          browser.FrameID
	LoaderID, Type   string
	Request          struct{ URL, Method string }
	RedirectResponse struct{ Status int }
}

type requestProgress struct {
	RequestID browser.RequestID
	ErrorText string
	Response  struct{ Status int }
}

func (s *session) onResponse(e requestProgress) {
	s.emit(browser.ResponseStarted{ID: e.RequestID, Status: e.Response.Status, Body: s.bodyOf(e.RequestID)})
}

func (s *session) onRequestEnded(e requestProgress) {
	// An answer from the context's own cache has no raw form, and may have set a cookie when it first came.
	s.tellOfCookie(e.RequestID, true)
	s.emit(browser.RequestEnded{ID: e.RequestID, Failure: e.ErrorText})
}

// resources maps the protocol's types of resource. Any other is passive.
var resources = map[string]browser.Resource{
	"Document": browser.Document,
	"Script":   browser.Code, "Stylesheet": browser.Code,
	"XHR": browser.Data, "Fetch": browser.Data,
}

func (s *session) onRequest(e requestSent) {
	r := browser.Request{
		ID: e.RequestID, Frame: e.FrameID, Resource: resources[e.Type], Method: e.Request.Method, URL: e.Request.URL,
	}
	// A worker's own script has no loader, and its end is reported to the worker alone.
	if e.LoaderID == "" && r.Resource == browser.Code {
		r.Resource = browser.Passive
	}
	s.emit(browser.RequestSent{Request: r, RedirectStatus: e.RedirectResponse.Status})
}
