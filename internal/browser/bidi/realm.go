package bidi

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"

	"webworks/internal/browser"
	"webworks/internal/browser/rpc"
)

const (
	// Both ways a call is JSON text, which is much faster than the protocol's objects.
	callForText = "async (name, text) => JSON.stringify(await webworks[name](JSON.parse(text)))"
	callForNode = "(name, text) => webworks[name](JSON.parse(text))"
	callForRef  = "(node) => webworks.refOf(node)"
	callAdapter = "(name, ...values) => webworksAdapter[name](...values)"
)

// realm is a browser.Realm: the sandbox of one document.
type realm struct {
	frame *frame
	life  *browser.Lifetime
	id    string
	// token tells the document from the frame's next one. A call names the frame, since for a realm's id Firefox would
	// ask every page, and so wait for any that is busy.
	token string
}

// remoteValue is a value in the page.
type remoteValue struct {
	Type, SharedID string
	Value          json.RawMessage
}

// text returns the value of a string, or else "".
func (v remoteValue) text() (text string) {
	_ = json.Unmarshal(v.Value, &text)
	return text
}

func text(value string) object { return object{"type": "string", "value": value} }

func boolean(value bool) object { return object{"type": "boolean", "value": value} }

func node(sharedID string) object { return object{"sharedId": sharedID} }

func (r *realm) send(method string, params object) *rpc.Call {
	return r.frame.tab.context.browser.conn.send(r.life, method, params)
}

// call runs a function in the sandbox. In another document, it returns a symbol instead.
func (r *realm) call(function string, arguments ...object) *rpc.Call {
	guarded := "(token, ...all) => globalThis.webworksAdapter?.token === token ? (" + function + ")(...all) : Symbol()"
	return r.send("script.callFunction", object{
		"functionDeclaration":  guarded,
		"arguments":            append([]object{text(r.token)}, arguments...),
		"target":               object{"context": r.frame.id, "sandbox": sandbox},
		"awaitPromise":         true,
		"serializationOptions": object{"maxDomDepth": 0},
	})
}

// thrown is an exception in the page.
type thrown struct{ Text string }

func (t *thrown) Error() string { return "the page script failed: " + t.Text }

func readValue(ctx context.Context, r *rpc.Call) (remoteValue, error) {
	var answer struct {
		Result           remoteValue
		ExceptionDetails *thrown
	}
	switch err := r.Wait(ctx, &answer); {
	case err != nil:
		return remoteValue{}, rpc.GoneIfRefused(err)
	case answer.ExceptionDetails != nil:
		return remoteValue{}, answer.ExceptionDetails
	case answer.Result.Type == "symbol":
		return remoteValue{}, browser.ErrGone
	}
	return answer.Result, nil
}

func (r *realm) Call(name string, argument []byte) browser.Reply[[]byte] {
	called := r.call(callForText, text(name), text(string(argument)))
	return func(ctx context.Context) ([]byte, error) {
		value, err := readValue(ctx, called)
		return []byte(value.text()), err
	}
}

// nodeOf returns the node that a function of the script gives for a ref.
func (r *realm) nodeOf(ctx context.Context, function string, ref int) (object, error) {
	value, err := readValue(ctx, r.call(callForNode, text(function), text(strconv.Itoa(ref))))
	if err == nil && value.SharedID == "" {
		err = browser.ErrGone
	}
	return node(value.SharedID), err
}

func (r *realm) Evaluate(ctx context.Context, ref int, function, argument string) (browser.Reply[string], error) {
	this, err := r.nodeOf(ctx, "scriptNode", ref)
	if err != nil {
		return nil, err
	}
	called := r.send("script.callFunction", object{
		"functionDeclaration": function,
		"this":                this,
		"arguments":           []object{text(argument)},
		"target":              object{"context": r.frame.id},
		"awaitPromise":        true,
	})
	return func(ctx context.Context) (string, error) {
		value, err := readValue(ctx, called)
		if exception, is := errors.AsType[*thrown](err); is {
			return "", &browser.ScriptError{Text: exception.Text}
		}
		return value.text(), err
	}, nil
}

func (r *realm) Ref(ctx context.Context, id browser.NodeID) (int, error) {
	value, err := readValue(ctx, r.call(callForRef, node(string(id))))
	if err != nil {
		return 0, err
	}
	return strconv.Atoi(string(value.Value))
}

func (r *realm) OwnerRef(ctx context.Context, frame browser.FrameID) (int, error) {
	var found struct{ Nodes []remoteValue }
	locator := object{"type": "context", "value": object{"context": frame}}
	err := r.send("browsingContext.locateNodes", object{"context": r.frame.id, "locator": locator}).Wait(ctx, &found)
	if err != nil {
		return 0, rpc.GoneIfRefused(err)
	}
	if len(found.Nodes) == 0 {
		return 0, fmt.Errorf("%w (no element holds the frame)", browser.ErrGone)
	}
	return r.Ref(ctx, browser.NodeID(found.Nodes[0].SharedID))
}

// CatchChoosers also keeps the page from learning that Firefox dismisses each chooser.
func (r *realm) CatchChoosers(ctx context.Context, catch bool) error {
	r.frame.tab.catchesChoosers.Store(catch)
	_, err := readValue(ctx, r.call(callAdapter, text("swallow"), text("cancel"), boolean(catch)))
	return err
}

func (r *realm) Reach(_ context.Context, path string) (string, error) { return path, nil }

func (r *realm) SetFiles(ctx context.Context, ref int, paths []string) error {
	input, err := r.nodeOf(ctx, "awaitFiles", ref)
	if err != nil {
		return err
	}
	params := object{"context": r.frame.id, "element": input, "files": append([]string{}, paths...)}
	return r.send("input.setFiles", params).Ack(ctx)
}

func (r *realm) TellRoles(context.Context) error { return browser.NoRoles }
