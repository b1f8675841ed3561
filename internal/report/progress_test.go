package report

import (
	"testing"

	"webworks/schema"
)

type writes []string

func (w *writes) Write(p []byte) (int, error) {
	*w = append(*w, string(p))
	return len(p), nil
}

func TestStepReports(t *testing.T) {
	passed := schema.StepResult{
		ID: "email", Action: schema.ActFill, Status: schema.Passed, Profile: schema.Balanced, DurationMS: 9.4, Element: `textbox "Email"`,
		Selector: &schema.SelectorUse{Kind: "label", Value: "Email"}, Evidence: []schema.Evidence{{Check: "value", Passed: true, Expected: "a", Observed: "a"}},
	}
	failed := schema.StepResult{ID: "look", Action: schema.ActAssert, Status: schema.Failed, Category: schema.VerificationFailed, Attempts: 2,
		Evidence: []schema.Evidence{{Check: "text_contains", Expected: "Sale"}}}
	all := schema.ResponseQuality{FixGrammar: true, StrictFormat: true, ConciseStepReports: true}
	for _, c := range []struct {
		quality    schema.ResponseQuality
		step       schema.StepResult
		next, want string
	}{
		{all, passed, "pay", `Action: Step email ran fill on textbox "Email".
Tool: The browser used label=Email (balanced, 9 ms).
Verification: It passed: the field holds "a".
Next: Step pay follows.
`},
		{all, failed, "", `Action: Step look tried assert.
Tool: The browser was used (2 attempts, 0 ms).
Verification: It failed with verification_failed: text_contains failed (expected "Sale").
Next: The run stops here.
`},
		{schema.ResponseQuality{StrictFormat: true}, passed, "", `Action: email, fill on textbox "Email"
Tool: label=Email, balanced, 9 ms
Verification: passed: value ok
  value passed (expected "a", observed "a")
Next: end
`},
		{schema.ResponseQuality{FixGrammar: true, ConciseStepReports: true}, schema.StepResult{ID: "a", Action: schema.ActClick, Status: schema.Skipped}, "b",
			"Step a did not run click. It is skipped.\n"},
	} {
		var got writes
		NewProgress(&got, c.quality).Step(c.step, c.next)
		if len(got) != 1 || got[0] != c.want {
			t.Errorf("got %q\nwant %q", got, c.want)
		}
	}
	var got writes
	NewProgress(&got, all).Understanding(schema.Understanding{URL: "u", Title: "Sign in", PageType: "login", LoginWall: true, Actions: []string{"Go"}})
	if want := "Understanding: The login page \"Sign in\" at u offers 1 action and 0 fields. It asks for a sign-in.\n"; got[0] != want {
		t.Errorf("got %q", got)
	}
}
