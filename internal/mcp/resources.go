package mcp

import (
	"context"
	_ "embed"
	"regexp"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"webworks/schema"
	"webworks/templates"
)

// prompts is PROMPTS.md, which lies outside what a package can embed. A test keeps the two equal.
//
//go:embed prompts.md
var prompts string

func addResources(service *sdk.Server) {
	add := func(name, description string, content []byte) {
		resource := &sdk.Resource{URI: "webworks://" + name, Name: name, Description: description, MIMEType: "application/json"}
		service.AddResource(resource, func(context.Context, *sdk.ReadResourceRequest) (*sdk.ReadResourceResult, error) {
			return &sdk.ReadResourceResult{Contents: []*sdk.ResourceContents{{URI: resource.URI, MIMEType: resource.MIMEType, Text: string(content)}}}, nil
		})
	}
	add("schema", "The JSON Schema of a task", schema.JSONSchema())
	for _, name := range templates.Names() {
		content, _ := templates.Get(name)
		add("templates/"+name, templates.Describe(name), content)
	}
}

// addPrompts offers the fenced text under each heading.
func addPrompts(service *sdk.Server) {
	notInName := regexp.MustCompile(`[^a-z0-9]+`)
	for _, section := range strings.Split(prompts, "\n## ")[1:] {
		title, body, _ := strings.Cut(section, "\n")
		parts := strings.Split(body, "```")
		if len(parts) < 3 {
			continue
		}
		_, text, _ := strings.Cut(parts[1], "\n")
		name := strings.Trim(notInName.ReplaceAllString(strings.ToLower(title), "_"), "_")
		service.AddPrompt(&sdk.Prompt{Name: name, Description: title}, func(context.Context, *sdk.GetPromptRequest) (*sdk.GetPromptResult, error) {
			return &sdk.GetPromptResult{Description: title, Messages: []*sdk.PromptMessage{{Role: "user", Content: &sdk.TextContent{Text: text}}}}, nil
		})
	}
}
