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
		if selector, err = fill.selector(selector); err != nil {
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

func (v *values) selector(template string) (selector string, err error) {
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
		return v.text(kind, written)
	}
	if _, _, quoted := literal(selector); quoted && err == nil {
		err = fmt.Errorf("it is only a quoted string, which is no %s selector", kind)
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
	return quoteAs(v.put(text), whole), nil
}

func quoteAs(text string, whole bool) string {
	if whole {
		return Quote(text)
	}
	return "~" + Quote(text)
}

func (v *values) text(kind Kind, written string) (string, error) {
	c, err := parseKind(kind, written)
	if err != nil {
		return "", err
	}
	prefix := string(kind) + "="
	if c.Attribute != "" {
		prefix += c.Attribute + "="
	}
	text := v.put(c.Value)
	// Quotes are added only where they are needed, since people read the result.
	plain, err := parseKind(split(prefix + text))
	if err == nil && !c.Whole && plain.Value == text && plain.Attribute == c.Attribute {
		return prefix + text, nil
	}
	return prefix + quoteAs(text, c.Whole), nil
}

func (v *values) role(template string) (string, error) {
	selector, attributes, err := splitRole(template)
	if err != nil {
		return "", err
	}
	misplaced := strings.Contains(selector, hole)
	for _, a := range attributes {
		misplaced = misplaced || strings.Contains(a.key, hole)
		value := v.put(a.value)
		if value != a.value && !misplaced {
			if strings.TrimSpace(value) == "" {
				return "", fmt.Errorf("what is put into [%s] is empty", a.key)
			}
			if new(Candidate).setRoleAttribute(roleAttribute{a.key, value}) != nil {
				return "", fmt.Errorf("what is put into [%s] is not one of its values", a.key)
			}
		}
		selector += "[" + a.key + "=" + Quote(value) + "]"
	}
	if misplaced {
		return "", errors.New(`a value can stand only after an = in a role selector, as in role=button[name="${var:x}"]`)
	}
	return selector, nil
}
