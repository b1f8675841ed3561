package selectors

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

var (
	testID  = pattern(`^data-[\w-]+=`)
	keyword = pattern(`^(?:nth=|visible=|internal:|data-[\w-]+=|\.\.|//)`)
)

// splitOutside splits s at each separator that stands outside quotes and brackets. An apostrophe
// inside a word opens no quote.
func splitOutside(s, separator string) []string {
	var parts []string
	from, depth := 0, 0
	for i := 0; i < len(s); i++ {
		switch c := s[i]; {
		case c == '\\':
			i++
		case (c == '"' || c == '\'') && (i == 0 || strings.IndexByte("=(~,> ", s[i-1]) >= 0):
			i = max(i, stringEnd(s, i, CSS))
		case c == '(' || c == '[':
			depth++
		case c == ')' || c == ']':
			depth = max(0, depth-1)
		case depth == 0 && strings.HasPrefix(s[i:], separator):
			parts, from = append(parts, trim(s[from:i])), i+len(separator)
			i = from - 1
		}
	}
	return append(parts, trim(s[from:]))
}

// links returns the parts of a selector that is joined with >>, or nil. In a text such as
// "Home >> Products" it joins nothing.
func links(selector string) []string {
	parts := splitOutside(selector, ">>")
	kind, _ := split(parts[0])
	isCode := kind == CSS || kind == XPath || kind == Role || kind == "" && surelyCSS(parts[0])
	if len(parts) == 1 || !isCode && slices.ContainsFunc(parts[1:], func(p string) bool { return !surelyLink(p) }) {
		return nil
	}
	return parts
}

func surelyLink(part string) bool {
	kind, value := split(part)
	_, _, quoted := literal(value)
	return kind != "" || quoted || keyword().MatchString(part) || slices.Contains(tagNames, part) || surelyCSS(part)
}

// spellLink gives a link the kind that it has without saying so.
func spellLink(link string) string {
	kind, value := split(link)
	_, _, quoted := literal(value)
	switch {
	case kind != "", strings.HasPrefix(link, "nth="), strings.HasPrefix(link, "visible="):
		return link
	case quoted:
		return "text=" + link
	case testID().MatchString(link):
		return "data=" + link
	case xpathStart().MatchString(link), strings.HasPrefix(link, ".."):
		return "xpath=" + link
	}
	return "css=" + link
}

func parsePath(links []string) ([]Stage, error) {
	path := make([]Stage, len(links))
	for i, link := range links {
		var err error
		if path[i], err = parseLink(link, i == 0); err != nil {
			return nil, fmt.Errorf("in part %d of those joined with >>: %w", i+1, err)
		}
	}
	return path, nil
}

func parseLink(link string, first bool) (Stage, error) {
	kind, value := split(spellLink(link))
	switch {
	case strings.HasPrefix(link, "internal:"):
		return Stage{}, errors.New(`internal: is not a kind of selector; write one such as role=button[name="Save"] or label=Email`)
	case kind == Coords || kind == Ref:
		return Stage{}, fmt.Errorf("%s must stand alone", kind)
	case kind == XPath && !first && strings.HasPrefix(value, "/"):
		value = "." + value
	case kind == "" && first:
		return Stage{}, errors.New("a selector must come first")
	case link == "visible=true":
		return Stage{Visible: true}, nil
	case kind == "":
		n, err := strconv.Atoi(strings.TrimPrefix(link, "nth="))
		if err != nil {
			return Stage{}, errors.New("write visible=true, or nth= and a whole number: 0 is the first, -1 the last")
		}
		return Stage{Nth: &n}, nil
	}
	c, err := parseKind(kind, value)
	return Stage{Find: &c}, err
}

// joined returns the candidates of a selector with >>. One that could be a text is that first.
func joined(selector string, links []string) ([]ranked, error) {
	path, err := parsePath(links)
	if err != nil {
		return nil, err
	}
	kind, value := split(selector)
	if kind == "" {
		code := ranked{Candidate{Kind: CSS, Value: value, Path: path}, lastRank}
		return append(asEveryText(Candidate{Value: value}, ranked{}), code), nil
	}
	value, _, _ = cutMarks(value)
	return []ranked{{Candidate: Candidate{Kind: kind, Value: value, Path: path}}}, nil
}

// path fills each link by itself, so that no value can add one.
func (v *values) path(links []string) (string, error) {
	filled := make([]string, len(links))
	for i, link := range links {
		link = spellLink(link)
		kind, _ := split(link)
		var err error
		switch {
		case !strings.Contains(link, hole):
			filled[i] = links[i]
		case kind == "":
			filled[i] = v.put(link)
			if !digits().MatchString(strings.TrimPrefix(filled[i], "nth=")) {
				err = errors.New("only a whole number can be put into nth=")
			}
		default:
			filled[i], err = v.selector(link, true)
		}
		if err != nil {
			return "", err
		}
	}
	return strings.Join(filled, " >> "), nil
}
