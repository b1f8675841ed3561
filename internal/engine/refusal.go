package engine

import (
	"cmp"
	"context"
	"net/http"
	"os"
	"slices"
	"strings"

	"webworks/internal/effect"
	"webworks/internal/engine/block"
	"webworks/internal/engine/credentials"
	"webworks/internal/journal"
	"webworks/internal/plan"
	"webworks/internal/workdir"
	"webworks/schema"
)

// goBack begins a command with the rewind that a refusal, an edit after one, or a changed secret calls for. It blocks,
// with no need for a browser, where a refused step would be sent as it was.
func (c *taskCommand) goBack() error {
	r := c.run
	ledger, w := r.session.ledger, r.rewinder()
	if ledger.Doubt() != nil {
		return nil
	}
	// A refusal that only fails its item is dealt with as it would have been by the command that met it.
	next, _ := r.plan.Next()
	if end, failable := next.FailableItem(); failable && len(ledger.Refusals()) > 0 && r.journal.Refusal == nil &&
		w.takesBack(end) {
		return nil
	}
	refusals, position := ledger.Refusals(), min(c.unchanged, len(r.journal.Order), r.firstWithOldSecret())
	if len(refusals) == 0 && position == len(r.journal.Order) {
		r.rewindSetup(false)
		return nil
	}
	var record journal.Rewind
	var keys []string
	if len(refusals) > 0 {
		var err error
		if record, err = c.afterRefusal(refusals[0]); err != nil {
			return err
		}
	}
	for _, refusal := range refusals {
		keys, position = append(keys, refusal.Key), min(position, w.past().Filling(refusal.Key))
	}
	if position < w.past().Earliest("") {
		return block.Overtaken(refusals[0])
	}
	if record.AsksAnew {
		c.reply.asked = nil
	}
	err := r.withLedger(func() error { return w.to(position, record, keys...) })
	c.reply.shown = r.journal.Shown()
	// Only a new tab can have its storage put back.
	if r.journal.StoredAhead || record.NewLogin {
		r.session.closeTab()
	}
	r.rewindSetup(len(refusals) > 0)
	return err
}

// afterRefusal returns how the run goes on from a refusal, or else blocks.
func (c *taskCommand) afterRefusal(refusal effect.Standing) (journal.Rewind, error) {
	r := c.run
	now, err := r.given(refusal)
	// A command that was killed has not noted what it had been given.
	then := cmp.Or(r.journal.Refusal, &now)
	record := journal.Rewind{Refused: refusal.Key, NewLogin: then.Login != "" && then.Login != now.Login}
	signsIn := then.Category == schema.LoginWall && r.request.HandOver
	mended := then.Task != now.Task || c.unchanged < len(r.journal.Order) || then.Secrets != now.Secrets
	record.AsksAnew = mended || c.gaveValue || record.NewLogin || signsIn
	if err != nil || record.AsksAnew || c.retriesRefused {
		return record, err
	}
	b := block.Refusal(refusal, then.Category, then.Message)
	if u, listed := r.plan.Find(refusal.Key); listed && r.journal.Ended(u.Key) == nil {
		b = b.Fail(u, schema.StepResult{SideEffect: refusal.Class})
	}
	if len(r.asksOf(refusal.Key)) > 0 {
		b.Category, b.Question.Category = schema.MissingCredentials, schema.MissingCredentials
	}
	// A batch comes to a row that waits for its correction each time that it is run.
	b.Expected = r.request.Unattended
	return record, b
}

// given returns the digests of what the run has been given for a step that was refused.
func (r *run) given(refusal effect.Standing) (given journal.Refusal, err error) {
	given.Task = r.plan.TaskHash(r.request.Task)
	refs := slices.DeleteFunc(r.request.Task.Refs(), func(ref schema.Ref) bool { return ref.Kind == "ask" })
	given.Secrets, err = credentials.Digest(r.session.secrets.Values(refs, r.request.Variable), r.journal.Begin.RunID)
	// Other runs change a shared login all the time, so it counts only where it was the reason.
	if !r.signedOut(refusal) {
		return given, err
	}
	var files [][]byte
	for _, path := range []string{workdir.Resolve(r.dir, r.task.Session.StorageState), r.loginPath()} {
		content, _ := os.ReadFile(path) // With no file there is no login.
		files = append(files, content)
	}
	given.Login = journal.Hash(files)
	return given, err
}

// signedOut reports whether a refusal was for want of a login.
func (r *run) signedOut(refusal effect.Standing) bool {
	unauthorized := func(w schema.Receipt) bool {
		return w.Status == http.StatusUnauthorized || w.Status == http.StatusForbidden
	}
	noted, b := r.journal.Refusal, r.out.end.Blocker
	return slices.ContainsFunc(refusal.Ruling.Writes, unauthorized) ||
		noted != nil && noted.Category == schema.LoginWall || b != nil && b.Category == schema.LoginWall
}

// noteRefusal returns the record of a refusal that this command has met, if it has.
func (r *run) noteRefusal(b *block.Block) *journal.Refusal {
	refusals := r.session.ledger.Refusals()
	if len(refusals) == 0 || r.journal.Refusal != nil || b == nil || b.Refused != refusals[0].Key {
		return nil
	}
	given, err := r.given(refusals[0])
	if err != nil {
		return nil // A later command then needs the answer retry.
	}
	given.Category, given.Message = b.Category, b.Message
	return &given
}

// asksOf returns the names of the ${ask:…} values that went into what a step has sent.
func (r *run) asksOf(key string) (names []string) {
	for _, u := range r.rewinder().filling(key) {
		for _, ref := range u.Step.Refs() {
			if ref.Kind == "ask" {
				names = append(names, ref.Name)
			}
		}
	}
	return names
}

// forgetAsks drops the values that the caller gave for a step that was refused, and has the block ask for the first.
func (r *run) forgetAsks(b *block.Block) {
	if b == nil || b.Question == nil {
		return
	}
	key := b.Refused
	// Many sites turn a code down with status 200. Where the step is safe to repeat, asking again can do no harm.
	unverified := b.Category == schema.VerificationFailed && b.Step != nil && len(b.Step.Writes) > 0
	if unverified && r.session.ledger.Of(b.Question.Key) == nil {
		key = b.Question.Key
	}
	if key == "" {
		return
	}
	names := r.asksOf(key)
	for _, name := range names {
		r.session.secrets.Forget(name)
	}
	if len(names) > 0 {
		b.AskAnew(names[0])
	}
}

// typedOldSecret reports whether the tab has had a unit with a secret that is another now.
func (r *run) typedOldSecret(u plan.Unit) bool {
	typed, had := r.session.tab.jobs.typed[u.Key]
	return had && typed != r.secretsOf(u)
}

func (r *run) secretsOf(u plan.Unit) string {
	return r.session.secrets.Values(u.Step.RefsIn(strings.Join(u.Step.Value, " ")), r.request.Variable)
}

// firstWithOldSecret returns the position of the first step whose secret has changed and can still be typed again, or
// else the run's own.
func (r *run) firstWithOldSecret() int {
	order, t := r.journal.Order, r.session.tab
	if t == nil || len(t.jobs.typed) == 0 {
		return len(order)
	}
	if job := t.jobs.current; job != nil && r.session.ledger.Of(job.Key) == nil {
		if u, listed := r.plan.Find(job.Key); listed && r.typedOldSecret(u) {
			t.jobs.drop(t.page)
		}
	}
	for i := r.rewinder().past().Earliest(""); i < len(order); i++ {
		if _, had := t.jobs.typed[order[i]]; !had {
			continue
		}
		if u, listed := r.plan.Find(order[i]); listed && r.typedOldSecret(u) {
			return i
		}
	}
	return len(order)
}

// rewindSetup has a sign-in that is under way type a changed secret again. It starts over where that field has been
// left behind, or where the run goes on from a refusal for another reason.
func (r *run) rewindSetup(refused bool) {
	t := r.session.tab
	if t == nil || !t.signIn.UnderWay() {
		return
	}
	passed := slices.Collect(t.signIn.Units(r.task, r.plan))
	passed = passed[:min(len(passed), t.signIn.Passed())]
	switch old, from := slices.IndexFunc(passed, r.typedOldSecret), lastFilling(passed); {
	case old >= from:
		t.jobs.drop(t.page)
		t.signIn.Rewind(from)
	case old >= 0 || refused:
		r.session.closeTab()
	}
}

// signInAfterRefusal gets past the wall at which a step was refused, and goes back to the steps that filled it in.
func (s *steps) signInAfterRefusal(ctx context.Context, key string) error {
	past := s.rewinder.past()
	position := past.Filling(key)
	if position < past.Earliest("") {
		return block.Overtaken(*s.ledger.Of(key))
	}
	s.out.warn("step %s was refused because the run was signed out, and is taken again after signing in", key)
	if err := s.rewinder.to(position, journal.Rewind{Refused: key, AsksAnew: true}, key); err != nil {
		return err
	}
	return s.passWall(ctx)
}

// forgetRefusal lets the caller, who is being told of a refusal, try that action again. It then needs a new consent.
func (l *Live) forgetRefusal() error {
	r := l.run
	q, t, ledger := r.out.end.Question, r.session.tab, r.session.ledger
	if q == nil || !isRefused(ledger, q.Key) {
		return nil
	}
	if job := t.jobs.current; job != nil && job.Key == q.Key {
		t.jobs.drop(t.page)
	}
	l.draft = nil
	return r.withLedger(func() error { return ledger.Retry(q.Key) })
}

func isRefused(ledger *effect.Ledger, key string) bool {
	sent := ledger.Of(key)
	return sent != nil && sent.State == effect.Refused
}
