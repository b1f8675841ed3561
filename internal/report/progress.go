package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"

	"webworks/schema"
)

// Progress reports a run as it goes. It is safe for concurrent use, and makes one Write a call.
type Progress struct {
	mu      sync.Mutex
	w       io.Writer
	quality schema.ResponseQuality
}

// NewProgress returns a Progress that writes to w. FixGrammar gives whole sentences, StrictFormat
// the four labels, and ConciseStepReports one line a label.
func NewProgress(w io.Writer, q schema.ResponseQuality) *Progress {
	return &Progress{w: w, quality: q}
}

// Understanding says what a page is.
func (p *Progress) Understanding(u schema.Understanding) {
	kind, title := cmp.Or(u.PageType, "page"), quote(u.Title, shortText)
	offers := fmt.Sprintf("%s and %s", count(len(u.Actions)+u.More["actions"], "action"), count(len(u.Fields)+u.More["fields"], "field"))
	line := fmt.Sprintf("%s %s, %s, %s", kind, title, u.URL, offers)
	if p.quality.FixGrammar {
		line = fmt.Sprintf("The %s page %s at %s offers %s.", kind, title, u.URL, offers)
		line = strings.Replace(line, "The page page", "The page", 1)
	}
	if u.LoginWall {
		line += p.phrase(" It asks for a sign-in.", ", login wall")
	}
	var out page
	out.line("Understanding: %s", line)
	if !p.quality.ConciseStepReports {
		out.offers(u)
	}
	p.write(&out)
}

// Step reports a step that has ended. next is the id of the step that follows, or "".
func (p *Progress) Step(s schema.StepResult, next string) {
	var out page
	if p.quality.StrictFormat {
		out.line("Action: %s", p.action(s))
		out.line("Tool: %s", p.tool(s))
		out.line("Verification: %s", p.verification(s))
	} else {
		out.line("%s%s%s", p.action(s), p.phrase(" ", ": "), p.verification(s))
	}
	if !p.quality.ConciseStepReports {
		for _, e := range s.Evidence {
			out.line("  %s %s%s", e.Check, verdict(e.Passed), comparison(e, longText))
		}
	}
	if p.quality.StrictFormat {
		out.line("Next: %s", p.next(s, next))
	}
	p.write(&out)
}

// Note reports anything else, such as that a run was resumed.
func (p *Progress) Note(text string) {
	var out page
	out.line("%s", text)
	p.write(&out)
}

func (p *Progress) write(out *page) {
	p.mu.Lock()
	defer p.mu.Unlock()
	_, _ = io.WriteString(p.w, out.String()) // A closed standard error must not stop a run.
}

func (p *Progress) phrase(sentence, fragment string) string {
	if p.quality.FixGrammar {
		return sentence
	}
	return fragment
}

func verdict(passed bool) schema.Status {
	if passed {
		return schema.Passed
	}
	return schema.Failed
}

func (p *Progress) action(s schema.StepResult) string {
	what := string(s.Action)
	if s.Element != "" {
		what += " on " + cut(s.Element, shortText)
	}
	if s.SideEffect != "" && s.SideEffect != schema.NoEffect {
		what += fmt.Sprintf(" (side effect: %s)", s.SideEffect)
	}
	verb := "ran"
	switch s.Status {
	case schema.Passed:
	case schema.Failed:
		verb = "tried"
	default:
		verb = "did not run"
	}
	return p.phrase(fmt.Sprintf("Step %s %s %s.", s.ID, verb, what), s.ID+", "+what)
}

func (p *Progress) tool(s schema.StepResult) string {
	if s.Status == schema.Skipped || s.Status == schema.Pending {
		return p.phrase("None was used.", "none")
	}
	var facts []string
	if s.Profile != "" {
		facts = append(facts, string(s.Profile))
	}
	if s.Attempts > 1 {
		facts = append(facts, count(s.Attempts, "attempt"))
	}
	measures := strings.Join(append(facts, fmt.Sprintf("%.0f ms", s.DurationMS)), ", ")
	if s.Selector == nil {
		return p.phrase("The browser was used ("+measures+").", "browser, "+measures)
	}
	selector := s.Selector.Kind + "=" + cut(s.Selector.Value, shortText)
	if s.Selector.Healed {
		measures = "healed, " + measures
	}
	return p.phrase("The browser used "+selector+" ("+measures+").", selector+", "+measures)
}

func (p *Progress) verification(s schema.StepResult) string {
	status, why := string(s.Status), detail(s)
	switch s.Status {
	case schema.Passed:
		why = p.proof(s.Evidence)
	case schema.Failed:
		if s.Category != "" {
			status += " with " + string(s.Category)
		}
	default:
		status, why = p.phrase("is ", "")+status, s.Message
	}
	if why != "" {
		status += ": " + why
	}
	if !strings.HasSuffix(status, ".") && !strings.HasSuffix(status, "?") {
		status += p.phrase(".", "")
	}
	return p.phrase("It ", "") + status
}

func (p *Progress) proof(evidence []schema.Evidence) string {
	clause := terse
	if p.quality.FixGrammar {
		clause = describe
	}
	var clauses []string
	for _, e := range evidence {
		// An action's own evidence and its verify often say the same.
		if said := clause(e, shortText); !slices.Contains(clauses, said) {
			clauses = append(clauses, said)
		}
	}
	return strings.Join(clauses, "; ")
}

func (p *Progress) next(s schema.StepResult, next string) string {
	switch {
	case next != "":
		return p.phrase("Step "+next+" follows.", next)
	case s.Status == schema.Failed || s.Status == schema.Pending:
		return p.phrase("The run stops here.", "stop")
	}
	return p.phrase("No step is left.", "end")
}
