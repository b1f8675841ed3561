package cdp

import (
	"context"

	"webworks/internal/browser"
)

// Send gives a tab a command of the protocol, and returns what waits for its answer.
func Send(to browser.Tab, method string, params map[string]any) (wait func(ctx context.Context, result any) error) {
	return to.(*tab).session.send(command{method, params}).Wait
}

// Evaluate is Send for a command that runs script. It decodes the script's value.
func Evaluate(ctx context.Context, in browser.Tab, method string, params map[string]any, value any) error {
	params["awaitPromise"], params["returnByValue"] = true, true
	return readValue(ctx, in.(*tab).session.send(command{method, params}), value)
}
