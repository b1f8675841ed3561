package explore

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"net/http"
	"slices"

	"github.com/anthropics/anthropic-sdk-go"
	"github.com/anthropics/anthropic-sdk-go/option"
)

const (
	defaultAnthropicModel = "claude-sonnet-5-5"
	maxReplyTokens        = 8192
)

// claude uses Anthropic's Messages.
type claude struct {
	service anthropic.MessageService
	name    string
}

func newMessages(name string) model {
	options := append(anthropic.DefaultClientOptions(), option.WithMaxRetries(maxRetries))
	return &claude{anthropic.NewMessageService(options...), cmp.Or(name, defaultAnthropicModel)}
}

func (*claude) api() string { return messagesAPI }

func (m *claude) next(ctx context.Context, c conversation) (exchange, Tokens, error) {
	messages, err := anthropicMessages(c.opening, c.exchanges)
	if err != nil {
		return exchange{}, Tokens{}, err
	}
	// One cache mark covers the tools and the system prompt, which stay when the history restarts. The other covers everything.
	cached := anthropic.NewCacheControlEphemeralParam()
	last := messages[len(messages)-1].Content
	*last[len(last)-1].GetCacheControl() = cached
	params := anthropic.MessageNewParams{
		Model: anthropic.Model(m.name), MaxTokens: maxReplyTokens,
		System: []anthropic.TextBlockParam{{Text: c.system, CacheControl: cached}}, Messages: messages,
	}
	for _, tool := range c.tools {
		described := tool.Schema()
		required, _ := described["required"].([]string)
		params.Tools = append(params.Tools, anthropic.ToolUnionParam{OfTool: &anthropic.ToolParam{
			Name: tool.Name, Description: anthropic.String(tool.Description),
			InputSchema: anthropic.ToolInputSchemaParam{Properties: described["properties"], Required: required},
		}})
	}
	var response *http.Response
	message, err := m.service.New(ctx, params, option.WithResponseInto(&response))
	if err != nil {
		return exchange{}, Tokens{}, failure(m.name, response, err)
	}
	usage := message.Usage
	read := usage.InputTokens + usage.CacheReadInputTokens + usage.CacheCreationInputTokens
	tokens := Tokens{read, usage.OutputTokens}
	if message.StopReason == "model_context_window_exceeded" {
		return exchange{}, tokens, errTooLong
	}
	x := exchange{
		Raw:     json.RawMessage(message.RawJSON()),
		refused: message.StopReason == anthropic.StopReasonRefusal,
		cut:     message.StopReason == anthropic.StopReasonMaxTokens,
	}
	for _, block := range message.Content {
		x.Text += block.Text
		if block.Type == "tool_use" {
			x.Calls = append(x.Calls, call{ID: block.ID, Name: block.Name, Arguments: string(block.Input)})
		}
	}
	return x, tokens, nil
}

func anthropicMessages(opening string, exchanges []exchange) ([]anthropic.MessageParam, error) {
	messages := []anthropic.MessageParam{anthropic.NewUserMessage(anthropic.NewTextBlock(opening))}
	for _, x := range exchanges {
		var said anthropic.Message
		if err := json.Unmarshal(x.Raw, &said); err != nil {
			return nil, err
		}
		// The API gives empty texts and messages, and refuses to take them back.
		said.Content = slices.DeleteFunc(said.Content, func(block anthropic.ContentBlockUnion) bool {
			return block.Type == "text" && block.Text == ""
		})
		if len(said.Content) > 0 {
			messages = append(messages, said.ToParam())
		}
		var answers []anthropic.ContentBlockParamUnion
		for _, c := range x.Calls {
			answers = append(answers, anthropic.NewToolResultBlock(c.ID, c.Result, c.Failed))
		}
		if x.Picture != nil {
			encoded := base64.StdEncoding.EncodeToString(x.Picture)
			answers = append(answers, anthropic.NewImageBlockBase64("image/png", encoded))
		}
		if x.Prompt != "" {
			answers = append(answers, anthropic.NewTextBlock(x.Prompt))
		}
		messages = append(messages, anthropic.NewUserMessage(answers...))
	}
	return messages, nil
}
