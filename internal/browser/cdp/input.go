package cdp

import (
	"context"
	"fmt"
	"runtime"

	"github.com/go-rod/rod/lib/proto"

	"webworks/internal/browser"
	"webworks/internal/browser/rpc"
)

// buttonBits are the values of MouseEvent.buttons.
var buttonBits = map[browser.Button]int{browser.Left: 1, browser.Right: 2}

var dragTypes = map[browser.DragPhase]proto.InputDispatchDragEventType{
	browser.DragEnter: proto.InputDispatchDragEventTypeDragEnter,
	browser.DragOver:  proto.InputDispatchDragEventTypeDragOver,
	browser.DragDrop:  proto.InputDispatchDragEventTypeDrop,
	browser.DragLeave: proto.InputDispatchDragEventTypeDragCancel,
}

// macOS leaves these shortcuts to its menus, which synthetic keys never reach.
var macCommands = map[string]string{"a": "selectAll", "c": "copy", "v": "paste", "x": "cut", "z": "undo"}

// Input sends all of the input before it waits for any: an awaited mouse move alone costs a frame.
func (t *tab) Input(ctx context.Context, input ...browser.Input) error {
	calls := make([]*rpc.Call, len(input))
	for i, one := range input {
		calls[i] = t.session.send(inputCommand(one))
	}
	return rpc.GoneIfRefused(rpc.WaitAll(ctx, calls))
}

func inputCommand(input browser.Input) proto.Request {
	switch in := input.(type) {
	case browser.MouseMove:
		return mouse(proto.InputDispatchMouseEventTypeMouseMoved,
			browser.MouseDown{At: in.To, Button: in.Held, Modifiers: in.Modifiers})
	case browser.MouseDown:
		return mouse(proto.InputDispatchMouseEventTypeMousePressed, in)
	case browser.MouseUp:
		return mouse(proto.InputDispatchMouseEventTypeMouseReleased, browser.MouseDown(in))
	case browser.FileDrag:
		const copyOnly = 1
		data := &proto.InputDragData{Items: []*proto.InputDragDataItem{}, Files: in.Paths, DragOperationsMask: copyOnly}
		return proto.InputDispatchDragEvent{Type: dragTypes[in.Phase], X: in.At.X, Y: in.At.Y, Data: data}
	case browser.CancelDrag:
		return proto.InputCancelDragging{}
	case browser.KeyDown:
		return keyDown(in.Key, in.Modifiers)
	case browser.KeyUp:
		return key(proto.InputDispatchKeyEventTypeKeyUp, in.Key, in.Modifiers)
	case browser.InsertText:
		return proto.InputInsertText{Text: in.Text}
	}
	panic(fmt.Sprintf("%T is not a kind of input", input))
}

func mouse(kind proto.InputDispatchMouseEventType, in browser.MouseDown) proto.Request {
	e := proto.InputDispatchMouseEvent{
		Type: kind, X: in.At.X, Y: in.At.Y, Button: proto.InputMouseButton(in.Button), ClickCount: in.Clicks,
		Modifiers: int(in.Modifiers),
	}
	if in.Button != "" && kind != proto.InputDispatchMouseEventTypeMouseReleased {
		e.Buttons, e.Force = new(buttonBits[in.Button]), 0.5
	}
	return e
}

func key(kind proto.InputDispatchKeyEventType, k browser.Key, modifiers browser.Modifiers) proto.InputDispatchKeyEvent {
	return proto.InputDispatchKeyEvent{
		Type:                  kind,
		Modifiers:             int(modifiers), // The protocol's bits are the same.
		Key:                   k.Name,
		Code:                  k.Code,
		WindowsVirtualKeyCode: k.KeyCode,
		Location:              &k.Location,
	}
}

func keyDown(k browser.Key, modifiers browser.Modifiers) proto.Request {
	if k.Text != "" && modifiers&^browser.Shift == 0 {
		e := key(proto.InputDispatchKeyEventTypeKeyDown, k, modifiers)
		e.Text, e.UnmodifiedText = k.Text, k.Text
		return e
	}
	e := key(proto.InputDispatchKeyEventTypeRawKeyDown, k, modifiers)
	if name := macCommands[k.Name]; name != "" && modifiers == browser.Meta && runtime.GOOS == "darwin" {
		e.Commands = []string{name}
	}
	return e
}
