package rowfile

import (
	"regexp"
	"slices"
	"strings"
)

// titleLines is how far down a header may be.
const titleLines = 50

// header is a row that may be the header, and the text below it.
type header struct {
	line  int
	names []string
	// hits counts the wanted columns among the names, and filled the names that are not empty.
	hits, filled int
	below        scanner
}

// beats reports whether h is more likely the header than one on its line or above.
func (h header) beats(other header) bool {
	// A single cell above a row of several is a title.
	wider := h.filled > other.filled && (h.line == other.line || other.filled <= 1)
	return h.hits > other.hits || h.hits == other.hits && wider
}

func (h header) repeatedBy(cells []string) bool {
	same := func(cell, name string) bool { return strings.EqualFold(strings.TrimSpace(cell), name) }
	return len(h.names) > 1 && slices.EqualFunc(cells, h.names, same)
}

func filled(cells []string) (n int) {
	for _, cell := range cells {
		if strings.TrimSpace(cell) != "" {
			n++
		}
	}
	return n
}

// findHeader returns the row, under any delimiter, that has the most of the wanted columns.
func (r *reader) findHeader(text string) (best header) {
	start, delimiters := scanner{rest: text, line: 1}, []string{",", ";", "\t", "|"}
	// Excel reads and writes the delimiter as a first line of this form.
	first, _, _ := strings.Cut(text, "\n")
	if named, is := strings.CutPrefix(strings.ToLower(strings.Trim(first, `"`)), "sep="); is && len(named) == 1 && named != `"` {
		delimiters = []string{named}
		start.skipLine()
	}
	for s := start; s.rest != "" && s.line <= titleLines; s.skipLine() {
		for _, s.delimiter = range delimiters {
			if h := r.headerAt(s); h.beats(best) {
				best = h
			}
		}
	}
	return best
}

func (r *reader) headerAt(s scanner) header {
	line := s.line
	cells, _ := s.next() // A line that cannot be read is not the header.
	s.padded = len(cells) > 1 && !slices.ContainsFunc(cells[1:], func(cell string) bool { return cell != "" && cell[0] != ' ' }) && filled(cells[1:]) > 0
	h := r.headerOf(line, cells)
	h.below = s
	return h
}

func (r *reader) headerOf(line int, cells []string) header {
	h := header{line: line, filled: filled(cells)}
	found := map[string]bool{}
	for _, cell := range cells {
		h.names, found[fold(cell)] = append(h.names, strings.TrimSpace(cell)), true
	}
	for len(h.names) > 0 && h.names[len(h.names)-1] == "" {
		h.names = h.names[:len(h.names)-1]
	}
	for _, name := range r.wanted() {
		if found[fold(name)] {
			h.hits++
		}
	}
	return h
}

func (r *reader) csvRecords(text string) (records []record) {
	h := r.findHeader(text)
	if h.filled == 0 {
		r.report(1, "the file has no header. Name the columns in its first row")
		return nil
	}
	r.layoutOf(h.line, h.names)
	readable := len(r.problems) == 0
	for s, width := h.below, len(h.names); s.rest != "" && len(records) <= maxRows; {
		line := s.line
		cells, err := s.next()
		switch {
		case err != nil:
			r.report(line, "%v", err)
			return records
		case filled(cells) == 0:
		case len(cells) < width:
			r.report(line, "the row has %d values, and the header in line %d has %d columns. Add the missing ones, or remove the row", len(cells), h.line, width)
		case filled(cells[width:]) > 0:
			r.report(line, "the row has %d values, and the header in line %d has %d columns. Put quotes around a value that holds %q", len(cells), h.line, width, s.delimiter)
		case h.repeatedBy(cells[:width]):
			r.report(line, "the row repeats the header. Remove it")
		case readable:
			records = append(records, record{line, h.names, cells[:width]})
		}
	}
	r.checkEdges(records)
	return records
}

var (
	totalLabel = regexp.MustCompile(`(?i)^((grand |sub-?)?totals?|sum|summe|gesamt|totale|totaal|suma|somme):?$`)
	unitLabel  = regexp.MustCompile(`^([\p{Sc}%]|\(.{1,12}\)|\[.{1,12}\])$`)
)

// checkEdges refuses a sheet's row of units or of totals, which would be entered like any other.
func (r *reader) checkEdges(records []record) {
	if len(records) < 2 {
		return
	}
	texts := func(one record) (cells []string) {
		for _, cell := range one.cells {
			if cell = strings.TrimSpace(cell); cell != "" {
				cells = append(cells, cell)
			}
		}
		return cells
	}
	first, last := records[0], records[len(records)-1]
	if len(first.cells) > 1 && !slices.ContainsFunc(texts(first), func(cell string) bool { return !unitLabel.MatchString(cell) }) {
		r.report(first.line, "the row looks like the columns' units. Remove it, or move it down if it is to be entered")
	}
	if cells := texts(last); len(cells) < len(last.cells) && totalLabel.MatchString(cells[0]) {
		r.report(last.line, "the row looks like the sheet's totals. Remove it, or move it up if it is to be entered")
	}
}
