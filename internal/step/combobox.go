package step

import (
	"slices"
	"time"

	"webworks/internal/browser"
	"webworks/schema"
)

// An open list that shows nothing for this long is waiting for typing.
const emptyListPatience = 400 * time.Millisecond

// chooseScripted picks each value in an ARIA combobox or listbox, as a person would.
func (a *attempt) chooseScripted(tab *browser.Tab, t ready) error {
	a.job.chosen = nil
	for _, value := range a.step.Value {
		p := picking{attempt: a, tab: tab, control: t, value: value}
		if err := a.until(p.advance); err != nil {
			return ended(err)
		}
	}
	return nil
}

// picking is the progress towards one option.
type picking struct {
	*attempt
	tab      *browser.Tab
	control  ready
	value    string
	openedAt time.Time
	filtered bool
	// seen are the options before filtering, which are the ones worth listing after a miss.
	seen []offered
}

// advance does the next thing: open the list, filter it, or click the option.
func (p *picking) advance() error {
	c, err := p.readChoices(p.control, !p.openedAt.IsZero())
	if err != nil {
		return err
	}
	if len(c.Options) == 0 && p.openedAt.IsZero() && !c.Listbox {
		if err := p.clickOn(p.control.Element); err != nil {
			return err
		}
		p.openedAt = time.Now()
		return fail(schema.NotActionable, "%s did not open a list of options", p.control.Label)
	}
	i, miss := p.optionFor(p.value, p.control, c)
	if miss == nil {
		option := c.Options[i]
		if !option.Selected || !c.Listbox {
			if err := p.clickOn(browser.Element{World: p.control.World, Ref: option.Ref}); err != nil {
				return err
			}
		}
		p.job.chosen = append(p.job.chosen, option.Option)
		return nil
	}
	f := asFailure(miss)
	switch {
	case f.Category != schema.SelectorNotFound:
	case p.filtered && len(c.Options) == 0:
		return offering(f, p.seen)
	case !p.filtered && c.Filter != 0 && (len(c.Options) > 0 || time.Since(p.openedAt) > emptyListPatience):
		if _, err := p.prepare(browser.Element{World: p.control.World, Ref: c.Filter}, "field"); err != nil {
			return err
		}
		p.filtered, p.seen = true, c.Options
		if err := p.tab.Type(p.ctx, p.value); err != nil {
			return err
		}
	}
	return miss
}

// clickOn clicks a part of a widget.
func (p *picking) clickOn(el browser.Element) error {
	t, err := p.prepare(el, "click")
	if err != nil {
		return err
	}
	p.job.watch.Sending()
	if err := p.tab.Click(p.ctx, *t.Point, browser.Left, 1); err != nil {
		return err
	}
	if err := el.World.Call(p.ctx, "disarm", nil, nil); err != nil && !isGone(err) {
		return err
	}
	if !p.job.watch.Activity().Received {
		p.job.watch.Sending()
		return fail(schema.NotActionable, "%s did not receive the click", t.Label)
	}
	return nil
}

// scriptedChoice returns those of the chosen options that the control marks as selected, or shows.
func (a *attempt) scriptedChoice() []Option {
	c, err := a.readChoices(a.job.input.target, false)
	if err != nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(a.job.chosen), func(o Option) bool {
		marked := slices.ContainsFunc(c.Options, func(other offered) bool { return other.Selected && other.Option == o })
		return !marked && !slices.Contains(c.Shows, o.Label)
	})
}
