package schema

import (
	"fmt"
	"slices"
	"strings"

	"webworks/selectors/nearest"
)

// otherWords are names from other tools that no spelling distance would connect with ours.
var otherWords = map[string]string{
	"goto": "navigate", "open": "navigate", "visit": "navigate", "dblclick": "doubleClick", "input": "fill",
	"tap": "click", "submit": "click", "reload": "refresh", "sleep": "wait", "expect": "assert",
	"verify": "assert", "scrape": "extract", "foreach": "each", "goback": "back", "locator": "selector",
	"description": "notes", "comment": "notes", "url": "start_url", "index": "nth",
}

// explain reports, in our own words, how a value breaks one keyword of the schema.
func (d *document) explain(n, keyword *node, olderVersion bool) {
	rule := keyword.parent
	switch keyword.name {
	case "additionalProperties":
		known := rule.get("properties")
		for _, name := range n.names {
			if known.get(name) == nil {
				d.reportName(n.get(name), fmt.Sprintf("unknown field %.80q%s", name, fieldHint(name, known)))
			}
		}
	case "required":
		for _, name := range texts(keyword) {
			if n.get(name) == nil {
				d.reportValue(n, missingField(name, rule, olderVersion))
			}
		}
	case "enum":
		d.reportValue(n, notListed(n, texts(keyword)))
	case "type":
		d.reportValue(n, wrongType(n, texts(keyword)))
	case "minimum":
		d.reportValue(n, fmt.Sprintf("must be at least %s, not %.40s", keyword, n))
	case "maximum":
		d.reportValue(n, fmt.Sprintf("must be at most %s, not %.40s", keyword, n))
	default:
		d.reportValue(n, "must not be empty")
	}
}

// texts returns a list of strings, or a single one as a list.
func texts(n *node) []string {
	if n.is(kindString) {
		return []string{n.text}
	}
	var list []string
	for _, item := range n.list() {
		list = append(list, item.String())
	}
	return list
}

func hint(written string, names []string) string {
	if ours := otherWords[nearest.Fold(written)]; slices.Contains(names, ours) {
		written = ours
	}
	return nearest.Hint(written, names)
}

// fieldHint also finds a field that was written one level too high.
func fieldHint(name string, known *node) string {
	var homes []string
	for _, home := range known.names {
		if known.get(home).get("properties").get(name) != nil {
			homes = append(homes, home)
		}
	}
	if len(homes) == 1 {
		return fmt.Sprintf("; it belongs inside %q", homes[0])
	}
	return hint(name, known.names)
}

func missingField(name string, rule *node, olderVersion bool) string {
	if olderVersion {
		return fmt.Sprintf(`%q is missing; add it, or set "version" to "1.2", where it is optional`, name)
	}
	about := strings.TrimSuffix(rule.get("properties").get(name).get("description").String(), ".")
	return fmt.Sprintf("%q is missing: %s", name, strings.ToLower(about[:1])+about[1:])
}

func notListed(n *node, allowed []string) string {
	switch {
	case !n.is(kindString):
		return "must be one of these texts: " + strings.Join(allowed, ", ")
	case n.name == "version":
		return fmt.Sprintf("unknown version %.80q; use one of: %s", n.text, strings.Join(allowed, ", "))
	case n.name == "action":
		return fmt.Sprintf("unknown action %.80q%s", n.text, hint(n.text, allowed))
	}
	return fmt.Sprintf("unknown value %.80q%s", n.text, hint(n.text, allowed))
}

func wrongType(n *node, allowed []string) string {
	words := map[string]string{
		"string": "a text", "number": "a number", "integer": "a whole number", "boolean": "true or false",
		"object": "an object {…}", "array": "a list […]",
	}
	for i, name := range allowed {
		allowed[i] = words[name]
	}
	found := n.text
	switch n.kind {
	case kindString:
		found = "a text in quotes"
	case kindObject:
		found = "an object"
	case kindList:
		found = "a list"
	case kindNull:
		found = "null; give a value or leave it out"
	}
	if n.name == "target" && n.is(kindString) {
		found += `; write {"selector": …}`
	}
	return fmt.Sprintf("must be %s, not %.60s", strings.Join(allowed, " or "), found)
}
