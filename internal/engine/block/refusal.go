package block

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"webworks/internal/effect"
	"webworks/internal/journal"
	"webworks/internal/plan"
	"webworks/schema"
)

const refusalAdvice = "Correct the task, the row or the secret, and resume. " +
	"It is sent again as it was only with the answer retry."

// Refusal is the block of a step that the server has refused. The category and the message are those of the failure
// that told of it, if one has.
func Refusal(refusal effect.Standing, category schema.Category, message string) *Block {
	category, message = cmp.Or(category, schema.VerificationFailed), cmp.Or(message, refusal.Ruling.Reason)
	b := &Block{
		Category: category,
		StepID:   refusal.StepID,
		Subject:  subject(refusal.Key),
		Cause:    strings.TrimSuffix(message, ".") + ". It did not happen.",
		Advice:   refusalAdvice,
		Question: &journal.Question{Key: refusal.Key, StepID: refusal.StepID, Hash: refusal.Hash, Category: category},
		Refused:  refusal.Key,
		Message:  message,
	}
	accepted := func(w schema.Receipt) bool { return w.Outcome == schema.WriteAccepted }
	if slices.ContainsFunc(refusal.Ruling.Writes, accepted) {
		b.Note = "Another write of the step was accepted."
	}
	if category == schema.LoginWall {
		b.Advice, b.Remedy.Kind = advice[category], schema.RemedySignIn
	}
	return b
}

// Overtaken is the block of a refused step that cannot be taken anew, since a later one has sent something.
func Overtaken(refusal effect.Standing) *Block {
	b := Refusal(refusal, schema.TaskChanged, "")
	b.Refused, b.Remedy.Kind = "", schema.RemedyRestart
	b.Advice = "A later step's write was accepted, so the run cannot go back to it. " +
		"Put it right on the site and decline the run, or start anew."
	return b
}

// AskAnew makes the block of a refusal ask for the value of an ${ask:…}.
func (b *Block) AskAnew(name string) {
	b.Question.Ask, b.Remedy.Kind = name, schema.RemedyGiveValue
	b.Advice = fmt.Sprintf("The value of %s is forgotten. Give it anew.", name)
}

// Fail gives the block the result of the unit that it stops at, unless that unit is not a step.
func (b *Block) Fail(u plan.Unit, result schema.StepResult) *Block {
	if u.Key != "" && u.Key != plan.StartKey {
		result.ID, result.Action = b.StepID, u.Step.Action
		result.Status, result.Category, result.Message = schema.Failed, b.Category, b.Message
		b.Step = &result
	}
	return b
}

func subject(key string) string {
	switch key {
	case plan.StartKey:
		return "Opening the page:"
	case "":
		return "After the steps so far:"
	}
	return "Step " + key + ":"
}
