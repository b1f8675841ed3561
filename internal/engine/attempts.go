package engine

import (
	"cmp"
	"context"
	"slices"
	"time"

	"webworks/internal/author"
	"webworks/internal/effect"
	"webworks/internal/engine/block"
	"webworks/internal/engine/fingerprints"
	"webworks/internal/engine/recording"
	"webworks/internal/engine/restore"
	"webworks/internal/engine/shown"
	"webworks/internal/engine/signin"
	"webworks/internal/journal"
	"webworks/internal/plan"
	"webworks/internal/step"
	"webworks/schema"
)

// attempts tries a job: as often as the task allows, past interruptions, and by its fingerprint.
type attempts struct {
	task    *schema.Task
	profile schema.Profile
	page    *step.Page
	plan    *plan.Plan
	journal *journal.Journal
	ledger  *effect.Ledger

	jobs         *jobs
	signer       *signin.Signer
	restorer     *restore.Restorer
	fingerprints *fingerprints.Store
	recording    *recording.Recording
	blocks       block.Maker
	out          *output
	// goOn says that the caller has accepted a page that could not be rebuilt.
	goOn bool
}

// all tries a job as often as the task allows.
func (a *attempts) all(ctx context.Context, job *step.Job) (schema.StepResult, error) {
	return a.retry(ctx, job, func(profile schema.Profile) error { return a.one(ctx, job, profile) })
}

func (a *attempts) retry(
	ctx context.Context, job *step.Job, try func(schema.Profile) error,
) (schema.StepResult, error) {
	began, profile, reasoning := time.Now(), a.profile, a.task.Reasoning
	var first *step.Failure
	for n := 1; ; n++ {
		if err := try(profile); err != nil {
			return schema.StepResult{}, err
		}
		f := job.Report.Failure
		if f == nil || f.Final || n > reasoning.MaxRetriesPerStep || a.signer.CanPassWall() && a.unitAtWall(ctx, job) {
			job.Report.Failure = withFirst(f, first)
			return a.result(job, n, profile, began), nil
		}
		first = cmp.Or(first, f)
		a.recording.Retry(job, n)
		if reasoning.AutoEscalate {
			profile = schema.Deep
		}
	}
}

// withFirst returns the failure of a step's last attempt, with that of its first where it was another.
// Where the first attempt acted, and so lost the target, its failure is the more useful.
func withFirst(last, first *step.Failure) *step.Failure {
	if last == nil || first == nil || last.Category == first.Category || last.Draft != nil || last.Effect != nil {
		return last
	}
	acted := first.Category == schema.VerificationFailed || first.Category == schema.NoResponse
	lost := last.Category == schema.SelectorNotFound || last.Category == schema.LayoutDrift && !last.Final
	if acted && lost {
		told := *first
		told.Message += ". On the retry, " + last.Message
		return &told
	}
	told := *last
	told.Message += ". At the first attempt, " + first.Message
	return &told
}

func (a *attempts) result(job *step.Job, count int, profile schema.Profile, began time.Time) schema.StepResult {
	r := job.Report
	result := schema.StepResult{
		ID:         job.Step.ID,
		Action:     job.Step.Action,
		Status:     schema.Passed,
		Attempts:   count,
		Profile:    profile,
		DurationMS: float64(time.Since(began).Microseconds()/100) / 10,
		Selector:   r.Selector,
		Element:    r.Element,
		Evidence:   r.Evidence,
		Writes:     r.Writes,
		File:       r.File,
	}
	if sent := a.ledger.Of(job.Key); sent != nil {
		result.SideEffect = sent.Class
	}
	if f := r.Failure; f != nil {
		result.Status, result.Category, result.Message = schema.Failed, f.Category, f.Message
	}
	return result
}

// heal tries a job once, and then by its fingerprint where no selector has matched in time.
func (a *attempts) heal(ctx context.Context, job *step.Job, profile schema.Profile) error {
	key, qa := a.fingerprints.Key(job.Step), a.task.Mode == schema.QA
	job.Known = a.fingerprints.Recall(key)
	if err := a.page.Attempt(ctx, job, profile); err != nil {
		return err
	}
	// The fields of a sign-in page may look like any others.
	if job.Unmatched() && !a.unitAtWall(ctx, job) && !a.replayAtWall(ctx, job) {
		unhealed := job.Report
		job.Heal(qa)
		if err := a.page.Attempt(ctx, job, profile); err != nil {
			return err
		}
		// A missing target may mean something other than drift: lost state, or one of a qa run's findings.
		noDrift := a.lostByRebuild(job.Key, schema.LayoutDrift) || qa && job.Step.Action == schema.ActCheck
		if f := job.Report.Failure; f != nil && f.Category == schema.LayoutDrift && !f.Final && noDrift {
			job.Report = unhealed
		}
	}
	if !job.Replayed {
		a.fingerprints.Learn(key, job, a.page.Memory(job))
	}
	return nil
}

// mender returns what proposes a better target for a unit, should its own need help.
func (a *attempts) mender(u plan.Unit, job *step.Job) step.Mender {
	values := func() (all []string) {
		look := a.plan.Lookup(u)
		for _, ref := range slices.Concat(u.Step.Refs(), a.task.Refs()) {
			if ref.Kind != "var" && ref.Kind != "item" && ref.Kind != "data" {
				continue
			}
			if value, err := look(ref); err == nil && !slices.Contains(all, value) {
				all = append(all, value)
			}
		}
		return all
	}
	return author.Mender{Written: u.Step, Filled: job.Step.Target, Masker: a.out.masker, Values: values}
}

// unitAtWall reports whether the job is that of the unit under way, and has met a sign-in page.
func (a *attempts) unitAtWall(ctx context.Context, job *step.Job) bool {
	return a.out.isAt(job.Key) && a.signer.UnexpectedWall(ctx, *a.out.at, job.Report.Failure) != ""
}

// replayAtWall reports whether the job is replayed, and has met a sign-in page that the run did not.
func (a *attempts) replayAtWall(ctx context.Context, job *step.Job) bool {
	if !job.Replayed || a.journal.Anchor.Wall {
		return false
	}
	wall, _ := shown.Wall(ctx, a.page) // A page that does not answer is not taken for a wall.
	return wall != ""
}

// lostByRebuild reports whether a rebuild is to blame for a missing target. It is not where the step failed in the
// same way in the page that the run had.
func (a *attempts) lostByRebuild(key string, category schema.Category) bool {
	return a.restorer.Rebuilt && !a.goOn && !a.blocks.Asked.Is(key, category)
}
