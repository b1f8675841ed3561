package author

import (
	"cmp"
	"slices"
	"strings"

	"webworks/internal/action"
	"webworks/internal/step"
	"webworks/schema"
)

// Shown is a page as it was. Where a person acts, the page has moved on by the time that a step is written,
// so conditions are tried on this instead.
type Shown struct {
	URL   string
	Lines []step.Line
	// Text is all that its frames show, and Document tells its document from those of all tabs.
	Text     string
	Document int
}

// Rewritten returns the page with each of its texts passed through rewrite.
func (s Shown) Rewritten(rewrite func(string) string) Shown {
	s.URL, s.Text, s.Lines = rewrite(s.URL), rewrite(s.Text), slices.Clone(s.Lines)
	for i := range s.Lines {
		s.Lines[i].Name = rewrite(s.Lines[i].Name)
	}
	return s
}

// Only returns the page with those of its lines that pass a test, so that no sign is drawn from the others.
func (s Shown) Only(keep func(step.Line) bool) Shown {
	s.Lines = slices.DeleteFunc(slices.Clone(s.Lines), func(line step.Line) bool { return !keep(line) })
	return s
}

// Has reports whether the page shows a name, as a line or in its text.
func (s Shown) Has(name string) bool {
	return strings.Contains(s.Text, name) || slices.ContainsFunc(s.Lines, func(l step.Line) bool { return l.Name == name })
}

// CanQuote reports whether a verify can quote all of a text, which then has nothing that changes from run to run.
func CanQuote(text string) bool { return text != "" && quotable(text) == text }

// view leaves out tooltips, which come from where the pointer happens to be.
func (s Shown) view() View {
	v, below := View{URL: s.URL, document: s.Document}, -1
	for _, line := range s.Lines {
		if line.Depth <= below {
			below = -1
		}
		if below < 0 && line.Role == "tooltip" {
			below = line.Depth
		}
		if below < 0 {
			v.Lines = append(v.Lines, line)
		}
	}
	return v
}

func (s Shown) holds(sign *schema.Verify) bool {
	switch {
	case sign.TextContains != nil:
		return strings.Contains(s.Text, *sign.TextContains)
	case sign.TextAbsent != nil:
		return !strings.Contains(s.Text, *sign.TextAbsent)
	}
	return slices.ContainsFunc(s.Lines, func(line step.Line) bool {
		return byRole(line.Role, quotable(line.Name)) == *sign.ElementVisible
	})
}

// OwnEvidence returns a condition on the control that a step has set, where the page shows it so.
func (s Shown) OwnEvidence(taken schema.Step, name, value string) *schema.Verify {
	checked := taken.Action == schema.ActCheck
	for _, line := range s.Lines {
		switch control := action.Of(taken.Action).Control; {
		case name == "" || line.Name != name:
		case control == action.Toggle && line.Interactive && (line.States["checked"] == "true") == checked:
			return &schema.Verify{ElementChecked: &checked}
		case control == action.Field && line.Value == value && value != "" && !strings.Contains(value, "\n"):
			return &schema.Verify{ElementValue: new(taken.Value.Text())}
		}
	}
	return nil
}

// ChangeEvidence returns the surest sign of what a step changed, or nil. settled is the page once it had answered,
// and last as the next step found it. A text that is gone by then is not used, unless it states the outcome.
func ChangeEvidence(taken schema.Step, before, settled, last Shown) *schema.Verify {
	// A value's own evidence is OwnEvidence's to give.
	taken.Value = nil
	var absence, address *schema.Verify
	for _, now := range []Shown{settled, last} {
		found := false
		v, _ := changeEvidence(taken, before.view(), now.view(), func(sign *schema.Verify) (bool, error) { // No test fails.
			tellsOutcome := sign.TextContains != nil && outcomeWords.MatchString(*sign.TextContains)
			found = now.holds(sign) && !before.holds(sign) && (tellsOutcome || last.holds(sign))
			return found, nil
		})
		switch {
		case !found:
			address = v
		case v.TextAbsent == nil:
			return v
		default:
			// What has gone would be missing from an error page too, so what comes later is the better sign.
			absence = cmp.Or(absence, v)
		}
	}
	return cmp.Or(absence, address)
}
