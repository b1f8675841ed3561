package live

import (
	"context"
	"slices"
	"strings"

	"webworks/internal/step"
	"webworks/runner"
	"webworks/schema"
	"webworks/selectors"
)

var advice = map[schema.Category]string{
	schema.SelectorNotFound:     "snapshot --interactive",
	schema.SelectorCollision:    "act ACTION ref=REF",
	schema.ConfirmationRequired: "act … --confirm",
	schema.SideEffectInDoubt:    "act … --again --confirm",
}

func (s *session) confirm(ctx context.Context, c Command) (*Reply, error) {
	waiting, has := s.run.Waiting()
	if !has {
		return nil, invalid("no action waits for a confirmation. Give it first: `%s`", s.command("act …"))
	}
	c.Step, c.Consent = &waiting, runner.Consent{Confirm: true}
	return s.act(ctx, c)
}

func (s *session) act(ctx context.Context, c Command) (*Reply, error) {
	if c.Step == nil || c.Step.Action == schema.ActEach {
		return nil, invalid("act takes one action: `%s`. An each belongs in a task file", s.command("act ACTION [SELECTOR] [VALUE]"))
	}
	// The same action, given again, may find its target gone because it has taken effect.
	if s.pending == nil || !s.pending.isOf(*c.Step) {
		if err := s.look(ctx, func(ctx context.Context, page *step.Page) error { return s.sight(ctx, page, c) }); err != nil {
			return nil, err
		}
	}
	acted, err := s.run.Act(ctx, *c.Step, c.Secrets, c.Consent)
	if _, bad := err.(runner.InvalidStep); bad { //nolint:errorlint // Act wraps nothing.
		return nil, invalid("%v. Run `%s` again", err, s.command("act …"))
	} else if err != nil {
		return nil, err
	}
	s.last = &acted
	reply := &Reply{Outcome: acted.Outcome, Step: acted.Step, Blocker: acted.Blocker, Value: acted.Data, Warnings: acted.Warnings}
	if acted.Outcome == schema.Interrupted {
		return reply, nil
	}
	return reply, s.look(ctx, func(ctx context.Context, page *step.Page) error { return s.afterAct(ctx, page, c, reply) })
}

func (s *session) afterAct(ctx context.Context, page *step.Page, c Command, reply *Reply) error {
	before, seen := s.seen, s.pending
	if b := reply.Blocker; b != nil {
		if err := s.advise(ctx, page, c, b); err != nil {
			return err
		}
		if b.Category == schema.Timeout {
			return nil
		}
	}
	if _, waits := s.run.Waiting(); !waits && (reply.Blocker == nil || reply.Step == nil || reply.Step.SideEffect == "") {
		s.pending = nil
	}
	if tab, err := page.Context.Tab(); err != nil || tab.Document().Loading != "" {
		return err
	}
	if c.Step.Action == schema.ActExtract && c.Step.Target.Next == "" && reply.Outcome == schema.Done {
		// It has changed nothing, so the page is spared an outline.
		return s.record(ctx, page, c, seen, before)
	}
	now, err := s.view(ctx, page, c.Mechanism)
	if err != nil {
		return err
	}
	if s.seen = now; now.url != before.url || !now.sameDocument(before) {
		reply.URL = now.url
	}
	// The evidence has said what the target now holds.
	isEntry := slices.Contains([]schema.Action{schema.ActType, schema.ActFill, schema.ActCheck, schema.ActUncheck}, c.Step.Action)
	if reply.Changes, reply.Note = s.changes(before, now); isEntry && strings.HasPrefix(reply.Changes, "~") && strings.Count(reply.Changes, "\n") == 1 {
		reply.Changes = ""
	}
	if reply.Outcome != schema.Done {
		return nil
	}
	return s.record(ctx, page, c, seen, now)
}

// advise puts a blocker in the session's terms: its options are refs, and its next command is an act.
func (s *session) advise(ctx context.Context, page *step.Page, c Command, b *schema.Blocker) error {
	words, special := advice[b.Category]
	if !special {
		words = "snapshot"
	}
	if _, said, found := strings.Cut(b.Question, ": "); found && strings.HasPrefix(b.Question, "Step ") && b.Category != schema.SideEffectInDoubt {
		b.Question = said
	}
	for _, forTasks := range []string{" Answer with ", " Add a ", " Look at the screenshot", " Check the address", " The step has sent"} {
		b.Question, _, _ = strings.Cut(b.Question, forTasks)
	}
	b.Next, b.History, b.StepID = s.command(words), nil, ""
	switch b.Category {
	case schema.ConfirmationRequired:
		b.Next = "ask your user, then repeat the command with --confirm"
	case schema.SideEffectInDoubt:
		b.Options, b.Next = nil, "look at the page; only if it did not happen, repeat the command with --again --confirm"
	case schema.UnexpectedDialog:
		b.Options, b.Next = nil, "repeat the command with --dialog accept, or --dialog dismiss"
	case schema.SelectorNotFound, schema.LayoutDrift:
		// A session takes no numbered answer, so these are only a hint.
		var near []string
		for _, option := range b.Options {
			near = append(near, option.Label)
		}
		if b.Options = nil; len(near) > 0 {
			b.Question += " There is: " + strings.Join(near[:min(len(near), maxListed)], "; ")
		}
	case schema.SelectorCollision:
		expanded, err := s.run.Expand(*c.Step, c.Secrets)
		if err != nil {
			return err
		}
		found, total, _, err := page.Find(ctx, expanded.Target, expanded.Action)
		if total > 1 {
			b.Options = s.optionsOf(found)
		}
		return err
	}
	return nil
}

func (s *session) optionsOf(found []step.Match) (options []schema.Option) {
	for _, m := range found[:min(len(found), maxListed)] {
		options = append(options, schema.Option{ID: m.Ref, Label: m.Label})
	}
	return options
}

// selectorsOf returns the places of a step that hold a selector.
func selectorsOf(s *schema.Step) []*string {
	places := []*string{&s.Target.Within, &s.Target.To, &s.Target.Next}
	for _, list := range [][]string{s.Target.Selectors, s.Target.Mask} {
		for i := range list {
			places = append(places, &list[i])
		}
	}
	for _, v := range []*schema.Verify{s.Verify, s.If} {
		for ; v != nil; v = v.Not {
			places = append(places, v.ElementVisible, v.ElementHidden, v.ElementPresent)
			if v.ElementCount != nil {
				places = append(places, &v.ElementCount.Selector)
			}
		}
	}
	return slices.DeleteFunc(places, func(place *string) bool { return place == nil || *place == "" })
}

func refIn(selector string) (string, bool) {
	candidates, err := selectors.Chain([]string{selector})
	if err != nil || candidates[0].Kind != selectors.Ref {
		return "", false
	}
	return candidates[0].Value, true
}

// bindRefs fails where a step uses a ref that is stale, or a kind of selector that no page has.
func bindRefs(ctx context.Context, page *step.Page, s schema.Step) error {
	for _, place := range selectorsOf(&s) {
		if err := checkKind(*place); err != nil {
			return err
		}
		if ref, is := refIn(*place); is {
			if err := page.BindRef(ctx, ref); err != nil {
				return err
			}
		}
	}
	return nil
}
