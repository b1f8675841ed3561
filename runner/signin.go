package runner

import (
	"context"
	"fmt"
	"slices"
	"time"

	"webworks/internal/step"
	"webworks/schema"
)

var wallNames = map[string]string{
	"password": "a sign-in",
	"code":     "a one-time code",
	"captcha":  "a CAPTCHA",
	"qr":       "a QR code to be scanned",
}

// A wall must stay away this long, since a sign-in passes through pages that are none.
const wallGoneFor = time.Second

// signIn runs the task's setup on the open page, unless its last verify holds already. Runs that
// share a login take turns, and each first tries what the one before it stored.
func (in *invocation) signIn(ctx context.Context, walled bool) error {
	s := in.session
	if len(in.task.Setup) == 0 {
		return nil
	}
	if s.setupAt < 0 && !walled {
		if holds, err := in.setupHolds(ctx); holds || err != nil {
			return err
		}
	}
	// Another run's sign-in is not this run's time.
	resume := in.clock.suspend()
	unlock, err := in.lockLogin(ctx)
	if resume(); err != nil {
		return err
	}
	defer unlock()
	if s.setupAt < 0 {
		if signed, err := in.tryNewerLogin(ctx); signed || err != nil {
			return err
		}
		s.setupAt = 0
	}
	diverted := !sameDocumentAddress(s.url(), in.task.StartURL) || s.setupAt > 0
	for ; s.setupAt < len(in.task.Setup); s.setupAt++ {
		one := in.task.Setup[s.setupAt]
		diverted = diverted || one.Action == schema.ActNavigate
		if err := in.runUnit(ctx, unit{key: setupKey(one.ID), step: one, setup: true}); err != nil {
			return err
		}
	}
	s.setupAt = -1
	if err := in.storeLogin(ctx); err != nil {
		return err
	}
	// The steps begin where they would have with no need to sign in.
	if diverted && in.log.anchor == nil && !sameDocumentAddress(s.url(), in.task.StartURL) && !in.startIsWall {
		return in.openAddress(ctx, in.task.StartURL)
	}
	return nil
}

func (in *invocation) setupHolds(ctx context.Context) (bool, error) {
	wall, err := in.wall(ctx)
	if err != nil {
		return false, err
	}
	in.startIsWall = wall != "" && sameDocumentAddress(in.session.url(), in.task.StartURL)
	last := in.task.Setup[len(in.task.Setup)-1]
	verify, err := last.Verify.Expand(in.lookUp(unit{}))
	if verify == nil || *verify == (schema.Verify{}) || err != nil {
		return false, nil //nolint:nilerr // The step's own turn reports it.
	}
	return in.session.page.Holds(ctx, &step.Job{Key: setupKey(last.ID), Step: last}, verify)
}

func (in *invocation) tryNewerLogin(ctx context.Context) (bool, error) {
	newer, err := in.loadLogin(ctx)
	if !newer || err != nil {
		return false, err
	}
	if err := in.openAddress(ctx, in.task.StartURL); err != nil {
		return false, err
	}
	return in.setupHolds(ctx)
}

// signInAnew is signIn from the start page.
func (in *invocation) signInAnew(ctx context.Context, walled bool) error {
	if len(in.task.Setup) == 0 {
		return nil
	}
	in.dropJob()
	if err := in.openAddress(ctx, in.task.StartURL); err != nil {
		return err
	}
	return in.signIn(ctx, walled)
}

// unexpectedWall returns the kind of sign-in page that a step has met, unless the task is filling it in.
func (in *invocation) unexpectedWall(ctx context.Context, u unit, job *step.Job) string {
	walled := []schema.Category{schema.SelectorNotFound, schema.LayoutDrift, schema.NotActionable, schema.VerificationFailed, schema.NavigationFailed, schema.NoResponse}
	if f := job.Report.Failure; u.setup || f != nil && (f.Hung || !slices.Contains(walled, f.Category)) {
		return ""
	}
	wall, _ := in.wall(ctx) // A page that does not answer is no wall.
	if wall == "" || in.fillingIn(u, wall) {
		return ""
	}
	return wall
}

// fillingIn reports whether the steps around this one sign in themselves.
func (in *invocation) fillingIn(u unit, wall string) bool {
	signs := func(s schema.Step) bool { return typesText(s) && (holdsSecret(s) || looksLikePassword(s)) }
	if wall == "captcha" || wall == "qr" {
		return false
	}
	for _, s := range append([]schema.Step{u.step}, in.following(u)...) {
		if signs(s) {
			return true
		} else if !isEntry(s.Action) {
			break
		}
	}
	// A password that was refused leads back to its form, and one that was taken may lead on to a code.
	for _, key := range slices.Backward(in.log.order[in.log.anchorAt:]) {
		if in.log.steps[key].Password {
			return wall == "password"
		}
	}
	return false
}

// canSignIn reports whether a failed attempt stands at a wall that this invocation has a way past.
func (in *invocation) canSignIn(ctx context.Context, job *step.Job) bool {
	able := !in.signedIn && (len(in.task.Setup) > 0 || in.request.HandOver)
	return able && in.at != nil && in.at.key == job.Key && in.unexpectedWall(ctx, *in.at, job) != ""
}

// passWall gets past a login wall, once in an invocation, and restores the page behind it.
func (in *invocation) passWall(ctx context.Context) (bool, error) {
	handOver := in.request.HandOver && !in.session.launch.Headless
	if in.signedIn || len(in.task.Setup) == 0 && !handOver {
		return false, nil
	}
	in.signedIn = true
	var err error
	if handOver {
		err = in.handOver(ctx)
	} else {
		err = in.signInAnew(ctx, true)
	}
	if err != nil {
		return false, err
	}
	state, err := in.session.page.Context.State(ctx)
	if err == nil {
		err = in.log.write(entry{Latest: &state}, false)
	}
	if err != nil || in.log.anchor.Wall {
		in.dropJob()
		return err == nil, err
	}
	in.unfaithful = false
	return true, in.restorePage(ctx)
}

// handOver waits, with the time limit standing still, until a person has got past the wall.
func (in *invocation) handOver(ctx context.Context) error {
	defer in.clock.suspend()()
	page := in.session.page
	page.HandOver()
	in.events(Event{Note: in.session.masker.Mask(fmt.Sprintf("sign in at %s in the browser's window; the run then goes on by itself", in.session.url()))})
	for lastSeen := time.Now(); time.Since(lastSeen) < wallGoneFor; {
		tab, err := page.Context.Tab()
		if err != nil {
			return err
		}
		if wall, err := in.wall(ctx); wall != "" || err != nil || tab.Document().Loading != "" {
			lastSeen = time.Now()
		}
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(wallGoneFor / 5):
		}
	}
	return in.saveLogin(ctx)
}
