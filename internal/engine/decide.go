package engine

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"webworks/checkpoint"
	"webworks/internal/action"
	"webworks/internal/effect"
	"webworks/internal/engine/block"
	"webworks/internal/engine/rewind"
	"webworks/internal/engine/statefile"
	"webworks/internal/journal"
	"webworks/internal/plan"
	"webworks/internal/request"
	"webworks/internal/safety"
	"webworks/schema"
)

// decision is how a command on a task starts.
type decision struct {
	// begin is set where a new run starts, with the entries of what it has adopted.
	begin   *journal.Begin
	adopted []journal.Entry
	// asked is the question that the caller's answer refers to.
	asked *journal.Question
	// mended counts the last steps that have ended, from the first that has been edited after a refusal.
	mended int
}

// decider chooses between going on with the run on record and starting anew. It writes nothing to the journal.
type decider struct {
	request request.Request
	// task has its settings filled in, unlike the request's.
	task      *schema.Task
	progress  *journal.Progress
	ledger    *effect.Ledger
	plan      *plan.Plan
	stateFile *statefile.File
	warn      func(format string, arguments ...any)
}

func (d decider) decide() (decision, error) {
	req, p := d.request, d.progress
	// A run that was killed has asked nothing, and can only be resumed or declined.
	saysSomething := len(req.Confirm) > 0 || req.Answer != ""
	if req.Question != "" && (req.Question != p.QuestionID() || p.End == nil && saysSomething) {
		message := "the run has moved on since this was shown, so nothing was done. Look at it again"
		return decision{}, request.Invalid{{Path: "question", Message: message}}
	}
	if req.Run != "" && req.Run != p.Begin.RunID {
		return decision{}, request.NoSuchRun(req.Run)
	}
	if req.Decline {
		return decision{}, d.decline()
	}
	qa, resumable := d.task.Mode == schema.QA, d.task.Resume.Enabled && d.task.Resume.ContinueFromLastStep
	afresh := req.Restart || !req.Resume && (qa || !resumable)
	wish := statefile.Wish{Resume: req.Resume, Afresh: afresh, HasVars: len(req.Vars) > 0}
	foreign, err := d.stateFile.Adoptable(wish, d.warn)
	switch sent := d.ledger.Sent(); {
	case err != nil:
		return decision{}, err
	case foreign != nil:
		return d.adopt(foreign)
	case !p.Begun():
		if req.Resume {
			d.warn("there is no checkpoint of task %s here, so it starts at start_url", d.task.TaskID)
		}
	case p.Declined() && req.Resume:
		return decision{}, errFinished
	case p.Finished() && req.Resume:
		return decision{}, cmp.Or(d.stateFile.CatchUp(), errFinished)
	case p.Finished():
		if effects := d.wouldRepeat(d.ledger.SideEffects()); len(effects) > 0 && !req.Again && !qa {
			return decision{}, alreadyDone(p.Begin.RunID, effects)
		}
	case d.makesWay():
	case afresh || p.Declined() || qa && len(sent) == 0 && req.Answer == "" && len(req.Confirm) == 0:
		if len(sent) > 0 {
			d.warn("the abandoned run %s had already sent, or may have sent: %s", p.Begin.RunID, block.List(sent))
		}
	default:
		return d.unfinished()
	}
	return decision{begin: &journal.Begin{}}, nil
}

// decline returns nil where there is a run to decline.
func (d decider) decline() error {
	req, p := d.request, d.progress
	invalid := func(message string) error { return request.Invalid{{Path: "--decline", Message: message}} }
	switch {
	case len(req.Confirm) > 0 || req.Answer != "":
		return invalid("it ends the run, so it cannot be combined with a confirmation or an answer. Give only one of them")
	case !p.Begun():
		return invalid("no run of this task has begun here, so there is nothing to decline")
	case p.Finished():
		return invalid(fmt.Sprintf("run %s is done, so there is nothing to decline", p.Begin.RunID))
	case p.Declined():
		return errFinished
	}
	return nil
}

func alreadyDone(runID string, effects []effect.Standing) *block.Block {
	return &block.Block{
		Category: schema.AlreadyDone,
		Cause: fmt.Sprintf("Run %s has already finished this task with these variables, with the side effects of %s.",
			runID, block.List(effects)),
		Advice:     "`webworks status` shows its result. Is it really to be done again?",
		Remedy:     schema.Remedy{Kind: schema.RemedyRunAgain},
		Unrecorded: true,
	}
}

// unfinished decides on a run that the caller wants to go on with.
func (d decider) unfinished() (decision, error) {
	req, p := d.request, d.progress
	if p.Escalated() && !req.ByUser {
		return decision{}, errFinished
	}
	if weaker := p.Call.Goal.Weakened(safety.GoalOf(req.Task)); len(weaker) > 0 && !req.ByUser {
		return decision{}, &block.Block{
			Category: schema.TaskChanged,
			Cause:    "The task's goal is weaker than when the run began: " + strings.Join(weaker, "; ") + ".",
			Advice:   "Undo that, or have a person agree to it.",
			Remedy:   schema.Remedy{ByUser: true},
		}
	}
	changed, same := d.plan.Changed(p.Order)
	if p.Anchor != nil && p.Begin.Start != d.plan.StartHash(req.Task.StartURL) {
		changed, same = "start_url has changed", -1
	}
	if changed != "" && !d.mendable(same) {
		return d.edited(changed)
	}
	if !req.Resume {
		d.warn("continuing the unfinished run %s; --restart starts anew", p.Begin.RunID)
	}
	return decision{asked: p.Question, mended: len(p.Order) - same}, nil
}

// mendable reports whether the run can go back to an edited step at this position, as it may after a refusal.
func (d decider) mendable(position int) bool {
	refused := len(d.ledger.Refusals()) > 0 || d.progress.Mending != ""
	past := rewind.Past{Progress: d.progress, Ledger: d.ledger}
	return refused && d.ledger.Doubt() == nil && position >= past.Earliest("")
}

// edited starts a run again whose completed steps have changed, unless it has sent something.
func (d decider) edited(changed string) (decision, error) {
	p := d.progress
	if sent := d.ledger.Sent(); len(sent) > 0 || p.Begin.Adopted {
		return decision{}, &block.Block{
			Category: schema.TaskChanged,
			Cause: fmt.Sprintf("%s since it was carried out, and the run cannot start again without repeating %s.",
				changed, cmp.Or(block.List(sent), "what another tool did")),
			Advice: "Undo the edit, or abandon the run with `exec --restart`.",
		}
	}
	d.warn("%s since it was carried out, so the run starts again", changed)
	begin := &journal.Begin{}
	if p.Question != nil {
		begin.Drafts = p.Drafts
	}
	return decision{begin: begin, asked: p.Question}, nil
}

// adopt begins a run whose first steps a state file says are done.
func (d decider) adopt(s *checkpoint.StateFile) (decision, error) {
	all := d.task.Steps
	last := slices.IndexFunc(all, func(step schema.Step) bool { return step.ID == s.LastCompletedStepID })
	if last < 0 && s.LastCompletedStepID != "" {
		return decision{}, &block.Block{
			Category: schema.TaskChanged,
			Cause: fmt.Sprintf("The state file says that step %s was completed, and the task has no such step.",
				s.LastCompletedStepID),
			Advice:     "Restore the step, or start anew.",
			Remedy:     schema.Remedy{Kind: schema.RemedyRestart},
			Unrecorded: true,
		}
	}
	if s.Status == schema.StatusDone {
		last = len(all) - 1
	}
	entries := d.plan.Assume(last+1, s.CurrentURL, schema.Evidence{
		Check: "caller", Passed: true, Observed: "the state file says that it was completed",
	})
	if last >= 0 {
		anchor := &journal.Anchor{Tabs: []string{cmp.Or(s.CurrentURL, d.task.StartURL)}}
		anchor.Replay = unsentEntries(all[:last+1])
		entries = append(entries, journal.Entry{Anchor: anchor})
		d.warn("going on from the state file, after step %s", all[last].ID)
	}
	if s.Status == schema.StatusDone {
		entries = append(entries, journal.Entry{End: &journal.End{Outcome: schema.Done, URL: s.CurrentURL}})
	}
	return decision{begin: &journal.Begin{Adopted: last >= 0}, adopted: entries}, nil
}

// unsentEntries returns the ids of the last steps that only put values in fields, which a newly loaded page lacks.
// It leaves out one with a condition, since nothing tells whether that held.
func unsentEntries(steps []schema.Step) (ids []string) {
	for _, s := range slices.Backward(steps) {
		traits := action.Of(s.Action)
		hasEffect := s.ConfirmBefore || s.SideEffect != "" && s.SideEffect != schema.NoEffect
		if hasEffect || traits.Container || !traits.Enters && !traits.OnlyLooks {
			break
		}
		if traits.Enters && s.If == nil {
			ids = append(ids, s.ID)
		}
	}
	slices.Reverse(ids)
	return ids
}
