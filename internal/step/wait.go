package step

import (
	"context"
	"errors"
	"strconv"
	"time"

	"webworks/internal/browser"
	"webworks/schema"
)

func (a *attempt) wait() error {
	if ms, err := strconv.ParseFloat(a.step.Value.Text(), 64); err == nil && !a.hasTarget() && len(a.verify.checks) == 0 {
		length := time.Duration(ms * float64(time.Millisecond))
		a.extra.Store(int64(length))
		a.job.earlier = []schema.Evidence{{Check: "pause", Passed: true, Expected: length.String()}}
		if err := pause(a.ctx, nil, length); err != nil {
			return err
		}
	}
	return a.assert()
}

// assert waits for the target and for verify.
func (a *attempt) assert() error {
	return a.inspect(func(l located) ([]schema.Evidence, error) {
		if len(l.elements) == 0 {
			return nil, nil
		}
		return []schema.Evidence{{Check: "target", Passed: true, Expected: l.query.String(), Observed: countOf(len(l.elements))}}, nil
	})
}

// inspect runs a step that sends no input. Each look finds the target anew, if there is one, and
// reads it, so that what is reported and what is verified belong together.
func (a *attempt) inspect(read func(located) ([]schema.Evidence, error)) error {
	if len(a.classes(control{})) > 0 && !a.job.input.sent {
		if err := a.until(func() error { return a.send(ready{}, func(*browser.Tab) error { return nil }) }); err != nil {
			return err
		}
	}
	var seen *facts
	err := a.until(func() (err error) {
		var l located
		if a.hasTarget() {
			if l, err = a.locateAll("", ""); err != nil {
				return err
			}
			if len(l.elements) > 1 && a.verify.needsTarget {
				return a.collision(l)
			}
			a.results = len(l.elements)
		}
		evidence, err := read(l)
		if err != nil {
			return err
		}
		p := proof{check: func(*facts) ([]schema.Evidence, *Failure) { return evidence, nil }}
		if len(l.elements) > 0 {
			p.target = l.elements[0]
		}
		f, err := a.look(&p)
		if err != nil {
			return err
		}
		if seen = f; f.Target != nil && a.report.Element == "" {
			a.report.Element = f.Target.Label
		}
		return a.weigh(f, p, a.verify.evidence(f))
	})
	if seen != nil && a.job.watch != nil {
		a.noteDialogs(seen.activity.Dialogs)
	}
	return err
}

// Holds looks once at a condition, such as a step's `if`. Its keys about a target mean the job's.
func (p *Page) Holds(ctx context.Context, job *Job, v *schema.Verify) (holds bool, err error) {
	probing := &Job{Key: job.Key, Step: schema.Step{Action: schema.ActAssert, Target: job.Step.Target, Verify: v}, Pick: job.Pick}
	err = p.try(ctx, probing, schema.Balanced, func(a *attempt) error {
		return a.until(func() error {
			var look proof
			if a.hasTarget() && (a.verify.needsTarget || v.MinResults != nil) {
				l, err := a.locateAll("", "")
				switch f := asFailure(err); {
				case err != nil && (f == nil || f.Category != schema.SelectorNotFound):
					return err
				case len(l.elements) > 1 && a.verify.needsTarget:
					return a.collision(l)
				case len(l.elements) > 0:
					look.target, a.results = l.elements[0], len(l.elements)
				}
			}
			f, err := a.look(&look)
			holds = err == nil && a.verify.judge(f) == yes
			return err
		})
	})
	job.Report.Failure = probing.Report.Failure
	return holds, err
}

// Judge waits for a success criterion. Its keys about a download, results or a response mean the last step's.
func (p *Page) Judge(ctx context.Context, v *schema.Verify, timeoutMS int) (Report, error) {
	job := &Job{Step: schema.Step{Action: schema.ActAssert, Verify: v, TimeoutMS: timeoutMS}, Report: Report{File: p.last.file}}
	p.mu.Lock()
	if p.current != nil && p.current.Report.Failure == nil {
		job.watch, job.Key, job.Step.ID = p.current.watch, p.current.Key, p.current.Step.ID
	}
	p.mu.Unlock()
	err := p.try(ctx, job, schema.Balanced, func(a *attempt) error {
		a.results = p.last.results
		return a.assert()
	})
	return job.Report, err
}

// Settle waits for the evidence of a side effect that an earlier invocation sent, and sends nothing.
// Without that invocation's memory, only the step's verify can speak.
func (p *Page) Settle(ctx context.Context, job *Job) error {
	if job.input.sent {
		return p.Attempt(ctx, job, schema.Deep)
	}
	return p.try(ctx, job, schema.Deep, func(a *attempt) error {
		if len(a.verify.checks) == 0 {
			return errors.New("a step with no verify cannot be settled")
		}
		return a.conclude(proof{needsTarget: a.verify.needsTarget})
	})
}
