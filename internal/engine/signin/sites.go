package signin

import (
	"context"
	"iter"
	"slices"

	"webworks/internal/engine/shown"
	"webworks/internal/plan"
	"webworks/internal/safety"
	"webworks/schema"
)

// Units yields those of the sign-in that is under way: the login of its site, or else the task's setup.
func (s *State) Units(task *schema.Task, p *plan.Plan) iter.Seq[plan.Unit] {
	if s.site == "" {
		return p.Setup()
	}
	if n := slices.IndexFunc(task.Logins, func(l schema.Login) bool { return l.Site == s.site }); n >= 0 {
		return p.Login(n)
	}
	return func(func(plan.Unit) bool) {} // It has been edited out.
}

// siteHere returns the site of the first login that covers the page, if any does.
func (s *Signer) siteHere() string {
	for _, login := range s.Task.Logins {
		if safety.NewAllowlist([]string{login.Site}).Allows(shown.URL(s.Page)) {
			return login.Site
		}
	}
	return ""
}

// ensureSites runs the login of each host that puts a wall before the first page.
func (s *Signer) ensureSites(ctx context.Context) error {
	for {
		site := s.siteHere()
		if site == "" || s.tried[site] {
			return nil
		}
		if wall, _ := shown.Wall(ctx, s.Page); wall == "" { // A page that does not answer is not taken for a wall.
			return nil
		}
		if err := s.runLogin(ctx, site); err != nil {
			return err
		}
	}
}

// passSiteWall runs a login at its wall. A refused request can be the only sign of one, and then loading the page
// anew brings it up.
func (s *Signer) passSiteWall(ctx context.Context, site string) error {
	if wall, _ := shown.Wall(ctx, s.Page); wall == "" { // As above.
		if err := s.Steps.Open(ctx, shown.URL(s.Page)); err != nil {
			return err
		}
	}
	return s.runLogin(ctx, site)
}

// runLogin runs a site's login on the open page. Where another run has signed in meanwhile, it takes what that has
// stored instead, and the login is left to be tried if the wall comes again.
func (s *Signer) runLogin(ctx context.Context, site string) error {
	unlock, err := s.lockLogin(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	if newer, err := s.Login.load(ctx); err != nil {
		return err
	} else if newer {
		return s.Steps.Open(ctx, s.Task.StartURL)
	}
	s.State.begin(site)
	s.noteTried(site)
	return s.finish(ctx)
}

func (s *Signer) noteTried(site string) {
	if s.tried == nil {
		s.tried = map[string]bool{}
	}
	s.tried[site] = true
}
