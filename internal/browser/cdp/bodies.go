package cdp

import (
	"context"
	"encoding/base64"

	"github.com/go-rod/rod/lib/proto"

	"webworks/internal/browser"
	"webworks/internal/browser/rpc"
)

// How many bytes of answers a process keeps, in all and of one. The oldest go first.
const (
	keptBytes     = 100_000_000
	keptBytesEach = 50_000_000
)

// reportRequests is the command that turns a session's network events on.
func (c *browserContext) reportRequests() proto.Request {
	sizes := map[string]any{"maxTotalBufferSize": 0, "maxResourceBufferSize": 0, "maxPostDataSize": 1}
	if c.keepsBodies.Load() {
		sizes["maxTotalBufferSize"], sizes["maxResourceBufferSize"] = keptBytes, keptBytesEach
	}
	return command{"Network.enable", sizes}
}

func (c *browserContext) KeepBodies() {
	if c.keepsBodies.Swap(true) {
		return
	}
	c.browser.mu.Lock()
	defer c.browser.mu.Unlock()
	for _, s := range c.browser.sessions {
		if s.tab.context == c {
			s.send(c.reportRequests())
		}
	}
}

// bodyOf returns the ResponseStarted.Body of a request.
func (s *session) bodyOf(id browser.RequestID) func(context.Context) ([]byte, error) {
	if !s.tab.context.keepsBodies.Load() {
		return nil
	}
	return func(ctx context.Context) ([]byte, error) {
		var kept proto.NetworkGetResponseBodyResult
		request := proto.NetworkGetResponseBody{RequestID: proto.NetworkRequestID(id)}
		if err := s.send(request).Wait(ctx, &kept); err != nil {
			return nil, rpc.GoneIfRefused(err)
		}
		if kept.Base64Encoded {
			return base64.StdEncoding.DecodeString(kept.Body)
		}
		return []byte(kept.Body), nil
	}
}
