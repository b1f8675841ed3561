package explore

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
	"github.com/openai/openai-go/v3/packages/param"
	"github.com/openai/openai-go/v3/responses"
)

// responder uses Responses, the only API on which OpenAI's models both reason and call tools.
type responder struct {
	service responses.ResponseService
	name    string
}

func newResponses(name, base string) model {
	return &responder{responses.NewResponseService(openAIOptions(base)...), cmp.Or(name, defaultOpenAIModel)}
}

func (*responder) api() string { return responsesAPI }

func (m *responder) next(ctx context.Context, c conversation) (exchange, Tokens, error) {
	input, err := responsesInput(c)
	if err != nil {
		return exchange{}, Tokens{}, err
	}
	// OpenAI is told to store nothing. The model's reasoning comes encrypted instead, and goes back with each request.
	params := responses.ResponseNewParams{
		Model: m.name, Instructions: openai.String(c.system), Store: openai.Bool(false),
		Input: responses.ResponseNewParamsInputUnion{OfInputItemList: input},
	}
	for _, tool := range c.tools {
		// A strict tool can have no optional argument.
		params.Tools = append(params.Tools, responses.ToolUnionParam{OfFunction: &responses.FunctionToolParam{
			Name: tool.Name, Description: openai.String(tool.Description), Parameters: tool.Schema(),
			Strict: openai.Bool(false),
		}})
	}
	var response *http.Response
	reply, err := m.service.New(ctx, params, option.WithResponseInto(&response))
	if err == nil && reply.Error.Message != "" {
		err = errors.New(reply.Error.Message)
	}
	if err != nil {
		return exchange{}, Tokens{}, failure(m.name, response, err)
	}
	x, err := exchangeOf(reply)
	return x, Tokens{reply.Usage.InputTokens, reply.Usage.OutputTokens}, err
}

func exchangeOf(reply *responses.Response) (x exchange, err error) {
	x.refused = reply.IncompleteDetails.Reason == "content_filter"
	x.cut = reply.IncompleteDetails.Reason == "max_output_tokens"
	// Reasoning is taken back only with the item that followed it, which a reply that was cut may lack.
	output := reply.Output
	for len(output) > 0 && output[len(output)-1].Type == "reasoning" {
		output = output[:len(output)-1]
	}
	items := []json.RawMessage{}
	for _, item := range output {
		items = append(items, json.RawMessage(item.RawJSON()))
		switch item.Type {
		case "function_call":
			c := item.AsFunctionCall()
			x.Calls = append(x.Calls, call{ID: c.CallID, Name: c.Name, Arguments: c.Arguments})
		case "message":
			for _, part := range item.AsMessage().Content {
				x.Text += part.Text + part.Refusal
				x.refused = x.refused || part.Refusal != ""
			}
		}
	}
	x.Raw, err = json.Marshal(items)
	return x, err
}

func responsesInput(c conversation) (responses.ResponseInputParam, error) {
	const user = responses.EasyInputMessageRoleUser
	input := responses.ResponseInputParam{responses.ResponseInputItemParamOfMessage(c.opening, user)}
	for _, x := range c.exchanges {
		var said []json.RawMessage
		if err := json.Unmarshal(x.Raw, &said); err != nil {
			return nil, err
		}
		for _, item := range said {
			input = append(input, param.Override[responses.ResponseInputItemUnionParam](item))
		}
		for _, c := range x.Calls {
			input = append(input, responses.ResponseInputItemParamOfFunctionCallOutput(c.ID, c.Result))
		}
		if x.Picture != nil {
			picture := responses.ResponseInputMessageContentListParam{{OfInputImage: &responses.ResponseInputImageParam{
				ImageURL: openai.String(dataURL(x.Picture)), Detail: responses.ResponseInputImageDetailAuto,
			}}}
			input = append(input, responses.ResponseInputItemParamOfMessage(picture, user))
		}
		if x.Prompt != "" {
			input = append(input, responses.ResponseInputItemParamOfMessage(x.Prompt, user))
		}
	}
	return input, nil
}
