package explore

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"maps"
	"net/http"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
	"github.com/openai/openai-go/v3/packages/param"
	"github.com/openai/openai-go/v3/shared"
)

const defaultOpenAIModel = "gpt-6-sol"

// chat uses Chat Completions, which is the API that servers other than OpenAI's offer.
type chat struct {
	service openai.ChatCompletionService
	name    string
}

func openAIOptions(base string) []option.RequestOption {
	return append(openai.DefaultClientOptions(), option.WithBaseURL(base), option.WithMaxRetries(maxRetries))
}

func newChat(name, base string) model {
	return &chat{openai.NewChatCompletionService(openAIOptions(base)...), cmp.Or(name, defaultOpenAIModel)}
}

func (*chat) api() string { return chatAPI }

func (m *chat) next(ctx context.Context, c conversation) (exchange, Tokens, error) {
	messages, err := chatMessages(c)
	if err != nil {
		return exchange{}, Tokens{}, err
	}
	params := openai.ChatCompletionNewParams{Model: m.name, Messages: messages}
	for _, tool := range c.tools {
		params.Tools = append(params.Tools, openai.ChatCompletionFunctionTool(shared.FunctionDefinitionParam{
			Name: tool.Name, Description: openai.String(tool.Description), Parameters: tool.Schema(),
		}))
	}
	var response *http.Response
	completion, err := m.service.New(ctx, params, option.WithResponseInto(&response))
	if err == nil && len(completion.Choices) == 0 {
		err = errors.New("the answer holds no message: " + messageOf([]byte(completion.RawJSON())))
	}
	if err != nil {
		return exchange{}, Tokens{}, failure(m.name, response, err)
	}
	choice := completion.Choices[0]
	x := exchange{
		Raw:     json.RawMessage(cmp.Or(choice.Message.RawJSON(), "{}")),
		Text:    cmp.Or(choice.Message.Refusal, choice.Message.Content),
		refused: choice.Message.Refusal != "" || choice.FinishReason == "content_filter",
		cut:     choice.FinishReason == "length",
	}
	for _, c := range choice.Message.ToolCalls {
		x.Calls = append(x.Calls, call{ID: c.ID, Name: c.Function.Name, Arguments: c.Function.Arguments})
	}
	return x, Tokens{completion.Usage.PromptTokens, completion.Usage.CompletionTokens}, nil
}

func chatMessages(c conversation) ([]openai.ChatCompletionMessageParamUnion, error) {
	messages := []openai.ChatCompletionMessageParamUnion{openai.SystemMessage(c.system), openai.UserMessage(c.opening)}
	for _, x := range c.exchanges {
		said, err := sentBack(x.Raw)
		if err != nil {
			return nil, err
		}
		assistant := param.Override[openai.ChatCompletionAssistantMessageParam](said)
		messages = append(messages, openai.ChatCompletionMessageParamUnion{OfAssistant: &assistant})
		for _, c := range x.Calls {
			messages = append(messages, openai.ToolMessage(c.Result, c.ID))
		}
		// A tool's message holds only text.
		if x.Picture != nil {
			messages = append(messages, openai.UserMessage([]openai.ChatCompletionContentPartUnionParam{
				openai.ImageContentPart(openai.ChatCompletionContentPartImageImageURLParam{URL: dataURL(x.Picture)}),
			}))
		}
		if x.Prompt != "" {
			messages = append(messages, openai.UserMessage(x.Prompt))
		}
	}
	return messages, nil
}

// sentBack returns a reply with all its fields, but for what servers give and then refuse to take:
// empty values, and arguments that are not JSON.
func sentBack(raw json.RawMessage) (json.RawMessage, error) {
	message := map[string]any{"role": "assistant"}
	if err := json.Unmarshal(raw, &message); err != nil {
		return nil, err
	}
	maps.DeleteFunc(message, func(_ string, value any) bool {
		list, isList := value.([]any)
		return value == nil || isList && len(list) == 0
	})
	calls, _ := message["tool_calls"].([]any)
	if message["content"] == nil && len(calls) == 0 {
		message = map[string]any{"role": "assistant", "content": ""}
	}
	for _, c := range calls {
		fields, _ := c.(map[string]any)
		function, _ := fields["function"].(map[string]any)
		if arguments, isText := function["arguments"].(string); isText && !json.Valid([]byte(arguments)) {
			function["arguments"] = "{}"
		}
	}
	return json.Marshal(message)
}

func dataURL(png []byte) string {
	return "data:image/png;base64," + base64.StdEncoding.EncodeToString(png)
}
