package secret

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"
)

// A match is one occurrence of a secret.
type match struct {
	pattern     *pattern
	start, end  int
	first, last rune
	// cut is set where only the start of the secret stands before an ellipsis.
	cut bool
}

// A thread is a match under way: so many symbols are read, and the next is looked for at end.
type thread struct {
	match
	read int
}

// A scan follows every reading of a text at once, in one pass, so that no text makes it backtrack.
type scan struct {
	threads []thread
	found   []match
}

// find returns the matches by their start, the longest first.
func (x *index) find(text string) []match {
	var s scan
	var readings []reading
	var due []thread
	layered := reader{text, maxLayers, &recent{}}
	for at := 0; at < len(text); {
		r, size := decodeRune(text[at:])
		if len(s.threads) == 0 && !opensEscape(r) && !x.mayStart(r, text[at+size:]) {
			at += size
			continue
		}
		readings = layered.read(readings[:0], at)
		due = s.take(due[:0], at)
		for _, t := range due {
			s.advance(t, readings, text)
		}
		for _, next := range readings {
			for _, p := range x.starting[min(uint32(next.r), utf8.RuneSelf)] {
				if p.accepts(0, next.r) {
					s.keep(thread{match{pattern: p, start: at, first: next.r}, 1}, next)
				}
			}
		}
		at += size
	}
	slices.SortFunc(s.found, func(a, b match) int {
		return cmp.Or(a.start-b.start, b.end-a.end, a.pattern.id-b.pattern.id)
	})
	return s.found
}

// mayStart looks one character ahead, which passes over most of a text.
func (x *index) mayStart(r rune, rest string) bool {
	next, _ := decodeRune(rest)
	for _, p := range x.starting[min(r, utf8.RuneSelf)] {
		if p.accepts(0, r) && (len(p.symbols) == 1 || opensEscape(next) || p.accepts(1, next) || p.skips(1, next)) {
			return true
		}
	}
	return false
}

// take moves the threads that go on at a position to due. Of those in the same state, the one that
// started first covers the others.
func (s *scan) take(due []thread, at int) []thread {
	waiting := s.threads[:0]
	for _, t := range s.threads {
		if t.end == at {
			due = append(due, t)
		} else {
			waiting = append(waiting, t)
		}
	}
	s.threads = waiting
	slices.SortFunc(due, func(a, b thread) int {
		return cmp.Or(a.pattern.id-b.pattern.id, b.read-a.read, a.start-b.start)
	})
	return slices.CompactFunc(due, func(a, b thread) bool { return a.pattern == b.pattern && a.read == b.read })
}

func (s *scan) advance(t thread, readings []reading, text string) {
	if t.read >= t.pattern.minCut {
		if rest, ok := cutShort(text[t.end:], readings); ok {
			s.found = append(s.found, match{pattern: t.pattern, start: t.start, end: t.end + rest, cut: true})
		}
	}
	for _, next := range readings {
		if t.pattern.accepts(t.read, next.r) {
			s.keep(thread{t.match, t.read + 1}, next)
		} else if t.pattern.skips(t.read, next.r) {
			s.keep(t, next)
		}
	}
}

func (s *scan) keep(t thread, last reading) {
	t.end, t.last = last.end, last.r
	if t.read == len(t.pattern.symbols) {
		s.found = append(s.found, t.match)
	} else {
		s.threads = append(s.threads, t)
	}
}

// cutShort reports whether an ellipsis comes next, and the size of any half escape before it.
func cutShort(text string, readings []reading) (int, bool) {
	if slices.ContainsFunc(readings, func(next reading) bool { return next.r == '…' }) {
		return 0, true
	}
	if !opensEscape(readings[0].r) {
		return 0, false
	}
	const longestEscape = 16
	size := strings.Index(text[:min(len(text), longestEscape)], "…")
	return size, size > 0 && strings.Trim(text[:size], `%\&#{`+alphanumeric) == ""
}
