// Package signin gets a run signed in: by a stored login, by the task's setup or logins, or by a person.
package signin

import (
	"context"
	"fmt"
	"slices"
	"time"

	"webworks/internal/engine/shown"
	"webworks/internal/journal"
	"webworks/internal/plan"
	"webworks/internal/request"
	"webworks/internal/safety"
	"webworks/internal/step"
	"webworks/internal/storage"
	"webworks/internal/traffic"
	"webworks/internal/workdir"
	"webworks/schema"
)

// A wall must stay away this long, since a sign-in passes through pages that ask for nothing.
const wallGoneFor = time.Second

// State is how far a tab has come with signing in. It lasts as long as the tab.
type State struct {
	// underWay says that a setup has begun and not ended, and passed how many of its units have.
	underWay bool
	passed   int
	// site is that of the login which is under way, and empty for the task's setup.
	site string
	// login is the shared login as this tab last read or wrote it.
	login    storage.State
	lastLook lastLook
}

// UnderWay reports whether the tab is in the middle of a setup.
func (s *State) UnderWay() bool { return s.underWay }

func (s *State) begin(site string) { s.underWay, s.passed, s.site = true, 0, site }

// Steps is what signing in needs of the engine.
type Steps interface {
	// Open loads a page that no step asks for.
	Open(ctx context.Context, address string) error
	// Take takes a unit to its end.
	Take(ctx context.Context, u plan.Unit) error
}

// Signer signs one tab in, for the length of one command.
type Signer struct {
	// Task has its settings filled in, and Dir is what its paths resolve against.
	Task     *schema.Task
	Dir      string
	Plan     *plan.Plan
	Progress *journal.Progress
	Page     *step.Page
	State    *State
	Login    Login
	Steps    Steps
	// ByHand says that a person signs in at a wall, and Tell asks them to.
	ByHand bool
	Tell   func(text string)
	// StopClock stops the time limit until its result is called.
	StopClock func() (restart func())

	// metWall says that a wall has been dealt with. A command does that once for each site, and once for all other
	// hosts, which tried has under the empty name.
	metWall bool
	tried   map[string]bool
}

// RestoreLogin gives a new tab the task's storage state, and then its stored login.
func (s *Signer) RestoreLogin(ctx context.Context) error {
	if path := s.Task.Session.StorageState; path != "" {
		given, err := readLogin(workdir.Resolve(s.Dir, path))
		if err != nil {
			return request.Invalid{s.Task.Problem("session.storage_state", err.Error())}
		}
		if err := s.Page.Context.Restore(ctx, given.State); err != nil {
			return err
		}
	}
	_, err := s.Login.load(ctx)
	return err
}

// Ensure runs the task's setup and logins on the open page, unless that shows no need for them.
func (s *Signer) Ensure(ctx context.Context) error {
	if err := s.ensureSetup(ctx); err != nil {
		return err
	}
	return s.ensureSites(ctx)
}

func (s *Signer) ensureSetup(ctx context.Context) error {
	if s.State.underWay && s.State.site != "" {
		s.noteTried(s.State.site)
	} else if len(s.Task.Setup) == 0 {
		return nil
	}
	if !s.State.underWay {
		if signedIn, err := s.signedIn(ctx); signedIn || err != nil {
			return err
		}
	}
	return s.runSetup(ctx)
}

// Resume finishes the setup that an earlier command began at a wall.
func (s *Signer) Resume(ctx context.Context) error {
	s.metWall = true
	s.noteTried(s.State.site)
	return s.runSetup(ctx)
}

// MetWall reports whether this command has signed in at a wall, or tried to.
func (s *Signer) MetWall() bool { return s.metWall }

// CanPassWall reports whether this command has a way past a wall.
func (s *Signer) CanPassWall() bool {
	site := s.siteHere()
	return !s.tried[site] && (s.ByHand || site != "" || len(s.Task.Setup) > 0)
}

// PassWall signs in at a wall, and leaves the page wherever that ends.
func (s *Signer) PassWall(ctx context.Context) error {
	s.metWall = true
	site := s.siteHere()
	if site != "" && !s.ByHand {
		return s.passSiteWall(ctx, site)
	}
	s.noteTried(site)
	if s.ByHand {
		return s.awaitPerson(ctx)
	}
	if err := s.Steps.Open(ctx, s.Task.StartURL); err != nil {
		return err
	}
	return s.runSetup(ctx)
}

// lockLogin takes the shared login's lock, so that one run signs in and the others first try what it has stored.
func (s *Signer) lockLogin(ctx context.Context) (unlock func(), err error) {
	// The wait for another run's sign-in does not count against the time limit.
	defer s.StopClock()()
	return s.Login.lock(ctx)
}

// runSetup finishes the sign-in that is under way, or else runs the task's setup.
func (s *Signer) runSetup(ctx context.Context) error {
	unlock, err := s.lockLogin(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	if !s.State.underWay {
		if signedIn, err := s.tryNewerLogin(ctx); signedIn || err != nil {
			return err
		}
		s.State.begin("")
	}
	return s.finish(ctx)
}

// finish takes the remaining units of the sign-in that is under way. The caller holds the shared login's lock.
func (s *Signer) finish(ctx context.Context) error {
	skip := s.State.passed
	for u := range s.State.Units(s.Task, s.Plan) {
		if skip > 0 {
			skip--
			continue
		}
		if err := s.Steps.Take(ctx, u); err != nil {
			return err
		}
		s.State.passed++
	}
	s.State.underWay = false
	if err := s.Login.saveLocked(ctx); err != nil {
		return err
	}
	if s.Progress.Anchor != nil || s.atStartURL() {
		return nil
	}
	return s.returnToStart(ctx)
}

// returnToStart has the steps begin where they would have with no need to sign in. Where start_url is
// nothing but the sign-in page, they begin where signing in has led.
func (s *Signer) returnToStart(ctx context.Context) error {
	if safety.NamesSignIn(traffic.Path(s.Task.StartURL)) {
		return nil
	}
	landing := shown.URL(s.Page)
	if err := s.Steps.Open(ctx, s.Task.StartURL); err != nil {
		return err
	}
	if wall, _ := shown.Wall(ctx, s.Page); wall != "" && s.atStartURL() { // A page that does not answer is not taken for a wall.
		return s.Steps.Open(ctx, landing)
	}
	return nil
}

func (s *Signer) atStartURL() bool { return shown.SameAddress(shown.URL(s.Page), s.Task.StartURL) }

// signedIn reports whether the last verify of the setup holds, or the page shows neither a wall nor
// anything for the setup's first step to act on.
func (s *Signer) signedIn(ctx context.Context) (bool, error) {
	units := slices.Collect(s.Plan.Setup())
	first, last := plan.FirstIn(units[0]), plan.LastIn(units[len(units)-1])
	// A step reports its own references when it is taken.
	verify, err := s.Plan.ExpandVerify(last, last.Step.Verify)
	if err == nil && verify != nil && *verify != (schema.Verify{}) {
		if holds, err := s.Page.Holds(ctx, &step.Job{Key: last.Key, Step: last.Step}, verify); holds || err != nil {
			return holds, err
		}
	}
	aimed, unfilled := schema.Step{Target: first.Step.Target}.Expand(s.Plan.Lookup(first))
	if unfilled != nil || len(aimed.Target.Selectors) == 0 || first.Step.If != nil {
		return false, nil //nolint:nilerr // As above.
	}
	if wall, err := shown.Wall(ctx, s.Page); wall != "" || err != nil {
		return false, err
	}
	return s.Page.Lacks(ctx, aimed.Target)
}

func (s *Signer) tryNewerLogin(ctx context.Context) (bool, error) {
	newer, err := s.Login.load(ctx)
	if !newer || err != nil {
		return false, err
	}
	if err := s.Steps.Open(ctx, s.Task.StartURL); err != nil {
		return false, err
	}
	return s.signedIn(ctx)
}

// awaitPerson waits, with the time limit standing still, until a person has got past the wall.
func (s *Signer) awaitPerson(ctx context.Context) error {
	defer s.StopClock()()
	s.Page.HandOver()
	s.Tell(fmt.Sprintf("sign in at %s in the browser's window; the run then goes on by itself", shown.URL(s.Page)))
	for lastSeen := time.Now(); time.Since(lastSeen) < wallGoneFor; {
		tab, err := s.Page.Context.Tab()
		if err != nil {
			return err
		}
		if wall, err := shown.Wall(ctx, s.Page); wall != "" || err != nil || tab.Document().Loading != "" {
			lastSeen = time.Now()
		}
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(wallGoneFor / 5):
		}
	}
	return s.Login.Save(ctx)
}
