package runner

import (
	"cmp"
	"slices"

	"webworks/schema"
)

// url is the address after the last step that ended.
func (p *progress) url() string {
	if len(p.order) == 0 {
		return ""
	}
	return p.steps[p.order[len(p.order)-1]].URL
}

// result reports on the whole run, as it stands with this end.
func (p *progress) result(end *endEntry) *schema.Result {
	r := &schema.Result{
		TaskID:        p.begin.TaskID,
		RunID:         p.begin.RunID,
		Outcome:       end.Outcome,
		Status:        cmp.Or(map[schema.Outcome]schema.Status{schema.Done: schema.StatusDone, schema.Running: schema.StatusRunning}[end.Outcome], schema.StatusBlocked),
		Error:         end.Error,
		FinalURL:      cmp.Or(end.URL, p.url()),
		Understanding: end.Understanding,
		Pages:         p.pages,
		Setup:         slices.Clone(p.setup),
		Interruptions: slices.Clone(p.interruptions),
		Criteria:      slices.Clone(end.Criteria),
		Data:          schema.Datum{Record: []schema.Member{}},
		Blocker:       end.Blocker,
		Warnings:      slices.Clone(end.Warnings),
		Screenshot:    end.Screenshot,
		DOMSnapshot:   end.DOMSnapshot,
	}
	if end != p.lastEnd {
		r.Pages = slices.Concat(p.pages, end.Pages)
	}
	if r.RunID != "" {
		r.Bundle = bundlePath(r.RunID)
	}
	stoppedAt := end.Step
	for _, planned := range p.call.Plan {
		result := schema.StepResult{ID: planned.ID, Action: planned.Action, Status: schema.Pending}
		if done := p.steps[planned.ID]; done != nil {
			if result = done.Result; done.Data != nil {
				r.Data.Record = append(r.Data.Record, schema.Member{Name: planned.ID, Value: *done.Data})
			}
		} else if stoppedAt != nil && stoppedAt.ID == planned.ID {
			result, stoppedAt = *stoppedAt, nil
		}
		r.Steps = append(r.Steps, result)
	}
	if stoppedAt != nil {
		r.Setup = append(slices.DeleteFunc(r.Setup, func(s schema.StepResult) bool { return s.ID == stoppedAt.ID }), *stoppedAt)
	}
	for _, text := range p.call.Criteria[min(len(r.Criteria), len(p.call.Criteria)):] {
		r.Criteria = append(r.Criteria, schema.CriterionResult{Text: text, Status: schema.Unchecked})
	}
	seen := map[string]bool{}
	for _, key := range p.order {
		for _, warning := range p.steps[key].Warnings {
			if !seen[warning] {
				seen[warning], r.Warnings = true, append(r.Warnings, warning)
			}
		}
	}
	return r
}
