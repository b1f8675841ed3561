package live

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"webworks/runner"
	"webworks/schema"
)

// Tool is a verb as a model is offered it. No tool can confirm a side effect.
type Tool struct {
	Name, Description string
	Parameters        []Parameter
	// ReadOnly says that it changes neither the page nor a file.
	ReadOnly bool
}

// Parameter is one of a tool's arguments. Type is JSON Schema's, or "strings" for a list of them.
type Parameter struct {
	Name, Type, Description string
	Required                bool
}

// Schema returns the JSON Schema of the tool's arguments.
func (t Tool) Schema() map[string]any {
	properties, required := map[string]any{}, []string{}
	for _, p := range t.Parameters {
		property := map[string]any{"type": p.Type, "description": p.Description}
		if p.Type == "strings" {
			property["type"], property["items"] = "array", map[string]any{"type": "string"}
		}
		if properties[p.Name] = property; p.Required {
			required = append(required, p.Name)
		}
	}
	return map[string]any{"type": "object", "properties": properties, "required": required, "additionalProperties": false}
}

// Decode reads a call's arguments into a struct, and says what is wrong with them in a model's terms.
func (t Tool) Decode(arguments json.RawMessage, into any) error {
	if len(bytes.TrimSpace(arguments)) == 0 {
		arguments = json.RawMessage("{}")
	}
	var given map[string]json.RawMessage
	var names []string
	err := json.Unmarshal(arguments, &given)
	for _, p := range t.Parameters {
		if names = append(names, p.Name); p.Required && given[p.Name] == nil && err == nil {
			err = fmt.Errorf("%s is missing", p.Name)
		}
		delete(given, p.Name)
	}
	for name := range given {
		err = fmt.Errorf("there is no argument %q", name)
	}
	if err == nil {
		err = json.Unmarshal(arguments, into)
	}
	if err != nil {
		return fmt.Errorf("the arguments cannot be used: %w. Call %s again with a JSON object of: %s", err, t.Name, strings.Join(names, ", "))
	}
	return nil
}

const (
	selectorHelp = `ref=e12 from a snapshot, role=button[name="Save"], label=Email, text=Save, css=…, or bare text`
	// VerifyHelp describes a condition to a model.
	VerifyHelp = "A condition; all its keys must hold: url_contains, title_contains, text_contains, text_absent, element_visible, element_hidden, element_count {selector, equals|min|max}"
)

// Tools returns the verbs of a live session.
func Tools() []Tool {
	selector := Parameter{"selector", "string", selectorHelp, true}
	return []Tool{
		{"open", "Open a page in a live session, and learn what it offers.", []Parameter{
			{"url", "string", "The address", true}, {"goal", "string", "What the session is for", false},
			{"done_when", "object", VerifyHelp + ". It is locked, and close checks it", false}, {"allow", "strings", "The hosts to keep to", false},
		}, false},
		{"snapshot", "The page's outline, with a ref for each element. An act says what it changed, so this is seldom needed.", []Parameter{
			{"interactive", "boolean", "Only what can be acted on", false}, {"within", "string", "Only this selector", false},
			{"diff", "boolean", "Only what has changed", false}, {"max_bytes", "integer", "Default 20000", false}, {"page", "integer", "A later part of a long outline", false},
		}, true},
		{"act", "Take one verified action, and learn what it changed. A side effect is only drafted: it waits for the user.", []Parameter{
			{"action", "string", "click, doubleClick, rightClick, fill, type, clear, search, press, select, check, uncheck, hover, focus, scroll, drag, upload, download, extract, wait, assert, navigate, back, forward, refresh, switch_tab or close_tab", false},
			{"selector", "string", selectorHelp, false},
			{"value", "string", "The text, option, key, URL, file or drop target. Write a secret as ${env:NAME}", false},
			{"verify", "object", VerifyHelp, false}, {"dialog", "string", "For a confirm or prompt: accept, dismiss, or the text", false},
			{"step", "object", "In place of the others, a whole step of a task file", false},
			{"again", "boolean", "A side effect that was left in doubt did not happen", false},
		}, false},
		{"read", "One value of the page.", []Parameter{
			{"what", "string", "text, value, attribute, title, url or result", true}, {"selector", "string", selectorHelp, false}, {"name", "string", "The attribute", false},
		}, true},
		{"check", "Whether a condition holds.", []Parameter{{"verify", "object", VerifyHelp, true}}, true},
		{"locate", "Every match of a selector, with its ref.", []Parameter{selector}, true},
		{"describe", "One element in detail, with the best selectors for it.", []Parameter{selector}, true},
		{"screenshot", "Save a picture of the page.", []Parameter{{"file", "string", "Where to", false}, {"mask", "strings", "Selectors to paint over", false}}, false},
		{"state", "The URL, tabs, frames, dialog and storage.", []Parameter{
			{"save", "string", "Write the cookies and storage to this file", false}, {"restore", "string", "Take them from this file", false},
		}, false},
		{"save", "Write the actions that passed as a task that replays with no model.", []Parameter{{"path", "string", "The file", true}}, false},
		{"close", "End the session, where its goal holds.", []Parameter{{"force", "boolean", "End it in any case", false}}, false},
	}
}

type toolArguments struct {
	Session, URL, Goal, Within, Action, Selector, Dialog, What, Name, File, Save, Restore, Path string
	Allow, Mask                                                                                 []string
	Interactive, Diff, Again, Force                                                             bool
	Page                                                                                        int
	MaxBytes                                                                                    int             `json:"max_bytes"`
	DoneWhen                                                                                    json.RawMessage `json:"done_when"`
	Verify, Step                                                                                json.RawMessage
	Value                                                                                       schema.Value
}

// Command turns a call of the tool into a command.
func (t Tool) Command(arguments json.RawMessage) (c Command, err error) {
	var a toolArguments
	if err := t.Decode(arguments, &a); err != nil {
		return c, err
	}
	c = Command{
		Verb: Verb(t.Name), Session: a.Session, URL: a.URL, Goal: a.Goal, Allow: a.Allow, Consent: runner.Consent{Again: a.Again},
		Selector: cmp.Or(a.Selector, a.Within), What: a.What, Name: a.Name, Interactive: a.Interactive, Diff: a.Diff, MaxBytes: a.MaxBytes, Page: a.Page,
		File: cmp.Or(a.Restore, a.Save, a.File, a.Path), Restore: a.Restore != "", Mask: a.Mask, Force: a.Force,
	}
	var problems []schema.Problem
	if condition := slices.Concat(a.DoneWhen, a.Verify); c.Verb == Act {
		c.Step, problems = a.step()
	} else if len(condition) > 0 {
		c.Verify, problems = schema.ParseVerify(condition)
	}
	if len(problems) > 0 {
		return c, fmt.Errorf("%s. Call %s again", strings.TrimSuffix(problems[0].Message, "."), t.Name)
	}
	return c, nil
}

func (a toolArguments) step() (s *schema.Step, problems []schema.Problem) {
	switch {
	case (a.Action == "") == (a.Step == nil):
		return nil, []schema.Problem{{Message: "give either action or step"}}
	case a.Step != nil:
		whole, bad := schema.ParseStep(a.Step)
		s, problems = &whole, bad
	default:
		s, problems = stepOf(a.Action, a.Selector, a.Value, a.Verify)
	}
	if len(problems) > 0 {
		return nil, problems
	}
	if s.SideEffect == schema.NoEffect {
		return nil, []schema.Problem{{Message: "side_effect: none would skip the user's confirmation, and is not allowed here"}}
	}
	if a.Dialog != "" {
		s.Dialog = DialogAnswer(a.Dialog)
	}
	return s, nil
}
