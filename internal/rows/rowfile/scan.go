package rowfile

import (
	"errors"
	"strings"
)

var (
	errOpenQuote  = errors.New("a quoted value is never closed. End it with a quote, and write a quote inside it as two")
	errAfterQuote = errors.New("there is text after a closing quote. Quote the whole value, and write a quote inside it as two")
)

// scanner splits text into rows of cells. encoding/csv will not do: it either refuses the quote in
// 5" disk, or else lets a quote that is never closed swallow the rows below without a word.
type scanner struct {
	rest      string
	line      int
	delimiter string
	// padded says that a space follows each delimiter, and is no part of the value.
	padded bool
}

// next returns the cells of the next row.
func (s *scanner) next() (cells []string, err error) {
	for {
		cell, err := s.cell()
		if err != nil {
			return nil, err
		}
		cells = append(cells, cell)
		var more bool
		if s.rest, more = strings.CutPrefix(s.rest, s.delimiter); !more {
			s.skipLine()
			return cells, nil
		}
	}
}

func (s *scanner) skipLine() {
	_, s.rest, _ = strings.Cut(s.rest, "\n")
	s.line++
}

func (s *scanner) cell() (string, error) {
	if body, quoted := strings.CutPrefix(strings.TrimLeft(s.rest, " "), `"`); quoted {
		return s.quoted(body)
	}
	end := strings.IndexAny(s.rest, s.delimiter+"\n")
	if end < 0 {
		end = len(s.rest)
	}
	cell := s.rest[:end]
	if s.rest = s.rest[end:]; s.padded {
		cell = strings.Trim(cell, " ")
	}
	return cell, nil
}

func (s *scanner) quoted(rest string) (string, error) {
	var cell strings.Builder
	for doubled := true; doubled; {
		part, after, closed := strings.Cut(rest, `"`)
		if !closed {
			return "", errOpenQuote
		}
		cell.WriteString(part)
		if rest, doubled = strings.CutPrefix(after, `"`); doubled {
			cell.WriteByte('"')
		}
	}
	if rest = strings.TrimLeft(rest, " "); rest != "" && rest[0] != '\n' && !strings.HasPrefix(rest, s.delimiter) {
		return "", errAfterQuote
	}
	s.rest, s.line = rest, s.line+strings.Count(cell.String(), "\n")
	return cell.String(), nil
}
