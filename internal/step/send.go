package step

import (
	"cmp"
	"net/http"
	"slices"
	"time"

	"webworks/internal/action"
	"webworks/internal/effect"
	"webworks/internal/gate"
	"webworks/internal/page"
	"webworks/internal/page/script"
	"webworks/internal/safety"
	"webworks/internal/step/failure"
	"webworks/internal/step/frames"
	"webworks/internal/step/verify"
	"webworks/schema"
)

// classes returns the side effects that input on the control stands for, gravest first.
func (a *attempt) classes(c script.Control) []schema.Class {
	if a.preparing || a.job.Effect.Status().Harmless {
		return nil
	}
	if declared := a.job.declaredClass(); declared != "" {
		return []schema.Class{declared}
	}
	classes := c.Named()
	if c.Composer && a.rules.Messaging {
		classes = append(classes, schema.Send)
	}
	posts := c.Method != "" && c.Method != http.MethodGet && c.Method != "DIALOG"
	if len(classes) == 0 && (posts || a.step.ConfirmBefore) {
		classes = append(classes, schema.Submit)
	}
	if implied := c.Implied(c.Method != ""); len(implied) > 0 {
		return safety.Gravest(append(classes, implied...))
	}
	return classes
}

// declaresEffect reports whether the step is a side effect, whatever its target turns out to be.
func (a *attempt) declaresEffect() bool { return len(a.classes(script.Control{})) > 0 }

// send is the one way to input. It asks where the input is a side effect, puts the intent on
// record, and only then calls dispatch. t is empty for input that has no element.
func (a *attempt) send(t ready, dispatch func(*page.Tab) error) error {
	tab, err := frames.ShownTab(a.page.Context)
	if err != nil {
		return err
	}
	if err := intoFrame(a, t); err != nil {
		return err
	}
	classes := a.classes(t.Control)
	if leaving := a.leavesPage(t); leaving || len(classes) > 0 {
		if err := finishEarlier(a, t, leaving); err != nil {
			return err
		}
	}
	if t.Control.Method != "" || len(classes) > 0 {
		if err := intact(t.Control.Changed); err != nil {
			return err
		}
	}
	classes, err = a.unlessSignIn(classes)
	if err != nil {
		return err
	}
	in := input{tab: tab, document: tab.Document().Serial, url: tab.URL(), target: t}
	in.heldBefore, err = holdsAlready(a, t)
	if err != nil {
		return err
	}
	if !a.preparing {
		if in.refusedBefore, err = a.shows(a.step.RefusedIf, t.Element); err != nil {
			return err
		}
	}
	a.setInput(in)
	if err := a.announce(t, classes); err != nil {
		return err
	}
	if err := askBeforeAgreeing(a, t); err != nil {
		return err
	}
	a.page.noteEditing(t)
	if t.World != nil {
		watchOtherTabs(a, tab)
	}
	if len(classes) > 0 {
		a.inner = watchFrames(a, tab, t.World)
		defer a.inner.catchUp(a, tab)
	}
	in.sent, in.at = true, time.Now()
	a.setInput(in)
	a.job.watch.Sending()
	// A page that goes away under the input has acted on it.
	if err := dispatch(tab); !frames.Gone(err) {
		return err
	}
	return nil
}

// leavesPage reports whether the input gives up the page, as far as that is known beforehand.
func (a *attempt) leavesPage(t ready) bool {
	traits := action.Of(a.step.Action)
	return t.Control.Link != "" || t.Control.Method != "" || traits.OpensURL || traits.History != 0 ||
		a.step.Action == schema.ActRefresh || a.step.Action == schema.ActCloseTab
}

// holdsAlready reports whether verify holds before the input, or is absent: either way it cannot
// show that the input did anything.
func holdsAlready(a *attempt, t ready) (bool, error) {
	// What the control itself holds says nothing of what the page did with it, and is not worth a look.
	_, entry := wantsByNeed[t.need]
	if a.condition.Empty() || entry && a.condition.OnlyEntry() {
		return true, nil
	}
	f, err := a.observe(a.condition, verify.Probe{Target: t.Element, Made: t.before})
	if err != nil {
		return false, err
	}
	return !a.condition.Fails(f), nil
}

// intoFrame refuses input on a frame as a whole, since nobody has looked at what it would activate in there.
func intoFrame(a *attempt, t ready) error {
	switch address := t.Control.Frame; {
	case address == "":
		return nil
	case !a.rules.Allow.Allows(address):
		return failure.Final(schema.DomainBlocked,
			"the target is a frame of %s, which is outside allowed_domains and gets no input", address)
	}
	return failure.Final(schema.NotActionable, "the target is a whole frame. Name the control inside it")
}

func (a *attempt) setInput(in input) {
	a.job.input = in
	told := gate.Input{Control: cmp.Or(in.target.Label, string(a.step.Action)), World: in.target.World, Ref: in.target.Ref}
	if in.sent {
		told.Tab, told.Document = in.tab, in.document
		told.Epoch, told.Timeout, told.RefusedIf = a.job.watch.Epoch, a.timer.timeout, a.refusedIf()
	}
	a.job.sender.SetInput(told)
}

// unlessSignIn waives the confirmation of a setup step that sends a sign-in form.
func (a *attempt) unlessSignIn(classes []schema.Class) ([]schema.Class, error) {
	if !a.job.SignIn || a.job.declaredClass() != "" || a.step.ConfirmBefore {
		return classes, nil
	}
	wall, err := a.page.Wall(a.ctx)
	grave := slices.ContainsFunc(classes, func(c schema.Class) bool { return c != schema.Submit && c != schema.Send })
	if wall == "" || grave {
		return classes, err
	}
	_, err = a.page.gate.Handle(a.job.sender, effect.SignIn{})
	return nil, err
}

// announce tells the ledger of the input. A side effect then has its consent, and its intent is on record.
func (a *attempt) announce(t ready, classes []schema.Class) (err error) {
	g := a.page.gate
	event := effect.Input{Provable: !a.job.input.heldBefore && a.job.Step.Verify != nil}
	if len(classes) > 0 && a.effectClass() == "" {
		event.Draft, err = checkedDraft(a, t, classes)
		if err != nil {
			return err
		}
		event.Classes, event.Draft.Class = classes, classes[0]
	}
	switch verdict, err := g.Handle(a.job.sender, event); {
	case err != nil || event.Draft == nil:
		return err
	case verdict != effect.Go:
		return fromGate(&gate.Waiting{Effect: a.job.Effect, Verdict: verdict, Draft: event.Draft})
	}
	return g.Owned()
}

func (a *attempt) effectClass() schema.Class { return a.job.Effect.Status().Class }

// committed reports whether the job has an intent on record, so that its input is never sent again.
func (a *attempt) committed() bool { return a.job.Effect.Status().Committed }

// takeBack treats the input as not sent, where it is known to have had no effect. It reports
// whether it could: once a request has left, the intent stands.
func (a *attempt) takeBack() (bool, error) {
	activity := a.job.watch.Activity()
	asked := slices.ContainsFunc(activity.Requests, func(r page.Request) bool {
		// The ledger knows whether a posted form has left; the browser may not have said so yet.
		posted := r.Document && verify.IsWrite(r)
		return r.Caused && !r.Passive && !posted && r.Failure != abortedUnsent
	})
	verdict, err := a.page.gate.Handle(a.job.sender, effect.Unsent{Asked: asked || activity.Socket})
	if verdict != effect.Go {
		return false, err
	}
	in := a.job.input
	in.sent = false
	a.setInput(in)
	return true, nil
}

// abortedUnsent is the failure of a request that the allowlist stopped.
const abortedUnsent = "net::ERR_ABORTED"

// abandon ends the step with f. Where nothing was sent, a resume starts the step over.
func (a *attempt) abandon(f *failure.Failure) error {
	taken, err := a.takeBack()
	if err != nil {
		return err
	}
	if taken {
		a.job.watch, a.job.earlier = nil, nil
	}
	f.Ends, f.Final = true, true
	return f
}
