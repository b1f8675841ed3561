package explore

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/anthropics/anthropic-sdk-go"
	"github.com/anthropics/anthropic-sdk-go/option"

	"webworks/internal/live"
)

const (
	defaultAnthropicModel = "claude-sonnet-5-5"
	maxReplyTokens        = 8192
)

type claude struct {
	service anthropic.MessageService
	name    string
}

func newAnthropic(name string) model {
	options := append(anthropic.DefaultClientOptions(), option.WithMaxRetries(maxRetries))
	return &claude{anthropic.NewMessageService(options...), cmp.Or(name, defaultAnthropicModel)}
}

func (m *claude) next(ctx context.Context, system, opening string, turns []turn, tools []live.Tool) (turn, Tokens, error) {
	messages, err := anthropicMessages(opening, turns)
	if err != nil {
		return turn{}, Tokens{}, err
	}
	params := anthropic.MessageNewParams{Model: anthropic.Model(m.name), MaxTokens: maxReplyTokens, System: []anthropic.TextBlockParam{{Text: system}}, Messages: messages}
	for _, tool := range tools {
		described := tool.Schema()
		required, _ := described["required"].([]string)
		params.Tools = append(params.Tools, anthropic.ToolUnionParam{OfTool: &anthropic.ToolParam{
			Name: tool.Name, Description: anthropic.String(tool.Description),
			InputSchema: anthropic.ToolInputSchemaParam{Properties: described["properties"], Required: required},
		}})
	}
	message, err := m.service.New(ctx, params)
	if failed, is := errors.AsType[*anthropic.Error](err); is {
		if failed.StatusCode == http.StatusRequestEntityTooLarge || strings.Contains(failed.RawJSON(), "prompt is too long") {
			return turn{}, Tokens{}, errTooLong
		}
		err = fmt.Errorf("status %d: %s", failed.StatusCode, failed.RawJSON())
	}
	if err != nil {
		return turn{}, Tokens{}, fmt.Errorf("the model %s did not answer: %w", m.name, err)
	}
	usage := message.Usage
	tokens := Tokens{usage.InputTokens + usage.CacheReadInputTokens + usage.CacheCreationInputTokens, usage.OutputTokens}
	if message.StopReason == "model_context_window_exceeded" {
		return turn{}, tokens, errTooLong
	}
	t := turn{Raw: json.RawMessage(message.RawJSON()), refused: message.StopReason == anthropic.StopReasonRefusal, cut: message.StopReason == anthropic.StopReasonMaxTokens}
	for _, block := range message.Content {
		if t.Text += block.Text; block.Type == "tool_use" {
			t.Calls = append(t.Calls, call{ID: block.ID, Name: block.Name, Arguments: string(block.Input)})
		}
	}
	return t, tokens, nil
}

func anthropicMessages(opening string, turns []turn) ([]anthropic.MessageParam, error) {
	messages := []anthropic.MessageParam{anthropic.NewUserMessage(anthropic.NewTextBlock(opening))}
	for _, t := range turns {
		var said anthropic.Message
		if err := json.Unmarshal(t.Raw, &said); err != nil {
			return nil, err
		}
		// The API gives empty messages, and refuses to take them back.
		if len(said.Content) > 0 {
			messages = append(messages, said.ToParam())
		}
		var answers []anthropic.ContentBlockParamUnion
		for _, c := range t.Calls {
			answers = append(answers, anthropic.NewToolResultBlock(c.ID, c.Result, c.Failed))
		}
		if t.Nudge != "" {
			answers = append(answers, anthropic.NewTextBlock(t.Nudge))
		}
		messages = append(messages, anthropic.NewUserMessage(answers...))
	}
	return messages, nil
}
