package live

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"webworks/internal/action"
	"webworks/internal/author"
	"webworks/internal/password"
	"webworks/internal/secret"
	"webworks/internal/step"
	"webworks/runner"
	"webworks/schema"
)

var actVerb = Verb{
	Name: "act", For: everywhere, request: &Act{},
	Usage:    "take one verified action, and say what it changed",
	Form:     "ACTION [SELECTOR] [VALUE]\nwebworks act --step STEP_JSON\nwebworks act --steps JSON_LIST",
	Examples: []string{"act fill label=Email ada@example.com", "act click ref=e12", "act press Enter"},
	Description: "Take one verified action, and learn what it changed. " +
		"A side effect is only drafted: it waits for the user.",
	Parameters: []Parameter{
		{Name: "action", Kind: Text, Positional: true,
			Description: "click, doubleClick, rightClick, fill, type, clear, search, press, select, check, uncheck, " +
				"hover, focus, scroll, drag, upload, download, extract, wait, assert, navigate, back, forward, " +
				"refresh, switch_tab, close_tab, pdf or evaluate"},
		{Name: "words", Kind: List, For: CommandLine, Positional: true},
		{Name: "selector", Kind: Text, For: MCP | Explore, Description: selectorHelp},
		{Name: "value", Kind: Text, For: MCP | Explore,
			Description: "The text, option, key, URL, file or drop target. Write a secret as ${env:NAME}"},
		{Name: "verify", Kind: Condition,
			Usage: "the `VERIFY_JSON` that must hold afterwards", Description: VerifyHelp},
		{Name: "step", Kind: WholeStep, For: CommandLine | MCP,
			Usage:       "the whole step, as `STEP_JSON` of a task file",
			Description: "In place of the others, a whole step of a task file"},
		{Name: "steps", Kind: StepList, For: CommandLine | MCP,
			Usage:       "several steps, as a `JSON_LIST`. It stops at the first that does not pass",
			Description: "Or several such steps. It stops at the first that does not pass"},
		{Name: "nth", Kind: Number, Default: "none",
			Usage: "take match `N` of the selector, from 0", Description: "Which match, from 0"},
		{Name: "within", Kind: Text, Usage: "look only inside this `SELECTOR`", Description: "Look only inside this"},
		{Name: "timeout", Kind: Text,
			Usage: "wait up to `TIME`: milliseconds, or such as 10s", Description: "Such as 500ms or 10s"},
		{Name: "modifiers", Kind: List,
			Usage: "hold this `KEY`: Shift, Control, Alt or Meta", Description: "Keys to hold, such as Shift"},
		{Name: "dialog", Kind: Text,
			Usage:       "the `ANSWER` to a confirm or prompt: accept, dismiss, or the text to enter",
			Description: "For a confirm or prompt: accept, dismiss, or the text"},
		{Name: "confirm", Kind: Switch, For: CommandLine, Usage: "agree to the action's side effect"},
		{Name: "again", Kind: Switch, For: CommandLine | MCP,
			Usage:       "a side effect that was left in doubt did not happen: send it again",
			Description: "A side effect that was left in doubt did not happen"},
		{Name: "answer", Kind: Text, For: CommandLine | MCP,
			Usage:       "give `done`, with no action, to say that a side effect in doubt did happen",
			Description: "done, with no action: what was in doubt did happen"},
	},
}

// Act takes one action, or a list of them.
type Act struct {
	// Step is given whole, or made by check of the short form.
	Step  *schema.Step
	Steps []schema.Step `json:",omitempty"`
	shortForm
	Dialog, Answer string
	Confirm, Again bool
}

func (a *Act) check(from FrontEnd) error {
	switch {
	case a.Answer == "done" && !a.Again:
		a.Step, a.Steps, a.shortForm = &schema.Step{}, nil, shortForm{}
		return nil
	case a.Answer != "":
		return errors.New("answer takes only done, for a side effect that did happen. If it did not, repeat the action with again")
	case (a.Action == "") == (a.Step == nil && a.Steps == nil) || a.Step != nil && a.Steps != nil:
		return errors.New("give either an action or a whole step, or else a list of steps")
	case a.Action == "" && a.hasOptions():
		return errors.New("with a whole step, write the verify, nth, within, timeout and modifiers inside the step")
	case a.Steps != nil && a.Dialog != "":
		return errors.New("with a list of steps, write the dialog inside its step")
	case a.Action != "":
		s, problems := a.step()
		if len(problems) > 0 {
			return Problems(problems)
		}
		a.Step, a.shortForm = &s, shortForm{}
	}
	for _, s := range a.all() {
		if err := checkStep(s, from); err != nil {
			return err
		}
	}
	if a.Dialog != "" {
		a.Step.Dialog = dialogAnswer(a.Dialog)
	}
	return nil
}

func checkStep(s schema.Step, from FrontEnd) error {
	switch traits := action.Of(s.Action); {
	case from != CommandLine && s.SideEffect == schema.NoEffect:
		return errors.New("side_effect: none would skip the user's confirmation, and is not allowed here")
	case s.Value.Text() == "" || traits.TakesValue:
		return nil
	case slices.Contains(traits.Fields, "target.modifiers"):
		return fmt.Errorf("%s takes no value. Put a selector with spaces in quotes; modifiers holds a key", s.Action)
	default:
		return fmt.Errorf("%s takes no value. Put a selector with spaces in quotes", s.Action)
	}
}

func (a *Act) all() []schema.Step {
	if a.Step != nil {
		return []schema.Step{*a.Step}
	}
	return a.Steps
}

func (a *Act) refs() (refs []schema.Ref) {
	for _, s := range a.all() {
		refs = append(refs, s.Refs()...)
	}
	return refs
}

func (a *Act) run(ctx context.Context, s *session) (*Reply, error) {
	s.closing = false
	if a.Answer != "" {
		return vouch(ctx, s)
	}
	if a.Steps != nil {
		return a.runList(ctx, s), nil
	}
	if action.Of(a.Step.Action).Container {
		return nil, invalid("act takes one action: `%s`. An %s belongs in a task file",
			s.command("act ACTION [SELECTOR] [VALUE]"), a.Step.Action)
	}
	// The same action, given again, may find its target gone because it has taken effect.
	if isNew := s.pending == nil || !s.pending.IsFor(*a.Step); isNew || s.refsHeld {
		err := s.look(ctx, func(ctx context.Context, p author.Page) error {
			if isNew {
				return a.prepare(ctx, s, p)
			}
			return a.checkRecords(ctx, p)
		})
		if err != nil {
			return nil, err
		}
	}
	s.refsHeld = false
	acted, err := s.run.Act(ctx, *a.Step, s.caller.Secrets, runner.Consent{Confirm: a.Confirm, Again: a.Again})
	if _, isInvalid := errors.AsType[runner.InvalidStep](err); isInvalid {
		return nil, invalid("%v. Run `%s` again", err, s.command("act …"))
	} else if err != nil {
		return nil, err
	}
	acted.Blocker = s.restate(acted.Blocker)
	s.last = &acted
	reply := &Reply{
		Outcome: acted.Outcome, Step: toldStep(acted.Step), Blocker: acted.Blocker, Value: acted.Data,
		Warnings: s.told.newWarnings(acted.Warnings),
	}
	if acted.Outcome == schema.Interrupted || acted.Blocker != nil && acted.Blocker.Category == schema.Timeout {
		return reply, nil
	}
	return reply, s.look(ctx, func(ctx context.Context, p author.Page) error { return a.finish(ctx, s, p, reply) })
}

// toldStep hides the credentials in the addresses that a step's evidence and message quote.
func toldStep(result *schema.StepResult) *schema.StepResult {
	return secret.MapTexts(result, password.MaskAddresses)
}

// vouch passes the action that is in doubt, on the caller's word.
func vouch(ctx context.Context, s *session) (*Reply, error) {
	acted, err := s.run.Act(ctx, schema.Step{}, nil, runner.Consent{Done: true})
	if _, isInvalid := errors.AsType[runner.InvalidStep](err); isInvalid {
		return nil, invalid("%v. Go on with `%s`", err, s.command("act …"))
	}
	acted.Blocker = s.restate(acted.Blocker)
	s.last, s.pending = &acted, nil
	const unsaved = "save leaves this action out, since nothing on the page has shown its effect"
	warnings := append([]string{unsaved}, acted.Warnings...)
	return &Reply{Outcome: acted.Outcome, Step: toldStep(acted.Step), Blocker: acted.Blocker, Warnings: warnings}, err
}

// prepare checks the action's refs, and finds lasting selectors for its elements.
func (a *Act) prepare(ctx context.Context, s *session, p author.Page) (err error) {
	s.pending = nil
	if err := bindRefs(ctx, p, *a.Step); err != nil {
		return err
	}
	s.pending, err = p.Prepare(ctx, *a.Step, a.target(s), s.seen)
	return err
}

// checkRecords fails where a ref's row has been rewritten since the draft, which need not show that.
func (a *Act) checkRecords(ctx context.Context, p author.Page) error {
	stale, isStale := errors.AsType[*step.StaleRef](bindRefs(ctx, p, *a.Step))
	if isStale && stale.Rewritten() {
		return stale
	}
	return nil
}

// target has its references filled in. It is empty where they cannot be, which the action itself reports.
func (a *Act) target(s *session) schema.Target {
	expanded, err := s.run.Expand(*a.Step, s.caller.Secrets)
	if err != nil {
		return schema.Target{}
	}
	return expanded.Target
}

// finish completes the reply from the page as the action has left it, and records an action that has passed.
func (a *Act) finish(ctx context.Context, s *session, p author.Page, reply *Reply) error {
	if b := reply.Blocker; b != nil && b.Category == schema.SelectorCollision {
		found, total, _, err := p.Find(ctx, a.target(s), a.Step.Action)
		if err != nil {
			return err
		}
		if total > 1 {
			b.Options = optionsOf(found)
		}
	}
	prepared := s.pending
	_, drafted := s.run.Waiting()
	sent := reply.Blocker != nil && reply.Step != nil && reply.Step.SideEffect != ""
	if !drafted && !sent {
		s.pending = nil
	}
	question := ""
	if reply.Blocker != nil {
		question = reply.Blocker.Question
	}
	reply.Troubles = s.told.troubles(p.Context.History(), p.Masker, question)
	if prepared != nil && !drafted && delivered(reply) {
		s.recording.Omit(p, prepared)
	}
	if tab, err := p.Context.Tab(); err != nil || tab.Document().Loading != "" {
		return err
	}
	s.refsHeld = drafted && bindRefs(ctx, p, *a.Step) == nil
	// An extraction from one page has changed nothing, so the page is spared an outline.
	traits := action.Of(a.Step.Action)
	unchanged := traits.GivesData && traits.OnlyLooks && a.Step.Target.Next == "" && reply.Outcome == schema.Done
	if !unchanged {
		if err := a.tellChanges(ctx, s, p, reply); err != nil {
			return err
		}
	}
	if reply.Outcome != schema.Done || prepared == nil {
		return nil
	}
	taken := author.Taken{Result: *s.last.Step, Data: s.last.Data, Password: s.last.Password, After: s.seen}
	return s.recording.Add(ctx, p, prepared, taken)
}

// delivered reports whether an action that is blocked has reached the page all the same.
func delivered(reply *Reply) bool {
	if reply.Blocker == nil {
		return false
	}
	switch reply.Blocker.Category {
	case schema.NoResponse, schema.VerificationFailed, schema.NavigationFailed, schema.UnexpectedDialog:
		return true
	}
	passed := func(e schema.Evidence) bool { return e.Passed }
	return reply.Step != nil && (reply.Step.SideEffect != "" || slices.ContainsFunc(reply.Step.Evidence, passed))
}

func (a *Act) tellChanges(ctx context.Context, s *session, p author.Page, reply *Reply) error {
	now, err := s.view(ctx, p)
	if err != nil {
		return err
	}
	before := s.seen
	s.seen = now
	s.tellChanges(before, reply)
	// The evidence has said what the target now holds.
	oneLine := strings.HasPrefix(reply.Changes, "~") && strings.Count(reply.Changes, "\n") == 1
	if oneLine && action.Of(a.Step.Action).Enters {
		reply.Changes = ""
	}
	return nil
}
