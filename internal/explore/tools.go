package explore

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"webworks/internal/live"
	"webworks/schema"
)

// refusal is a call that was not carried out, or did not pass. The model is told why, and goes on.
type refusal struct{ error }

func refuse(format string, arguments ...any) (string, error) {
	return "", refusal{fmt.Errorf(format, arguments...)}
}

func tools() []live.Tool {
	all := []live.Tool{
		{Name: "plan", Description: "State the plan, and lock the condition that will show that the goal is reached. Call it once, first.", Parameters: []live.Parameter{
			{Name: "plan", Type: "string", Description: "The steps that you expect to take", Required: true},
			{Name: "verify", Type: "object", Description: live.VerifyHelp + ". It must not hold yet", Required: true},
		}},
		{Name: "ask", Description: "Ask the user something that you need to know.", Parameters: []live.Parameter{
			{Name: "question", Type: "string", Description: "The question", Required: true},
		}},
		{Name: "finish", Description: "Have the locked condition checked, and end if it holds."},
	}
	for _, tool := range live.Tools() {
		if slices.Contains([]string{"snapshot", "act", "read", "locate"}, tool.Name) {
			tool.Parameters = slices.DeleteFunc(tool.Parameters, func(p live.Parameter) bool { return p.Name == "step" || p.Name == "again" })
			all = append(all, tool)
		}
	}
	return all
}

func (e *explorer) call(ctx context.Context, c call) (string, error) {
	all := tools()
	i := slices.IndexFunc(all, func(t live.Tool) bool { return t.Name == c.Name })
	if i < 0 {
		return refuse("there is no tool %q. You cannot confirm a side effect; only the user can", c.Name)
	}
	var a struct {
		Plan, Question string
		Verify         json.RawMessage
	}
	if err := all[i].Decode(json.RawMessage(c.Arguments), &a); err != nil {
		return "", refusal{err}
	}
	switch c.Name {
	case "plan":
		return e.plan(ctx, a.Plan, a.Verify)
	case "ask":
		e.Story = append(e.Story, "You asked: "+a.Question)
		return "", blocked(schema.IntentUnclear, answerNext, "%s", a.Question)
	case "finish":
		return e.conclude(ctx)
	}
	command, err := all[i].Command(json.RawMessage(c.Arguments))
	if err != nil {
		return "", refusal{err}
	}
	if command.Verb == live.Act {
		return e.act(ctx, command, c.Arguments)
	}
	// Asking the page about a secret would tell it letter by letter.
	if strings.Contains(command.Selector, "${") {
		return refuse("a selector cannot hold ${…}")
	}
	reply, err := e.do(ctx, command)
	if err != nil {
		return "", err
	}
	return told(reply)
}

func told(reply *live.Reply) (string, error) {
	if reply.Outcome != schema.Done {
		return "", refusal{errors.New(asData(reply.Text()))}
	}
	return asData(reply.Text()), nil
}

func (e *explorer) plan(ctx context.Context, plan string, condition json.RawMessage) (string, error) {
	verify, problems := schema.ParseVerify(condition)
	switch {
	case e.Verify != nil:
		return refuse("the condition is locked, and cannot be changed")
	case len(problems) > 0:
		return refuse("%s. Call plan again", problems[0].Message)
	case len(schema.Step{Verify: verify}.Refs()) > 0:
		return refuse("the condition cannot hold ${…}. Call plan again")
	}
	reply, err := e.do(ctx, live.Command{Verb: live.Lock, Verify: verify})
	if err != nil {
		return "", err
	}
	if reply.Outcome == schema.Done {
		e.Plan, e.Verify = plan, verify
		e.say(fmt.Sprintf("Plan: %s", plan))
		e.say(fmt.Sprintf("Done when: %s", condition))
	}
	return told(reply)
}

func (e *explorer) act(ctx context.Context, command live.Command, arguments string) (string, error) {
	s := command.Step
	if e.Verify == nil {
		return refuse("call plan before the first action")
	}
	if e.Actions >= e.Goal.MaxSteps {
		return "", blocked(schema.Timeout, "webworks resume", "The model has taken its %d actions, and the goal has not been reached. Resume to give it as many again.", e.Goal.MaxSteps)
	}
	for _, ref := range s.Refs() {
		typed := strings.HasPrefix(ref.Path, "value") && (s.Action == schema.ActFill || s.Action == schema.ActType)
		if !typed || !slices.Contains(e.Goal.Secrets, ref.Name) {
			return refuse("%s cannot be used here. Only the secrets that you were told of can be, as the value of fill or type", ref)
		}
	}
	for _, file := range append(slices.Clone(s.Value), s.SaveAs) {
		local := file != "" && (file == s.SaveAs || s.Action == schema.ActUpload)
		if local && !slices.Contains(strings.FieldsFunc(e.Goal.Text+" "+strings.TrimSuffix(e.Goal.Text, "."), isSeparator), file) {
			return refuse("only a file that the goal names can be read or written")
		}
	}
	e.Actions++
	reply, err := e.do(ctx, command)
	if err == nil {
		err = e.acted(reply, arguments)
	}
	if err != nil {
		return "", err
	}
	return told(reply)
}

func isSeparator(r rune) bool { return strings.ContainsRune(" \t\n,;\"'`()", r) }

// acted notes how an action ended, and stops where only the user can say what is next.
func (e *explorer) acted(reply *live.Reply, what string) error {
	if b := reply.Blocker; b != nil && b.Category == schema.ConfirmationRequired {
		b.StepID = fmt.Sprint("action-", e.Actions)
		b.Next, b.Options, b.History = "webworks resume --confirm "+b.StepID, []schema.Option{}, []string{}
		e.Story = append(e.Story, fmt.Sprintf("act %s: drafted for the user", what))
		return &stop{Result{Outcome: schema.NeedsConfirmation, Blocker: b}}
	}
	if s := reply.Step; s != nil {
		e.Steps = append(e.Steps, *s)
		e.Story = append(e.Story, fmt.Sprintf("act %s: %s", what, s.Status))
		e.say(strings.TrimSpace(fmt.Sprintf("%s: %s %s %s", s.Status, s.Action, s.Element, s.Message)))
	}
	return nil
}

// conclude ends the exploration if the runner finds that the locked condition holds.
func (e *explorer) conclude(ctx context.Context) (string, error) {
	if e.Verify == nil {
		return refuse("call plan first: without a condition nothing can show that the goal is reached")
	}
	checked, err := e.do(ctx, live.Command{Verb: live.Check, Verify: e.Verify})
	if err != nil {
		return "", err
	}
	if checked.Outcome != schema.Done {
		return refuse("the goal has not been reached.\n%s", asData(checked.Text()))
	}
	result := Result{Outcome: schema.Done, Evidence: checked.Evidence}
	saved, err := e.do(ctx, live.Command{Verb: live.Save, File: e.Goal.Save})
	if err != nil {
		return "", err
	}
	if result.Saved = saved.Path; saved.Outcome != schema.Done {
		e.say("No task was saved: " + saved.Error)
	}
	return "", &stop{result}
}
