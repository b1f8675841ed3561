package record

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"sync"

	"webworks/internal/browser"
	"webworks/internal/page"
	"webworks/internal/traffic"
	"webworks/schema"
)

// listener turns what the browser reports into events, and queues them in order. It never makes the browser wait.
type listener struct {
	// ready is signalled when the queue has grown, and viewable at a new document or the end of a dialog.
	ready, viewable chan struct{}

	mu    sync.Mutex
	queue []event
	tabs  map[*page.Tab]*tabState
	// active is the tab that the person is in, and opening says that a page has asked for a new one.
	active  *page.Tab
	opening bool
	context *page.Context
}

type tabState struct {
	number int
	// asked is the address that the page has asked for, and sent the one that the browser has begun to load.
	asked, sent string
	// expected says that the next document is not recorded as a step, whoever asks for it.
	expected bool
	dialog   browser.DialogOpened
}

func newListener() *listener {
	return &listener{
		ready: make(chan struct{}, 1), viewable: make(chan struct{}, 1), tabs: map[*page.Tab]*tabState{},
	}
}

func (l *listener) post(e event) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.push(e)
}

func (l *listener) push(e event) {
	l.queue = append(l.queue, e)
	wake(l.ready)
}

func wake(waiter chan<- struct{}) {
	select {
	case waiter <- struct{}{}:
	default:
	}
}

func (l *listener) take() (events []event) {
	l.mu.Lock()
	defer l.mu.Unlock()
	events, l.queue = l.queue, nil
	return events
}

// activeTab returns the tab that the person is in, and its number.
func (l *listener) activeTab() (*page.Tab, int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.active, l.tabs[l.active].number
}

// hear is the context's page.Recorder.
func (l *listener) hear(tab *page.Tab, heard browser.Event) {
	l.mu.Lock()
	defer l.mu.Unlock()
	switch e := heard.(type) {
	case browser.DownloadStarted:
		l.push(event{Kind: downloaded, Value: e.Name})
	case browser.Challenge:
		l.push(event{Kind: challenged})
	case browser.TabOpened:
		byPage := e.HasOpener || l.opening
		l.tabs[tab] = &tabState{number: len(l.tabs) + 1, expected: byPage || len(l.tabs) == 0}
		l.active, l.opening = tab, false
		l.push(event{Kind: tabOpened, Tab: len(l.tabs), byPage: byPage})
	default:
		if tab != nil {
			l.hearTab(tab, l.tabs[tab], heard)
		}
	}
}

func (l *listener) hearTab(tab *page.Tab, state *tabState, heard browser.Event) {
	switch e := heard.(type) {
	case browser.Signal:
		l.hearSignal(tab, e.Text)
	case browser.TabRequested:
		l.opening = true
	case browser.TabClosed:
		l.push(event{Kind: tabClosed, Tab: state.number})
	case browser.NavigationRequested:
		if tab.IsTop(e.Frame) && !e.Elsewhere {
			state.asked = e.URL
		}
		if e.Initiator != browser.ByLoading {
			l.push(event{Kind: responded})
		}
	case browser.RequestSent:
		if e.Resource == browser.Document && tab.IsTop(e.Frame) {
			l.push(event{Kind: requested, URL: e.URL})
			if e.RedirectStatus == 0 {
				state.sent = e.URL
			}
		}
	case browser.URLChanged:
		l.push(event{Kind: responded})
	case browser.Committed:
		wake(l.viewable)
		if !tab.IsTop(e.Frame) || !strings.HasPrefix(state.sent, "http") {
			return
		}
		// What no page has asked for came from the address bar, or from the buttons beside it.
		if !state.expected && !e.ErrorPage && traffic.Endpoint(state.asked) != traffic.Endpoint(state.sent) {
			l.active = tab
			l.push(event{Kind: visited, Tab: state.number, URL: state.sent})
		}
		state.asked, state.sent, state.expected = "", "", false
	case browser.DialogOpened:
		state.dialog = e
	case browser.DialogClosed:
		wake(l.viewable)
		l.push(event{Kind: answeredDialog, Value: state.dialog.Message, dialog: answerTo(state.dialog.Kind, e)})
	}
}

// answerTo returns nil for a dialog that a replay accepts by itself.
func answerTo(kind string, closed browser.DialogClosed) *schema.Dialog {
	switch {
	case kind == browser.Prompt && closed.Accepted:
		return &schema.Dialog{Accept: true, Text: &closed.Text}
	case kind == browser.Prompt || kind == browser.Confirm:
		return &schema.Dialog{Accept: closed.Accepted}
	}
	return nil
}

func (l *listener) hearSignal(tab *page.Tab, text string) {
	var signal struct {
		Kind, What string
		Epoch      int
		Direct     bool
		Event      event
	}
	if json.Unmarshal([]byte(text), &signal) != nil {
		return // The page layer ends the context for a signal that is no JSON.
	}
	switch signal.Kind {
	case "person":
		l.active, signal.Event.Tab = tab, l.tabs[tab].number
		if signal.Event.Kind != aimed {
			l.push(signal.Event)
		}
	case "response", "request", "echo":
		// The focus entering a field, and a scroll, are nothing that a replay needs.
		if signal.Epoch > 0 && signal.What != "focus" && signal.What != "scroll" && (signal.What != "" || signal.Direct) {
			l.push(event{Kind: responded, Epoch: signal.Epoch})
		}
	}
}

// Allows lets the person go anywhere. With Hold and Sent, it makes the listener the context's page.Gate.
func (*listener) Allows(string) bool { return true }

// Hold lets a request go at once, and notes it where it is a write of the person's.
func (l *listener) Hold(w *page.Write) {
	kind := traffic.Rules{}.Kind(traffic.Request{
		Method: w.Method, URL: w.URL, Body: w.Body, From: []string{w.PageURL, w.FrameURL},
		Form: w.Form, Authorized: w.Header.Get("Authorization") != "",
	})
	caused := w.Cause > 0 || w.Cause == page.CausePerson || w.Cause == 0 && w.Form
	counts := caused && !w.Repeats && (kind == traffic.Write || kind == traffic.ThirdParty && w.Answer().Awaited)
	if counts {
		l.post(event{Kind: wrote, Epoch: w.Cause, Value: w.Method})
	}
	if w.Release(context.Background(), page.Follow{Status: counts, Optional: true}) == nil && counts {
		l.awaitRefusal(w)
	}
}

func (l *listener) awaitRefusal(w *page.Write) {
	for {
		changed := l.context.Changed()
		answer := w.Answer()
		if answer.Status >= http.StatusBadRequest {
			l.post(event{Kind: refused, Epoch: w.Cause, Value: fmt.Sprint(w.Method, " ", answer.Status)})
		}
		if _, gone := l.context.Tab(); answer.Ended || gone != nil {
			return
		}
		<-changed
	}
}

// Sent notes a socket message that input sent.
func (l *listener) Sent(w *page.Write) {
	if w.Direct {
		l.post(event{Kind: wrote, Epoch: w.Cause, Value: w.Method})
	}
}
