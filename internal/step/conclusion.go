package step

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"webworks/internal/page"
	"webworks/internal/page/script"
	"webworks/internal/step/failure"
	"webworks/internal/step/frames"
	"webworks/internal/step/verify"
	"webworks/internal/traffic"
	"webworks/schema"
)

// errUnsettled keeps a wait going while the page is busy. It never reaches the report: a step whose
// evidence holds passes, even on a page that does not settle.
var errUnsettled = failure.New(schema.Timeout, "the page has not settled")

// observe gathers the facts that a condition needs: the page's, and what the step has brought in.
func (a *attempt) observe(c *verify.Condition, p verify.Probe) (*verify.Facts, error) {
	p.Armed = a.guards
	f, err := c.Observe(a.ctx, a.page.Context, p)
	if err != nil {
		return nil, err
	}
	if p.React {
		a.guards = nil
	}
	f.Activity, f.Fetched, f.File, f.Results = a.job.watch.Activity(), a.job.fetched, a.report.File, a.results
	f.Data = a.report.Data
	return f, nil
}

// conclude waits for the evidence of a step that has sent no input in this attempt.
func (a *attempt) conclude(p proof) error { return (&conclusion{a: a, proof: p}).await() }

// conclusion is the wait for a step's evidence.
type conclusion struct {
	a *attempt
	proof
	target page.Element
	// react says that the page has input to react to, and popup that this was in a field's pop-up.
	react, popup bool

	// tab and document are what was last shown. since is when they came, or else when the wait began.
	tab      *page.Tab
	document int
	since    time.Duration
	// fleeting is the evidence of verify as it last held in the document that got the input.
	fleeting []schema.Evidence
}

// await waits until the evidence holds and the page has settled.
func (c *conclusion) await() error {
	a := c.a
	c.since = a.timer.elapsed()
	settling := verify.Settling{Profile: a.profile, Limit: a.rules.SettleLimit, Typed: c.typed}
	writes, reads := receipts{a: a, typed: c.typed, target: c.target}, answers{a: a, typed: c.typed}
	var seen *verify.Facts
	look := func() error {
		// Once the time is up, whatever is still missing fails the step.
		wasLast := a.expired()
		writes.begin()
		f, err := c.look()
		if err != nil {
			return writes.besides(err, wasLast)
		}
		seen = f
		verified := c.verified(f)
		proven := !a.job.input.heldBefore && len(verified) > 0 && verify.Passed(verified)
		// What the server said comes before what the page shows, and what is still awaited after it.
		outstanding, unmet := writes.check(f, proven, wasLast), c.weigh(f, verified)
		if outstanding != nil && !errors.Is(outstanding, errUnsettled) {
			return outstanding
		}
		if missing := failure.Of(unmet); missing != nil && c.stuckAtSignIn(f) {
			missing.Ends = true
		}
		if unmet != nil || outstanding != nil || !c.react {
			return cmp.Or(unmet, outstanding)
		}
		if reads.arrived(f) {
			c.since = a.timer.elapsed()
		}
		if err := reads.check(f, proven, wasLast); err != nil {
			return err
		}
		if !settling.Settled(f, a.timer.elapsed()-c.since) {
			return errUnsettled
		}
		return nil
	}
	err := a.until(look)
	noteDialogs(a, seen)
	if errors.Is(err, errUnsettled) {
		return nil
	}
	return err
}

// signInLimit is how long a sign-in page may take to show a step's evidence, as it does after a registration.
const signInLimit = time.Second

// stuckAtSignIn reports whether the step's form was sent on to a sign-in page, on which nothing more happens.
func (c *conclusion) stuckAtSignIn(f *verify.Facts) bool {
	a := c.a
	form := a.job.sender.LastForm()
	if form == nil || !traffic.LeadsToSignIn(form.URL, form.Answer().Location) {
		return false
	}
	if !f.Activity.Navigated || f.Work.Requests > 0 || a.timer.elapsed()-c.since < signInLimit {
		return false
	}
	wall, err := a.page.Wall(a.ctx)
	return err == nil && wall != ""
}

// verified returns the evidence of the step's verify. A message that was shown just before the page
// moved on cannot be seen again, and still counts.
func (c *conclusion) verified(f *verify.Facts) []schema.Evidence {
	evidence := c.a.condition.Evidence(f)
	switch moved, holds := c.noteDocument(), verify.Passed(evidence); {
	case !moved && holds && c.react && !c.a.job.input.heldBefore:
		c.fleeting = evidence
	case !moved:
		c.fleeting = nil
	case !holds && c.fleeting != nil:
		return c.fleeting
	}
	return evidence
}

// noteDocument reports whether the page is another than the one that got the input.
func (c *conclusion) noteDocument() bool {
	tab, err := c.a.page.Context.Tab()
	if err != nil {
		return false
	}
	serial := tab.Document().Serial
	if tab != c.tab || serial != c.document {
		c.tab, c.document, c.since = tab, serial, c.a.timer.elapsed()
	}
	return tab != c.a.job.input.tab || serial != c.a.job.input.document
}

// observe looks at the page, and again where the target has been drawn anew.
func (c *conclusion) observe() (*verify.Facts, error) {
	a := c.a
	probe := verify.Probe{Target: c.target, React: c.react, Edits: c.edits, Popup: c.popup}
	if c.entered {
		probe.Entered, probe.Secret = a.job.Key, a.job.Secret
	}
	f, err := a.observe(a.condition, probe)
	if err != nil {
		return nil, err
	}
	if f.Target == nil && (c.needsTarget || a.condition.NeedsTarget()) && a.hasTarget() && !f.Activity.Navigated {
		if l, err := a.locateOne(wantsByNeed[a.job.input.target.need]); err == nil {
			c.target, probe.Target = l.Elements[0], l.Elements[0]
			return a.observe(a.condition, probe)
		}
	}
	return f, nil
}

// look observes the page once the step's document, if it led to one, has arrived.
func (c *conclusion) look() (*verify.Facts, error) {
	a := c.a
	if err := c.arrived(0); err != nil {
		return nil, err
	}
	f, err := c.observe()
	if err != nil {
		return nil, err
	}
	if c.react && f.Activity.Missed != nil {
		return nil, errMissed
	}
	if err := refusedDialog(a, f.Activity.Dialogs); err != nil {
		return nil, err
	}
	if err := a.stopped(); err != nil {
		return nil, err
	}
	if err := c.arrived(f.Status); err != nil {
		return nil, err
	}
	if f.Parsing {
		a.timer.noteLoading()
		if !a.expired() {
			return nil, failure.New(schema.NavigationFailed, "%s did not finish loading in time", f.URL)
		}
	}
	return f, collectDownload(a, f)
}

// arrived fails while a document is on its way, and where the one that the input led to is an error.
func (c *conclusion) arrived(pageStatus int) error {
	a := c.a
	tab, err := frames.ShownTab(a.page.Context)
	in := a.job.input
	if err != nil || !in.sent {
		return err
	}
	if a.job.watch.Activity().Opening && !a.expired() {
		return failure.New(schema.NavigationFailed, "the new tab did not open")
	}
	doc := tab.Document()
	if tab == in.tab && doc.Serial == in.document || !a.job.watch.Activity().Navigated {
		return nil
	}
	switch status := max(doc.Status, pageStatus); {
	case status >= http.StatusBadRequest:
		return failure.Now(schema.NavigationFailed,
			"%s answered with status %d %s%s", doc.URL, status, http.StatusText(status), tab.Advice(doc))
	case doc.Failure != "":
		return failure.Now(schema.NavigationFailed,
			"%s could not be loaded: %s%s", doc.URL, doc.Failure, tab.Advice(doc))
	}
	return nil
}

// weigh puts the evidence in the report, and returns what is missing from it.
func (c *conclusion) weigh(f *verify.Facts, verified []schema.Evidence) error {
	a := c.a
	var required []schema.Evidence
	var err error
	if c.check != nil {
		required, err = c.check(a, f)
	}
	a.report.Evidence = slices.Concat(a.job.earlier, required, verified)
	if err != nil {
		return err
	}
	if i := slices.IndexFunc(a.report.Evidence, func(e schema.Evidence) bool { return !e.Passed }); i >= 0 {
		return unverified(a, a.report.Evidence[i])
	}
	return nil
}

func unverified(a *attempt, e schema.Evidence) error {
	f := failure.New(schema.VerificationFailed,
		"%s did not hold: expected %q, observed %q", e.Check, e.Expected, e.Observed)
	if e.Check == "text_contains" {
		f.Message = fmt.Sprintf("the text %q is not visible", e.Expected)
	}
	f.Explain = func(ctx context.Context) {
		if said := pageSays(ctx, a); said != "" {
			f.Message += said
		} else if excerpt, err := askTop(ctx, a.page, script.Excerpt); err == nil && e.Check == "text_contains" {
			f.Message += fmt.Sprintf("; the page begins %q", excerpt)
		}
	}
	return f
}

// proven reports whether verify holds only since the input.
func (a *attempt) proven(f *verify.Facts) bool {
	return !a.job.input.heldBefore && a.condition.Holds(f)
}
