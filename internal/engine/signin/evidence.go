package signin

import (
	"context"
	"encoding/json"
	"slices"

	"webworks/internal/action"
	"webworks/internal/engine/shown"
	"webworks/internal/plan"
	"webworks/internal/safety"
	"webworks/internal/step"
	"webworks/internal/traffic"
	"webworks/schema"
)

// clicksBeforeSignIn is how many clicks may lie between a sign-in page and the step that gives it a
// secret, as for a cookie notice and a "Next".
const clicksBeforeSignIn = 2

// place is a document at one of its addresses.
type place struct {
	document shown.Document
	url      string
}

// lastLook is what was last seen of whether the page is a wall.
type lastLook struct {
	at place
	// wall says that it is one, and wanted that a step went there on purpose, or acted on it.
	wall, wanted bool
}

// VoidsEvidence reports whether a job that has passed did so on a sign-in page that it did not ask
// for. Such a page is neither evidence for the step nor data to extract.
func (s *Signer) VoidsEvidence(ctx context.Context, u plan.Unit, job *step.Job) bool {
	last, here := &s.State.lastLook, place{shown.Current(s.Page), shown.URL(s.Page)}
	moved, wrote := here != last.at, len(job.Report.Writes) > 0
	if u.InSetup() || !moved && !last.wall && !wrote {
		return false
	}
	// Input on a wall is signing in, wherever that leads next.
	signing := last.wall && (job.Sent() && job.Step.Target.URL == "" || last.wanted && !moved)
	wall, _ := shown.Wall(ctx, s.Page) // A page that does not answer is not taken for a wall.
	*last = lastLook{at: here, wall: wall != ""}
	if wall == "" {
		return false
	}
	last.wanted = signing || s.AsksForWall(u, job, wall)
	return !last.wanted
}

// NoteStart looks at the page that a tab begins with. Whoever opens a sign-in page by its own
// address wants it, and a live session, which has no steps yet, is told of it.
func (s *Signer) NoteStart(ctx context.Context) {
	here := place{shown.Current(s.Page), shown.URL(s.Page)}
	wall, _ := shown.Wall(ctx, s.Page) // As above.
	wanted := len(s.Task.Steps) == 0 || safety.NamesAccess(traffic.Path(s.Task.StartURL))
	s.State.lastLook = lastLook{at: here, wall: wall != "", wanted: wanted}
}

// AsksForWall reports whether a job is meant to end at a sign-in page: it signs in or out, or says so.
func (s *Signer) AsksForWall(u plan.Unit, job *step.Job, wall string) bool {
	names, address := job.Aimed()
	verify, _ := json.Marshal(job.Step.Verify) // A step always has a JSON form.
	about := slices.Concat(names, job.Step.Target.Selectors, []string{traffic.Path(address), string(verify)})
	clicks := clicksBeforeSignIn
	if len(job.Report.Writes) > 0 {
		clicks = 0
	}
	return slices.ContainsFunc(about, safety.NamesAccess) || s.fillingIn(u, wall) || signsInSoon(u.Following(), clicks)
}

// signsInSoon reports whether one of the steps gives a secret, with at most so many clicks before it.
func signsInSoon(steps []schema.Step, clicks int) bool {
	for _, next := range steps {
		traits := action.Of(next.Action)
		switch {
		case givesSecret(next):
			return true
		case traits.OnlyLooks || traits.Enters:
		case traits.OpensURL || clicks == 0:
			return false
		default:
			clicks--
		}
	}
	return false
}
