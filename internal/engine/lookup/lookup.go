// Package lookup sees whether a side effect shows on the page that its step names for that. It looks in a tab of its
// own, with a copy of the run's cookies and storage, so that nothing there is put down to the run's steps.
package lookup

import (
	"context"
	"fmt"
	"slices"
	"time"

	"webworks/internal/action"
	"webworks/internal/effect"
	"webworks/internal/engine/shown"
	"webworks/internal/step"
	"webworks/internal/storage"
	"webworks/schema"
)

// firstWait is how long a page is watched before it is loaded anew. Each later wait is twice as long.
const firstWait = 250 * time.Millisecond

// Verdict is what a lookup has shown.
type Verdict int

// A page that fails, or asks to sign in, shows nothing either way.
const (
	Failed Verdict = iota
	SignedOut
	Absent
	Found
)

// Finding is a verdict, with the evidence of an effect that was found, and else a few words on what was seen.
type Finding struct {
	Verdict  Verdict
	Evidence []schema.Evidence
	Seen     string
}

// Finder makes the lookups of one run.
type Finder struct {
	// Own is the run's page, and Open makes another under the same rules.
	Own  *step.Page
	Open func(context.Context) (*step.Page, error)
}

// Find looks until the effect is there, or a page that was asked for after the wait still does not show it.
// The lookup is filled in.
func (f Finder) Find(ctx context.Context, l *schema.EffectLookup, wait time.Duration) (Finding, error) {
	limited, cancel := context.WithTimeout(ctx, shown.ReadLimit)
	defer cancel()
	state, err := f.Own.Context.State(limited)
	if err != nil {
		return Finding{Seen: err.Error()}, context.Cause(ctx)
	}
	aside, err := f.Open(ctx)
	if err != nil {
		return Finding{}, err
	}
	defer aside.Close()
	if err := aside.Context.Restore(ctx, state); err != nil {
		return Finding{}, err
	}
	defer f.keepCookies(ctx, aside, state)
	for deadline, watch := time.Now().Add(wait), firstWait; ; watch *= 2 {
		left := time.Until(deadline)
		until := time.Now().Add(min(watch, left))
		finding, err := look(ctx, aside, l, until)
		if err != nil || left <= 0 || finding.Verdict == Found || finding.Verdict == SignedOut {
			return finding, err
		}
		select {
		case <-ctx.Done():
			return Finding{}, context.Cause(ctx)
		case <-time.After(time.Until(until)):
		}
	}
}

// keepCookies gives the run the cookies that the site has renewed, since the old ones may be of no more use.
func (f Finder) keepCookies(ctx context.Context, aside *step.Page, before storage.State) {
	ctx, cancel := context.WithTimeout(ctx, shown.LookLimit)
	defer cancel()
	now, _ := aside.Context.State(ctx) // The run then goes on with those that it has.
	renewed := slices.DeleteFunc(now.Cookies, func(c storage.Cookie) bool {
		same := func(old storage.Cookie) bool { return old.Identity() == c.Identity() && old.Value == c.Value }
		return slices.ContainsFunc(before.Cookies, same)
	})
	if len(renewed) > 0 {
		_ = f.Own.Context.Overlay(ctx, storage.State{Cookies: renewed}) // As above.
	}
}

// look loads the page, and watches it until the effect shows or the time has come.
func look(ctx context.Context, p *step.Page, l *schema.EffectLookup, until time.Time) (Finding, error) {
	failure, err := load(ctx, p, l)
	if err != nil {
		return Finding{}, err
	}
	check := &step.Job{Step: schema.Step{Action: schema.ActAssert, Verify: l.Verify}}
	check.Step.TimeoutMS = max(1, int(time.Until(until).Milliseconds()))
	if failure == nil {
		if err := p.Attempt(ctx, check, schema.Balanced); err != nil {
			return Finding{}, err
		}
	}
	wall, err := shown.Wall(ctx, p)
	switch unmet := check.Report.Failure; {
	case wall != "":
		return Finding{Verdict: SignedOut, Seen: l.URL + " asks to sign in"}, nil
	case failure != nil:
		return Finding{Seen: failure.Message}, nil
	case err != nil:
		return Finding{Seen: l.URL + " does not answer"}, context.Cause(ctx)
	case unmet == nil:
		where := schema.Evidence{Check: "lookup", Passed: true, Observed: shown.URL(p)}
		return Finding{Verdict: Found, Evidence: append([]schema.Evidence{where}, check.Report.Evidence...)}, nil
	case unmet.Category == schema.VerificationFailed:
		return Finding{Verdict: Absent, Seen: fmt.Sprintf("at %s, %s", l.URL, unmet.Message)}, nil
	default:
		return Finding{Seen: unmet.Message}, nil
	}
}

// load opens the page anew. It may ask for its content with any method, and can have no side effect.
func load(ctx context.Context, p *step.Page, l *schema.EffectLookup) (*step.Failure, error) {
	open := schema.Step{ID: "lookup", Action: schema.ActNavigate, Target: schema.Target{URL: l.URL}}
	// An address with a fragment would only be scrolled to.
	if step.SameURL(shown.URL(p), l.URL) {
		open = schema.Step{ID: open.ID, Action: schema.ActRefresh}
	}
	ledger := effect.Load(nil)
	ledger.Begin(effect.Terms{}, func(effect.Record) error { return nil })
	job := &step.Job{Key: open.ID, Step: open, Effect: ledger.Open(effect.Subject{Key: open.ID, AlwaysAsks: true})}
	defer p.Forget(job)
	// Absence proves nothing on a page that has yet to fetch its content.
	profile := schema.Balanced
	if action.OnlyAbsence(l.Verify) {
		profile = schema.Deep
	}
	err := p.Attempt(ctx, job, profile)
	return job.Report.Failure, err
}
