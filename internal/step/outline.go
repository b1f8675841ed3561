package step

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"webworks/internal/browser"
	"webworks/schema"
)

// outlineNode is one line of an outline, as js/outline.js makes it.
type outlineNode struct {
	Depth, Ref             int
	Role, Name, Value, URL string
	States                 map[string]string
	Interactive, Frame     bool
}

func (a *attempt) snapshot() error {
	var text string
	err := a.inspect(func(l located) (_ []schema.Evidence, err error) {
		if len(l.elements) > 1 {
			return nil, a.collision(l)
		}
		var root browser.Element
		if len(l.elements) == 1 {
			root = l.elements[0]
		}
		text, err = a.page.Outline(a.ctx, root)
		return nil, err
	})
	if err != nil {
		return err
	}
	return a.record(a.recordPath("snapshots", ".yaml"), []byte(text))
}

// Outline returns the accessibility outline below root, or of the whole page, with secrets masked.
func (p *Page) Outline(ctx context.Context, root browser.Element) (text string, err error) {
	if root.World == nil {
		if root.World, err = p.top(); err != nil {
			return "", err
		}
	}
	var b strings.Builder
	if err := writeOutline(ctx, &b, root, 0); err != nil {
		return "", err
	}
	if b.Len() == 0 {
		b.WriteString("- document (empty)\n")
	}
	return p.rules.Load().Secrets.MaskOutline(b.String()), nil
}

func writeOutline(ctx context.Context, b *strings.Builder, root browser.Element, indent int) error {
	var nodes []outlineNode
	if err := root.World.Call(ctx, "outline", args{"ref": root.Ref}, &nodes); err != nil {
		return err
	}
	children := root.World.Children(ctx)
	for _, n := range nodes {
		b.WriteString(strings.Repeat("  ", indent+n.Depth) + "- " + n.String() + "\n")
		i := slices.IndexFunc(children, func(c browser.Child) bool { return n.Frame && c.Owner == n.Ref && c.World != nil })
		if i < 0 {
			continue
		}
		if err := writeOutline(ctx, b, browser.Element{World: children[i].World}, indent+n.Depth+1); err != nil && !isGone(err) {
			return err
		}
	}
	return nil
}

func (n outlineNode) String() string {
	line := n.Role
	if n.Name != "" {
		line += fmt.Sprintf(" %q", n.Name)
	}
	for _, state := range slices.Sorted(maps.Keys(n.States)) {
		switch value := n.States[state]; value {
		case "false":
		case "true":
			line += " [" + state + "]"
		default:
			line += " [" + state + "=" + value + "]"
		}
	}
	if n.URL != "" {
		line += fmt.Sprintf(" [url=%q]", n.URL)
	}
	if n.Value != "" {
		line += fmt.Sprintf(": %q", n.Value)
	}
	return line
}
