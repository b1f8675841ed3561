package schema

import (
	"bytes"
	_ "embed" // For the JSON Schema.
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v5"
)

//go:embed task.schema.json
var schemaText []byte

// JSONSchema returns the task file's JSON Schema (draft-07).
func JSONSchema() []byte { return slices.Clone(schemaText) }

// The parts of the schema against which a text can be checked.
const (
	taskRule   = "#"
	stepRule   = "#/definitions/step"
	verifyRule = "#/definitions/verify"
)

type validator struct {
	compiled map[string]*jsonschema.Schema
	tree     *node
}

var loadValidator = sync.OnceValues(func() (*validator, error) {
	const address = "webworks:///task.schema.json"
	compiler := jsonschema.NewCompiler()
	if err := compiler.AddResource(address, bytes.NewReader(schemaText)); err != nil {
		return nil, err
	}
	v := &validator{compiled: map[string]*jsonschema.Schema{}, tree: read("", schemaText).root}
	for _, part := range []string{taskRule, stepRule, verifyRule} {
		compiled, err := compiler.Compile(address + part)
		if err != nil {
			return nil, err
		}
		v.compiled[part] = compiled
	}
	return v, nil
})

// validate reports whatever in the document breaks a part of the schema.
func (d *document) validate(part string) {
	v, err := loadValidator()
	if err == nil {
		err = v.compiled[part].Validate(d.root.plain())
	}
	if failure, ok := errors.AsType[*jsonschema.ValidationError](err); ok {
		d.explainAll(v.tree, failure)
	} else if err != nil {
		d.reportValue(d.root, fmt.Sprintf("cannot check against the built-in schema: %v", err))
	}
}

func (d *document) explainAll(schema *node, failure *jsonschema.ValidationError) {
	for _, cause := range failure.Causes {
		d.explainAll(schema, cause)
	}
	if len(failure.Causes) > 0 {
		return
	}
	_, pointer, _ := strings.Cut(failure.AbsoluteKeywordLocation, "#")
	n := d.root.follow(failure.InstanceLocation)
	d.explain(n, schema.follow(pointer), strings.HasPrefix(pointer, "/then/"))
	for ; n != nil; n = n.parent {
		n.faulty = true
	}
}

var pointerEscapes = strings.NewReplacer("~1", "/", "~0", "~")

// follow returns the deepest node on a JSON pointer.
func (n *node) follow(pointer string) *node {
	for _, token := range strings.Split(pointer, "/")[1:] {
		if plain, err := url.PathUnescape(token); err == nil {
			token = plain
		}
		next := n.get(pointerEscapes.Replace(token))
		if i, err := strconv.Atoi(token); err == nil && i >= 0 && i < len(n.items) {
			next = n.items[i]
		}
		if next == nil {
			break
		}
		n = next
	}
	return n
}
