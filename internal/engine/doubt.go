package engine

import (
	"context"
	"time"

	"webworks/internal/action"
	"webworks/internal/effect"
	"webworks/internal/engine/block"
	"webworks/internal/plan"
	"webworks/internal/step"
	"webworks/schema"
)

// resolveDoubt decides on a side effect whose intent is on record and whose end is not. It sends nothing:
// evidence that did not hold before shows that it arrived, or else the caller must say.
func (s *steps) resolveDoubt(ctx context.Context, u plan.Unit, job *step.Job, doubt *effect.Standing) error {
	edited, forgotten := doubt.Hash != s.plan.Hash(u.Step), !begun(job)
	// A page may show the effect although its write failed, and a lookup is surer than the page.
	optimistic := doubt.Ruling.Failed() && !s.restorer.Rebuilt
	if edited || forgotten && (!doubt.Provable || s.restorer.Incomplete || optimistic || u.Step.Lookup != nil) {
		return block.Doubt(doubt, "").Fail(u, schema.StepResult{SideEffect: doubt.Class})
	}
	began := time.Now()
	// Absence proves nothing on a page that lacks an earlier write's result, or has yet to fetch its content.
	if forgotten && s.restorer.Rebuilt && action.OnlyAbsence(job.Step.Verify) {
		if s.journal.Anchor.Partial {
			return block.Doubt(doubt, "its verify names only what is absent, and the page had to be rebuilt")
		}
		if err := s.page.AwaitQuiet(ctx); err != nil {
			return err
		}
	}
	if err := s.page.AwaitEvidence(ctx, job); err != nil {
		return err
	}
	result, f := s.attempts.result(job, 1, schema.Deep, began), job.Report.Failure
	switch {
	case f != nil && (f.Draft != nil || len(s.ledger.Refusals()) > 0):
		return s.blocks.At(u, f, result)
	case (f != nil || !job.Sent()) && s.signer.UnexpectedWall(ctx, u, f) != "":
		// Absence proves nothing on a sign-in page either.
		return block.Doubt(doubt, "the page asks to sign in")
	case f != nil:
		return block.Doubt(doubt, f.Message).Fail(u, result)
	}
	return s.complete(ctx, u, job, result)
}

// vouched reports whether the caller has said that a unit's side effect happened.
func (s *steps) vouched(key string) bool {
	answer := s.journal.Answers[key]
	return answer != nil && answer.Done
}

// takeCallersWord passes a unit that the caller has vouched for.
func (s *steps) takeCallersWord(ctx context.Context, u plan.Unit) error {
	evidence := []schema.Evidence{{Check: "caller", Passed: true, Observed: "the caller says that it happened"}}
	return s.passUnseen(ctx, u, evidence, []string{"passed on the caller's word, with no evidence from the page"})
}

// passUnseen passes a unit on evidence that does not come from the run's page.
func (s *steps) passUnseen(ctx context.Context, u plan.Unit, evidence []schema.Evidence, warnings []string) error {
	result := schema.StepResult{ID: u.Step.ID, Action: u.Step.Action, Status: schema.Passed, Evidence: evidence}
	if sent := s.ledger.Of(u.Key); sent != nil {
		result.SideEffect = sent.Class
	}
	s.jobs.drop(s.page)
	// A rebuilt page is still the one from before the side effect.
	rebuilt := s.restorer.Rebuilt
	defer func() { s.restorer.Rebuilt = rebuilt }()
	return s.complete(ctx, u, &step.Job{Report: step.Report{Warnings: warnings}}, result)
}

// recheck gives the input of the current job, which failed, one more look before its unit is taken anew.
func (s *steps) recheck(ctx context.Context, u plan.Unit) (passed bool, err error) {
	old := s.jobs.current
	if old.Key != u.Key || old.Key == s.jobs.retry {
		return false, nil
	}
	if job, err := s.jobs.take(u); err != nil || job != old {
		return false, nil //nolint:nilerr // The step reports it when it is taken.
	}
	began := time.Now()
	if err := s.page.Recheck(ctx, old); err != nil || old.Report.Failure != nil {
		return false, err
	}
	return true, s.complete(ctx, u, old, s.attempts.result(old, 1, schema.Balanced, began))
}
