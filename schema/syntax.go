package schema

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tailscale/hujson"
)

// The limits of a task file.
const (
	// MaxFileSize is the size in bytes above which a file is refused.
	MaxFileSize = 10 << 20
	maxSteps    = 10_000
	maxDepth    = 64
	// maxValues is far above what 10,000 steps need, and keeps a file of tiny values from filling the memory.
	maxValues = 500_000
)

// read parses JSON as people save it. The document has no root where it cannot be read.
func read(file string, data []byte) *document {
	d := &document{file: file}
	if len(data) > MaxFileSize {
		d.reportAt(nil, 0, "the file is larger than 10 MB; split the task, or give its data with --rows")
		return d
	}
	text, ok := d.decodeText(data)
	if !ok {
		return d
	}
	if text, ok = d.prepare(unfence(text)); !ok {
		return d
	}
	value, err := hujson.Parse(text)
	if err != nil {
		d.reportSyntax(text, err)
		return d
	}
	b := builder{document: d, text: text}
	d.root = b.build(value, &node{})
	return d
}

// prepare bounds the nesting and the number of values before the recursive parser meets them, and
// turns the odd spaces that come with pasted text into plain ones.
func (d *document) prepare(text []byte) ([]byte, bool) {
	out := make([]byte, 0, len(text))
	for i, depth, commas := 0, 0, 0; i < len(text); {
		size := tokenSize(text[i:])
		token := text[i : i+size]
		switch r, _ := utf8.DecodeRune(token); {
		case r == '{' || r == '[':
			if depth++; depth > maxDepth {
				d.reportAt(text, i, fmt.Sprintf("the nesting is deeper than %d levels; flatten it", maxDepth))
				return nil, false
			}
		case r == ',':
			if commas++; commas > maxValues {
				d.reportAt(text, i, "the file holds more than 500,000 values, too many for a task of up to 10,000 steps; split it")
				return nil, false
			}
		case r == '}' || r == ']':
			depth--
		case r >= utf8.RuneSelf && (unicode.IsSpace(r) || unicode.Is(unicode.Cf, r)):
			token = []byte(" ")
		}
		out = append(out, token...)
		i += size
	}
	return out, true
}

// tokenSize returns the length of the string, comment or character that text starts with.
func tokenSize(text []byte) int {
	var end string
	switch {
	case text[0] == '"':
		for i := 1; i < len(text); i++ {
			if text[i] == '"' {
				return i + 1
			}
			if text[i] == '\\' {
				i++
			}
		}
		return len(text)
	case bytes.HasPrefix(text, []byte("//")):
		end = "\n"
	case bytes.HasPrefix(text, []byte("/*")):
		end = "*/"
	default:
		_, size := utf8.DecodeRune(text)
		return size
	}
	if i := bytes.Index(text[2:], []byte(end)); i >= 0 {
		return 2 + i + len(end)
	}
	return len(text)
}

func (d *document) reportSyntax(text []byte, err error) {
	// The parser gives its place only in words, with the column in bytes.
	line, column := 1, 1
	_, _ = fmt.Sscanf(err.Error(), "hujson: line %d, column %d:", &line, &column)
	offset := 0
	for range line - 1 {
		offset += bytes.IndexByte(text[offset:], '\n') + 1
	}
	offset = min(offset+column-1, len(text))
	if offset == len(text) {
		offset = len(bytes.TrimRight(text, " \t\n"))
	}
	d.reportAt(text, offset, syntaxMessage(text, offset, err))
}

// syntaxMessage never quotes a string of the file, which may be a password.
func syntaxMessage(text []byte, offset int, err error) string {
	r, _ := utf8.DecodeRune(text[offset:])
	says := func(part string) bool { return strings.Contains(err.Error(), part) }
	switch {
	case len(bytes.TrimSpace(text)) == 0:
		return "there is nothing to read; a task is a JSON object, and webworks init writes one"
	case errors.Is(err, io.ErrUnexpectedEOF) && says("comment"):
		return "this comment is never closed; end it with */"
	case errors.Is(err, io.ErrUnexpectedEOF):
		return "the text ends too early; a closing quote, } or ] is missing"
	case strings.ContainsRune("“”„‘’«»", r):
		return fmt.Sprintf(`%c is a typographic quote; JSON needs straight double quotes (")`, r)
	case r == '\'':
		return `JSON needs double quotes (") around names and texts, not single ones`
	case r == '#':
		return "a comment starts with //, not #"
	case says("invalid literal") && r == '"':
		return `this text is not valid JSON: close it on its own line, and write a backslash as \\, a tab as \t and a line break as \n`
	case says("invalid literal"):
		return "this is not JSON: put names and texts in double quotes, and write true, false and numbers plainly"
	case says("after top-level value"):
		return "more follows the end of the JSON; remove it, or look for a } too many above"
	case says("after object name"):
		return "a colon is missing after the name"
	case says("after object value"), says("after array value"):
		return fmt.Sprintf(`unexpected %q; a comma or a closing bracket is missing before it, or a quote inside a text is not written as \"`, r)
	case says("object name"):
		return "a field's name in double quotes is expected here"
	}
	return fmt.Sprintf("unexpected %q; a JSON value is expected here", r)
}
