package engine

import (
	"context"
	"fmt"
	"os"
	"slices"

	"webworks/internal/action"
	"webworks/internal/effect"
	"webworks/internal/engine/block"
	"webworks/internal/engine/credentials"
	"webworks/internal/engine/lookup"
	"webworks/internal/engine/recording"
	"webworks/internal/engine/restore"
	"webworks/internal/engine/shown"
	"webworks/internal/engine/signin"
	"webworks/internal/engine/statefile"
	"webworks/internal/journal"
	"webworks/internal/plan"
	"webworks/internal/step"
	"webworks/internal/workdir"
	"webworks/schema"
)

// steps takes a unit to its end, which it puts on record, or to a block.
type steps struct {
	task    *schema.Task
	dir     string
	page    *step.Page
	plan    *plan.Plan
	journal *journal.Journal
	ledger  *effect.Ledger

	jobs      *jobs
	attempts  *attempts
	signer    *signin.Signer
	restorer  *restore.Restorer
	recording *recording.Recording
	stateFile *statefile.File
	blocks    block.Maker
	out       *output
	rewinder  rewinder
	finder    lookup.Finder
	flow      flow
	items     items
	// afterRewind makes the page ready for the first step that is taken again.
	afterRewind func(context.Context) error
	// passWall signs in, and restores the page behind the wall.
	passWall func(context.Context) error
}

// takeAll takes the plan's remaining units, and then checks the success criteria. It deals itself with a doubt that a
// lookup can settle, and with a refusal that signing in can mend.
func (s *steps) takeAll(ctx context.Context) error {
	for {
		err := s.takeRemaining(ctx)
		switch b := block.In(err); {
		case b == nil:
			return err
		case b.Category == schema.SideEffectInDoubt && b.Question != nil:
			err = s.settleByLookup(ctx, b)
		case b.Category == schema.LoginWall && isRefused(s.ledger, b.Refused) && s.signer.CanPassWall():
			err = s.signInAfterRefusal(ctx, b.Refused)
		default:
			if end, failable := s.items.failable(b); failable {
				err = s.items.fail(ctx, end, b)
			}
		}
		if err != nil {
			return err
		}
	}
}

// takeRemaining does not go on past a doubt or a refusal, since later steps may count on what has not happened.
func (s *steps) takeRemaining(ctx context.Context) error {
	for {
		u, more := s.plan.Next()
		s.out.at = nil
		if more {
			s.out.at = &u
		}
		doubt, refusals := s.ledger.Doubt(), s.ledger.Refusals()
		switch {
		case doubt != nil && doubt.Key != u.Key && !s.vouched(u.Key):
			return block.Doubt(doubt, "")
		case doubt == nil && len(refusals) > 0:
			return block.Refusal(refusals[0], "", "")
		case !more:
			if retries, err := s.items.retryNext(ctx); err != nil {
				return err
			} else if retries {
				continue
			}
			return s.conclude(ctx)
		}
		if err := s.Take(ctx, u); err != nil {
			return err
		}
	}
}

// Take is the one way in for a unit, whichever source it comes from.
func (s *steps) Take(ctx context.Context, u plan.Unit) error {
	s.out.at = &u
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if s.vouched(u.Key) {
		return s.takeCallersWord(ctx, u)
	}
	job, err := s.jobs.take(u)
	if err != nil {
		return s.skipUnexpandable(ctx, u, err)
	}
	if own := s.ledger.Of(u.Key); own != nil && own.State == effect.InDoubt {
		return s.resolveDoubt(ctx, u, job, own)
	}
	if u.Role != plan.Act {
		return s.flow.take(ctx, u, job)
	}
	if skipped, err := s.skip(ctx, u, job); skipped || err != nil {
		return err
	}
	if u.Step.Action == schema.ActCompute {
		return s.flow.take(ctx, u, job)
	}
	if skipped, err := s.skipFound(ctx, u, job); skipped || err != nil {
		return err
	}
	return s.act(ctx, u, job)
}

// skip ends a step whose condition does not hold, or whose file is there already.
func (s *steps) skip(ctx context.Context, u plan.Unit, job *step.Job) (bool, error) {
	filled := job.Step
	result := schema.StepResult{ID: filled.ID, Action: filled.Action, Status: schema.Skipped}
	switch {
	case begun(job):
		return false, nil
	case filled.IfExists == "skip" && filled.SaveAs != "" && isFile(workdir.Resolve(s.dir, filled.SaveAs)):
		result.Message = filled.SaveAs + " is there already"
	case filled.If != nil:
		if holds, err := s.holds(ctx, u, job); err != nil || holds {
			return false, err
		}
		result.Message = "its condition does not hold"
	default:
		return false, nil
	}
	return true, s.complete(ctx, u, &step.Job{}, result)
}

// skipUnexpandable blocks at a step whose references have no values, unless its condition says that it is not needed.
func (s *steps) skipUnexpandable(ctx context.Context, u plan.Unit, cause error) error {
	b := s.blocks.Unexpandable(u, cause)
	if u.Role == plan.Leave {
		// A container that was skipped has nothing to verify.
		if result, _ := s.plan.Leaving(u); result.Status == schema.Skipped {
			return s.flow.take(ctx, u, &step.Job{})
		}
	}
	if u.Role != plan.Act || u.Step.If == nil || action.NeedsTarget(u.Step.If) || s.ledger.Of(u.Key) != nil {
		return b
	}
	condition, err := s.plan.ExpandVerify(u, u.Step.If)
	if err != nil {
		return b
	}
	job := &step.Job{Key: u.Key, Step: schema.Step{ID: u.Step.ID, Action: u.Step.Action, If: condition}}
	if skipped, err := s.skip(ctx, u, job); skipped || err != nil {
		return err
	}
	return b
}

// needsPage reports whether what comes next depends on the page that the earlier steps left.
func (s *steps) needsPage() bool {
	for u := range s.plan.Remaining() {
		if s.journal.Ended(u.Key) != nil || s.vouched(u.Key) {
			continue
		}
		if needs, certain := plan.NeedsPage(u); certain {
			return needs
		}
	}
	return slices.ContainsFunc(s.task.SuccessCriteria, func(c schema.Criterion) bool { return c.Verify != nil })
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir()
}

func (s *steps) act(ctx context.Context, u plan.Unit, job *step.Job) error {
	// A run may have stood at a draft while another took up its item.
	if err := s.flow.claim(ctx, u); err != nil {
		return err
	}
	if err := s.recording.BeginStep(ctx, u, job.Step); err != nil {
		return err
	}
	if s.attempts.profile == schema.Deep {
		if err := s.out.understand(ctx, s.page); err != nil {
			return err
		}
	}
	job.Mender = s.attempts.mender(u, job)
	result, err := s.attempts.all(ctx, job)
	if err != nil {
		return err
	}
	if job.Report.Failure == nil && s.signer.VoidsEvidence(ctx, u, job) {
		result.Status = schema.Failed
		job.Report.Failure = &step.Failure{Category: schema.VerificationFailed, Message: "a sign-in page is not evidence that the step worked"}
	}
	if job.Report.Failure != nil {
		return s.failed(ctx, u, job, result)
	}
	return s.complete(ctx, u, job, result)
}

// failed deals with a step whose attempts are used up.
func (s *steps) failed(ctx context.Context, u plan.Unit, job *step.Job, result schema.StepResult) error {
	f := job.Report.Failure
	if b := qaFailures(&s.journal.Progress); b != nil && f.Draft != nil {
		b.Note = fmt.Sprintf("The run stopped before the side effect of step %s.", u.Step.ID)
		return b
	}
	wall := s.signer.UnexpectedWall(ctx, u, f)
	if wall != "" && !s.signer.AsksForWall(u, job, wall) {
		if err := s.page.RefuseAtSignIn(job); err != nil {
			return err
		}
		result.Writes = job.Report.Writes
	}
	switch {
	case wall != "" && s.signer.CanPassWall() && len(s.ledger.Refusals()) == 0:
		s.ledger.Stop(u.Key)
		if err := s.passWall(ctx); err != nil {
			return err
		}
		return s.Take(ctx, u)
	case wall != "":
		f.Category, f.Choices = schema.LoginWall, nil
		f.Message = fmt.Sprintf("%s (%s)", s.signer.Describe(wall), f.Message)
	case f.Category == schema.SelectorNotFound && s.attempts.lostByRebuild(u.Key, f.Category):
		f.Category, f.Message = schema.StateLost, "the page had to be rebuilt, and now "+f.Message
	}
	result.Category, result.Message = f.Category, f.Message
	if s.task.Mode == schema.QA && !u.InSetup() && isFinding(job) {
		s.ledger.Withhold()
		return s.complete(ctx, u, job, result)
	}
	return s.blocks.At(u, f, result)
}

// isFinding reports whether a qa run can go on after a job's failure, since the job has only looked.
func isFinding(job *step.Job) bool {
	f := job.Report.Failure
	missed := f.Category == schema.VerificationFailed || f.Category == schema.SelectorNotFound
	looked := action.Of(job.Step.Action).OnlyLooks || job.Step.Action == schema.ActCheck && missed
	return looked && f.Draft == nil && !f.Hung && !job.Sent()
}

// complete puts a unit's end on record, together with the anchor that it calls for, and tells of it.
func (s *steps) complete(ctx context.Context, u plan.Unit, job *step.Job, result schema.StepResult) error {
	moved := s.restorer.NewDocument()
	if err := s.record(ctx, u, job, result); err != nil {
		return err
	}
	if result.Status == schema.Passed {
		s.attempts.fingerprints.Passed(u.Step, job)
	}
	s.jobs.current, s.out.at = nil, nil
	if !u.InSetup() {
		s.out.progressed = true
		if result.Status != schema.Skipped && !action.Of(result.Action).NoPage {
			s.jobs.atStart, s.restorer.Rebuilt = false, false
		}
	}
	url := shown.URL(s.page)
	if err := s.stateFile.Start(schema.StatusRunning, url); err != nil {
		return err
	}
	if u.Role != plan.Enter && !u.AtEdge() {
		s.out.step(u, result, s.out.idAfter(u))
		if err := s.recording.EndStep(ctx, u, job.Report, result); err != nil {
			return err
		}
	}
	known := s.out.end.Understanding
	moved = moved || known != nil && !shown.SameAddress(known.URL, url)
	if moved && (s.attempts.profile != schema.Turbo || s.task.Mode == schema.Explore) {
		return s.out.understand(ctx, s.page)
	}
	return nil
}

func (s *steps) record(ctx context.Context, u plan.Unit, job *step.Job, result schema.StepResult) error {
	report := job.Report
	done := &journal.Step{
		Key: u.Key, Hash: s.plan.Hash(u.Step), Parent: u.Parent(), Result: result,
		URL: shown.URL(s.page), Stored: report.Stored, Password: report.Password,
	}
	if result.Status == schema.Passed || u.Role == plan.Leave {
		done.Data, done.Shared = report.Data, u.OnlyInGroups()
	}
	if u.AtEdge() {
		done.Round = u.RoundName()
	}
	for _, warning := range report.Warnings {
		done.Warnings = append(done.Warnings, fmt.Sprintf("step %s: %s", u.Step.ID, warning))
	}
	e := journal.Entry{Step: done}
	if !u.InSetup() {
		// A signal must not lose a step that has its evidence.
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), shown.ReadLimit)
		defer cancel()
		e.Anchor = s.restorer.AnchorAfter(ctx, done, job)
	}
	if err := s.journal.Write(e); err != nil {
		return err
	}
	if err := s.ledger.Pass(u.Key); err != nil {
		return err
	}
	if !report.Password || credentials.NamesPassword(u.Step) {
		return nil
	}
	// Only the page has shown this value to be a password, so what was written before may hold it.
	s.recording.Remask()
	return s.journal.Reseal()
}

// Open loads a page that no step of the task asks for.
func (s *steps) Open(ctx context.Context, address string) error {
	u, previous := plan.Start(address), s.jobs.current
	job := previous
	// A page that sends a form as it loads may be waiting for its confirmation.
	if job == nil || job.Key != u.Key || job.Step.Target.URL != address || !waitsForConsent(job) {
		job = s.jobs.make(u, u.Step, false)
	}
	s.jobs.current = job
	result, err := s.attempts.all(ctx, job)
	if err != nil {
		return err
	}
	if f := job.Report.Failure; f != nil {
		// A sign-in page may come with status 401 or 403, and setup knows what to do with it.
		if wall, _ := shown.Wall(ctx, s.page); wall == "" || f.Category != schema.NavigationFailed {
			return s.blocks.At(u, f, result)
		}
	}
	s.jobs.current = previous
	return s.ledger.Pass(u.Key)
}

// Replay takes a unit again for a rebuild, once, and puts nothing on record.
func (s *steps) Replay(ctx context.Context, u plan.Unit, adjust func(schema.Step) schema.Step) (*step.Failure, error) {
	filled, err := s.jobs.expand(u)
	if err != nil {
		return nil, s.blocks.Unexpandable(u, err)
	}
	job := s.jobs.make(u, adjust(filled), true)
	job.Pick = block.Picked(s.journal.Answers[u.Key])
	if err := s.attempts.one(ctx, job, schema.Balanced); err != nil {
		return nil, err
	}
	if job.Report.Failure != nil {
		s.page.Forget(job)
	}
	return job.Report.Failure, nil
}
