package live

import (
	"context"
	"fmt"
	"time"

	"webworks/internal/step"
	"webworks/schema"
	"webworks/selectors"
)

const (
	maxListed = 20
	// readTimeout is how long read and screenshot wait for their target, in milliseconds.
	readTimeout = 1000
)

// Description is what describe says of an element.
type Description struct {
	Ref string `json:"ref"`
	step.Details
	// Selectors each match the element alone, within Within where that is set.
	Selectors []string `json:"selectors"`
	Within    string   `json:"within,omitempty"`
}

func (s *session) blocked(f *step.Failure) *Reply {
	b := &schema.Blocker{Category: f.Category, Question: s.masker.Mask(f.Message) + ".", Next: s.command("snapshot")}
	return &Reply{Outcome: schema.NeedsMentor, Blocker: b}
}

// glance runs a step that only reads. The reply is that of a step that has failed, or an empty one.
func (s *session) glance(ctx context.Context, c Command, look schema.Step) (report step.Report, reply *Reply, err error) {
	if look, err = s.run.Expand(look, c.Secrets); err != nil {
		return report, nil, invalid("%v. Run the command again", err)
	}
	err = s.look(ctx, func(ctx context.Context, page *step.Page) (err error) {
		if err = bindRefs(ctx, page, look); err == nil {
			report, err = page.Look(ctx, look)
		}
		return err
	})
	if reply = (&Reply{}); report.Failure != nil {
		reply = s.blocked(report.Failure)
	}
	for _, warning := range report.Warnings {
		reply.Warnings = append(reply.Warnings, s.masker.Mask(warning))
	}
	return report, reply, err
}

func targetOf(selector string) schema.Target {
	if selector == "" {
		return schema.Target{}
	}
	return schema.Target{Selectors: []string{Selector(selector)}}
}

func (s *session) read(ctx context.Context, c Command) (*Reply, error) {
	look := schema.Step{Action: schema.ActExtract, Target: targetOf(c.Selector), TimeoutMS: readTimeout}
	switch {
	case c.What == "result" && s.last == nil:
		return nil, invalid("no action has been taken yet. Run `%s`", s.command("act …"))
	case c.What == "result" && s.last.Data != nil:
		return &Reply{Value: s.last.Data}, nil
	case c.What == "result" && s.last.Step != nil && s.last.Step.File != nil:
		return &Reply{Value: &schema.Datum{Text: &s.last.Step.File.Path}}, nil
	case c.What == "result":
		return &Reply{Value: &schema.Datum{Text: new((&Reply{Step: s.last.Step, Blocker: s.last.Blocker}).Text())}}, nil
	case c.What == "title" || c.What == "url":
		look.Target, look.Value = schema.Target{}, schema.Value{c.What}
	case c.What == "text" && c.Selector == "":
		look.Target = targetOf("css=body")
	case c.What == "attribute" && c.Selector != "" && c.Name != "":
		look.Target.Attribute = c.Name
	case c.What != "text" && c.What != "value" || c.Selector == "":
		return nil, invalid("read takes `text [SELECTOR]`, `value SELECTOR`, `attribute SELECTOR NAME`, `title`, `url` or `result`. Run `%s`", s.command("read text"))
	}
	report, reply, err := s.glance(ctx, c, look)
	if err == nil && report.Data != nil && report.Failure == nil {
		value, _ := s.masker.MaskDatum(*report.Data)
		reply.Value = &value
	}
	return reply, err
}

func (s *session) check(ctx context.Context, c Command) (*Reply, error) {
	if c.Verify == nil || *c.Verify == (schema.Verify{}) {
		return nil, invalid("check takes a condition: `%s`", s.command(`check '{"text_contains": "Saved"}'`))
	}
	report, reply, err := s.glance(ctx, c, schema.Step{Action: schema.ActAssert, Target: targetOf(c.Selector), Verify: c.Verify, TimeoutMS: checkTimeout})
	if err == nil {
		reply.Evidence = s.masker.MaskStep(schema.StepResult{Evidence: report.Evidence}).Evidence
	}
	return reply, err
}

func (s *session) screenshot(ctx context.Context, c Command) (*Reply, error) {
	look := schema.Step{ID: time.Now().Format("150405.000"), Action: schema.ActScreenshot, Target: targetOf(c.Selector), SaveAs: schema.Escape(c.File), TimeoutMS: readTimeout}
	for _, mask := range c.Mask {
		look.Target.Mask = append(look.Target.Mask, Selector(mask))
	}
	report, reply, err := s.glance(ctx, c, look)
	if err == nil && report.File != nil {
		reply.Path = report.File.Path
	}
	return reply, err
}

// find returns a selector's matches, or the reply that says why there are none.
func (s *session) find(ctx context.Context, page *step.Page, selector string) (found []step.Match, total int, reply *Reply, err error) {
	target := targetOf(selector)
	if err := bindRefs(ctx, page, schema.Step{Target: target}); err != nil {
		return nil, 0, nil, err
	}
	if _, err := selectors.Chain([]string{Selector(selector)}); err != nil {
		return nil, 0, nil, invalid("%v. Run `%s` to see the page", err, s.command("snapshot"))
	}
	found, total, f, err := page.Find(ctx, target, "")
	if f != nil {
		reply = s.blocked(f)
	}
	return found, total, reply, err
}

// one is find for a selector that must match one element.
func (s *session) one(ctx context.Context, page *step.Page, selector string) (step.Match, *Reply, error) {
	found, total, reply, err := s.find(ctx, page, selector)
	if reply != nil || err != nil {
		return step.Match{}, reply, err
	}
	if total > 1 {
		reply = s.blocked(&step.Failure{Category: schema.SelectorCollision, Message: fmt.Sprintf("%s matches %d elements", selector, total)})
		reply.Blocker.Options, reply.Blocker.Next = s.optionsOf(found), "repeat the command with ref=REF"
	}
	return found[0], reply, nil
}

func (s *session) locate(ctx context.Context, c Command) (reply *Reply, err error) {
	err = s.look(ctx, func(ctx context.Context, page *step.Page) error {
		found, total, failed, err := s.find(ctx, page, c.Selector)
		if reply = failed; reply == nil {
			reply = &Reply{Matches: found}
			if total > len(found) {
				reply.Note = fmt.Sprintf("and %d more; narrow the selector to see them", total-len(found))
			}
		}
		return err
	})
	return reply, err
}

func (s *session) describe(ctx context.Context, c Command) (reply *Reply, err error) {
	err = s.look(ctx, func(ctx context.Context, page *step.Page) error {
		var m step.Match
		if m, reply, err = s.one(ctx, page, c.Selector); reply != nil || err != nil {
			return err
		}
		details, err := page.Details(ctx, m.Element)
		if details == nil {
			if err == nil {
				err = &step.StaleRef{Ref: m.Ref, Why: "names an element that is gone"}
			}
			return err
		}
		target, err := s.suggest(ctx, page, m.Element, details, "")
		details.Path, details.Item = nil, nil
		reply = &Reply{Element: &Description{m.Ref, s.maskDetails(*details), target.Selectors, target.Within}}
		return err
	})
	return reply, err
}

func (s *session) maskDetails(d step.Details) step.Details {
	for _, text := range []*string{&d.Name, &d.Text, &d.Before, &d.After} {
		*text = s.masker.Mask(*text)
	}
	for i, label := range d.Labels {
		d.Labels[i] = s.masker.Mask(label)
	}
	for name, value := range d.Attributes {
		d.Attributes[name] = s.masker.Mask(value)
	}
	return d
}
