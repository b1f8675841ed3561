// Package traffic reads requests and answers: whether a request is a write, whether two are the same
// one, and what reason an answer gives. It is pure.
package traffic

import (
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"webworks/internal/safety"
)

// Request is a request other than GET, HEAD and OPTIONS.
type Request struct {
	Method, URL, Body string
	// From holds the addresses of the tab and of the frame that it comes from.
	From []string
	// Form says that it sends a form, and Authorized that it has an Authorization header.
	Form, Authorized bool
}

// Kind is what a request means for the step that caused it.
type Kind int

const (
	// Write can change something, and needs a receipt.
	Write Kind = iota
	// Read only asks, as a GraphQL query does.
	Read
	// Ignored is one that the task says is not a write.
	Ignored
	// ThirdParty goes to another site, and is telemetry unless the page acts on its answer.
	ThirdParty
)

// Rules are what a task says about requests.
type Rules struct {
	// Allow names hosts that belong to the application, if it names any.
	Allow safety.Allowlist
	// Ignore holds parts of addresses. A request whose address has one does not count as a write.
	Ignore []string
}

// Ignores reports whether the task's ignore_requests covers the address.
func (rules Rules) Ignores(address string) bool {
	return slices.ContainsFunc(rules.Ignore, func(text string) bool { return strings.Contains(address, text) })
}

// Own reports whether an address belongs to the application that is shown at one of the others.
func (rules Rules) Own(address string, from ...string) bool {
	return rules.Allow.Names(address) || slices.ContainsFunc(from, func(page string) bool { return safety.SameSite(address, page) })
}

// Kind tells what a request is.
func (rules Rules) Kind(r Request) Kind {
	switch {
	case rules.Ignores(r.URL):
		return Ignored
	case r.Form:
		return Write
	case r.Method == http.MethodPost && operationOf(r.Body) == query:
		return Read
	// Nobody reports a page view by PUT or DELETE.
	case rules.Own(r.URL, r.From...) || r.Authorized || r.Method != http.MethodPost:
		return Write
	}
	return ThirdParty
}

// token matches what a page renews before it repeats a request: a value that is named as a token,
// with whatever stands between the two in a query, in JSON or in a multipart body.
var token = regexp.MustCompile(`(?i)(csrf|xsrf|token|nonce|signature|session)[\w-]*["'\s:=]+[^"'&\s,}]+`)

// Repeats reports whether a request is an earlier one sent again, as after renewing a token.
func Repeats(again, first Request) bool {
	essence := func(r Request) string { return token.ReplaceAllString(r.URL+" "+WithoutBoundary(r.Body), "") }
	return again.Method == first.Method && essence(again) == essence(first)
}

// plainWord matches text that JSON, HTML and a query all spell alike.
var plainWord = regexp.MustCompile(`[A-Za-z0-9]+`)

// Carries reports whether the request seems to hold a text to its end, by its last plain word.
// A text that has none cannot be looked for, and counts as held.
func (r Request) Carries(text string) bool {
	words := plainWord.FindAllString(text, -1)
	return len(words) == 0 || strings.Contains(r.URL+" "+r.Body, words[len(words)-1])
}

// Endpoint is an address without its query.
func Endpoint(address string) string {
	if u, err := url.Parse(address); err == nil {
		return u.Host + u.Path
	}
	return address
}

// WithoutBoundary takes out of a multipart body what is random in it.
func WithoutBoundary(body string) string {
	if boundary, _, _ := strings.Cut(body, "\r\n"); strings.HasPrefix(boundary, "--") {
		return strings.ReplaceAll(body, boundary, "")
	}
	return body
}

// Path is an address's path, with the route that an application keeps in its fragment.
func Path(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return ""
	}
	route, _, _ := strings.Cut(u.Fragment, "?")
	return u.Path + route
}

// deleteField matches the field by which a POST stands in for a DELETE, in a form's body or in JSON.
var deleteField = regexp.MustCompile(`(?i)(^|[&"])_method(=|"\s*:\s*"|"\s+)delete($|[&"\s])`)

// Deletes reports whether a request is an HTTP DELETE, or a POST that says it stands in for one.
func Deletes(method string, header http.Header, body string) bool {
	return method == http.MethodDelete || strings.EqualFold(header.Get("X-HTTP-Method-Override"), http.MethodDelete) ||
		deleteField.MatchString(body)
}
