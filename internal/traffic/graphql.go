package traffic

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"

	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/parser"
)

// maxTokens bounds the work on a body that a page has made.
const maxTokens = 100_000

type operation int

const (
	noGraphQL operation = iota
	query
	// mutation is also a stored operation that is named by its hash, and so could be anything.
	mutation
)

type graphQLRequest struct {
	Query, OperationName string
	Extensions           struct{ PersistedQuery any }
}

// IsGraphQL reports whether a request's body is GraphQL, whose answer can refuse under status 200.
func IsGraphQL(body string) bool { return operationOf(body) != noGraphQL }

// operationOf reads one request or a batch, which is a query only if all of it is.
func operationOf(body string) operation {
	requests, isJSON := oneOrMore[graphQLRequest](body)
	if !isJSON {
		requests = []graphQLRequest{{Query: body}}
	}
	var all []operation
	for _, r := range requests {
		all = append(all, r.operation())
	}
	if len(all) == 0 || slices.Contains(all, noGraphQL) {
		return noGraphQL
	}
	return slices.Max(all)
}

func (r graphQLRequest) operation() operation {
	if r.Query == "" && r.Extensions.PersistedQuery != nil {
		return mutation
	}
	if !strings.Contains(r.Query, "{") {
		return noGraphQL
	}
	document, err := parser.ParseQueryWithTokenLimit(&ast.Source{Input: r.Query}, maxTokens)
	if err != nil || len(document.Operations) == 0 {
		return noGraphQL
	}
	if chosen := document.Operations.ForName(r.OperationName); chosen != nil && chosen.Operation == ast.Query {
		return query
	}
	return mutation
}

// SpellsOut reports whether a body gives the text of a stored operation that an earlier one named by its hash alone.
// A client does that where the server does not know the hash, and so has run nothing.
func SpellsOut(body, earlier string) bool {
	full, _ := oneOrMore[graphQLRequest](body)
	short, _ := oneOrMore[graphQLRequest](earlier)
	return len(short) > 0 && slices.EqualFunc(full, short, func(f, s graphQLRequest) bool {
		hash := s.Extensions.PersistedQuery
		return f.Query != "" && s.Query == "" && hash != nil && reflect.DeepEqual(f.Extensions.PersistedQuery, hash)
	})
}

// GraphQLRefusal returns the message of an answer that has errors and no data, if it is one.
// Data that holds nothing but nulls does not count: that is how a failed mutation is reported.
func GraphQLRefusal(body string) (message string, refused bool) {
	answers, _ := oneOrMore[struct {
		Data   map[string]any
		Errors []any
	}](body)
	for _, a := range answers {
		hasData := false
		for _, value := range a.Data {
			hasData = hasData || value != nil
		}
		if len(a.Errors) > 0 && !hasData {
			return strings.Join(messagesIn(a.Errors), "; "), true
		}
	}
	return "", false
}

// oneOrMore decodes a JSON object, or a list of them.
func oneOrMore[T any](text string) (all []T, ok bool) {
	if !strings.HasPrefix(strings.TrimSpace(text), "[") {
		text = "[" + text + "]"
	}
	err := json.Unmarshal([]byte(text), &all)
	return all, err == nil
}
