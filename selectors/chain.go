package selectors

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// rank returns a kind's place in the order, or 0 for an unknown kind.
func rank(kind Kind) int {
	switch kind {
	case Role, Aria:
		return 1
	case Data, ID, Name, CSS:
		return 2
	case Label, Placeholder, Alt, Title:
		return 3
	case XPath:
		return 4
	case Text:
		return 5
	case Coords, Ref:
		return 6
	}
	return 0
}

// lastRank is for plain words read as CSS: "Address" should find its field before an <address>.
const lastRank = 7

type ranked struct {
	Candidate
	rank int
}

// Chain returns the candidates of the written selectors in the order in which they are tried.
// Candidates of one rank keep their written order.
func Chain(written []string) ([]Candidate, error) {
	var all []ranked
	for i, selector := range written {
		found, err := parse(selector)
		if err != nil {
			return nil, fmt.Errorf("selector %.200q: %w", selector, err)
		}
		for _, c := range found {
			c.Source = i
			c.rank = cmp.Or(c.rank, rank(c.Kind))
			all = append(all, c)
		}
	}
	slices.SortStableFunc(all, func(a, b ranked) int { return a.rank - b.rank })
	chain := make([]Candidate, len(all))
	for i, c := range all {
		chain[i] = c.Candidate
	}
	return chain, nil
}

// split returns a selector's kind, which is empty for bare text, and its value.
func split(selector string) (Kind, string) {
	selector = trim(selector)
	if kind, value, ok := strings.Cut(selector, "="); ok && rank(Kind(kind)) > 0 {
		return Kind(kind), trim(value)
	}
	return "", selector
}

// trim leaves other white space alone, which CSS counts as part of a name.
func trim(s string) string { return strings.Trim(s, " \t\r\n\f") }

var errEmpty = errors.New("it is empty; say what to look for, as in text=Save")

func parse(selector string) ([]ranked, error) {
	if links := links(selector); links != nil {
		return joined(selector, links)
	}
	kind, value := split(selector)
	if kind == "" {
		return parseBare(value)
	}
	c, err := parseKind(kind, value)
	return []ranked{{Candidate: c}}, err
}

func parseKind(kind Kind, written string) (Candidate, error) {
	c := Candidate{Kind: kind}
	if kind == Data {
		c.Attribute, written = splitData(written)
	}
	quoted := c.readText(written)
	if strings.TrimSpace(c.Value) == "" {
		return c, errEmpty
	}
	if !quoted && matchesInPart(kind) {
		// A value that does not parse as a regular expression is taken as text.
		plain, start, end := cutMarks(written)
		if p, _ := readPattern(plain); p != nil {
			c.Value, c.Pattern, c.WordStart, c.WordEnd = textOfPattern(plain), p, start, end
		}
	}
	switch kind {
	case Role:
		return parseRole(c.Value)
	case CSS:
		return parseCSS(c)
	case XPath:
		return c, balanced(c.Value, XPath)
	case Coords:
		return parseCoords(c)
	}
	return c, nil
}

// readText sets the value, and how it matches, from a text that may be in quotes.
func (c *Candidate) readText(written string) (quoted bool) {
	c.Value, c.Whole, quoted = literal(written)
	if quoted && !c.Whole {
		written, c.WordStart, c.WordEnd = cutMarks(written)
		c.Value, _, _ = literal(written)
	}
	return quoted
}

func parseCSS(c Candidate) (Candidate, error) {
	err := checkCSS(c.Value)
	if err == nil {
		c.Path, err = cssPath(c.Value)
	}
	if c.Path != nil {
		c.Value, _, _ = cutMarks(c.Value)
	}
	return c, err
}

// pattern puts off compiling, so that commands which read no selector do not pay for it.
func pattern(expr string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}

var (
	dataAttribute = pattern(`(?s)^([A-Za-z_][\w:.-]*)=(.*)$`)
	decimal       = pattern(`^\d{1,7}(?:\.\d+)?$`)
)

func splitData(written string) (attribute, value string) {
	if m := dataAttribute().FindStringSubmatch(written); m != nil {
		return m[1], trim(m[2])
	}
	return "", written
}

func parseCoords(c Candidate) (Candidate, error) {
	x, y, _ := strings.Cut(c.Value, ",")
	x, y = trim(x), trim(y)
	if !decimal().MatchString(x) || !decimal().MatchString(y) {
		return c, errors.New("coords takes two numbers from 0 up, in viewport pixels, as in coords=100,200")
	}
	c.X, _ = strconv.ParseFloat(x, 64) // The pattern admits only numbers.
	c.Y, _ = strconv.ParseFloat(y, 64)
	return c, nil
}

// WithKind joins a target's selector and selector_type. Task files often give a type that says
// what the selector goes by rather than how it is written, such as "id" for "#save".
func WithKind(kind Kind, selector string) string {
	own, value := split(selector)
	isCode := kind == CSS || kind == XPath || kind == Role
	switch {
	case own == kind, own != "" && isCode:
		return selector
	case own == "" && kind == ID && strings.HasPrefix(value, "#"),
		own == "" && kind != Text && kind != XPath && namesAttribute(kind, value):
		return string(CSS) + "=" + selector
	}
	return string(kind) + "=" + selector
}

// namesAttribute reports whether a value is CSS such as [aria-label="Save"] for its kind.
func namesAttribute(kind Kind, value string) bool {
	return (strings.Contains(value, "["+string(kind)) || kind == Label && strings.Contains(value, "[aria-label")) &&
		strings.Contains(value, "=") && cssStart().MatchString(value)
}
