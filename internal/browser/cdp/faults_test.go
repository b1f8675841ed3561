package cdp

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"webworks/internal/browser"
)

// scripted is the far end of the connection, for what a real browser cannot be made to do at will. It has one context
// of ours, with the tab "top" on the session "page", and a tab "theirs" in another context.
type scripted struct {
	t        *testing.T
	browser  *chromium
	context  browser.Context
	messages chan string

	mu sync.Mutex
	// busy keeps the page from answering.
	busy bool
	// decisions are the commands that ended a pause, and paused the requests that the handler was given.
	decisions []string
	paused    []browser.RequestPaused
}

func script(t *testing.T) *scripted {
	s := &scripted{t: t, messages: make(chan string, 100)}
	s.browser = newBrowser(s, place{}, func() { s.messages <- "" })
	t.Cleanup(s.browser.Close)
	err := s.browser.start(t.Context())
	if err == nil {
		s.context, err = s.browser.NewContext(t.Context(), browser.Options{Handler: s.handle})
	}
	if err != nil {
		t.Fatal(err)
	}
	s.raise("", "Target.attachedToTarget",
		`{"sessionId": "page", "targetInfo": {"targetId": "top", "type": "page", "browserContextId": "ours"}}`)
	return s
}

func (s *scripted) handle(_ browser.Tab, event browser.Event) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if e, is := event.(browser.RequestPaused); is {
		s.paused = append(s.paused, e)
	}
}

func (s *scripted) Read() ([]byte, error) {
	switch message := <-s.messages; message {
	case "":
		return nil, io.EOF
	case "panic":
		panic("out of order")
	default:
		return []byte(message), nil
	}
}

func (s *scripted) Send(data []byte) error {
	var call struct {
		ID                int
		SessionID, Method string
		Params            struct{ RequestID, TargetID string }
	}
	if err := json.Unmarshal(data, &call); err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	answer := `"result": {"browserContextId": "ours"}`
	switch {
	case s.busy && call.SessionID == "page":
		return nil
	case call.Params.RequestID != "":
		s.decisions = append(s.decisions, call.Method+" "+call.Params.RequestID)
	case call.Params.TargetID == "theirs":
		answer = `"result": {"targetInfo": {"type": "page", "browserContextId": "other"}}`
	case call.Params.TargetID == "popup":
		answer = `"result": {"targetInfo": {"type": "page", "browserContextId": "ours"}}`
	case call.Params.TargetID != "":
		answer = `"error": {"message": "No target with given id found"}`
	}
	s.messages <- fmt.Sprintf(`{"id": %d, %s}`, call.ID, answer)
	return nil
}

// raise sends an event, and waits until nothing more follows from it at once.
func (s *scripted) raise(session, method, params string) {
	s.messages <- fmt.Sprintf(`{"sessionId": %q, "method": %q, "params": %s}`, session, method, params)
	synctest.Wait()
}

func (s *scripted) post(frame, more string) {
	s.raise("", "Fetch.requestPaused", fmt.Sprintf(
		`{"requestId": "r", "frameId": %q, "resourceType": "XHR", "request": {"method": "POST"} %s}`, frame, more))
}

func (s *scripted) want(paused int, decisions ...string) {
	s.t.Helper()
	synctest.Wait()
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.paused) != paused || !slices.Equal(s.decisions, decisions) {
		s.t.Errorf("the handler got %d requests and the browser %q, want %d and %q",
			len(s.paused), s.decisions, paused, decisions)
	}
}

func (s *scripted) wantCallsFail(parts ...string) {
	s.t.Helper()
	_, err := s.context.Cookies().Wait(s.t.Context())
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			s.t.Errorf("a call gives %v, want an error with %q", err, part)
		}
	}
}

func runScripted(t *testing.T, cases map[string]func(*scripted)) {
	for name, run := range cases {
		t.Run(name, func(t *testing.T) { synctest.Test(t, func(t *testing.T) { run(script(t)) }) })
	}
}

const (
	cancelled = "Fetch.failRequest r"
	passed    = "Fetch.continueRequest r"
)

func TestTheWriteOfAnUnknownFrame(t *testing.T) {
	runScripted(t, map[string]func(*scripted){
		"waits for a busy page to announce the frame": func(s *scripted) {
			s.busy = true
			s.post("new", "")
			time.Sleep(ownerLimit / 2)
			s.want(0)
			s.raise("page", "Page.frameAttached", `{"frameId": "new", "parentFrameId": "top"}`)
			time.Sleep(ownerLimit)
			s.want(1)
		},
		"waits for its tab": func(s *scripted) {
			s.post("popup", "")
			time.Sleep(ownerLimit / 2)
			s.want(0)
			s.raise("", "Target.attachedToTarget",
				`{"sessionId": "second",
				"targetInfo": {"targetId": "popup", "type": "page", "browserContextId": "ours"}}`)
			s.want(1)
		},
		"goes to the handler where the frame is gone": func(s *scripted) {
			s.raise("page", "Page.frameAttached", `{"frameId": "old", "parentFrameId": "top"}`)
			s.raise("page", "Page.frameDetached", `{"frameId": "old", "reason": "remove"}`)
			s.post("old", "")
			s.want(1)
		},
		"is cancelled where the page never answers": func(s *scripted) {
			s.browser.shared, s.busy = true, true
			s.post("new", "")
			time.Sleep(ownerLimit)
			s.want(0, cancelled)
		},
		"is cancelled where no page has it, in a browser of our own": func(s *scripted) {
			s.post("new", "")
			s.want(0, cancelled)
		},
		"passes where none of our pages has it, in a shared browser": func(s *scripted) {
			s.browser.shared = true
			s.post("new", "")
			s.want(0, passed)
		},
		"passes where its tab is not ours": func(s *scripted) {
			s.busy = true
			s.post("theirs", "")
			s.want(0, passed)
		},
	})
}

func TestWhatCannotBeRead(t *testing.T) {
	runScripted(t, map[string]func(*scripted){
		"does no harm where it is not needed": func(s *scripted) {
			s.post("top", `, "responseStatusText": {"new": [1]}`)
			s.raise("page", "Page.javascriptDialogOpening", `{"type": "alert", "hasBrowserHandler": "perhaps"}`)
			s.want(1)
			if err := s.context.Lifetime().Err(); err != nil {
				s.t.Error(err)
			}
		},
		"fails a paused request, and its context": func(s *scripted) {
			s.post("top", `, "networkId": {"secret": "hunter2"}`)
			s.want(0, cancelled)
			s.wantCallsFail("cannot read the browser's event Fetch.requestPaused")
			err := s.context.Lifetime().Err()
			if strings.Contains(err.Error(), "hunter2") || s.browser.life.Err() != nil {
				s.t.Errorf("the context ended with %v, and the browser with %v", err, s.browser.life.Err())
			}
		},
		"cancels what its context had left paused": func(s *scripted) {
			s.post("top", "")
			s.raise("page", "Network.responseReceived", `{"response": {"status": "fine"}}`)
			s.paused[0].Control.Continue(false)
			s.want(1, cancelled)
			s.wantCallsFail("Network.responseReceived")
		},
		"fails the browser where it is no message at all": func(s *scripted) {
			s.messages <- "{"
			synctest.Wait()
			s.wantCallsFail("cannot read the browser's message")
		},
	})
}

func TestAPanicWhileReadingFailsEveryCall(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := script(t)
		s.busy = true
		pending := s.browser.sessions["page"].ping()
		s.messages <- "panic"
		err := pending.Wait(t.Context(), nil)
		if !errors.Is(err, s.browser.life.Err()) || errors.Is(err, browser.ErrClosed) {
			t.Errorf("the pending call gives %v", err)
		}
		s.wantCallsFail("out of order", "(*scripted).Read")
	})
}
