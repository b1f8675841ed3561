package report

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"unicode"
	"unicode/utf8"

	"webworks/schema"
)

// JSON writes the object that --json prints: the Brief of a result, on one line.
func JSON(w io.Writer, r *schema.Result) error { return writeJSON(w, Brief(r), "") }

// FullJSON writes a result with nothing left out, indented.
func FullJSON(w io.Writer, r *schema.Result) error { return writeJSON(w, filled(r), "  ") }

func writeJSON(w io.Writer, value any, indent string) error {
	encoded, err := encode(value, indent)
	if err != nil {
		return err
	}
	// encoding/json leaves these raw, and a terminal would act on them. They can stand only in strings.
	safe := make([]byte, 0, len(encoded))
	for _, r := range string(encoded) {
		if r != '\n' && unicode.IsControl(r) || reorders(r) {
			safe = fmt.Appendf(safe, `\u%04x`, r)
		} else {
			safe = utf8.AppendRune(safe, r)
		}
	}
	_, err = w.Write(safe)
	return err
}

func encode(value any, indent string) ([]byte, error) {
	var b bytes.Buffer
	enc := json.NewEncoder(&b)
	enc.SetEscapeHTML(false)
	enc.SetIndent("", indent)
	if err := enc.Encode(value); err != nil {
		return nil, fmt.Errorf("encoding the result: %w", err)
	}
	return b.Bytes(), nil
}

// MarshalJSON keeps the order in which the task names the fields.
func (s selection) MarshalJSON() ([]byte, error) {
	out := []byte{'{'}
	for i, f := range s {
		name, err := encode(f.name, "")
		if err != nil {
			return nil, err
		}
		value, err := encode(f.json(), "")
		if err != nil {
			return nil, err
		}
		if i > 0 {
			out = append(out, ',')
		}
		out = fmt.Appendf(out, "%s:%s", name, value)
	}
	return append(out, '}'), nil
}
