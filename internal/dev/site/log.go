package site

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"mime"
	"mime/multipart"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"
)

// patience only ends a test that has already failed; no passing test waits for it.
const patience = 30 * time.Second

// Request is one request that the site received.
type Request struct {
	Method string
	Host   string
	Path   string
	Query  url.Values
	Header http.Header
	Body   string
}

// Log returns, in order of arrival, what pages gave to record(x), and an entry for each request
// other than GET, HEAD and OPTIONS. A form reads "POST /order name=Ada Lovelace&size=M": decoded
// and in the order sent, with a file as "cv=cv.pdf (12 bytes)". Any other body follows as it is.
func (s *Site) Log() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.log)
}

// Requests returns the requests for a path, of every method, in order of arrival.
func (s *Site) Requests(path string) []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(s.requests), func(r Request) bool { return r.Path != path })
}

// WantLog fails the test unless the log is exactly these entries.
func (s *Site) WantLog(t testing.TB, entries ...string) {
	t.Helper()
	if got := s.Log(); !slices.Equal(got, entries) {
		t.Errorf("the site saw %q, want %q", got, entries)
	}
}

// WaitFor waits until the log holds the entry.
func (s *Site) WaitFor(t testing.TB, entry string) {
	t.Helper()
	if !s.wait(func() bool { return slices.Contains(s.log, entry) }) {
		t.Fatalf("the site never saw %q, only %q", entry, s.Log())
	}
}

// note makes a change under the lock, and wakes those that wait.
func (s *Site) note(change func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change()
	close(s.changed)
	s.changed = make(chan struct{})
}

// wait reports whether a condition, which runs under the lock, came to hold in time.
func (s *Site) wait(holds func() bool) bool {
	deadline := time.After(patience)
	for {
		s.mu.Lock()
		done, changed := holds(), s.changed
		s.mu.Unlock()
		if done {
			return true
		}
		select {
		case <-changed:
		case <-deadline:
			return false
		}
	}
}

// logRequest logs even a request whose body broke off, since that was an attempt to write too.
func (s *Site) logRequest(r *http.Request) error {
	body, err := io.ReadAll(r.Body)
	r.Body = io.NopCloser(bytes.NewReader(body))
	s.note(func() {
		s.requests = append(s.requests, Request{r.Method, r.Host, r.URL.Path, r.URL.Query(), r.Header.Clone(), string(body)})
		if r.Method == http.MethodGet || r.Method == http.MethodHead || r.Method == http.MethodOptions {
			return
		}
		entry := r.Method + " " + r.URL.RequestURI()
		if text := describe(r.Header.Get("Content-Type"), body); text != "" {
			entry += " " + text
		}
		s.log = append(s.log, entry)
	})
	return err
}

func describe(contentType string, body []byte) string {
	mediaType, params, _ := mime.ParseMediaType(contentType)
	switch mediaType {
	case "application/x-www-form-urlencoded":
		if text, err := url.QueryUnescape(string(body)); err == nil {
			return text
		}
	case "multipart/form-data":
		if text, err := describeParts(multipart.NewReader(bytes.NewReader(body), params["boundary"])); err == nil {
			return text
		}
	}
	return string(body)
}

func describeParts(parts *multipart.Reader) (string, error) {
	var fields []string
	for {
		part, err := parts.NextPart()
		if errors.Is(err, io.EOF) {
			return strings.Join(fields, "&"), nil
		}
		if err != nil {
			return "", err
		}
		content, err := io.ReadAll(part)
		if err != nil {
			return "", err
		}
		value := string(content)
		if name := part.FileName(); name != "" {
			value = fmt.Sprintf("%s (%d bytes)", name, len(content))
		}
		fields = append(fields, part.FormName()+"="+value)
	}
}
