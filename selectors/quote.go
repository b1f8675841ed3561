package selectors

import (
	"strconv"
	"strings"
)

var quoter = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\r", `\r`, "\t", `\t`)

// Quote returns text in double quotes, for a role's name or a value that must match whole.
func Quote(text string) string { return `"` + quoter.Replace(text) + `"` }

// literal reads a value. One in quotes matches whole, unless a ~ stands before them.
func literal(written string) (text string, whole, quoted bool) {
	inner, inPart := strings.CutPrefix(written, "~")
	if text, rest, ok := unquote(inner); ok && rest == "" {
		return text, !inPart, true
	}
	return written, false, false
}

// unquote reads the quoted string at the start of s. A backslash that escapes nothing is kept,
// so that a path such as "C:\data" means what it shows.
func unquote(s string) (text, rest string, ok bool) {
	if s == "" || s[0] != '"' && s[0] != '\'' {
		return "", s, false
	}
	var b strings.Builder
	for i := 1; i < len(s); i++ {
		switch {
		case s[i] == s[0]:
			return b.String(), s[i+1:], true
		case s[i] != '\\' || i+1 == len(s):
			b.WriteByte(s[i])
		default:
			r, size := escape(s[i+1:])
			b.WriteRune(r)
			i += size
		}
	}
	return "", s, false
}

// escape returns what a backslash before s stands for, and how much of s belongs to it.
func escape(s string) (rune, int) {
	if i := strings.IndexByte(`\"'nrt`, s[0]); i >= 0 {
		return rune("\\\"'\n\r\t"[i]), 1
	}
	if s[0] == 'u' && len(s) >= 5 {
		if n, err := strconv.ParseUint(s[1:5], 16, 16); err == nil {
			return rune(n), 5
		}
	}
	return '\\', 0
}
