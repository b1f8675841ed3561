package runner

import (
	"context"
	"slices"
	"time"

	"webworks/internal/step"
	"webworks/schema"
)

// memories are the task's fingerprints: those on disk as the invocation began, and those that it will add.
type memories struct {
	stored, learnt map[string]remembered
	// unreadable says that the file is damaged or newer, and is left alone.
	unreadable bool
}

// attemptHealing tries a job once, and then by its fingerprint where no selector has matched in time.
func (in *invocation) attemptHealing(ctx context.Context, job *step.Job, profile schema.Profile) error {
	page, key := in.session.page, in.fingerprintKey(job.Step)
	job.Known = in.recollect(key)
	if err := page.Attempt(ctx, job, profile); err != nil {
		return err
	}
	if job.Unmatched() && !in.atWall(ctx, job) {
		unhealed := job.Report
		job.Heal(in.task.Mode == schema.QA)
		if err := page.Attempt(ctx, job, profile); err != nil {
			return err
		}
		if f := job.Report.Failure; f != nil && f.Category == schema.LayoutDrift && !f.Final && in.missIsNoDrift(job) {
			job.Report = unhealed
		}
	}
	in.remember(key, job)
	return nil
}

// atWall reports whether the step has met a sign-in page, whose fields may look like any others.
func (in *invocation) atWall(ctx context.Context, job *step.Job) bool {
	if in.at != nil && in.at.key == job.Key {
		return in.unexpectedWall(ctx, *in.at, job) != ""
	}
	wall, _ := in.wall(ctx) // A page that does not answer is no wall.
	return wall != "" && job.Replayed && !in.log.anchor.Wall
}

// missIsNoDrift reports whether a missing target means something else: lost state, or one of a qa run's findings.
func (in *invocation) missIsNoDrift(job *step.Job) bool {
	driftedBefore := in.asked != nil && in.asked.Key == job.Key && in.asked.Category == schema.LayoutDrift
	return in.rebuilt && !in.goOn && !driftedBefore || in.task.Mode == schema.QA && job.Step.Action == schema.ActCheck
}

// fingerprintKey ties a fingerprint to the target as it is filled in. It is empty for a step that has none.
func (in *invocation) fingerprintKey(s schema.Step) string {
	t := s.Target
	// The hash of a short secret would give it away.
	if len(t.Selectors) == 0 || slices.ContainsFunc(t.Selectors, in.session.masker.Contains) || in.session.masker.Contains(t.Within) {
		return ""
	}
	return hashOf([]any{s.ID, s.Action, t.Selectors, t.Within, t.Nth})
}

// recollect returns what an earlier run knew. This run's own memory counts only where it healed, which a replay must do again.
func (in *invocation) recollect(key string) *step.Memory {
	m := &in.memories
	if key == "" {
		return nil
	}
	if m.learnt == nil {
		var err error
		m.learnt = map[string]remembered{}
		if m.stored, err = readFingerprints(in.fingerprintPath()); err != nil {
			m.unreadable = true
			in.note("healing is off: %v", err)
		}
	}
	if r, has := m.stored[key]; has && (r.RunID != in.log.begin.RunID || r.Healed) {
		return &r.Memory
	}
	return nil
}

func (in *invocation) remember(key string, job *step.Job) {
	memory := in.session.page.Memory(job)
	if key == "" || memory == nil || job.Replayed {
		return
	}
	if old, has := in.memories.stored[key]; has && old.Memory == *memory && time.Since(old.At) < staleAfter {
		return
	}
	healed := job.Report.Selector != nil && job.Report.Selector.Healed
	in.memories.learnt[key] = remembered{Memory: *memory, Step: job.Step.ID, RunID: in.log.begin.RunID, At: time.Now().UTC(), Healed: healed}
}
