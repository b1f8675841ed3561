package cdp

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/go-rod/rod/lib/proto"

	"webworks/internal/browser/rpc"
)

type axValue struct{ Value json.RawMessage }

func (v axValue) String() string {
	var text string
	if json.Unmarshal(v.Value, &text) != nil {
		return string(v.Value)
	}
	return strings.Join(strings.Fields(text), " ")
}

type axNode struct {
	Ignored          bool
	Role, Name       axValue
	BackendDOMNodeID proto.DOMBackendNodeID
}

// axRoles maps the tree's roles to those that people write; an empty one leaves only its children.
var axRoles = map[string]string{
	"RootWebArea": "", "generic": "", "none": "", "LabelText": "", "Legend": "", "LineBreak": "", "InlineTextBox": "",
	"ListMarker": "", "MenuListPopup": "", "LayoutTable": "", "LayoutTableRow": "", "LayoutTableCell": "",
	"Figcaption": "", "sectionheader": "", "sectionfooter": "", "Section": "", "Abbr": "", "Pre": "", "Ruby": "",
	"StaticText": "text", "image": "img", "Iframe": "iframe", "IframePresentational": "iframe",
	"DisclosureTriangle": "button", "DisclosureTriangleGrouped": "button", "DescriptionList": "list",
	"Date": "textbox", "DateTime": "textbox", "InputTime": "textbox", "ColorWell": "textbox",
}

func (r *realm) TellRoles(ctx context.Context) error {
	var tree struct{ Nodes []axNode }
	request := proto.AccessibilityGetFullAXTree{FrameID: proto.PageFrameID(r.frame)}
	if err := r.send(request).Wait(ctx, &tree); err != nil {
		return rpc.GoneIfRefused(err)
	}
	const group = "outline"
	defer r.send(proto.RuntimeReleaseObjectGroup{ObjectGroup: group})
	var known [][2]string
	var resolving []*rpc.Call
	for _, n := range tree.Nodes {
		role, renamed := axRoles[n.Role.String()]
		if !renamed {
			role = n.Role.String()
		}
		if !n.Ignored && n.BackendDOMNodeID != 0 && role != "" && role != "text" {
			known = append(known, [2]string{role, n.Name.String()})
			resolving = append(resolving, r.resolve(n.BackendDOMNodeID, group))
		}
	}
	var told []*rpc.Call
	const batch = 500
	for start := 0; start < len(known); start += batch {
		end := min(start+batch, len(known))
		sent, err := r.tellBatch(ctx, known[start:end], resolving[start:end])
		if err != nil {
			return err
		}
		told = append(told, sent)
	}
	return rpc.GoneIfRefused(rpc.WaitAll(ctx, told))
}

// tellBatch hands the page script some elements, each with its role and name.
func (r *realm) tellBatch(ctx context.Context, known [][2]string, resolving []*rpc.Call) (*rpc.Call, error) {
	var facts [][2]string
	var elements []map[string]any
	for i := range known {
		var node resolved
		// A node of the browser's own, inside a control, has no object in the page.
		if err := resolving[i].Wait(ctx, &node); err == nil && node.Object.ObjectID != "" {
			facts = append(facts, known[i])
			elements = append(elements, map[string]any{"objectId": node.Object.ObjectID})
		} else if ctx.Err() != nil {
			return nil, fmt.Errorf("reading the accessibility tree: %w", context.Cause(ctx))
		}
	}
	return r.send(command{"Runtime.callFunctionOn", map[string]any{
		"functionDeclaration": "(facts, ...elements) => webworks.learnRoles(facts, elements)",
		"executionContextId":  r.id,
		"arguments":           append([]map[string]any{{"value": append([][2]string{}, facts...)}}, elements...),
	}}), nil
}
