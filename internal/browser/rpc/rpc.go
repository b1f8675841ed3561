// Package rpc matches a browser's answers with the calls that they belong to. A call is sent without waiting for its
// answer, so that input is pipelined in order.
package rpc

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/segmentio/encoding/json"

	"webworks/internal/browser"
)

// Pending holds the unanswered calls of one connection. Its zero value is ready for use.
type Pending struct {
	mu     sync.Mutex
	lastID int
	calls  map[int]*Call
}

// Call is a call that has been sent, and in time its answer.
type Call struct {
	// life is that of the browser, context or document for which the call was made.
	life            *browser.Lifetime
	session, method string

	done   chan struct{}
	result []byte
	err    error
}

// Start numbers a call, and has send write it, unless life has ended. The session is empty where the protocol has none.
func (p *Pending) Start(life *browser.Lifetime, session, method string, send func(id int) error) *Call {
	call := &Call{life: life, session: session, method: method, done: make(chan struct{})}
	if life.Err() != nil {
		return call
	}
	p.mu.Lock()
	if p.calls == nil {
		p.calls = map[int]*Call{}
	}
	p.lastID++
	id := p.lastID
	p.calls[id] = call
	p.mu.Unlock()

	if err := send(id); err != nil {
		p.Finish(id, nil, err)
	}
	return call
}

// Finish gives a call its answer. A call that has one already keeps it.
func (p *Pending) Finish(id int, result []byte, err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.finish(id, result, err)
}

// Abandon fails the calls of a session that has ended, which will never be answered.
func (p *Pending) Abandon(session string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for id, call := range p.calls {
		if call.session == session {
			p.finish(id, nil, browser.ErrGone)
		}
	}
}

func (p *Pending) finish(id int, result []byte, err error) {
	if call := p.calls[id]; call != nil {
		delete(p.calls, id)
		call.result, call.err = result, err
		close(call.done)
	}
}

// Wait waits for the answer, and decodes it into result unless that is nil.
func (c *Call) Wait(ctx context.Context, result any) error {
	select {
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-c.life.Done():
	case <-c.done:
	}
	switch {
	case !c.succeeded() && c.life.Err() != nil:
		return fmt.Errorf("%s: %w", c.method, c.life.Err())
	case c.err != nil:
		return fmt.Errorf("%s: %w", c.method, c.err)
	case result == nil:
		return nil
	}
	if err := json.Unmarshal(c.result, result); err != nil {
		return Unreadable("answer to "+c.method, err)
	}
	return nil
}

func (c *Call) succeeded() bool {
	select {
	case <-c.done:
		return c.err == nil
	default:
		return false
	}
}

// Ack waits for a call that is valid as long as its document lives.
func (c *Call) Ack(ctx context.Context) error { return GoneIfRefused(c.Wait(ctx, nil)) }

// WaitAll waits for the calls in turn, and returns the first error.
func WaitAll(ctx context.Context, calls []*Call) error {
	for _, call := range calls {
		if err := call.Wait(ctx, nil); err != nil {
			return err
		}
	}
	return nil
}

// Refusal is the browser's own error for a call. Code is its kind, where the protocol names one.
type Refusal struct{ Code, Message string }

func (r *Refusal) Error() string {
	if r.Code == "" {
		return r.Message
	}
	return r.Code + ": " + r.Message
}

// GoneIfRefused is for calls that are valid as long as their document lives. A browser has many wordings for
// "it no longer does".
func GoneIfRefused(err error) error {
	if _, refused := errors.AsType[*Refusal](err); refused {
		return fmt.Errorf("%w (%s)", browser.ErrGone, err.Error())
	}
	return err
}

// Unreadable is the error for JSON from the browser that did not decode. It leaves out the decoder's own message,
// which may quote a secret.
func Unreadable(what string, err error) error {
	if mismatch, is := errors.AsType[*json.UnmarshalTypeError](err); is {
		what = fmt.Sprintf("%s, whose %s is not of type %s", what, mismatch.Field, mismatch.Type)
	}
	return fmt.Errorf("cannot read the browser's %s. Please report it, with the output of `webworks doctor`", what)
}
