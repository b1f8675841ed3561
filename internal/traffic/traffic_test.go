package traffic

import (
	"encoding/json"
	"math/rand/v2"
	"net/http"
	"strings"
	"testing"

	"webworks/internal/safety"
)

func graphQL(query, name string) string {
	body, _ := json.Marshal(map[string]string{"query": query, "operationName": name})
	return string(body)
}

func TestKind(t *testing.T) {
	rules := Rules{Allow: safety.NewAllowlist([]string{"shop.test", "api.example"}), Ignore: []string{"/presence"}}
	const own, other, both = "https://www.shop.test/x", "https://stats.test/x", "query A { a } mutation B { b }"
	for name, c := range map[string]struct {
		Request
		want Kind
	}{
		"the page's site":         {Request{Method: "POST", URL: own}, Write},
		"another site":            {Request{Method: "POST", URL: other}, ThirdParty},
		"with a token":            {Request{Method: "POST", URL: other, Authorized: true}, Write},
		"a listed host":           {Request{Method: "POST", URL: "https://api.example/x"}, Write},
		"a form to another site":  {Request{Method: "POST", URL: other, Form: true}, Write},
		"a PUT to another site":   {Request{Method: "PUT", URL: other}, Write},
		"ignored":                 {Request{Method: "POST", URL: own + "/presence"}, Ignored},
		"a query":                 {Request{Method: "POST", URL: own, Body: graphQL("# mutation\n{ a }", "")}, Read},
		"a bare query":            {Request{Method: "POST", URL: own, Body: "query { a }"}, Read},
		"a mutation":              {Request{Method: "POST", URL: own, Body: graphQL("mutation { query }", "")}, Write},
		"the query of two":        {Request{Method: "POST", URL: own, Body: graphQL(both, "A")}, Read},
		"the mutation of two":     {Request{Method: "POST", URL: own, Body: graphQL(both, "B")}, Write},
		"neither of two":          {Request{Method: "POST", URL: own, Body: graphQL(both, "")}, Write},
		"a batch with a mutation": {Request{Method: "POST", URL: own, Body: "[" + graphQL(both, "A") + "," + graphQL(both, "B") + "]"}, Write},
		"a stored operation":      {Request{Method: "POST", URL: own, Body: `{"extensions": {"persistedQuery": {}}}`}, Write},
		"a field named query":     {Request{Method: "POST", URL: own, Body: `{"query": "DROP TABLE {x"}`}, Write},
	} {
		c.From = []string{"https://shop.test/"}
		if got := rules.Kind(c.Request); got != c.want {
			t.Errorf("%s: got kind %d, want %d", name, got, c.want)
		}
	}
}

func TestNoBodyWithAMutationAloneIsARead(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	pieces := []string{"query", "{", "}", "a", `"`, "#", "\n", "(", ")", ":", " ", "fragment F on T", "..."}
	for range 5000 {
		var noise strings.Builder
		for range random.IntN(8) {
			noise.WriteString(pieces[random.IntN(len(pieces))])
		}
		if body := graphQL("mutation { pay } "+noise.String(), ""); operationOf(body) == query {
			t.Fatalf("%s was taken for a query", body)
		}
	}
}

func TestRepeats(t *testing.T) {
	for _, c := range []struct {
		first, again string
		want         bool
	}{
		{`{"item": "lamp", "csrf_token": "a1"}`, `{"item": "lamp", "csrf_token": "b2"}`, true},
		{"item=lamp&_token=a1", "item=lamp&_token=b2", true},
		{`{"call": "pay"}`, `{"call": "log"}`, false},
		{"author=Ada", "author=Bob", false},
	} {
		if got := Repeats(Request{URL: "/api", Body: c.again}, Request{URL: "/api", Body: c.first}); got != c.want {
			t.Errorf("%s after %s: got %t", c.again, c.first, got)
		}
	}
}

func TestReason(t *testing.T) {
	for body, want := range map[string]string{
		`{"error": {"code": 7, "message": "Card declined"}}`:          "Card declined",
		`{"message": "Invalid", "errors": {"email": ["is taken"]}}`:   "email: is taken",
		`{"title": "Bad Request", "detail": "The end is too early."}`: "The end is too early.",
		"Sold\n  out":                 "Sold out",
		"<!doctype html><h1>No</h1>":  "",
		strings.Repeat("trace ", 100): "",
	} {
		if got := Reason(body); got != want {
			t.Errorf("%.40s: got %q, want %q", body, got, want)
		}
	}
}

func TestCarries(t *testing.T) {
	const text = `Zoë says "hello"!`
	for body, want := range map[string]bool{
		`{"note": "Zo\u00eb says \"hello\"!"}`: true,
		`note=Zo%C3%AB+says+%22hello%22%21`:    true,
		`note=Zo%C3%AB+says+%22he`:             false,
		``:                                     false,
	} {
		if got := (Request{URL: "/save", Body: body}).Carries(text); got != want {
			t.Errorf("%s: got %v, want %v", body, got, want)
		}
	}
}

func TestDeletes(t *testing.T) {
	for body, want := range map[string]bool{
		"_method=delete&token=1":             true,
		"token=1&_method=DELETE":             true,
		`{"_method": "DELETE"}`:              true,
		"name=\"_method\"\r\n\r\ndelete\r\n": true,
		"_method=patch&then=delete":          false,
		"payment_method=delete":              false,
	} {
		if got := Deletes("POST", nil, body); got != want {
			t.Errorf("%q: got %t", body, got)
		}
	}
	if !Deletes("DELETE", nil, "") || !Deletes("POST", http.Header{"X-Http-Method-Override": {"delete"}}, "") {
		t.Error("a DELETE was missed")
	}
}

func TestSpellsOut(t *testing.T) {
	stored := func(text, hash string) string {
		return `{"query": "` + text + `", "extensions": {"persistedQuery": {"sha256Hash": "` + hash + `"}}}`
	}
	for _, c := range []struct {
		earlier, body string
		want          bool
	}{
		{stored("", "ab"), stored("mutation { pay }", "ab"), true},
		{stored("", "ab"), stored("mutation { log }", "cd"), false},
		{stored("", "ab"), stored("", "ab"), false},
		{stored("mutation { pay }", "ab"), stored("mutation { pay }", "ab"), false},
		{"item=lamp", "item=lamp", false},
	} {
		if got := SpellsOut(c.body, c.earlier); got != c.want {
			t.Errorf("%s after %s: got %t", c.body, c.earlier, got)
		}
	}
}
