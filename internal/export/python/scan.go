package python

import (
	"regexp"
	"strings"
)

// blanked returns code with spaces, byte for byte, in place of its comments and of the content of
// its strings. With fields, what stands in the braces of an f-string stays.
func blanked(code string, fields bool) string {
	out := []byte(code)
	for i := 0; i < len(code); i++ {
		switch code[i] {
		case '#':
			for ; i < len(code) && code[i] != '\n'; i++ {
				out[i] = ' '
			}
		case '"', '\'':
			i = blankString(code, out, i, fields && i > 0 && code[i-1] == 'f')
		}
	}
	return string(out)
}

// blankString blanks the string that opens at start, and returns the place of its last quote.
func blankString(code string, out []byte, start int, fields bool) int {
	quote := code[start : start+1]
	if triple := strings.Repeat(quote, 3); strings.HasPrefix(code[start:], triple) {
		quote = triple
	}
	i, depth := start+len(quote), 0
	for ; i < len(code) && !strings.HasPrefix(code[i:], quote); i++ {
		switch {
		case code[i] == '\\' && i+1 < len(code):
			out[i] = ' '
			i++
		case fields && code[i] == '{':
			depth++
		case fields && code[i] == '}':
			depth--
		case depth > 0:
			continue
		}
		out[i] = ' '
	}
	return i + len(quote) - 1
}

var namePattern = regexp.MustCompile(`(\.|\bdef )?\b([A-Za-z_]\w*)(=[^=])?`)

// Names returns the names that code uses: not its attributes, its keyword arguments, the
// functions that it defines, nor anything in a string or a comment.
func Names(code string) []string {
	var names []string
	code = blanked(code, true)
	for at := 0; ; {
		m := namePattern.FindStringSubmatchIndex(code[at:])
		if m == nil {
			return names
		}
		if m[2] < 0 && m[6] < 0 {
			names = append(names, code[at+m[4]:at+m[5]])
		}
		at += m[5]
	}
}

// Statements cuts a module at each line that starts a top-level statement. Decorators and the
// comments above a statement stay with it.
func Statements(module string) []string {
	var all []string
	shape, start, open := blanked(module, false), 0, true
	for at := 0; at < len(module); {
		line, _, _ := strings.Cut(shape[at:], "\n")
		first := module[at]
		outermost := line != "" && first != ' ' && !strings.ContainsRune(`)]}"`, rune(first))
		if outermost && !open {
			all, start = append(all, strings.TrimSpace(module[start:at])), at
		}
		if outermost {
			open = first == '@' || first == '#'
		}
		at += len(line) + 1
	}
	return append(all, strings.TrimSpace(module[start:]))
}
