package live

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"webworks/schema"
)

var (
	bareRef = regexp.MustCompile(`^(@|\[ref=)?(e\d+)\]?$`)
	// foreignKind matches the selectors of tools that drive mobile and desktop applications.
	foreignKind = regexp.MustCompile(`(?i)^-?((?:android|ios|uia|ax)\w*(?:[ _-]\w+)*|uiautomator|accessibility[ _-]?id|resource[ _-]?id|content[ _-]?desc|` +
		`automation[ _-]?id|control[ _-]?type|class[ _-]?chain|predicate|window|image|ocr)=`)
)

// NewStep makes a step of an action and its words: a selector and then values or, for an action
// with no element, the value first. verify is JSON, or empty.
func NewStep(action string, words []string, verify json.RawMessage) (*schema.Step, []schema.Problem) {
	switch {
	case len(words) == 0:
		return stepOf(action, "", nil, verify)
	case !valueComesFirst(foldAction(action), words):
		return stepOf(action, words[0], words[1:], verify)
	case len(words) == 1:
		return stepOf(action, "", words, verify)
	}
	return stepOf(action, words[1], slices.Concat(words[:1], words[2:]), verify)
}

func foldAction(action string) string {
	return strings.ToLower(strings.NewReplacer("_", "", "-", "").Replace(action))
}

func stepOf(action, selector string, values []string, verify json.RawMessage) (*schema.Step, []schema.Problem) {
	target, s, name := map[string]any{}, map[string]any{"action": action}, foldAction(action)
	if selector != "" {
		target["selector"] = Selector(selector)
	}
	switch {
	case len(values) == 0:
	case len(values) > 1 && name != "select" && name != "upload":
		return nil, []schema.Problem{{Message: fmt.Sprintf("%s is given too many words. Put a text with spaces in quotes", action)}}
	case name == "drag":
		target["to"] = Selector(values[0])
	case name == "extract" && selector != "":
		target["attribute"] = values[0]
	case name == "download" && selector != "":
		s["save_as"] = values[0]
	case len(values) == 1:
		s["value"] = values[0]
	default:
		s["value"] = values
	}
	if s["target"] = target; len(verify) > 0 {
		parsed, problems := schema.ParseVerify(verify)
		if len(problems) > 0 {
			return nil, problems
		}
		s["verify"] = parsed
	}
	data, err := json.Marshal(s)
	if err != nil {
		return nil, []schema.Problem{{Message: err.Error()}}
	}
	parsed, problems := schema.ParseStep(data)
	for i := range problems {
		problems[i].File, problems[i].Line, problems[i].Column = "", 0, 0 // The caller wrote no JSON.
	}
	return &parsed, problems
}

var distance = regexp.MustCompile(`(?i)^(top|bottom|up|down|-?\d+)$`)

func valueComesFirst(action string, words []string) bool {
	switch action {
	case "navigate", "press", "switchtab", "closetab":
		return true
	case "search":
		return len(words) == 1
	case "scroll", "wait":
		return len(words) == 1 && distance.MatchString(words[0])
	case "extract":
		return len(words) == 1 && (words[0] == "url" || words[0] == "title")
	case "download":
		return len(words) == 1 && strings.Contains(words[0], "://") && !strings.Contains(strings.SplitN(words[0], ":", 2)[0], "=")
	}
	return false
}

// Selector lets a ref be written as a snapshot shows it, or bare.
func Selector(written string) string { return bareRef.ReplaceAllString(written, "ref=$2") }

func checkKind(selector string) error {
	if m := foreignKind.FindStringSubmatch(selector); m != nil {
		return invalid("%s is a selector for mobile or desktop applications, and webworks drives web pages only. Use role=, label=, text= or css=", m[1])
	}
	return nil
}

// DialogAnswer reads "accept", "dismiss", or the text for a prompt.
func DialogAnswer(answer string) *schema.Dialog {
	if answer == "accept" || answer == "dismiss" {
		return &schema.Dialog{Accept: answer == "accept"}
	}
	return &schema.Dialog{Accept: true, Text: &answer}
}
