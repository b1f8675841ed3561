package selectors

import (
	"fmt"
	"strings"
)

// stringEnd returns the index of the quote that closes the one at s[start], or -1.
// CSS has backslash escapes, and XPath has none.
func stringEnd(s string, start int, kind Kind) int {
	for i := start + 1; i < len(s); i++ {
		if s[i] == s[start] {
			return i
		}
		if s[i] == '\\' && kind == CSS {
			i++
		}
	}
	return -1
}

// balanced checks the quotes and brackets of CSS or XPath.
func balanced(s string, kind Kind) error {
	var open []byte
	for i := 0; i < len(s); i++ {
		switch c := s[i]; c {
		case '\\':
			if kind == CSS {
				i++
			}
		case '"', '\'':
			if i = stringEnd(s, i, kind); i < 0 {
				return fmt.Errorf("the quote %c is never closed", c)
			}
		case '(', '[':
			open = append(open, c)
		case ')', ']':
			if len(open) == 0 || (open[len(open)-1] == '(') != (c == ')') {
				return fmt.Errorf("a %c closes nothing", c)
			}
			open = open[:len(open)-1]
		}
	}
	if len(open) > 0 {
		return fmt.Errorf("a %c is never closed", open[len(open)-1])
	}
	return nil
}

// blankStrings empties quoted strings and blots out escapes, which leaves a selector's structure.
func blankStrings(s string) string {
	var b strings.Builder
	for i := 0; i < len(s); i++ {
		c := s[i]
		switch c {
		case '\\':
			c = '_'
			i++
		case '"', '\'':
			if end := stringEnd(s, i, CSS); end >= 0 {
				b.WriteByte(c)
				i = end
			}
		}
		b.WriteByte(c)
	}
	return b.String()
}
