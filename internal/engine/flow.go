package engine

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"

	"webworks/internal/engine/block"
	"webworks/internal/engine/credentials"
	"webworks/internal/engine/once"
	"webworks/internal/journal"
	"webworks/internal/plan"
	"webworks/internal/step"
	"webworks/schema"
)

// flow takes the units that send no input: they enter and leave containers, begin and end rounds, and compute.
type flow struct {
	steps *steps
	once  *once.Record
}

func (f flow) take(ctx context.Context, u plan.Unit, job *step.Job) error {
	switch {
	case u.Role == plan.Enter:
		return f.enter(ctx, u, job)
	case u.Role == plan.Leave:
		return f.leave(ctx, u, job)
	case u.Role == plan.End:
		return f.endItem(ctx, u, job)
	case u.Role == plan.Act:
		return f.compute(ctx, u, job)
	case u.Step.Action == schema.ActRepeat:
		return f.beginRound(ctx, u, job)
	}
	return f.beginItem(ctx, u, job)
}

func resultOf(u plan.Unit, status schema.Status) schema.StepResult {
	return schema.StepResult{ID: u.Step.ID, Action: u.Step.Action, Status: status}
}

// holds looks once at the condition of a unit's job. Having none counts as holding.
func (s *steps) holds(ctx context.Context, u plan.Unit, job *step.Job) (bool, error) {
	if job.Step.If == nil {
		return true, nil
	}
	holds, err := s.page.Holds(ctx, job, job.Step.If)
	if failure := job.Report.Failure; failure != nil && err == nil {
		return false, s.blocks.At(u, failure, resultOf(u, schema.Skipped))
	}
	return holds, err
}

func (f flow) enter(ctx context.Context, u plan.Unit, job *step.Job) error {
	s := f.steps
	if u.Step.Action == schema.ActGroup && job.Step.If != nil && s.signer.CanPassWall() {
		if again, err := f.passWall(ctx, u); again {
			return err
		}
	}
	holds, err := s.holds(ctx, u, job)
	if err != nil {
		return err
	}
	result, choice, err := s.plan.Entering(u, holds)
	if err != nil {
		return s.blocks.Unexpandable(u, err)
	}
	job.Report.Data = choice
	return s.complete(ctx, u, job, result)
}

// passWall keeps a choice from being made by a sign-in page that has taken the place of the run's. Where it meets
// one, it signs in and takes the unit anew, or else blocks.
func (f flow) passWall(ctx context.Context, u plan.Unit) (met bool, err error) {
	s := f.steps
	wall := s.signer.UnexpectedWall(ctx, u, nil)
	switch {
	case wall == "" || signsIn(u.Step):
		return false, nil
	case !s.signer.CanPassWall():
		failure := &step.Failure{Category: schema.LoginWall, Message: s.signer.Describe(wall)}
		return true, s.blocks.At(u, failure, resultOf(u, schema.Failed))
	}
	if err := s.passWall(ctx); err != nil {
		return true, err
	}
	return true, s.Take(ctx, u)
}

// beginRound looks whether a repeat needs another round.
func (f flow) beginRound(ctx context.Context, u plan.Unit, job *step.Job) error {
	s := f.steps
	holds, err := s.holds(ctx, u, job)
	if err != nil {
		return err
	}
	if holds == (u.Step.Until != nil) {
		// A sign-in page would meet a condition on absence, and says nothing of whether the work is done.
		if again, err := f.passWall(ctx, u); again {
			return err
		}
		return s.complete(ctx, u, job, resultOf(u, schema.Skipped))
	}
	if limit := cmp.Or(u.Step.Max, schema.DefaultMaxRounds); u.Round() > limit {
		message := fmt.Sprintf("it needs more than its max of %d rounds", limit)
		b := s.blocks.At(u, &step.Failure{Category: schema.VerificationFailed, Message: message}, schema.StepResult{})
		b.Subject, b.Advice = fmt.Sprintf("Step %s:", u.Path()), "Raise max or mend its condition, and resume."
		return b
	}
	return s.complete(ctx, u, job, resultOf(u, schema.Passed))
}

// beginItem leaves out an item that has been done once already.
func (f flow) beginItem(ctx context.Context, u plan.Unit, job *step.Job) error {
	result := resultOf(u, schema.Passed)
	if !u.Step.Once {
		return f.steps.complete(ctx, u, job, result)
	}
	by, done, err := f.once.DoneBy(ctx, u.OnceKey())
	// A power cut may have kept the mark of this very round, and lost its steps.
	switch own := f.mark(u); {
	case err != nil:
		return err
	case done && by != own:
		result.Status, result.Message = schema.Skipped, "it was done in run "+by.RunID
		if by.RunID == own.RunID {
			job.Report.Warnings = append(job.Report.Warnings, fmt.Sprintf(
				"%s was left out, since this run has done an item with the same key. If they differ, choose a key that tells them apart",
				u.RoundName()))
		}
	default:
		if err := f.claim(ctx, u); err != nil {
			return err
		}
	}
	return f.steps.complete(ctx, u, job, result)
}

// claim reserves the once items that a unit is in against runs with other variables, and blocks where one came first.
func (f flow) claim(ctx context.Context, u plan.Unit) error {
	for _, item := range u.OnceItems() {
		rival, err := f.once.Claim(ctx, item.OnceKey(), item.RoundName()+".", f.steps.journal.Begin.RunID)
		if err != nil {
			return err
		}
		if rival == "" {
			continue
		}
		b := &block.Block{
			Category: schema.SideEffectInDoubt,
			StepID:   item.Step.ID,
			Cause: fmt.Sprintf("Run %s has taken up %s, and may have sent something for it.",
				rival, item.RoundName()),
			Advice: "Finish that run, and then resume this one.",
		}
		if u.Role == plan.Act {
			b.Advice = "Finish that run, and then start this one anew, which leaves out the items that are done."
			b.Remedy.Kind = schema.RemedyRestart
		}
		return b
	}
	return nil
}

func (f flow) mark(u plan.Unit) once.Mark {
	return once.Mark{RunID: f.steps.journal.Begin.RunID, Unit: journal.Hash(u.RoundName())}
}

// endItem counts an item as done only once the server has answered all that it sent.
func (f flow) endItem(ctx context.Context, u plan.Unit, job *step.Job) error {
	s := f.steps
	if err := s.releaseHeld(ctx); err != nil {
		return err
	}
	if doubt := s.ledger.Doubt(); doubt != nil {
		return block.Doubt(doubt, "")
	}
	if u.Step.Once && s.plan.Whole(u) {
		if err := f.once.Add(ctx, u.OnceKey(), f.mark(u)); err != nil {
			return err
		}
	}
	return s.complete(ctx, u, job, resultOf(u, schema.Passed))
}

// leave ends a container whose rounds are over, if its verify holds.
func (f flow) leave(ctx context.Context, u plan.Unit, job *step.Job) error {
	result, data := f.steps.plan.Leaving(u)
	job.Report.Data = data
	// A container's verify is not required while it has items to try again.
	if data == nil || result.Status == schema.Skipped || u.Step.OnError == schema.Continue && result.Status == schema.Failed {
		return f.steps.complete(ctx, u, job, result)
	}
	evidence := schema.Evidence{Check: "items", Passed: true, Observed: strconv.Itoa(len(data.List))}
	switch u.Step.Action {
	case schema.ActRepeat:
		evidence.Check = "rounds"
	case schema.ActGroup:
		evidence.Check, evidence.Observed = "branch", data.String()
	case schema.ActCall:
		evidence.Check, evidence.Observed = "called", u.Step.Task
	}
	return f.verify(ctx, u, job, result, evidence)
}

func (f flow) compute(ctx context.Context, u plan.Unit, job *step.Job) error {
	data, err := f.steps.plan.Compute(u)
	if err != nil {
		return f.steps.blocks.Unexpandable(u, err)
	}
	job.Report.Data = &data
	masked, _ := f.steps.out.masker.MaskDatum(data)
	evidence := schema.Evidence{Check: "computed", Passed: true, Observed: fmt.Sprintf("%.200s", masked)}
	return f.verify(ctx, u, job, resultOf(u, schema.Passed), evidence)
}

// verify ends a unit whose job has its data, if its verify holds.
func (f flow) verify(
	ctx context.Context, u plan.Unit, job *step.Job, result schema.StepResult, own schema.Evidence,
) error {
	s, data := f.steps, job.Report.Data
	report, err := s.page.JudgeData(ctx, job, data, own)
	if err != nil {
		return err
	}
	result.Evidence = report.Evidence
	if report.Failure != nil {
		return s.blocks.At(u, report.Failure, result)
	}
	job.Report.Data = data
	return s.complete(ctx, u, job, result)
}

// signsIn reports whether a step, or one in it, types a secret, so that a sign-in page is no surprise to it.
func signsIn(s schema.Step) bool {
	own := credentials.InValue(s) || credentials.NamesPassword(s)
	return own || slices.ContainsFunc(slices.Concat(s.Steps, s.Else), signsIn)
}
