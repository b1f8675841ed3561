package record

import (
	"cmp"
	"fmt"
	"net/http"
	"path/filepath"
	"slices"
	"strings"

	"webworks/internal/action"
	"webworks/internal/author"
	"webworks/internal/safety"
	"webworks/internal/secret"
	"webworks/schema"
)

// Task is a recording as a task file.
type Task struct {
	author.Written
	// Steps counts what the person did, and SideEffects are the ids of the steps that wrote.
	Steps       int
	SideEffects []string

	lastID string
}

// composer writes acts as the steps of one task.
type composer struct {
	recording author.Recording
	values    values
	// typing is the act whose secret may have more keys to come. A part of one would match much else.
	typing   *act
	evidence evidenceCache
	signIn   signIn
	warnings []string
	lastID   string
}

// compose returns the task so far. With ended, no more keys are to come.
func (t *transcript) compose(path, start string, ended bool, evidence evidenceCache) (Task, error) {
	acts := needed(t.acts)
	c := &composer{evidence: evidence, values: values{defaults: map[string]string{}}}
	if !ended && len(acts) > 0 {
		c.typing = acts[len(acts)-1]
	}
	c.learnSecrets(acts)
	setup, rest := splitSignIn(acts)
	if len(setup) > 0 {
		rest = afterSignIn(start, setup, rest)
	}
	c.signIn = newSignIn(t.first, setup, rest)
	for _, a := range setup {
		c.keep(a, true)
	}
	c.recording.EndSetup()
	for _, a := range rest {
		c.keep(a, false)
	}
	if len(rest) == 0 {
		c.recording.Keep(schema.Step{Action: schema.ActNavigate, Target: schema.Target{URL: schema.Escape(start)}}, "", false)
	}

	settings := &schema.Task{StartURL: schema.Escape(start)}
	// A secret is typed on another site only where the task names that.
	if slices.ContainsFunc(acts, func(a *act) bool { return a.Secret != "" && !safety.SameSite(a.URL, start) }) {
		settings.AllowedDomains = t.hosts
	}
	c.recording.Vars = c.values.defaults
	if t.first != nil && min(t.first.size.Width, t.first.size.Height) > 0 {
		c.recording.Viewport = &t.first.size
	}
	if t.challenged {
		c.warnings = append(c.warnings, "the browser asked for a password, which is not recorded; add session.http_auth")
	}
	written, err := c.recording.Write(path, settings)
	written.Warnings = append(written.Warnings, c.warnings...)
	return Task{Written: written, Steps: len(acts), SideEffects: c.recording.SideEffects(), lastID: c.lastID}, err
}

func (c *composer) learnSecrets(acts []*act) {
	for _, a := range acts {
		if a.Secret != "" && a != c.typing {
			c.values.addSecret(a.Value)
		}
		if a.promptsForSecret() {
			c.values.addSecret(*a.answer.Text)
		}
	}
}

func (c *composer) keep(a *act, signsIn bool) {
	s, placeAlone := c.step(a)
	if s.Verify == nil {
		s.Verify = c.verify(a, s)
	}
	if len(a.methods) > 0 && !signsIn {
		s.SideEffect = a.class()
	}
	opposite := author.AgainstFailure(s.Verify)
	failed := opposite != nil && len(a.methods) > 0
	if failed {
		s.Verify = opposite
	}
	c.lastID = c.recording.Keep(s, c.values.masker.Mask(a.title()), placeAlone)
	warn := func(format string, arguments ...any) {
		c.warnings = append(c.warnings, "step "+c.lastID+": "+c.values.masker.Mask(fmt.Sprintf(format, arguments...)))
	}
	switch {
	case a.refusal != "":
		warn("the server refused its write (%s), so a replay stops there; remove the step if it was a slip", a.refusal)
	case failed:
		warn("the page said %q after its write, so a replay fails on those words; give it a verify that shows success", *s.Verify.TextAbsent)
	case s.SideEffect != "" && s.Verify == nil:
		warn("nothing was seen to change after its write; give it a verify")
	case a.action == schema.ActUpload:
		warn("the browser gives only a file's name; set the step's variable to the path of %s", strings.Join(a.Values, ", "))
	case strings.Contains(s.Target.URL, secret.Placeholder):
		warn("its address held a secret, which is left out; put a reference in place of %s", secret.Placeholder)
	}
}

// title is what the act's step is named after.
func (a *act) title() string {
	switch {
	case a.list != nil:
		return "list"
	case a.action == schema.ActPress || a.action == schema.ActAssert:
		return a.Value
	case a.action == schema.ActExtract:
		return cmp.Or(author.CellName(a.Subject.Details.Path), "value")
	}
	return a.Subject.name()
}

// step returns what the act does, and whether only its place tells its target from others.
func (c *composer) step(a *act) (s schema.Step, placeAlone bool) {
	v := &c.values
	s = schema.Step{Action: a.action, Dialog: c.dialog(a)}
	if a.Subject != nil && a.action != schema.ActAssert && a.list == nil {
		s.Target, placeAlone = v.target(a.Subject, a.action == schema.ActExtract)
		s.Target.Position, s.Target.Modifiers = a.Position, a.Modifiers
	}
	switch a.action {
	case schema.ActFill:
		if a.Value == "" {
			s.Action = schema.ActClear
		} else {
			s.Value = schema.Value{c.entry(a, a.Value)}
		}
	case schema.ActSelect:
		for _, option := range a.Values {
			s.Value = append(s.Value, c.entry(a, option))
		}
	case schema.ActUpload:
		for _, name := range a.Values {
			s.Value = append(s.Value, v.addVariable("file", v.masker.Mask(name)))
		}
	case schema.ActPress:
		s.Target.Key = a.Value
	case schema.ActNavigate:
		s.Target.URL = schema.Escape(v.masker.Mask(a.URL))
	case schema.ActSwitchTab:
		s.Value = schema.Value{a.Value}
	case schema.ActCloseTab:
		// It cannot be told whether the person closed it, or its page.
		s.If = &schema.Verify{URLContains: new(schema.Escape(v.masker.Mask(a.URL)))}
	case schema.ActDrag:
		to, _ := v.target(a.to.Subject, false)
		s.Target.To, s.Target.ToPosition = oneSelector(to), a.to.Position
	case schema.ActAssert:
		s.Verify = &schema.Verify{TextContains: new(v.written(longestUnmasked(v.masker.Mask(a.Value))))}
	case schema.ActExtract:
		if a.list != nil {
			s.Target, s.Verify = c.listTarget(a.list), &schema.Verify{MinResults: new(1)}
		}
	}
	if a.download != "" && (a.action == schema.ActClick || a.action == schema.ActNavigate) {
		s.Action = schema.ActDownload
		s.Verify = &schema.Verify{Download: &schema.DownloadCheck{Extension: filepath.Ext(v.masker.Mask(a.download))}}
	}
	return s, placeAlone
}

func oneSelector(target schema.Target) string {
	best := strings.Join(target.Selectors[:min(len(target.Selectors), 1)], "")
	if target.Within != "" {
		return target.Within + " >> " + best
	}
	return best
}

func longestUnmasked(text string) string {
	longest := slices.MaxFunc(strings.Split(text, secret.Placeholder), func(a, b string) int { return len(a) - len(b) })
	return cmp.Or(strings.TrimSpace(longest), secret.Placeholder)
}

// entry returns a typed or chosen value as the task writes it.
func (c *composer) entry(a *act, value string) string {
	switch {
	case a.Secret == aCode:
		return "${ask:CODE}"
	case a.Secret != "" && a == c.typing:
		return c.recording.PasswordReference("")
	case a.Secret != "" || slices.Contains(c.values.secrets, value):
		return c.recording.PasswordReference(value)
	case c.values.masker.Contains(value):
		return c.aroundSecrets(value)
	case a.variable:
		return c.values.addVariable(a.Subject.name(), value)
	case c.values.nameOf(value) != "" && len(value) >= leastVariable:
		return c.values.written(value)
	}
	return schema.Escape(value)
}

// aroundSecrets writes a text that holds a secret among other words.
func (c *composer) aroundSecrets(text string) string {
	for _, known := range c.values.secrets {
		if before, after, found := strings.Cut(text, known); found && known != "" {
			return c.aroundSecrets(before) + c.recording.PasswordReference(known) + c.aroundSecrets(after)
		}
	}
	return schema.Escape(c.values.masker.Mask(text))
}

func (c *composer) dialog(a *act) *schema.Dialog {
	if a.answer == nil || a.answer.Text == nil {
		return a.answer
	}
	return &schema.Dialog{Accept: true, Text: new(c.aroundSecrets(*a.answer.Text))}
}

func (c *composer) listTarget(l *list) schema.Target {
	target := schema.Target{Selectors: []string{schema.Escape(l.rows)}, Fields: l.fields}
	if len(l.fields) == 1 && l.fields[0].Selector == "" {
		target.Fields = nil
	}
	if l.pager != nil {
		// A second selector, by place, would find another link on the last page.
		next, _ := c.values.target(l.pager, false)
		target.Next = oneSelector(next)
	}
	return target
}

// class returns the gravest side effect that the act's words and writes show.
func (a *act) class() schema.Class {
	classes := []schema.Class{schema.Submit}
	if cues := a.Cues; cues != nil {
		classes = slices.Concat(classes, cues.Named(), cues.Implied(cues.Method != ""))
	}
	if a.answer != nil && a.answer.Accept {
		classes = append(classes, safety.DialogClasses(a.question)...)
	}
	if slices.Contains(a.methods, http.MethodDelete) {
		classes = append(classes, schema.Delete)
	}
	return safety.Gravest(classes)[0]
}

// evidenceCache keeps what was drawn from two views, since the task is composed again at every event.
type evidenceCache map[*view]drawn

type drawn struct {
	from   drawnFrom
	verify *schema.Verify
}

type drawnFrom struct {
	settled, last *view
	action        schema.Action
	values        string
	// later counts the pages that a sign-in's evidence was tried on.
	later int
}

func (c *composer) verify(a *act, s schema.Step) *schema.Verify {
	traits := action.Of(s.Action)
	switch {
	case a.before == nil || a.last == nil || traits.OnlyLooks:
		return nil
	case traits.Control != "" && traits.Control != action.File && len(a.methods) == 0 && !a.moved():
		if a.Secret != "" {
			return nil
		}
		return a.last.OwnEvidence(s, a.Subject.name(), a.Value)
	}
	from := drawnFrom{
		settled: cmp.Or(a.settled, a.last), last: a.last, action: s.Action,
		values: fmt.Sprint(c.values.secrets, c.values.defaults),
	}
	narrow := func(landing author.Shown) author.Shown { return landing }
	if a == c.signIn.end {
		from.later, narrow = len(c.signIn.later), c.signIn.signs
	}
	if c.evidence[a.before].from != from {
		shown := func(v *view) author.Shown { return narrow(v.signs()).Rewritten(c.values.blurred) }
		before := a.before.Rewritten(c.values.blurred)
		c.evidence[a.before] = drawn{from, author.ChangeEvidence(s, before, shown(from.settled), shown(a.last))}
	}
	return c.evidence[a.before].verify
}
