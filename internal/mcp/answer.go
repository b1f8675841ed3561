package mcp

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"sync"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"webworks/internal/report"
	"webworks/schema"
)

const (
	// MinBytes is the least MaxBytes that leaves room for a part of an answer.
	MinBytes = 500
	// noteBytes is the room in a part for its outcome, and for how to get the rest.
	noteBytes = 200
	// keptRests is how many cursors stay good.
	keptRests = 32
)

// answer gives a value as structured content, and as text for a client that shows only that.
// With no text of its own, or one that is too long, the JSON is the text too.
func (s *server) answer(outcome schema.Outcome, value any, text string) *sdk.CallToolResult {
	var encoded bytes.Buffer
	if err := report.Object(&encoded, value); err != nil {
		return s.refused(err)
	}
	structured := json.RawMessage(bytes.TrimSpace(encoded.Bytes()))
	if s.MaxBytes > 0 && encoded.Len() > s.MaxBytes {
		structured = s.firstPart(outcome, structured)
		text = ""
	} else if s.MaxBytes > 0 && len(text) > s.MaxBytes {
		text = ""
	}
	return &sdk.CallToolResult{
		Content:           []sdk.Content{&sdk.TextContent{Text: cmp.Or(text, string(structured)+"\n")}},
		StructuredContent: structured,
		IsError:           outcome == schema.Error || outcome == schema.Invalid,
	}
}

// firstPart returns as much of an object as MaxBytes allows, and keeps the rest for the tool more.
func (s *server) firstPart(outcome schema.Outcome, object json.RawMessage) json.RawMessage {
	var others []member
	for _, m := range membersOf(object) {
		if m.key != `"outcome":` {
			others = append(others, m)
		}
	}
	head, tail := cutObject(others, s.MaxBytes-noteBytes, true)
	first := member{`"outcome":`, quoted(string(outcome))}
	part := append([]member{first}, head...)
	if len(tail) > 0 {
		cursor := s.rests.keep(rest{outcome, joined('{', append([]member{first}, tail...))})
		note := fmt.Sprintf("This answer is cut. Call more with cursor %d: its lists and texts go on from here", cursor)
		part = append(part, member{`"rest":`, quoted(note)})
	}
	return joined('{', part)
}

func (s *server) more(_ context.Context, _ *sdk.CallToolRequest, a taskArguments) *sdk.CallToolResult {
	r, kept := s.rests.find(a.Cursor)
	if !kept {
		return s.refused(fmt.Errorf("cursor %d is unknown, or has expired. "+
			"Call status for a task's result, or read the page again", a.Cursor))
	}
	return s.answer(r.outcome, r.object, "")
}

// rest is what an answer has left out.
type rest struct {
	outcome schema.Outcome
	object  json.RawMessage
}

// rests holds the latest rests, by their cursors.
type rests struct {
	mu       sync.Mutex
	last     int
	byCursor [keptRests]rest
}

func (all *rests) keep(r rest) (cursor int) {
	all.mu.Lock()
	defer all.mu.Unlock()
	all.last++
	all.byCursor[all.last%keptRests] = r
	return all.last
}

func (all *rests) find(cursor int) (rest, bool) {
	all.mu.Lock()
	defer all.mu.Unlock()
	if cursor < 1 || cursor > all.last || cursor <= all.last-keptRests {
		return rest{}, false
	}
	return all.byCursor[cursor%keptRests], true
}
