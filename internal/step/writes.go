package step

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"time"

	"webworks/internal/action"
	"webworks/internal/effect"
	"webworks/internal/page"
	"webworks/internal/step/failure"
	"webworks/internal/step/verify"
	"webworks/schema"
)

const (
	// retryDelay is the longest timer, in milliseconds, that is taken for the page's own retry of a failed write.
	retryDelay = 2500
	// slowestUpload is the rate, in bytes a second, for which a write's size gives its step more time.
	slowestUpload = 100_000
)

// receipts is the part of a step's conclusion that waits for the server's word on its writes.
type receipts struct {
	a      *attempt
	target page.Element
	typed  bool
	putOff putOff
	// ended is how many writes had their answers before the present look at the page.
	ended int
	// allowed is the time that the step has been given for its uploads.
	allowed time.Duration
}

// begin comes before each look. The page has had its turn only with the answers that were there by then.
func (r *receipts) begin() {
	exchanges := r.a.job.sender.Exchanges()
	r.ended = effect.CountEnded(exchanges)
	more := uploadTime(exchanges) - r.allowed
	r.allowed += more
	r.a.timer.Extend(more)
}

// uploadTime is how long the writes that are on their way may take for their size. No protocol tells how far one has come.
func uploadTime(exchanges []effect.Exchange) (total time.Duration) {
	for _, x := range exchanges {
		if !x.ThirdParty || x.Awaited {
			total += time.Duration(x.Size/slowestUpload) * time.Second
		}
	}
	return total
}

// check fails with errUnsettled while a write is still to leave or to be answered, and for good where one has failed.
func (r *receipts) check(f *verify.Facts, proven, expired bool) error {
	a := r.a
	if !a.job.input.sent && !a.committed() {
		return nil
	}
	if !expired && a.page.Context.Approaching() {
		return errUnsettled
	}
	a.job.input.undoable = slices.Contains(f.Work.Undoable, a.job.watch.Epoch)
	exchanges := a.job.sender.Exchanges()
	waiting := r.putOff.check(a, f, exchanges)
	if waiting != nil && !errors.Is(waiting, errUnsettled) {
		return waiting
	}
	refusal, err := r.refusal(f, exchanges, proven)
	if err != nil {
		return err
	}
	ev := r.evidence(expired)
	ev.Proven, ev.Reloaded = proven, proven && r.reloadedInDoubt()
	ev.Refusal, ev.Refutable = refusal, a.refusedIf() != nil
	// Once the time is up, other work that is pending no longer counts, but an answer that is still unread does.
	ev.AtRest = waiting == nil && hadItsTurn(f, exchanges) || expired && !slices.Contains(f.Work.Writing, a.job.watch.Epoch)
	ruling, err := r.rule(ev)
	switch {
	case err != nil:
		return err
	case ruling.Failed():
		return writeFailed(a, a.job.Effect, ruling)
	case ruling.Outcome == "" || waiting != nil:
		return errUnsettled
	}
	return nil
}

// reloadedInDoubt reports whether a step that has blocked in doubt now sees its own page loaded anew. Another
// address may be where the page goes whatever the answer, and what is absent may have gone with the old page's state.
func (r *receipts) reloadedInDoubt() bool {
	job := r.a.job
	if job.Effect.Status().State != effect.InDoubt || job.input.tab == nil || action.OnlyAbsence(r.a.step.Verify) {
		return false
	}
	doc := job.input.tab.Document()
	return doc.Serial != job.input.document && doc.URL == job.input.url && doc.Method == http.MethodGet
}

func (r *receipts) evidence(expired bool) effect.Evidence {
	a := r.a
	ev := effect.Evidence{
		Provable: !a.job.input.heldBefore && !a.condition.Empty(), Typed: r.typed, Expired: expired, Answers: r.ended,
	}
	if typed := a.page.typed; typed != nil {
		ev.Entered = typed.Step.Value.Text()
	}
	if v := a.step.Verify; v != nil {
		ev.Expected = v.Response
	}
	return ev
}

func (r *receipts) rule(ev effect.Evidence) (effect.Ruling, error) {
	a := r.a
	a.job.sender.SetEvidence(ev)
	ruling, err := a.page.gate.Rule(a.job.sender, ev)
	a.report.Writes = ruling.Writes
	for _, warning := range ruling.Warnings {
		a.warn("%s", warning)
	}
	return ruling, err
}

// besides is for a look that has failed, as when a form's answer is an error page or does not come.
// What the server said of the write is then the better explanation.
func (r *receipts) besides(err error, expired bool) error {
	f := failure.Of(err)
	if f == nil || f.Category != schema.NavigationFailed || !f.Ends && !expired || len(r.a.job.sender.Exchanges()) == 0 {
		return err
	}
	ev := r.evidence(expired)
	ev.AtRest, ev.Answers, ev.Provable = true, effect.CountEnded(r.a.job.sender.Exchanges()), false
	ruling, unrecorded := r.rule(ev)
	if unrecorded != nil {
		return unrecorded
	} else if !ruling.Failed() {
		return err
	}
	failed := writeFailed(r.a, r.a.job.Effect, ruling)
	if failed.Category != schema.SideEffectInDoubt {
		failed.Category = schema.NavigationFailed
	}
	return failed
}

// reactionDelay is the longest timer that is part of what the page does about these answers.
func reactionDelay(exchanges []effect.Exchange) time.Duration {
	if slices.ContainsFunc(exchanges, effect.Exchange.MayBeRepeated) {
		return retryDelay * time.Millisecond
	}
	return verify.ReactionDelay * time.Millisecond
}

// hadItsTurn reports whether the page has done what it does about the answers that it has had.
func hadItsTurn(f *verify.Facts, exchanges []effect.Exchange) bool {
	return f.Activity.Navigated || f.Work.Requests == 0 && !f.Work.TimerWithin(float64(reactionDelay(exchanges).Milliseconds()))
}

// refusal returns how the page shows that a write was refused whatever its status, if it does.
func (r *receipts) refusal(f *verify.Facts, exchanges []effect.Exchange, proven bool) (string, error) {
	a := r.a
	if shows, err := a.shows(a.refusedIf(), r.target); shows || err != nil {
		return refusedIfHolds, err
	}
	// Typing may make a field invalid on the way, and a form that was taken may be checked anew as it is emptied.
	form := a.job.sender.LastForm() != nil
	answered := slices.ContainsFunc(exchanges, func(x effect.Exchange) bool { return x.Ended && x.Heeded })
	activates := len(a.job.input.target.Control.Names) > 0 || a.job.input.target.Control.Method != ""
	if before := f.Activity.BeforeWrite; before != nil && answered && (form || activates && !proven) {
		return cameBackInvalid(*before, f.Invalid, form), nil
	}
	return "", nil
}

// refusedIf returns the step's refused_if, unless that held before the input and so shows nothing.
func (a *attempt) refusedIf() *schema.Verify {
	if a.preparing || a.job.input.refusedBefore {
		return nil
	}
	return a.step.RefusedIf
}

// shows reports whether there is a condition, and it holds.
func (a *attempt) shows(v *schema.Verify, target page.Element) (bool, error) {
	if v == nil {
		return false, nil
	}
	condition, err := verify.Compile(v)
	if err != nil {
		return false, err
	}
	f, err := a.observe(condition, verify.Probe{Target: target})
	return err == nil && condition.Holds(f), err
}

// writeFailed is the failure that a ruling amounts to. Nothing is in doubt about a step that is safe to repeat.
func writeFailed(a *attempt, e *effect.Effect, r effect.Ruling) *failure.Failure {
	f := failure.Final(schema.VerificationFailed, "%s", r.Reason)
	if r.Outcome == schema.WriteUnknown && e.Status().State == effect.InDoubt {
		f.Category = schema.SideEffectInDoubt
	}
	f.Effect = e
	f.Explain = func(ctx context.Context) { f.Message += pageSays(ctx, a) }
	return f
}

// passed tells the ledger that the step has all its evidence, and keeps in mind what it may have put off.
func passed(a *attempt) error {
	job := a.job
	if job.Effect == nil || !job.input.sent {
		return nil
	}
	if job.sender.SubmittedUnasked() {
		a.warn(`it sent a form by script with no confirmation. From version 1.3 on such a step asks first, unless it has "side_effect": "none"`)
	}
	if leftNoTrace(a) {
		a.warn("it is a side effect, but sent no request and stored nothing. If the page sends it later by itself, " +
			"name that request in verify.response, so that it is waited for")
	}
	a.page.noteEarlier(job)
	_, err := a.page.gate.Handle(job.sender, effect.Verified{})
	return err
}

// leftNoTrace reports whether the step is a side effect for which only the page's looks speak.
func leftNoTrace(a *attempt) bool {
	activity, v := a.job.watch.Activity(), a.step.Verify
	went := len(a.job.sender.Exchanges())+len(activity.Downloads) > 0 || activity.Navigated || v != nil && v.Response != nil
	return a.effectClass() != "" && !went && isSilent(activity)
}

// RefuseAtSignIn says that the job's form, if it sent one, has ended at a sign-in page, and so was refused.
func (p *Page) RefuseAtSignIn(job *Job) error {
	if job.sender == nil || job.sender.LastForm() == nil {
		return nil
	}
	ev := effect.Evidence{Refusal: endedAtSignIn, AtRest: true, Answers: effect.CountEnded(job.sender.Exchanges())}
	ruling, err := p.gate.Rule(job.sender, ev)
	job.Report.Writes = ruling.Writes
	return err
}
