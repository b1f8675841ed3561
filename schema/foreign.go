package schema

// Foreign is a JSON file of another format, read as forgivingly as a task is.
type Foreign struct {
	source *document
}

// ReadForeign reads JSON as people save it. The file's name is used only in problems.
func ReadForeign(file string, data []byte) (*Foreign, []Problem) {
	d := read(file, data)
	if d.root == nil || len(d.problems) > 0 {
		return nil, d.problems
	}
	return &Foreign{source: d}, nil
}

// JSON returns the content as standard JSON in UTF-8.
func (f *Foreign) JSON() []byte { return appendNode(nil, f.source.root) }

// Problem places a message at a JSON path, or at its nearest ancestor that the file has.
func (f *Foreign) Problem(path, message string) Problem { return f.source.locate(path, message) }

func appendNode(out []byte, n *node) []byte {
	text := func(s string) {
		quoted, _ := marshal(s) // A text always marshals.
		out = append(out, quoted...)
	}
	comma := func(i int) {
		if i > 0 {
			out = append(out, ',')
		}
	}
	switch n.kind {
	case kindString:
		text(n.text)
	case kindList:
		out = append(out, '[')
		for i, item := range n.items {
			comma(i)
			out = appendNode(out, item)
		}
		out = append(out, ']')
	case kindObject:
		out = append(out, '{')
		for i, name := range n.names {
			comma(i)
			text(name)
			out = appendNode(append(out, ':'), n.members[name])
		}
		out = append(out, '}')
	default:
		out = append(out, n.text...)
	}
	return out
}
