package selectors

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Part is a piece of a selector: what its author wrote, or a value that is put in.
type Part struct {
	Text   string
	Filled bool
}

// hole stands for a value while the selector's structure is read. It is a Unicode noncharacter,
// which no text should hold, and which CSS takes as part of a name.
const hole = "\uFDD0"

// values are the texts that have yet to be put in, in order.
type values []string

func (v *values) next() string {
	first := (*v)[0]
	*v = (*v)[1:]
	return first
}

// put fills the holes in text with the values as they are.
func (v *values) put(text string) string {
	pieces := strings.Split(text, hole)
	for i := 1; i < len(pieces); i++ {
		pieces[i] = v.next() + pieces[i]
	}
	return strings.Join(pieces, "")
}

// Fill joins the parts into a selector that Chain accepts. The written parts alone decide its kind
// and structure; a value that cannot stand in its place is an error, which never repeats the value.
func Fill(parts []Part) (string, error) {
	var template strings.Builder
	var fill values
	for _, p := range parts {
		switch {
		case p.Filled:
			template.WriteString(hole)
			fill = append(fill, strings.ToValidUTF8(p.Text, "\uFFFD"))
		case strings.Contains(p.Text, hole) || strings.Contains(strings.ToLower(p.Text), `\ufdd0`):
			return "", errors.New("it holds the noncharacter U+FDD0; remove that")
		default:
			template.WriteString(p.Text)
		}
	}
	selector := template.String()
	if len(fill) > 0 {
		var err error
		if links := links(selector); links != nil {
			selector, err = fill.path(links)
		} else {
			selector, err = fill.selector(selector, false)
		}
		if err != nil {
			return "", err
		}
	}
	if _, err := parse(selector); err != nil {
		return "", err
	}
	return selector, nil
}

// Check reports what is wrong with a selector whatever is put into it.
func Check(parts []Part) error {
	try := func(sample string) error {
		trial := slices.Clone(parts)
		for i := range trial {
			if trial[i].Filled {
				trial[i].Text = sample
			}
		}
		_, err := Fill(trial)
		return err
	}
	err := try("1")
	if err != nil && try("true") == nil {
		return nil
	}
	return err
}

// selector fills one selector. In one that is linked to others, every text gets quotes.
func (v *values) selector(template string, linked bool) (selector string, err error) {
	kind, written := split(template)
	body, _, _ := literal(written)
	switch kind {
	case "":
		return v.bare(written)
	case Role:
		selector, err = v.role(body)
	case CSS:
		selector, err = v.css(body)
	case XPath:
		selector, err = v.xpath(body)
	case Coords:
		if slices.ContainsFunc(*v, func(s string) bool { return !decimal().MatchString(s) }) {
			return "", errors.New("only a number can be put into coords")
		}
		selector = v.put(body)
	default:
		return v.text(kind, written, linked)
	}
	if _, _, quoted := literal(selector); quoted && err == nil {
		err = fmt.Errorf("it is only a quoted string, which is not a valid %s selector", kind)
	}
	return string(kind) + "=" + selector, err
}

func (v *values) bare(written string) (string, error) {
	text, whole, quoted := literal(written)
	if !quoted {
		if _, err := asCode(text); err != nil {
			return "", err
		}
		if surelyXPath(text) {
			return v.xpath(text)
		}
		if surelyCSS(text) {
			return v.css(text)
		}
	}
	if whole {
		return Quote(v.put(text)), nil
	}
	return "~" + quoteWords(text, v.put(text)), nil
}

func (v *values) text(kind Kind, written string, linked bool) (string, error) {
	c, err := parseKind(kind, written)
	if err != nil {
		return "", err
	}
	prefix := string(kind) + "="
	if c.Attribute != "" {
		prefix += c.Attribute + "="
	}
	if c.Pattern != nil {
		filled, err := v.pattern(written)
		return prefix + filled, err
	}
	text := v.put(c.Value)
	start, end := marksFor(c.Value)
	switch {
	case c.Whole:
		return prefix + Quote(text), nil
	case matchesInPart(kind) && start+end != "":
		return prefix + "~" + quoteWords(c.Value, text), nil
	case !linked && needsNoQuotes(prefix, text):
		return prefix + text, nil
	}
	return prefix + "~" + Quote(text), nil
}

// needsNoQuotes reports whether text after a prefix such as "label=" reads as just that text.
// People read a filled selector, so it gets quotes only where they are needed.
func needsNoQuotes(prefix, text string) bool {
	found, err := parse(prefix + text)
	return err == nil && found[0].Value == text && found[0].Pattern == nil && found[0].Path == nil
}

func (v *values) role(template string) (string, error) {
	selector, attributes, err := splitRole(template)
	if err != nil {
		return "", err
	}
	misplaced := strings.Contains(selector, hole)
	for _, a := range attributes {
		misplaced = misplaced || strings.Contains(a.key, hole)
		if a.isPattern {
			filled, err := v.pattern(a.value)
			if err != nil {
				return "", err
			}
			selector += "[" + a.key + "=" + filled + "]"
			continue
		}
		value := v.put(a.value)
		if value != a.value && !misplaced {
			if strings.TrimSpace(value) == "" {
				return "", fmt.Errorf("what is put into [%s] is empty", a.key)
			}
			if new(Candidate).setRoleAttribute(roleAttribute{key: a.key, value: value}) != nil {
				return "", fmt.Errorf("what is put into [%s] is not one of its values", a.key)
			}
		}
		quoted := Quote(value)
		if a.key == "name" {
			quoted = quoteWords(a.value, value)
		}
		selector += "[" + a.key + "=" + quoted + "]"
	}
	if misplaced {
		return "", errors.New(`a value can stand only after an = in a role selector, as in role=button[name="${var:x}"]`)
	}
	return selector, nil
}
