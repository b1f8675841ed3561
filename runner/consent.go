package runner

import (
	"slices"

	"webworks/internal/safety"
	"webworks/internal/step"
	"webworks/schema"
)

// ledger is the invocation as the steps and the gate see it.
type ledger struct{ *invocation }

// introduce tells the ledger which unit a job's key stands for.
func (in *invocation) introduce(u unit) {
	in.consent.Lock()
	defer in.consent.Unlock()
	if in.consent.units == nil {
		in.consent.units, in.consent.spent = map[string]unit{}, map[string]bool{}
	}
	in.consent.units[u.key] = u
}

// Permits applies the policy. A confirmation covers the draft that was shown, once; given before
// any draft of that step, it is consent in advance.
func (l ledger) Permits(job *step.Job, draft *schema.Draft, classes []schema.Class) bool {
	l.consent.Lock()
	defer l.consent.Unlock()
	needed := func(c schema.Class) bool { return safety.NeedsConfirmation(l.task.SideEffectPolicy, c) }
	each, q := l.consent.units[job.Key].each, l.log.lastDraft(job.Step.ID)
	switch {
	case l.consent.withheld:
		return false
	case job.Replayed && (q == nil || q.Key != job.Key):
		// A replay sends only what the step set off late, and what was shown as a draft then.
		return false
	case !job.Replayed && !job.Step.ConfirmBefore && !slices.ContainsFunc(classes, needed):
		return true
	case l.consent.spent[job.Key]:
		return false
	case q != nil && q.Key == job.Key:
		named := slices.Contains(l.request.Confirm, job.Step.ID) || each != nil && slices.Contains(l.request.Confirm, each.ID)
		return named && q.Draft == l.draftHash(draft)
	case each != nil && slices.Contains(l.request.Confirm, each.ID):
		return true
	default:
		// The draft of one item's step is no draft of the next item's.
		return slices.Contains(l.request.Confirm, job.Step.ID) && q == nil
	}
}

// draftHash is taken of the draft as it is shown, so that it gives no secret away.
func (in *invocation) draftHash(draft *schema.Draft) string {
	return hashOf(in.session.masker.MaskBlocker(&schema.Blocker{Draft: draft}).Draft)
}

func (l ledger) Intend(job *step.Job, class schema.Class, heldBefore bool) error {
	l.consent.Lock()
	u := l.consent.units[job.Key]
	l.consent.Unlock()
	intent := &intentEntry{Key: job.Key, StepID: job.Step.ID, Hash: l.stepHash(u.step), Class: class, Provable: !heldBefore && job.Step.Verify != nil}
	if err := l.log.write(entry{Intent: intent}, true); err != nil {
		return err
	}
	l.spend(job.Key, class != "")
	return nil
}

func (l ledger) Withdraw(job *step.Job) error {
	if err := l.log.write(entry{Withdraw: job.Key}, false); err != nil {
		return err
	}
	l.spend(job.Key, false)
	return nil
}

func (l ledger) spend(key string, spent bool) {
	l.consent.Lock()
	defer l.consent.Unlock()
	if l.consent.spent != nil {
		l.consent.spent[key] = spent
	}
}
