package bidi

import (
	"context"
	"encoding/json"

	"github.com/coder/websocket"

	"webworks/internal/browser"
	"webworks/internal/browser/rpc"
)

// object is a JSON object in a command.
type object = map[string]any

// conn speaks WebDriver BiDi. It sends without waiting for the answer, and handles each event before any later answer
// is seen.
type conn struct {
	socket  *websocket.Conn
	onEvent func(message)
	pending rpc.Pending
}

// message is an answer, which has an ID, or an event.
type message struct {
	ID             int
	Method         string
	Params, Result json.RawMessage
	Error, Message string
}

func (c *conn) send(life *browser.Lifetime, method string, params object) *rpc.Call {
	return c.pending.Start(life, "", method, func(id int) error {
		data, err := json.Marshal(object{"id": id, "method": method, "params": params})
		if err == nil && c.socket.Write(context.Background(), websocket.MessageText, data) != nil {
			return browser.ErrClosed
		}
		return err
	})
}

// read handles the browser's messages, and returns why there are no more.
func (c *conn) read() error {
	for {
		_, data, err := c.socket.Read(context.Background())
		if err != nil {
			return browser.ErrClosed
		}
		var m message
		if err := json.Unmarshal(data, &m); err != nil {
			return rpc.Unreadable("message", err)
		}
		switch {
		case m.Method != "":
			c.onEvent(m)
		case m.Error != "":
			c.pending.Finish(m.ID, nil, &rpc.Refusal{Code: m.Error, Message: m.Message})
		default:
			c.pending.Finish(m.ID, m.Result, nil)
		}
	}
}
