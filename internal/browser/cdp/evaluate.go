package cdp

import (
	"context"
	"strconv"

	"github.com/go-rod/rod/lib/proto"

	"webworks/internal/browser"
	"webworks/internal/browser/rpc"
)

func (r *realm) Evaluate(ctx context.Context, ref int, function, argument string) (browser.Reply[string], error) {
	node, err := r.inPagesWorld(ctx, ref)
	if err != nil {
		return nil, err
	}
	called := r.send(command{proto.RuntimeCallFunctionOn{}.ProtoReq(), map[string]any{
		"functionDeclaration": function,
		"objectId":            node.ObjectID,
		"arguments":           []map[string]string{{"value": argument}},
		"awaitPromise":        true,
	}})
	r.send(proto.RuntimeReleaseObject{ObjectID: node.ObjectID})
	return func(ctx context.Context) (string, error) {
		var answer struct {
			Result           struct{ Value string }
			ExceptionDetails *exceptionDetails
		}
		if err := called.Wait(ctx, &answer); err != nil {
			return "", rpc.GoneIfRefused(err)
		}
		if e := answer.ExceptionDetails; e != nil {
			return "", &browser.ScriptError{Text: e.Exception.Description}
		}
		return answer.Result.Value, nil
	}, nil
}

// inPagesWorld returns a handle on the node of a ref, as the page's own scripts see it.
func (r *realm) inPagesWorld(ctx context.Context, ref int) (handle, error) {
	var own struct{ Result handle }
	if err := r.call(callForObject, "scriptNode", strconv.Itoa(ref)).Wait(ctx, &own); err != nil {
		return handle{}, rpc.GoneIfRefused(err)
	}
	defer r.send(proto.RuntimeReleaseObject{ObjectID: own.Result.ObjectID})
	var described struct {
		Node struct{ BackendNodeID proto.DOMBackendNodeID }
	}
	if err := r.send(proto.DOMDescribeNode{ObjectID: own.Result.ObjectID}).Wait(ctx, &described); err != nil {
		return handle{}, rpc.GoneIfRefused(err)
	}
	var node resolved
	err := r.send(proto.DOMResolveNode{BackendNodeID: described.Node.BackendNodeID}).Wait(ctx, &node)
	return node.Object, rpc.GoneIfRefused(err)
}
