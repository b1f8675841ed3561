package python

import (
	"strings"
	"unicode/utf8"
)

const (
	width  = 88
	indent = "    "
)

// Block is Python code under construction.
type Block struct {
	text  strings.Builder
	depth int
}

// Line adds a statement, made of these parts, and breaks it inside brackets where it is long.
// One that ends in a colon opens a suite, which End closes.
func (b *Block) Line(parts ...string) {
	line := strings.Join(parts, "")
	if line == "" {
		b.text.WriteByte('\n')
		return
	}
	b.wrap(strings.Repeat(indent, b.depth), line)
	if strings.HasSuffix(line, ":") {
		b.depth++
	}
}

// Begin opens a suite whose heading stands elsewhere.
func (b *Block) Begin() { b.depth++ }

// End closes the innermost suite.
func (b *Block) End() { b.depth-- }

// Len returns the number of bytes so far.
func (b *Block) Len() int { return b.text.Len() }

func (b *Block) String() string { return b.text.String() }

func fits(margin, line string) bool { return len(margin)+utf8.RuneCountInString(line) <= width }

func (b *Block) wrap(margin, line string) {
	open, end := breakingPoint(margin, line)
	if open < 0 {
		b.text.WriteString(margin + line + "\n")
		return
	}
	b.text.WriteString(margin + line[:open+1] + "\n")
	inner, body := margin+indent, line[open+1:end]
	items := cutAt(body, ", ")
	switch isCall := line[open] == '(' && open > 0 && line[open-1] != ' '; {
	case len(items) > 1 && (!isCall || !fits(inner, body)):
		for _, item := range items {
			b.wrap(inner, item+",")
		}
	case fits(inner, body):
		b.wrap(inner, body)
	default:
		b.operands(inner, body)
	}
	b.text.WriteString(margin + line[end:] + "\n")
}

// operands gives each operand of an expression's weakest operator a line.
func (b *Block) operands(margin, expression string) {
	operator := " and "
	if len(cutAt(expression, operator)) == 1 {
		operator = " + "
	}
	for i, operand := range cutAt(expression, operator) {
		if i > 0 {
			operand = operator[1:] + operand
		}
		b.wrap(margin, operand)
	}
}

// breakingPoint returns the outermost brackets at which to break a line: the last that open within
// the width and hold something. It returns -1 where the line fits or has none.
func breakingPoint(margin, line string) (open, end int) {
	open = -1
	if fits(margin, line) {
		return open, end
	}
	depth, start := 0, 0
	for i, c := range []byte(blanked(line, false)) {
		switch c {
		case '(', '[', '{':
			if depth++; depth == 1 {
				start = i
			}
		case ')', ']', '}':
			depth--
			subscript := c == ']' && start > 0 && line[start-1] != ' ' && line[start-1] != '='
			if depth == 0 && i > start+1 && !subscript && (open < 0 || fits(margin, line[:start+1])) {
				open, end = start, i
			}
		}
	}
	return open, end
}

// cutAt splits code at a separator, outside brackets and strings.
func cutAt(code, separator string) []string {
	var parts []string
	shape, depth, start := blanked(code, false), 0, 0
	for i := range len(shape) {
		switch {
		case strings.ContainsRune("([{", rune(shape[i])):
			depth++
		case strings.ContainsRune(")]}", rune(shape[i])):
			depth--
		case depth == 0 && i >= start && strings.HasPrefix(shape[i:], separator):
			parts, start = append(parts, code[start:i]), i+len(separator)
		}
	}
	return append(parts, code[start:])
}
