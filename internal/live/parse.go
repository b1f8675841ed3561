package live

import (
	"encoding/json"
	"fmt"
	"regexp"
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
	target, s := map[string]any{}, map[string]any{"action": action}
	name := strings.ToLower(strings.NewReplacer("_", "", "-", "").Replace(action))
	if len(words) > 0 && valueComesFirst(name, words) {
		if s["value"], words = words[0], words[1:]; len(words) > 0 {
			target["selector"], words = Selector(words[0]), words[1:]
		}
	} else if len(words) > 0 {
		target["selector"], words = Selector(words[0]), words[1:]
	}
	switch {
	case len(words) == 0:
	case s["value"] != nil || len(words) > 1 && name != "select" && name != "upload":
		return nil, []schema.Problem{{Message: fmt.Sprintf("%s is given too many words. Put a text with spaces in quotes", action)}}
	case name == "drag":
		target["to"] = Selector(words[0])
	case name == "extract":
		target["attribute"] = words[0]
	case name == "download":
		s["save_as"] = words[0]
	case len(words) == 1:
		s["value"] = words[0]
	default:
		s["value"] = words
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
