package schema

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"webworks/selectors/nearest"
)

// Ref is a ${KIND:NAME} in a text.
type Ref struct {
	// Kind is var, data, env, totp, ask or item. Name is what follows the colon, and is empty for ${item}.
	// Path is the JSON path of the text, from the task, step or condition that was asked.
	Kind, Name, Path string
}

// String returns the reference as it is written.
func (r Ref) String() string {
	if r.Name == "" {
		return "${" + r.Kind + "}"
	}
	return "${" + r.Kind + ":" + r.Name + "}"
}

// Escape returns a text that expands to exactly the given one, for writing page text into a task.
func Escape(text string) string { return strings.ReplaceAll(text, "${", "$${") }

// piece is a reference, or else a literal text.
type piece struct {
	text string
	ref  *Ref
}

var refKinds = []string{"var", "data", "env", "totp", "ask", "item"}

// splitRefs returns the pieces of a text, and on an error those that it could read.
func splitRefs(text, path string) ([]piece, error) {
	var pieces []piece
	var firstErr error
	for {
		before, after, found := strings.Cut(text, "${")
		if !found {
			return append(pieces, piece{text: text}), firstErr
		}
		if literal, escaped := strings.CutSuffix(before, "$"); escaped {
			pieces, text = append(pieces, piece{text: literal + "${"}), after
			continue
		}
		body, rest, closed := strings.Cut(after, "}")
		if !closed {
			return pieces, errors.New("a ${ is never closed; end it with }, or write $${ for a literal ${")
		}
		if ref, err := parseRef(body, path); err == nil {
			pieces = append(pieces, piece{text: before}, piece{ref: &ref})
		} else if firstErr == nil {
			firstErr = err
		}
		text = rest
	}
}

func parseRef(body, path string) (Ref, error) {
	kind, name, hasName := strings.Cut(body, ":")
	ref := Ref{Kind: strings.TrimSpace(kind), Name: strings.TrimSpace(name), Path: path}
	known := slices.Contains(refKinds, ref.Kind)
	switch {
	case strings.Contains(body, "${"):
		return ref, errors.New("a reference cannot hold another one")
	case !known && !hasName:
		return ref, fmt.Errorf("%.80q names no kind; write ${var:NAME}, ${env:NAME}, ${data:STEP_ID} or ${item:FIELD}, or $${ for a literal ${", "${"+body+"}")
	case !known:
		return ref, fmt.Errorf("unknown kind of reference %.80q%s", ref.Kind, nearest.Hint(ref.Kind, refKinds))
	case ref.Name == "" && (hasName || ref.Kind != "item"):
		return ref, fmt.Errorf("the reference has no name; write ${%s:NAME}", ref.Kind)
	}
	return ref, nil
}

// collect returns a visitor that adds the references that it meets to refs.
func collect(refs *[]Ref) visitor {
	return func(path string, _ textKind, text string) string {
		pieces, _ := splitRefs(text, path) // Parse and Expand report the malformed ones.
		for _, p := range pieces {
			if p.ref != nil {
				*refs = append(*refs, *p.ref)
			}
		}
		return text
	}
}

// Refs returns every reference of the task: in its settings, its steps, nested ones too, and its criteria.
func (t *Task) Refs() []Ref {
	var refs []Ref
	f := collect(&refs)
	t.visitSettings(f)
	t.eachStep(func(path string, s *Step) { s.visit(path, f) })
	for i, c := range t.SuccessCriteria {
		c.Verify.visit(indexPath("success_criteria", i)+".verify", f)
	}
	return refs
}

// Refs returns the step's own references, without those of nested steps.
func (s Step) Refs() []Ref {
	var refs []Ref
	s.visit("", collect(&refs))
	return refs
}
