package mcp

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"webworks/internal/live"
	"webworks/internal/report"
	"webworks/runner"
	"webworks/schema"
)

// consentInput names the question among a call's input requests.
const consentInput = "consent"

func (s *server) confirm(ctx context.Context, call *sdk.CallToolRequest, a taskArguments) *sdk.CallToolResult {
	switch {
	case a.Step != "" || a.ByUser:
		return s.confirmTask(ctx, call, a)
	case a.Path != "" || a.Task != nil || a.RunID != "":
		return s.refused(errors.New("a task's confirmation names its step. " +
			"Call confirm again with the blocker's step_id as step"))
	default:
		return s.confirmLive(ctx, call, a.Session)
	}
}

func (s *server) confirmLive(ctx context.Context, call *sdk.CallToolRequest, session string) *sdk.CallToolResult {
	if canAskUser(call) {
		waiting := s.live(ctx, live.Command{Session: session, Request: &live.Confirm{Preview: true}})
		if waiting.Outcome != schema.NeedsConfirmation {
			return s.replyOf(waiting)
		}
		question, refusal := consent(call, waiting.Blocker)
		if question != nil {
			return question
		}
		if refusal != "" {
			waiting.Warnings = append(waiting.Warnings, refusal)
			return s.replyOf(waiting)
		}
	}
	return s.replyOf(s.live(ctx, live.Command{Session: session, Request: &live.Confirm{}}))
}

func (s *server) confirmTask(ctx context.Context, call *sdk.CallToolRequest, a taskArguments) *sdk.CallToolResult {
	request := runner.Request{Resume: true, ByUser: a.ByUser}
	if a.Step != "" {
		request.Confirm = []string{a.Step}
	}
	if canAskUser(call) {
		waiting, _ := s.latest(a)
		if !a.answers(waiting.Blocker) {
			// The user can agree only to what they are shown, so the run first goes as far as it may without them.
			waiting = s.run(ctx, call, a, runner.Request{Resume: true})
		}
		if !a.answers(waiting.Blocker) {
			return s.resultOf(waiting)
		}
		question, refusal := consent(call, waiting.Blocker)
		if question != nil {
			return question
		}
		if refusal != "" {
			waiting.Warnings = append(waiting.Warnings, refusal)
			return s.resultOf(waiting)
		}
		// The user's consent covers this blocker, and nothing else that the call has named.
		request.ByUser = report.RemedyOf(waiting.Blocker).ByUser
		if waiting.Blocker.Draft == nil || waiting.Blocker.StepID != a.Step {
			request.Confirm = nil
		}
	}
	return s.resultOf(s.run(ctx, call, a, request))
}

// answers reports whether a call of confirm is the one that a blocker waits for.
func (a taskArguments) answers(b *schema.Blocker) bool {
	if b == nil {
		return false
	}
	remedy := report.RemedyOf(b)
	if remedy.ByUser {
		return a.ByUser
	}
	return remedy.Kind == schema.RemedyConfirm && b.StepID == a.Step
}

// canAskUser reports whether the client offers elicitation by a form. One that names no mode does.
func canAskUser(call *sdk.CallToolRequest) bool {
	offers := call.ClientCapabilities()
	return offers != nil && offers.Elicitation != nil &&
		(offers.Elicitation.Form != nil || offers.Elicitation.URL == nil)
}

// consent returns the question to put to the user, upon which the call comes again with their answer. It then
// returns why nothing may be sent, or neither where they have accepted this very blocker.
func consent(call *sdk.CallToolRequest, b *schema.Blocker) (question *sdk.CallToolResult, refusal string) {
	var message strings.Builder
	report.Blocker(&message, &schema.Blocker{
		StepID: b.StepID, Category: b.Category, Question: cmp.Or(b.Cause, b.Question), Draft: b.Draft,
	})
	message.WriteString("Accept to let webworks go ahead with this.")
	digest := fmt.Sprintf("%x", sha256.Sum256([]byte(message.String())))

	switch answer, answered := call.Params.InputResponses[consentInput].(*sdk.ElicitResult); {
	case !answered:
		return &sdk.CallToolResult{RequestState: digest, InputRequests: sdk.InputRequestMap{
			consentInput: &sdk.ElicitParams{
				Message:         message.String(),
				RequestedSchema: map[string]any{"type": "object", "properties": map[string]any{}},
			},
		}}, ""
	case answer.Action != "accept":
		return nil, "the user did not accept, so nothing was sent. Ask them before you call confirm again"
	case call.Params.RequestState != digest:
		return nil, "the draft changed while the user was asked, so nothing was sent. Call confirm again"
	}
	return nil, ""
}
