package schema

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/tailscale/hujson"
)

// The kinds of node, as hujson names them.
const (
	kindObject hujson.Kind = '{'
	kindList   hujson.Kind = '['
	kindString hujson.Kind = '"'
	kindNumber hujson.Kind = '0'
	kindTrue   hujson.Kind = 't'
	kindFalse  hujson.Kind = 'f'
	kindNull   hujson.Kind = 'n'
)

// node is a JSON value that remembers where it was written, also after an alias has moved it.
// Its reading methods take nil for a value that is absent.
type node struct {
	kind hujson.Kind
	// text is a string's content, or another scalar as written.
	text    string
	items   []*node
	members map[string]*node
	names   []string

	at, nameAt position
	parent     *node
	name       string
	index      int
	// faulty marks a value that holds a problem, so that its consequences are not reported too.
	faulty bool
}

type position struct{ line, column int }

// cursor turns rising offsets into positions in one pass, however long the lines are.
type cursor struct{ offset, lines, columns int }

func (c *cursor) advance(text []byte, offset int) position {
	for ; c.offset < offset; c.offset++ {
		if b := text[c.offset]; b == '\n' {
			c.lines, c.columns = c.lines+1, 0
		} else if utf8.RuneStart(b) {
			c.columns++
		}
	}
	return position{c.lines + 1, c.columns + 1}
}

type builder struct {
	*document
	cursor
	text []byte
}

func (b *builder) build(v hujson.Value, n *node) *node {
	n.kind, n.at = v.Value.Kind(), b.advance(b.text, v.StartOffset)
	switch value := v.Value.(type) {
	case hujson.Literal:
		n.text = value.String()
	case *hujson.Array:
		for i, item := range value.Elements {
			n.items = append(n.items, b.build(item, &node{parent: n, index: i}))
		}
	case *hujson.Object:
		for _, m := range value.Members {
			name := b.build(m.Name, &node{})
			member := b.build(m.Value, &node{parent: n, name: name.text, nameAt: name.at})
			if first := n.get(name.text); first != nil {
				b.reportName(member, fmt.Sprintf("%.80q is given twice, first on line %d; keep one", name.text, first.nameAt.line))
				continue
			}
			n.set(name.text, member)
		}
	}
	return n
}

func (n *node) get(name string) *node {
	if n == nil {
		return nil
	}
	return n.members[name]
}

func (n *node) list() []*node {
	if n == nil {
		return nil
	}
	return n.items
}

func (n *node) is(kind hujson.Kind) bool { return n != nil && n.kind == kind }

// String returns a scalar's text, and nothing for null and anything else.
func (n *node) String() string {
	if n == nil || n.kind == kindNull {
		return ""
	}
	return n.text
}

func (n *node) set(name string, member *node) {
	if n.members == nil {
		n.members = map[string]*node{}
	}
	if n.members[name] == nil {
		n.names = append(n.names, name)
	}
	n.members[name] = member
}

// take removes a member and returns it.
func (n *node) take(name string) *node {
	member := n.get(name)
	if member != nil {
		delete(n.members, name)
		n.names = slices.DeleteFunc(n.names, func(s string) bool { return s == name })
	}
	return member
}

// add makes a member that the file left out, placed where its object is.
func (n *node) add(name string, kind hujson.Kind, text string) *node {
	member := &node{kind: kind, text: text, at: n.at, parent: n, name: name}
	n.set(name, member)
	return member
}

// path returns the JSON path as written.
func (n *node) path() string {
	switch {
	case n.parent == nil:
		return ""
	case n.parent.kind == kindList:
		return indexPath(n.parent.path(), n.index)
	}
	return namePath(n.parent.path(), n.name)
}

func indexPath(path string, i int) string { return path + "[" + strconv.Itoa(i) + "]" }

func namePath(path, name string) string {
	switch {
	case name == "" || strings.ContainsAny(name, `.[]" `) || strings.ContainsFunc(name, func(r rune) bool { return !strconv.IsPrint(r) }):
		return path + "[" + strconv.Quote(name) + "]"
	case path == "":
		return name
	}
	return path + "." + name
}

// number stays finite, which the validator needs.
func (n *node) number() float64 {
	f, _ := strconv.ParseFloat(n.text, 64)
	return max(-math.MaxFloat64, min(f, math.MaxFloat64))
}

// plain returns the value in the form that the validator takes.
func (n *node) plain() any {
	switch n.kind {
	case kindObject:
		object := make(map[string]any, len(n.members))
		for name, member := range n.members {
			object[name] = member.plain()
		}
		return object
	case kindList:
		list := make([]any, len(n.items))
		for i, item := range n.items {
			list[i] = item.plain()
		}
		return list
	case kindString:
		return n.text
	case kindNumber:
		return n.number()
	case kindNull:
		return nil
	}
	return n.kind == kindTrue
}
