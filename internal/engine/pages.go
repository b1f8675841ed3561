package engine

import (
	"context"
	"slices"

	"webworks/internal/action"
	"webworks/internal/effect"
	"webworks/internal/engine/block"
	"webworks/internal/engine/restore"
	"webworks/internal/engine/shown"
	"webworks/internal/engine/signin"
	"webworks/internal/journal"
	"webworks/internal/plan"
	"webworks/internal/step"
	"webworks/schema"
)

// pages brings a run to the page that its next unit expects.
type pages struct {
	task    *schema.Task
	page    *step.Page
	plan    *plan.Plan
	journal *journal.Journal
	ledger  *effect.Ledger

	jobs     *jobs
	steps    *steps
	signer   *signin.Signer
	restorer *restore.Restorer
	blocks   block.Maker
	out      *output
	// goOn says that the caller has accepted a page that could not be rebuilt.
	goOn bool
	// left is where the last command left the tab.
	left shown.Entry
}

// arrive opens the first page, rebuilds the run's page in a fresh tab, or checks the tab that has waited.
func (p *pages) arrive(ctx context.Context, fresh bool) error {
	if fresh {
		if err := p.signer.RestoreLogin(ctx); err != nil {
			return err
		}
	}
	switch {
	case p.journal.Anchor == nil:
		return p.start(ctx)
	case fresh:
		return p.rebuild(ctx)
	case p.signer.State.UnderWay():
		if err := p.signer.Resume(ctx); err != nil {
			return err
		}
		return p.restore(ctx)
	case p.jobs.rewound != nil:
		return p.afterRewind(ctx)
	}
	return p.preflight(ctx)
}

// start opens the first page, signs in where the task says how, and takes the first anchor.
func (p *pages) start(ctx context.Context) error {
	if !p.signer.State.UnderWay() {
		if err := p.steps.Open(ctx, p.task.StartURL); err != nil {
			return err
		}
	}
	if err := p.out.understand(ctx, p.page); err != nil {
		return err
	}
	if err := p.signer.Ensure(ctx); err != nil {
		return err
	}
	p.signer.NoteStart(ctx)
	anchor, err := p.restorer.FirstAnchor(ctx, p.task.StartURL)
	if err != nil {
		return err
	}
	p.jobs.atStart, p.jobs.rewound = true, nil
	return p.journal.Write(journal.Entry{Anchor: anchor})
}

// rebuild brings a fresh tab to where the run stood: its cookies and storage, then its page.
func (p *pages) rebuild(ctx context.Context) error {
	keepsStorage := p.task.Session.ReuseBrowserContext
	if keepsStorage {
		if err := p.restorer.Storage(ctx); err != nil {
			return err
		}
	}
	signedOut := !keepsStorage || p.journal.Begin.Adopted && p.journal.Calls == 1
	if signedOut && len(p.task.Setup) > 0 {
		if err := p.steps.Open(ctx, p.task.StartURL); err != nil {
			return err
		}
		if err := p.signer.Ensure(ctx); err != nil {
			return err
		}
	}
	if err := p.restore(ctx); err != nil {
		return err
	}
	if keepsStorage && !p.signer.MetWall() {
		if err := p.restorer.LatestStorage(ctx); err != nil {
			return err
		}
	}
	return p.out.understand(ctx, p.page)
}

// preflight checks that the run's own tab is where the next unit expects it.
func (p *pages) preflight(ctx context.Context) error {
	expected, title := shown.URL(p.page), ""
	if end := p.journal.LastEnd; end != nil && end.Outcome != schema.Interrupted && end.URL != "" {
		expected = end.URL
		if end.Understanding != nil {
			title = end.Understanding.Title
		}
	}
	u, more := p.plan.Next()
	if old := p.jobs.current; old != nil && old.Sent() && !waitsForConsent(old) {
		// The page may hold the evidence of what was sent, so it stays as it is.
		interrupted := old.Report.Failure == nil && old.Key != p.jobs.retry
		if interrupted || p.ledger.Doubt() != nil || p.steps.vouched(old.Key) {
			return p.out.understand(ctx, p.page)
		}
		if passed, err := p.steps.recheck(ctx, u); passed || err != nil {
			return err
		}
		expected, title, p.left = old.SentFrom(), "", shown.Entry{}
		p.jobs.drop(p.page)
	}
	required, asked := p.task.Resume.RequirePreflight, p.blocks.Asked
	lost := asked != nil && asked.Category == schema.StateLost && !p.goOn
	if lost || p.halfRebuilt() || required && more && !action.Of(u.Step.Action).NoPreflight && !p.isAt(ctx, expected) {
		if err := p.restore(ctx); err != nil {
			return err
		}
	}
	if err := p.out.understand(ctx, p.page); err != nil {
		return err
	}
	mask := p.out.masker.Mask
	if now := p.out.end.Understanding; required && now != nil && title != "" && mask(now.Title) != mask(title) {
		p.out.warn("the page's title is now %q, and was %q when the run stopped", now.Title, title)
	}
	return nil
}

// halfRebuilt reports whether the last command stopped to ask for the value of a step that has ended, as only a
// rebuild does.
func (p *pages) halfRebuilt() bool {
	end := p.journal.LastEnd
	return end != nil && end.Question != nil && end.Question.Ask != "" && p.journal.Ended(end.Question.Key) != nil
}

// isAt reports whether the tab has this address, or has only rewritten it while the run waited.
func (p *pages) isAt(ctx context.Context, address string) bool {
	return shown.SameAddress(shown.URL(p.page), address) ||
		p.left != shown.Entry{} && p.left == shown.CurrentEntry(ctx, p.page)
}

// restore loads the run's page anew, and blocks where that fails and what comes next needs it.
func (p *pages) restore(ctx context.Context) error {
	p.jobs.drop(p.page)
	p.jobs.rewound = nil
	err := p.restorer.Rebuild(ctx)
	if err == nil {
		p.jobs.atStart = len(p.journal.Order) == 0
	}
	b := block.In(err)
	forTheCaller := []schema.Category{schema.ConfirmationRequired, schema.MissingCredentials, schema.DomainBlocked}
	if b == nil || slices.Contains(forTheCaller, b.Category) {
		return err
	}
	wall, _ := shown.Wall(ctx, p.page) // A page that does not answer is not taken for a wall.
	switch walled := wall != "" && !p.journal.Anchor.Wall; {
	case walled && p.signer.CanPassWall():
		return p.passWall(ctx)
	case walled:
		b.Category, b.Subject, b.Cause, b.Advice = schema.LoginWall, "", p.signer.Describe(wall)+".", ""
	case b.Category != schema.NavigationFailed:
		b.Cause = block.Sentences("The page could not be rebuilt as it was.", b.Subject, b.Cause)
		b.Category, b.Subject = schema.StateLost, ""
		b.Advice = "Add a step that gets there again, such as a navigate, or go on as it is."
		b.Options = []schema.Option{{ID: "1", Label: "continue: go on from the page as it is now"}}
	}
	// The page does not matter to a question about a side effect.
	if p.goOn || p.ledger.Doubt() != nil || !p.steps.needsPage() {
		return nil
	}
	next, _ := p.plan.Next()
	b.StepID, b.Step, b.Remedy, b.Question = next.Step.ID, nil, schema.Remedy{}, p.blocks.Question(next, b.Category)
	return b
}

// passWall gets past a login wall, and restores the page behind it.
func (p *pages) passWall(ctx context.Context) error {
	p.jobs.drop(p.page)
	if err := p.signer.PassWall(ctx); err != nil {
		return err
	}
	state, err := p.page.Context.State(ctx)
	if err != nil {
		return err
	}
	if err := p.journal.Write(journal.Entry{Latest: &state}); err != nil || p.journal.Anchor.Wall {
		return err
	}
	p.restorer.Incomplete = false
	return p.restore(ctx)
}
