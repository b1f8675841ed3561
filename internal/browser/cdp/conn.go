package cdp

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"sync"

	rodcdp "github.com/go-rod/rod/lib/cdp"
	"github.com/go-rod/rod/lib/proto"
	"github.com/segmentio/encoding/json"

	"webworks/internal/browser"
)

// conn speaks the DevTools protocol. Unlike rod's client, it sends without waiting for the answer,
// so that input is pipelined in order, and it handles each event before any later answer is seen.
type conn struct {
	wire    wire
	onEvent func(message)

	sending sync.Mutex
	mu      sync.Mutex
	lastID  int
	pending map[int]*reply
}

// wire carries whole messages. One goroutine at a time sends, and one reads.
type wire interface {
	Send(data []byte) error
	Read() ([]byte, error)
}

// message is an answer, which has an ID, or an event.
type message struct {
	ID        int                   `json:"id"`
	SessionID proto.TargetSessionID `json:"sessionId"`
	Method    string                `json:"method"`
	Params    json.RawMessage       `json:"params"`
	Result    json.RawMessage       `json:"result"`
	Error     *refusal              `json:"error"`
}

// reply is the answer to a call, once done is closed.
type reply struct {
	// life is that of the browser or context for which the call was made.
	life    *browser.Lifetime
	session proto.TargetSessionID
	method  string
	done    chan struct{}
	result  json.RawMessage
	err     error
}

// command is a call that rod's protocol types lack, or spell in an older way.
type command struct {
	method string
	params map[string]any
}

func (c command) ProtoReq() string             { return c.method }
func (c command) MarshalJSON() ([]byte, error) { return json.Marshal(c.params) }

func (c *conn) send(life *browser.Lifetime, session proto.TargetSessionID, request proto.Request) *reply {
	r := &reply{life: life, session: session, method: request.ProtoReq(), done: make(chan struct{})}
	if err := life.Err(); err != nil {
		r.finish(nil, err)
		return r
	}
	c.mu.Lock()
	c.lastID++
	id := c.lastID
	c.pending[id] = r
	c.mu.Unlock()

	err := c.write(rodcdp.Request{ID: id, SessionID: string(session), Method: r.method, Params: request})
	if err != nil {
		c.abandon(err, func(other *reply) bool { return other == r })
	}
	return r
}

func (c *conn) write(request rodcdp.Request) error {
	data, err := json.Marshal(request)
	if err != nil {
		return err
	}
	c.sending.Lock()
	defer c.sending.Unlock()
	if c.wire.Send(data) != nil {
		return browser.ErrClosed
	}
	return nil
}

func (r *reply) finish(result json.RawMessage, err error) {
	r.result, r.err = result, err
	close(r.done)
}

func (r *reply) wait(ctx context.Context, result any) error {
	select {
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-r.life.Done():
	case <-r.done:
	}
	switch {
	case !r.succeeded() && r.life.Err() != nil:
		return fmt.Errorf("%s: %w", r.method, r.life.Err())
	case r.err != nil:
		return fmt.Errorf("%s: %w", r.method, r.err)
	case result == nil:
		return nil
	}
	return json.Unmarshal(r.result, result)
}

func (r *reply) succeeded() bool {
	select {
	case <-r.done:
		return r.err == nil
	default:
		return false
	}
}

// ack waits for a call that is valid as long as its document lives.
func (r *reply) ack(ctx context.Context) error { return goneIfRefused(r.wait(ctx, nil)) }

func waitAll(ctx context.Context, replies []*reply) error {
	for _, r := range replies {
		if err := r.wait(ctx, nil); err != nil {
			return err
		}
	}
	return nil
}

// abandon fails the pending calls that will never be answered.
func (c *conn) abandon(err error, which func(*reply) bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for id, r := range c.pending {
		if which(r) {
			delete(c.pending, id)
			r.finish(nil, err)
		}
	}
}

// read handles the browser's messages, and returns why there are no more.
func (c *conn) read() error {
	for {
		data, err := c.wire.Read()
		if err != nil {
			return browser.ErrClosed
		}
		var m message
		if err := json.Unmarshal(data, &m); err != nil {
			return unreadable("message", err)
		}
		if m.ID == 0 {
			c.onEvent(m)
		} else {
			c.answer(m)
		}
	}
}

func unreadable(what string, err error) error {
	// The decoder's message may quote what it read, which may be secret.
	if mismatch, is := errors.AsType[*json.UnmarshalTypeError](err); is {
		what = fmt.Sprintf("%s, whose %s is not of type %s", what, mismatch.Field, mismatch.Type)
	}
	return fmt.Errorf("cannot read the browser's %s. Please report it, with the output of `webworks doctor`", what)
}

func (c *conn) answer(m message) {
	c.mu.Lock()
	r := c.pending[m.ID]
	delete(c.pending, m.ID)
	c.mu.Unlock()
	switch {
	case r == nil:
	case m.Error == nil:
		r.finish(m.Result, nil)
	default:
		r.finish(nil, m.Error)
	}
}

// refusal is the browser's own error for a call.
type refusal struct{ Message string }

func (r *refusal) Error() string { return r.Message }

// goneIfRefused is for calls that are valid as long as their document lives. The browser has many
// wordings for "it no longer does".
func goneIfRefused(err error) error {
	if _, refused := errors.AsType[*refusal](err); refused {
		return fmt.Errorf("%w (%s)", browser.ErrGone, err.Error())
	}
	return err
}

// pipe is the transport of --remote-debugging-pipe: messages that end in a NUL byte.
type pipe struct {
	in  *bufio.Reader
	out io.Writer
}

func (p pipe) Send(data []byte) error {
	_, err := p.out.Write(append(data, 0))
	return err
}

func (p pipe) Read() ([]byte, error) {
	data, err := p.in.ReadBytes(0)
	if err != nil {
		return nil, err
	}
	return data[:len(data)-1], nil
}
