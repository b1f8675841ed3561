// Package python writes Python source: literals, names and lines of a readable length.
package python

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Quote returns a string literal for any text. What cannot be seen is escaped, so that it can
// neither end the line nor change how the code around it reads. Invalid UTF-8 becomes U+FFFD.
func Quote(text string) string {
	if strings.Contains(text, `"`) && !strings.Contains(text, "'") {
		return quoted(text, '\'')
	}
	return quoted(text, '"')
}

// Docstring returns a docstring of one line for any text.
func Docstring(text string) string {
	return `""` + quoted(strings.Join(strings.Fields(text), " "), '"') + `""`
}

func quoted(text string, quote rune) string {
	var b strings.Builder
	b.WriteRune(quote)
	for _, r := range text {
		switch short := strings.IndexRune("\n\r\t", r); {
		case r == quote || r == '\\':
			b.WriteString(`\` + string(r))
		case short >= 0:
			b.WriteString(`\` + "nrt"[short:short+1])
		case unicode.IsPrint(r):
			b.WriteRune(r)
		case r <= 0xffff:
			fmt.Fprintf(&b, `\u%04x`, r)
		default:
			fmt.Fprintf(&b, `\U%08x`, r)
		}
	}
	b.WriteRune(quote)
	return b.String()
}

// Bool returns True or False.
func Bool(value bool) string {
	if value {
		return "True"
	}
	return "False"
}

// Tuple returns a tuple of these texts.
func Tuple(texts []string) string {
	items := make([]string, len(texts))
	for i, text := range texts {
		items[i] = Quote(text)
	}
	if len(items) == 1 {
		return "(" + items[0] + ",)"
	}
	return "(" + strings.Join(items, ", ") + ")"
}

// Call returns a call, without the arguments that are empty.
func Call(function string, arguments ...string) string {
	arguments = slices.DeleteFunc(slices.Clone(arguments), func(a string) bool { return a == "" })
	return function + "(" + strings.Join(arguments, ", ") + ")"
}

// Not returns the opposite of a comparison, a call, a negation or an expression in parentheses.
func Not(expression string) string {
	if positive, negated := strings.CutPrefix(expression, "not "); negated {
		return positive
	}
	for _, pair := range [][2]string{{" == ", " != "}, {" != ", " == "}, {" not in ", " in "}, {" in ", " not in "}} {
		if sides := cutAt(expression, pair[0]); len(sides) == 2 {
			return sides[0] + pair[1] + sides[1]
		}
	}
	return "not " + expression
}

// Words returns the ASCII words of a text in lower case, to make a name of. A capital after a
// small letter starts a word, and accents are dropped.
func Words(text string) []string {
	var b strings.Builder
	previous := ' '
	for _, r := range norm.NFKD.String(text) {
		switch {
		case unicode.IsMark(r):
			continue
		case r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r):
			r = ' '
		case unicode.IsUpper(r) && unicode.IsLower(previous):
			b.WriteByte(' ')
		}
		b.WriteRune(unicode.ToLower(r))
		previous = r
	}
	const most = 8
	words := strings.Fields(b.String())
	return words[:min(len(words), most)]
}

const keywords = `and as assert async await break class continue def del elif else except finally for from
global if import in is lambda nonlocal not or pass raise return try while with yield`

// IsKeyword reports whether a word in lower case cannot be a name.
func IsKeyword(word string) bool { return slices.Contains(strings.Fields(keywords), word) }
