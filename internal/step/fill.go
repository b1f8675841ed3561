package step

import (
	"cmp"
	"strings"

	"webworks/internal/action"
	"webworks/internal/page"
	"webworks/internal/page/script"
	"webworks/internal/step/failure"
	"webworks/internal/step/frames"
	"webworks/internal/step/verify"
	"webworks/schema"
)

var lineBreaks = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// fill is type, fill and clear.
func fill(a *attempt) error {
	value := lineBreaks.Replace(a.step.Value.Text())
	if a.step.Action == schema.ActClear {
		value = ""
	}
	if !a.hasTarget() {
		return typeAtCaret(a, value)
	}
	send := func(a *attempt) error {
		t, err := a.target(script.ForField)
		if err == nil {
			err = guardSecret(a, t, value)
		}
		if err != nil {
			return err
		}
		if t.Field.Kind == "select" {
			return fillSelect(a, t)
		}
		return a.send(t, func(tab *page.Tab) error { return enterText(a, tab, t, value) })
	}
	check := func(a *attempt, f *verify.Facts) ([]schema.Evidence, error) {
		if a.job.chosen != nil {
			return chosen(a, f)
		}
		e := valueEvidence(a, f, value)
		consumed := !e.Passed && consumedKeys(f)
		a.job.input.took = e.Passed || consumed
		if consumed && a.proven(f) {
			e.Passed, e.Observed = true, takenByPage
		}
		return []schema.Evidence{e}, nil
	}
	return a.act(send, didNotTake, proof{entered: true, typed: true, needsTarget: true, check: check})
}

// guardSecret makes a secret of what goes into a password field, and keeps a secret from a host that may not have it.
func guardSecret(a *attempt, t ready, value string) error {
	if t.Field.Password {
		a.report.Password = true
		a.rules.Secrets.Add(PasswordName(a.step.ID), value)
	}
	if a.job.Secret && !a.rules.Allow.AllowsSecret(t.URL, a.rules.StartURL) {
		return failure.Final(schema.DomainBlocked,
			"a secret is not typed into %s. Add its host to allowed_domains if it may have it", t.URL)
	}
	return nil
}

// fieldInFrame prepares the field of an editor that is drawn in a frame.
func fieldInFrame(a *attempt, frame ready) (ready, error) {
	inner := frames.Inside(a.ctx, frame.Element)
	if inner == nil {
		return frame, failure.New(schema.NotActionable, "the frame of %s has not loaded", frame.Label)
	}
	el, err := script.SoleField(a.ctx, inner)
	if err != nil {
		return frame, err
	}
	return a.prepare(el, script.ForField)
}

// takenByPage is what is observed of a control that acts on its input, and keeps none of it.
const takenByPage = "the page consumed the input, and verify holds, which it did not before"

// consumedKeys reports whether the page took the text without leaving it in the field, as a terminal does.
// A field that keeps a part of it is a mask that could not keep up, and may be typed into again.
func consumedKeys(f *verify.Facts) bool {
	seen := f.Activity
	if !seen.Received || seen.Missed != nil || f.Target == nil || f.Target.Value == nil {
		return false
	}
	if !seen.Typed {
		return seen.Reacted || seen.Socket || seen.Stored || *f.Target.Value == ""
	}
	return *f.Target.Value == "" && (seen.Reset || seen.Reacted || seen.Socket)
}

func enterText(a *attempt, tab *page.Tab, t ready, value string) error {
	if a.job.Secret && (t.Field.Kind == "boxes" || t.Field.Kind == "narrow") {
		script.ExpectSecret(t.Element)
	}
	typist := typist{
		ctx: a.ctx, tab: tab, field: t.Element, label: t.Label, kind: t.Field.Kind, empty: t.Field.Empty,
		byKeys: a.step.Action == schema.ActType, slowly: a.profile == schema.Deep,
	}
	err := typist.enter(value)
	if in := a.job.input; typist.kind != in.target.Field.Kind || typist.iso != "" {
		in.target.Field.Kind, in.iso = typist.kind, typist.iso
		a.setInput(in)
	}
	return err
}

// fillSelect chooses the option that the value names. An imported recording does not say whether
// the control that it changed was a field or a select.
func fillSelect(a *attempt, t ready) error {
	if traits := action.Of(a.step.Action); !traits.TypesText || traits.Submits {
		return failure.Final(schema.NotActionable, "%s is not a field that can be typed into. Use select", t.Label)
	}
	c, err := choicesOf(a.ctx, t)
	if err != nil {
		return err
	}
	return chooseNative(a, t, c)
}

// PasswordName is the name of the secret that a step typed into a password field.
func PasswordName(stepID string) string { return "password of step " + stepID }

// didNotTake reports whether the last attempt's value is missing, and not just its verify.
func didNotTake(a *attempt) bool { return !a.job.input.took }

func valueEvidence(a *attempt, f *verify.Facts, value string) schema.Evidence {
	e := schema.Evidence{Check: "value", Expected: value, Observed: "the field is gone"}
	t, field := f.Target, a.job.input.target.Field
	// A field that sends itself once it is full, as that of a code does, is judged as it was then.
	if t == nil && f.Activity.Entry != nil {
		t = &script.TargetState{Value: f.Activity.Entry, Password: field.Password}
	}
	if t == nil || t.Value == nil {
		return e
	}
	e.Observed = verify.ShownValue(t)
	switch {
	case field.Kind == "boxes" && field.Password:
		e.Passed = *t.Value == value || *t.Value == verify.Content(value)
	case field.Kind == "boxes":
		e.Passed = strings.EqualFold(*t.Value, value) || strings.EqualFold(*t.Value, verify.Content(value))
	case field.Password:
		e.Passed = *t.Value == value
	case field.Kind == "sections":
		e.Passed = *t.Value == cmp.Or(a.job.input.iso, value)
	case field.Kind == "rich" || field.Kind == "drawn":
		e.Passed = verify.Collapse(*t.Value) == verify.Collapse(value)
	default:
		e.Passed = verify.HoldsValue(value, *t.Value)
	}
	// Masking would not recognise a secret that the page has rewritten.
	if a.job.Secret && *t.Value != "" {
		e.Observed = "something else"
		if e.Passed {
			e.Observed = value
		}
	}
	return e
}
