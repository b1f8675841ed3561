package cdp

import (
	"context"
	"fmt"
	"strconv"

	"github.com/go-rod/rod/lib/proto"
	"github.com/segmentio/encoding/json"

	"webworks/internal/browser"
	"webworks/internal/browser/rpc"
)

// Both ways a call is JSON text: the page's own JSON is much faster than the protocol's objects,
// and a declaration that never changes is compiled once.
const (
	callForText   = "async (name, text) => JSON.stringify(await webworks[name](JSON.parse(text)))"
	callForObject = "(name, text) => webworks[name](JSON.parse(text))"
	callForRef    = "function () { return webworks.refOf(this) }"
)

// realm is a browser.Realm: an isolated world.
type realm struct {
	session  *session
	frame    browser.FrameID
	id       proto.RuntimeExecutionContextID
	uniqueID string
}

func (r *realm) send(request proto.Request) *rpc.Call { return r.session.send(request) }

func (r *realm) Call(name string, argument []byte) browser.Reply[[]byte] {
	called := r.call(callForText, name, string(argument))
	return func(ctx context.Context) ([]byte, error) {
		var text string
		err := readValue(ctx, called, &text)
		return []byte(text), err
	}
}

func (r *realm) call(declaration, name, argument string) *rpc.Call {
	return r.send(command{proto.RuntimeCallFunctionOn{}.ProtoReq(), map[string]any{
		"functionDeclaration": declaration,
		"arguments":           []map[string]string{{"value": name}, {"value": argument}},
		"uniqueContextId":     r.uniqueID,
		"awaitPromise":        true,
	}})
}

func readValue(ctx context.Context, r *rpc.Call, result any) error {
	var answer struct {
		Result           struct{ Value json.RawMessage }
		ExceptionDetails *exceptionDetails
	}
	if err := r.Wait(ctx, &answer); err != nil {
		return rpc.GoneIfRefused(err)
	}
	if e := answer.ExceptionDetails; e != nil {
		return fmt.Errorf("the page script failed: %s %s", e.Text, e.Exception.Description)
	}
	if answer.Result.Value == nil {
		return nil
	}
	return json.Unmarshal(answer.Result.Value, result)
}

func (r *realm) OwnerRef(ctx context.Context, frame browser.FrameID) (int, error) {
	var owner struct{ BackendNodeID proto.DOMBackendNodeID }
	if err := r.send(proto.DOMGetFrameOwner{FrameID: proto.PageFrameID(frame)}).Wait(ctx, &owner); err != nil {
		return 0, rpc.GoneIfRefused(err)
	}
	return r.ref(ctx, owner.BackendNodeID)
}

func (r *realm) Ref(ctx context.Context, node browser.NodeID) (int, error) {
	id, err := strconv.Atoi(string(node))
	if err != nil {
		return 0, err
	}
	return r.ref(ctx, proto.DOMBackendNodeID(id))
}

// handle names an object in the page, until it is released.
type handle struct{ ObjectID proto.RuntimeRemoteObjectID }

// resolved is the answer to resolve.
type resolved struct{ Object handle }

func (r *realm) resolve(node proto.DOMBackendNodeID, group string) *rpc.Call {
	return r.send(proto.DOMResolveNode{BackendNodeID: node, ExecutionContextID: r.id, ObjectGroup: group})
}

func (r *realm) ref(ctx context.Context, id proto.DOMBackendNodeID) (ref int, err error) {
	var node resolved
	if err := r.resolve(id, "").Wait(ctx, &node); err != nil {
		return 0, rpc.GoneIfRefused(err)
	}
	defer r.send(proto.RuntimeReleaseObject{ObjectID: node.Object.ObjectID})
	call := proto.RuntimeCallFunctionOn{ObjectID: node.Object.ObjectID, FunctionDeclaration: callForRef}
	err = readValue(ctx, r.send(call), &ref)
	return ref, err
}

func (r *realm) CatchChoosers(ctx context.Context, catch bool) error {
	return r.send(proto.PageSetInterceptFileChooserDialog{Enabled: catch}).Ack(ctx)
}

func (r *realm) SetFiles(ctx context.Context, ref int, paths []string) error {
	var input struct{ Result handle }
	if err := r.call(callForObject, "awaitFiles", strconv.Itoa(ref)).Wait(ctx, &input); err != nil {
		return rpc.GoneIfRefused(err)
	}
	id := input.Result.ObjectID
	defer r.send(proto.RuntimeReleaseObject{ObjectID: id})
	return r.send(proto.DOMSetFileInputFiles{Files: paths, ObjectID: id}).Ack(ctx)
}
