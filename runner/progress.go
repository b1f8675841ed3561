package runner

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"webworks/checkpoint"
	"webworks/internal/browser"
	"webworks/schema"
)

const (
	// maxRepeats is how many resumes in a row may meet the same blocker, and maxBlocks how often a
	// run may be blocked, before a person must look.
	maxRepeats = 3
	maxBlocks  = 10
)

// progress is what a run's entries add up to.
type progress struct {
	begin beginEntry
	call  callEntry
	calls int
	// steps are those that have ended, and order their keys.
	steps map[string]*stepEntry
	order []string
	// setup holds the steps of the last sign-in.
	setup []schema.StepResult
	// interruptions holds each turn that one has had.
	interruptions []schema.StepResult
	// effects are the intents that stand, in order.
	effects []*intentEntry
	answers map[string]*answerEntry

	anchor *anchor
	// anchorAt and latestAt are how many steps had ended when those were taken.
	anchorAt, latestAt int
	latest             *browser.State

	// end is nil while an invocation is under way, or after it was killed; lastEnd never goes back to nil.
	end, lastEnd *endEntry
	question     *question
	// drafts holds, by step id, the last draft that was shown. It binds --confirm whatever came since.
	drafts  map[string]*question
	history []string
	pages   []schema.Understanding
	// blocks counts the blockers since a person last looked, and repeats how often the last has recurred.
	blocks, repeats int
	lastBlock       string
	escalated       bool
}

func fold(entries []entry) *progress {
	p := &progress{steps: map[string]*stepEntry{}, answers: map[string]*answerEntry{}, drafts: map[string]*question{}}
	for _, e := range entries {
		p.apply(e)
	}
	return p
}

func (p *progress) apply(e entry) {
	if e.Begin != nil {
		p.begin = *e.Begin
		maps.Copy(p.drafts, e.Begin.Drafts)
	}
	if e.Call != nil {
		p.call, p.end = *e.Call, nil
		p.calls++
		if e.Call.ByUser {
			p.blocks, p.repeats, p.lastBlock, p.escalated = 0, 0, "", false
		}
	}
	if a := e.Answer; a != nil {
		p.history = append(p.history, "answered: "+a.Text)
		if a.Pick != nil || a.Done {
			p.answers[a.Key] = a
		}
	}
	p.applyIntent(e)
	if e.Step != nil {
		p.applyStep(e.Step)
	}
	if e.Anchor != nil {
		p.anchor, p.anchorAt, p.latest = e.Anchor, len(p.order), nil
	}
	if e.Latest != nil {
		p.latest, p.latestAt = e.Latest, len(p.order)
	}
	if e.End != nil {
		p.applyEnd(e.End)
	}
}

func (p *progress) applyIntent(e entry) {
	key := e.Withdraw
	if e.Intent != nil {
		key = e.Intent.Key
	}
	if key == "" {
		return
	}
	p.effects = slices.DeleteFunc(slices.Clone(p.effects), func(i *intentEntry) bool { return i.Key == key })
	if e.Intent != nil {
		p.effects = append(p.effects, e.Intent)
		// A confirmation covers its draft once.
		if p.question != nil && p.question.Key == key && e.Intent.Class != "" {
			p.question = nil
		}
	}
}

func (p *progress) applyStep(s *stepEntry) {
	if p.question != nil && p.question.Key == s.Key {
		p.question = nil
	}
	if s.Parent == interruptionParent {
		p.interruptions = append(p.interruptions, s.Result)
	} else if s.Parent != setupParent {
		p.order = append(p.order, s.Key)
	} else if i := slices.IndexFunc(p.setup, func(r schema.StepResult) bool { return r.ID == s.Result.ID }); i >= 0 {
		p.setup[i] = s.Result
	} else {
		p.setup = append(p.setup, s.Result)
	}
	p.steps[s.Key] = s
}

func (p *progress) applyEnd(e *endEntry) {
	p.end, p.lastEnd, p.pages = e, e, append(p.pages, e.Pages...)
	if q := e.Question; q != nil {
		if p.question = q; q.Draft != "" {
			p.drafts[q.StepID] = q
		}
	}
	if e.Blocker == nil {
		return
	}
	p.history = append(p.history, describeBlock(e.Blocker))
	if e.Counts {
		p.blocks, p.repeats = p.countsAfter(e)
		p.lastBlock = blockIdentity(e)
	} else if e.Blocker.Category == schema.Timeout {
		p.repeats, p.lastBlock = 0, ""
	}
	p.escalated = p.escalated || e.Outcome == schema.EscalateUser
}

func (p *progress) countsAfter(e *endEntry) (blocks, repeats int) {
	if blockIdentity(e) == p.lastBlock {
		repeats = p.repeats + 1
	}
	return p.blocks + 1, repeats
}

func blockIdentity(e *endEntry) string {
	if e.Question != nil {
		return e.Question.Key + " " + string(e.Blocker.Category)
	}
	return string(e.Blocker.Category)
}

func describeBlock(b *schema.Blocker) string {
	if b.StepID == "" {
		return string(b.Category)
	}
	return fmt.Sprintf("%s at step %s", b.Category, b.StepID)
}

func (p *progress) finished() bool { return p.lastEnd != nil && p.lastEnd.Outcome == schema.Done }

// effect returns the step's intent, if it has one.
func (p *progress) effect(key string) *intentEntry {
	for _, i := range slices.Backward(p.effects) {
		if i.Key == key {
			return i
		}
	}
	return nil
}

// inDoubt returns an intent whose step has not passed, and for which nobody has vouched.
func (p *progress) inDoubt() *intentEntry {
	for _, i := range p.effects {
		if p.steps[i.Key] == nil && (p.answers[i.Key] == nil || !p.answers[i.Key].Done) {
			return i
		}
	}
	return nil
}

// sideEffects names the steps that had a side effect, and with writes those that wrote too.
func (p *progress) sideEffects(writes bool) []string {
	var names []string
	for _, i := range p.effects {
		if i.Class != "" {
			names = append(names, fmt.Sprintf("%s (%s)", i.Key, i.Class))
		} else if writes {
			names = append(names, i.Key+" (write)")
		}
	}
	return names
}

func decodeEntries(name string, records [][]byte) ([]entry, error) {
	entries := make([]entry, len(records))
	for i, record := range records {
		err := json.Unmarshal(record, &entries[i])
		switch begin := entries[0].Begin; {
		case begin != nil && begin.Format > entryFormat:
			return nil, &checkpoint.NewerError{Path: name, Version: begin.Format}
		case err != nil || begin == nil:
			return nil, &checkpoint.DamagedError{Path: name, Reason: fmt.Sprintf("record %d cannot be read", i+1)}
		}
	}
	return entries, nil
}

// peek reads a run's progress, with its secrets sealed, without taking the run over. It is nil where there is none.
func peek(dir, key string) (*progress, error) {
	records, err := checkpoints(dir).Read(key)
	if err != nil || len(records) == 0 {
		return nil, err
	}
	entries, err := decodeEntries(key, records)
	if err != nil {
		return nil, err
	}
	return fold(entries), nil
}
