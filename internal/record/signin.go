package record

import (
	"regexp"
	"slices"

	"webworks/internal/action"
	"webworks/internal/author"
	"webworks/internal/safety"
	"webworks/internal/step"
	"webworks/internal/traffic"
	"webworks/schema"
)

// clicksBetweenWalls is how many acts may lie between two fields of one sign-in, as for "Use another way".
const clicksBetweenWalls = 2

// splitSignIn returns the acts that sign in, and those that follow. A sign-in that comes after other work is not a
// setup, since a setup may run twice and asks nobody.
func splitSignIn(acts []*act) (setup, rest []*act) {
	first := slices.IndexFunc(acts, func(a *act) bool { return a.Wall != "" })
	works := func(a *act) bool { return len(a.methods) > 0 || action.Of(a.action).GivesData || a.download != "" }
	if first < 0 || slices.ContainsFunc(acts[:first], works) {
		return nil, acts
	}
	end, secretGiven, unsent := 0, false, false
	for i := first; i < len(acts); i++ {
		a := acts[i]
		sends := a.moved() || len(a.methods) > 0 && !action.Of(a.action).Enters
		if a.Wall != "" {
			secretGiven, unsent = secretGiven || a.Secret != "", true
		} else if !unsent && (works(a) || i >= end+clicksBetweenWalls) {
			break
		}
		if unsent && sends {
			end, unsent = i+1, false
		}
	}
	if !secretGiven {
		return nil, acts
	}
	return withoutFailedTries(acts[:end]), acts[end:]
}

// withoutFailedTries leaves out a secret that was asked for again, and whatever sent it. Of a name that was then
// typed again, only the last is kept: the first may be a slip, or hold the password.
func withoutFailedTries(acts []*act) (kept []*act) {
	for _, a := range acts {
		again := func(other *act) bool { return other.Secret == a.Secret && other.Subject.name() == a.Subject.name() }
		if at := slices.IndexFunc(kept, again); a.Secret != "" && at >= 0 {
			since := slices.DeleteFunc(kept[at+1:], func(other *act) bool { return !action.Of(other.action).Enters })
			kept = append(kept[:at], since...)
		}
		kept = append(kept, a)
	}
	return withoutRetyped(kept)
}

// withoutRetyped leaves out an entry that a later one replaces before anything else is done.
func withoutRetyped(acts []*act) (kept []*act) {
	for _, a := range acts {
		for i := len(kept) - 1; a.Wall != "" && a.Secret == "" && i >= 0 && kept[i].Wall != ""; i-- {
			if earlier := kept[i]; earlier.Secret == "" && a.Subject.hasOwnName() && earlier.Subject.name() == a.Subject.name() {
				kept = slices.Delete(kept, i, i+1)
			}
		}
		kept = append(kept, a)
	}
	return kept
}

// hasOwnName reports whether the name tells the subject from the rest of its page.
func (s *subject) hasOwnName() bool { return s.name() != "" && s.Alone }

// afterSignIn returns the acts that follow a setup. A replay takes them from the start page, unless that is the
// sign-in page, so it may first have to go where the person's sign-in led.
func afterSignIn(start string, setup, rest []*act) []*act {
	landing := setup[len(setup)-1].last
	goesThere := landing == nil || landing.URL == start || safety.NamesSignIn(traffic.Path(start))
	switch {
	case len(rest) > 0 && (goesThere || rest[0].action == schema.ActNavigate):
		return rest
	case landing == nil:
		return nil
	}
	return append([]*act{{action: schema.ActNavigate, event: event{URL: landing.URL}}}, rest...)
}

// signIn is what the evidence for a setup is drawn from. That must hold at every later sign-in, whatever the account's
// first page lists by then, and never before one, since a setup is skipped where it holds.
type signIn struct {
	// end is the setup's last act.
	end *act
	// earlier are the pages that were seen signed out, and later those seen since, at other addresses than its end's.
	earlier, later []*view
}

func newSignIn(first *view, setup, rest []*act) (s signIn) {
	if len(setup) == 0 || setup[len(setup)-1].last == nil {
		return s
	}
	s.end, s.earlier = setup[len(setup)-1], []*view{first}
	for _, a := range setup {
		if a.before != nil {
			s.earlier = append(s.earlier, a.before)
		}
	}
	for _, a := range rest {
		if a.last != nil && a.last.URL != s.end.last.URL {
			s.later = append(s.later, a.last)
		}
	}
	return s
}

var signsOut = regexp.MustCompile(`(?i)^(log|sign) ?(out|off)$`)

// signs narrows the page that the sign-in led to: to a way to sign out, or else to the controls that later pages have
// too, or else to whatever is new.
func (s signIn) signs(landing author.Shown) author.Shown {
	shownIn := func(views []*view, line step.Line) bool {
		return slices.ContainsFunc(views, func(v *view) bool { return v.Has(line.Name) })
	}
	fresh := landing.Only(func(line step.Line) bool { return !shownIn(s.earlier, line) })
	for _, lasts := range []func(step.Line) bool{
		func(line step.Line) bool { return signsOut.MatchString(line.Name) },
		func(line step.Line) bool {
			return line.Interactive && author.CanQuote(line.Name) && shownIn(s.later, line)
		},
	} {
		if lasting := fresh.Only(lasts); len(lasting.Lines) > 0 {
			return lasting
		}
	}
	return fresh
}
