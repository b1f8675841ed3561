package cdp

import (
	"bufio"
	"io"
	"sync"

	rodcdp "github.com/go-rod/rod/lib/cdp"
	"github.com/go-rod/rod/lib/proto"
	"github.com/segmentio/encoding/json"

	"webworks/internal/browser"
	"webworks/internal/browser/rpc"
)

// conn speaks the DevTools protocol. Unlike rod's client, it sends without waiting for the answer,
// and it handles each event before any later answer is seen.
type conn struct {
	wire    wire
	onEvent func(message)

	sending sync.Mutex
	pending rpc.Pending
}

// wire carries whole messages. One goroutine at a time sends, and one reads.
type wire interface {
	Send(data []byte) error
	Read() ([]byte, error)
}

// message is an answer, which has an ID, or an event.
type message struct {
	ID        int                       `json:"id"`
	SessionID proto.TargetSessionID     `json:"sessionId"`
	Method    string                    `json:"method"`
	Params    json.RawMessage           `json:"params"`
	Result    json.RawMessage           `json:"result"`
	Error     *struct{ Message string } `json:"error"`
}

// command is a call that rod's protocol types lack, or spell in an older way.
type command struct {
	method string
	params map[string]any
}

func (c command) ProtoReq() string             { return c.method }
func (c command) MarshalJSON() ([]byte, error) { return json.Marshal(c.params) }

func (c *conn) send(life *browser.Lifetime, session proto.TargetSessionID, request proto.Request) *rpc.Call {
	method := request.ProtoReq()
	return c.pending.Start(life, string(session), method, func(id int) error {
		return c.write(rodcdp.Request{ID: id, SessionID: string(session), Method: method, Params: request})
	})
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

// read handles the browser's messages, and returns why there are no more.
func (c *conn) read() error {
	for {
		data, err := c.wire.Read()
		if err != nil {
			return browser.ErrClosed
		}
		var m message
		if err := json.Unmarshal(data, &m); err != nil {
			return rpc.Unreadable("message", err)
		}
		switch {
		case m.ID == 0:
			c.onEvent(m)
		case m.Error != nil:
			c.pending.Finish(m.ID, nil, &rpc.Refusal{Message: m.Error.Message})
		default:
			c.pending.Finish(m.ID, m.Result, nil)
		}
	}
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
