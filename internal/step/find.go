package step

import (
	"context"
	"slices"

	"webworks/internal/action"
	"webworks/internal/page"
	"webworks/internal/page/script"
	"webworks/internal/step/failure"
	"webworks/schema"
)

// Match is an element that a target matches.
type Match struct {
	Element page.Element `json:"-"`
	Ref     string       `json:"ref"`
	Label   string       `json:"label"`
	Box     *schema.Box  `json:"box,omitempty"`
}

// glance runs a look that is not a step, and leaves the last step as the cause of what it set off.
func (p *Page) glance(ctx context.Context, target schema.Target, look func(*attempt) error) (*Failure, error) {
	job := &Job{Step: schema.Step{Action: schema.ActAssert, Target: target}, glancing: true, watch: p.lastWatch()}
	err := p.try(ctx, job, schema.Turbo, func(a *attempt) error {
		return a.until(func() error {
			err := look(a)
			if f := failure.Of(err); f != nil && f.Category != schema.NavigationFailed {
				f.Ends, f.Explain = true, nil
			}
			return err
		})
	})
	return job.Report.Failure, err
}

// Find looks once for a target, and returns its first matches and how many there are in all.
func (p *Page) Find(ctx context.Context, target schema.Target, act schema.Action) (
	found []Match, total int, f *Failure, err error,
) {
	f, err = p.glance(ctx, target, func(a *attempt) error {
		l, err := a.locateAll(wantsOf(act))
		if err != nil {
			return err
		}
		described, err := a.locator().Describe(a.ctx, l.Elements...)
		found, total = nil, len(l.Elements)
		for i, d := range described {
			found = append(found, Match{l.Elements[i], p.refs.Of(l.Elements[i], d.Name, 0), d.Label, d.Box})
		}
		return err
	})
	return found, total, f, err
}

func wantsOf(act schema.Action) script.Wants { return script.Wants(action.Of(act).Control) }

// Only looks once for a target, and returns its element where it has exactly one.
func (p *Page) Only(ctx context.Context, target schema.Target, act schema.Action) (el page.Element, err error) {
	_, err = p.glance(ctx, target, func(a *attempt) error {
		l, err := a.locateOne(wantsOf(act))
		if err == nil {
			el = l.Elements[0]
		}
		return err
	})
	return el, err
}

// Unique returns those of the selectors that, each by itself, match el and nothing else.
func (p *Page) Unique(ctx context.Context, el page.Element, written []string, within string, act schema.Action) (
	unique []string, err error,
) {
	_, err = p.glance(ctx, schema.Target{Selectors: written, Within: within}, func(a *attempt) error {
		locator := a.locator()
		q, err := locator.Query(wantsOf(act))
		if err != nil {
			return err
		}
		l, err := locator.Find(a.ctx, q)
		unique = l.MatchingOnly(el)
		return err
	})
	return unique, err
}

// Details is Inspector.Details.
func (p *Page) Details(ctx context.Context, el page.Element) (*Details, error) {
	return Inspector{}.Details(ctx, el)
}

// Anchors is Inspector.Anchors.
func (p *Page) Anchors(ctx context.Context, el page.Element) ([]Anchor, error) {
	return Inspector{}.Anchors(ctx, el)
}

// Look runs a step that only reads, and that is no part of any run.
func (p *Page) Look(ctx context.Context, s schema.Step) (Report, error) {
	job := &Job{Key: s.ID, Step: s, glancing: true}
	err := p.Attempt(ctx, job, schema.Turbo)
	return job.Report, err
}

// BindRef makes the selector ref=NAME match its element. It fails with a *StaleRef where that is
// no longer what the caller saw.
func (p *Page) BindRef(ctx context.Context, ref string) error {
	return p.refs.Bind(ctx, p.Context, ref)
}

// Lacks reports whether nothing matches a target, once the page has its answers and has had a moment to draw them.
func (p *Page) Lacks(ctx context.Context, target schema.Target) (bool, error) {
	const moment = 500 // Milliseconds.
	if slices.ContainsFunc(p.current.watch.Activity().Requests, isPending) {
		if err := p.AwaitQuiet(ctx); err != nil {
			return false, err
		}
	}
	report, err := p.Look(ctx, schema.Step{Action: schema.ActAssert, Target: target, TimeoutMS: moment})
	return report.Failure != nil && report.Failure.Category == schema.SelectorNotFound, err
}
