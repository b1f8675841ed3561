package live

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"webworks/internal/step"
)

// A text is told if it has between minTold and maxTold bytes, and a longer name is cut.
const (
	minTold = 4
	maxTold = 80
)

// newPage spells what a new page offers and says. It leaves out its footer, its longer prose, and each link that the
// last page had too or that has been told already. Where the address has changed, it also leaves out the last page's
// texts and the header that both share.
func newPage(before, after []step.Line, moved bool) (text []string) {
	had, told := map[string]bool{}, map[string]bool{}
	for _, line := range before {
		had[wording(line)] = true
	}
	after = abridged(withoutFooter(after), func(step.Line) bool { return true })
	inHeader, announcedBelow := moved, -1
	for i, line := range after {
		if line.Depth <= announcedBelow {
			announcedBelow = -1
		}
		if line.Role == "alert" || line.Role == "status" {
			announcedBelow = line.Depth
		}
		announced, words := announcedBelow >= 0, wording(line)
		if !worthTelling(after, i, announced) {
			continue
		}
		link := line.Role == "link" || line.Role == "menu" && line.Name != ""
		inHeader = inHeader && (link || had[words] && !isField(line) && line.Role != "heading")
		plain := line.Role == "text" && !announced
		known := had[words] && (link || inHeader && !announced || plain && moved)
		if known || told[words] {
			continue
		}
		// Links with no address of their own, such as one in each row, may each do something else.
		told[words] = link && leadsAway(line)
		text = append(text, "+"+briefly(line).String()[1:])
	}
	return text
}

// wording is the part of a line that is compared with the lines of another page.
func wording(line step.Line) string {
	return line.Role + " " + line.Name + " " + line.Hint + " " + line.URL
}

func leadsAway(line step.Line) bool {
	return line.URL != "" && line.URL[0] != '#' && !strings.HasPrefix(line.URL, "javascript:")
}

func briefly(line step.Line) step.Line {
	line.Name = shorten(line.Name, maxTold)
	if line.Name != "" {
		line.URL = ""
	}
	if line.Role == "heading" && !line.Interactive {
		line.States, line.Ref = nil, ""
	}
	return line
}

func withoutFooter(lines []step.Line) (kept []step.Line) {
	for i := 0; i < len(lines); i++ {
		if line := lines[i]; line.Role == "contentinfo" || line.Role == "group" && strings.EqualFold(line.Name, "footer") {
			i += len(below(lines, i))
		} else {
			kept = append(kept, line)
		}
	}
	return kept
}

func worthTelling(lines []step.Line, i int, announced bool) bool {
	switch line := lines[i]; line.Role {
	case "text", "cell":
		// A label is told with its control.
		labels := func(other step.Line) bool { return calledBy(other, line.Name) }
		short := len(line.Name) >= minTold && len(line.Name) <= maxTold
		labelled := slices.ContainsFunc(lines[max(0, i-2):min(len(lines), i+3)], labels)
		return announced || short && !labelled && !continuesLink(lines, i)
	case "generic", "link":
		return line.Name+line.Hint != "" || leadsAway(line)
	default:
		return line.Interactive || line.Role == "heading" || strings.Contains(line.Role, "dialog")
	}
}

// continuesLink reports whether a text is the rest of a sentence that a link began, as in a timeline. Alone it says
// little, and the link may not be told. A single word is more likely a state, such as "failed".
func continuesLink(lines []step.Line, i int) bool {
	first, _ := utf8.DecodeRuneInString(lines[i].Name)
	afterLink := i > 0 && lines[i-1].Role == "link" && lines[i-1].Depth == lines[i].Depth
	return afterLink && unicode.IsLower(first) && strings.Contains(lines[i].Name, " ")
}
