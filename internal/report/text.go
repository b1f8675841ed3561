// Package report writes a run's result and progress for people and for programs. It takes every
// text as page text, which must never act on a terminal or a spreadsheet. Secrets are masked before
// a result gets here.
package report

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// longText is the most characters of an observed text in a short report.
const longText = 300

// Text makes page text safe for one line of a terminal. Line breaks and tabs become spaces, other
// control characters become U+FFFD, and characters that reorder text are dropped.
func Text(s string) string {
	return strings.Map(func(r rune) rune {
		if r == '\n' || r == '\t' {
			return ' '
		}
		return r
	}, lines(s))
}

// lines is Text for a file: it keeps tabs, and line breaks as line feeds.
func lines(s string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\n' || r == '\t':
			return r
		case r == '\r' || r == '\u2028' || r == '\u2029':
			return '\n'
		case unicode.IsControl(r):
			return utf8.RuneError
		case reorders(r):
			return -1
		}
		return r
	}, strings.ReplaceAll(s, "\r\n", "\n"))
}

// reorders reports the bidirectional embeddings, overrides and isolates.
func reorders(r rune) bool {
	return '\u202a' <= r && r <= '\u202e' || '\u2066' <= r && r <= '\u2069'
}

func cut(s string, limit int) string {
	for i := range s {
		if limit--; limit < 0 {
			return s[:i] + "…"
		}
	}
	return s
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// A page collects lines for one Write. Every line goes through Text, so no caller can forget it.
type page struct {
	strings.Builder
}

func (p *page) line(format string, args ...any) {
	p.WriteString(strings.TrimRight(Text(fmt.Sprintf(format, args...)), " ") + "\n")
}

// more says how many items of a list were left out.
func (p *page) more(indent string, n int) {
	if n > 0 {
		p.line("%s… and %d more", indent, n)
	}
}
