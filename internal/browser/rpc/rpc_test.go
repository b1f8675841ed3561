package rpc_test

import (
	"errors"
	"strings"
	"testing"

	"webworks/internal/browser"
	"webworks/internal/browser/rpc"
)

func start(p *rpc.Pending, life *browser.Lifetime, session string) (id int, call *rpc.Call) {
	call = p.Start(life, session, "Page.enable", func(given int) error { id = given; return nil })
	return id, call
}

func TestAnswersFindTheirCallsInAnyOrder(t *testing.T) {
	var p rpc.Pending
	life := browser.NewLifetime()
	firstID, first := start(&p, life, "")
	secondID, second := start(&p, life, "")
	p.Finish(secondID, []byte("2"), nil)
	p.Finish(firstID, []byte("1"), nil)
	p.Finish(firstID, []byte("3"), nil)
	life.End(browser.ErrClosed)

	for want, call := range map[int]*rpc.Call{1: first, 2: second} {
		var got int
		if err := call.Wait(t.Context(), &got); err != nil || got != want {
			t.Errorf("got %d, %v, want %d", got, err, want)
		}
	}
}

func TestAnEndedSessionFailsOnlyItsOwnCalls(t *testing.T) {
	var p rpc.Pending
	life := browser.NewLifetime()
	_, ended := start(&p, life, "a")
	otherID, other := start(&p, life, "b")
	p.Abandon("a")
	p.Finish(otherID, nil, nil)

	if err := ended.Wait(t.Context(), nil); !errors.Is(err, browser.ErrGone) {
		t.Errorf("the ended session's call gave %v", err)
	}
	if err := other.Wait(t.Context(), nil); err != nil {
		t.Errorf("the other session's call gave %v", err)
	}
}

func TestNothingIsSentAfterTheEnd(t *testing.T) {
	life := browser.NewLifetime()
	life.End(browser.ErrClosed)
	id, call := start(&rpc.Pending{}, life, "")
	if err := call.Wait(t.Context(), nil); id != 0 || !errors.Is(err, browser.ErrClosed) {
		t.Errorf("sent as call %d, and gave %v", id, err)
	}
}

func TestAnUnreadableAnswerIsNotQuoted(t *testing.T) {
	var p rpc.Pending
	id, call := start(&p, browser.NewLifetime(), "")
	p.Finish(id, []byte(`{"count": "hunter2"}`), nil)
	err := call.Wait(t.Context(), &struct{ Count int }{})
	if err == nil || strings.Contains(err.Error(), "hunter2") {
		t.Errorf("got %v", err)
	}
}
