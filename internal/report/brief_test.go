package report

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"webworks/schema"
)

func TestJSONHasNoNullLists(t *testing.T) {
	var b strings.Builder
	r := &schema.Result{Outcome: schema.Error, Error: "<a>\u009b", Understanding: &schema.Understanding{}, Blocker: &schema.Blocker{Draft: &schema.Draft{}}}
	if err := JSON(&b, r); err != nil {
		t.Fatal(err)
	}
	if got := b.String(); strings.Contains(got, "null") || !strings.Contains(got, `"data":{}`) || !strings.Contains(got, `<a>\u009b`) || strings.Count(got, "\n") != 1 {
		t.Errorf("got %s", got)
	}
}

func longResult(seed uint64) *schema.Result {
	rng, many := rand.New(rand.NewPCG(seed, 1)), slices.Repeat([]string{strings.Repeat("é", 400)}, 25)
	r := &schema.Result{
		Warnings: many, Problems: make([]schema.Problem, 25), Criteria: make([]schema.CriterionResult, 25),
		Understanding: &schema.Understanding{Nav: many, More: map[string]int{"nav": 1}},
		Blocker:       &schema.Blocker{Options: make([]schema.Option, 25), History: many, Draft: &schema.Draft{Fields: make([]schema.DraftField, 25)}},
	}
	r.Criteria[24].Status = schema.Failed
	for i := range 21 + rng.IntN(100) {
		r.Steps = append(r.Steps, schema.StepResult{ID: string(rune('A' + i)), Status: schema.Passed, Evidence: []schema.Evidence{{Observed: many[0]}}})
	}
	for range rng.IntN(30) {
		r.Steps[rng.IntN(len(r.Steps))].Status = schema.Failed
	}
	r.Blocker.StepID = r.Steps[rng.IntN(len(r.Steps))].ID
	return r
}

func TestBrief(t *testing.T) {
	for seed := range uint64(200) {
		r := longResult(seed)
		b := Brief(r)
		if !reflect.DeepEqual(r, longResult(seed)) || !reflect.DeepEqual(Brief(b), b) {
			t.Fatalf("seed %d: Brief changes its argument, or its own result", seed)
		}
		if len(b.Steps) != 20 || b.More["steps"] != len(r.Steps)-20 ||
			!slices.IsSortedFunc(b.Steps, func(x, y schema.StepResult) int { return strings.Compare(x.ID, y.ID) }) ||
			!slices.ContainsFunc(b.Steps, func(s schema.StepResult) bool { return s.ID == r.Blocker.StepID }) ||
			tally(b.Steps)[schema.Failed] < min(19, tally(r.Steps)[schema.Failed]) {
			t.Fatalf("seed %d: wrong steps: %v, %v", seed, tally(b.Steps), b.More)
		}
	}
	b := Brief(longResult(0))
	got := []int{b.More["warnings"], b.More["criteria"], b.Understanding.More["nav"], b.Blocker.More["options"], b.Blocker.More["history"], b.Blocker.Draft.More["fields"], len(b.Problems)}
	if !slices.Equal(got, []int{5, 5, 6, 5, 5, 5, 25}) || b.Criteria[19].Status != schema.Failed || b.Steps[0].Evidence[0].Observed != strings.Repeat("é", 300)+"…" {
		t.Errorf("counts: %v", got)
	}
}
