// Package site is a web site on loopback for tests. Its log is the ground truth: a test
// judges a run by what the server saw, not by what the run says of itself.
//
//	s := site.New(t, map[string]string{"/": `<button onclick="record('saved')">Save</button>`})
//	// drive a browser to s.URL
//	s.WantLog(t, "saved")
//
// Every HTML page has a synchronous record(x). That is a request, and so counts as the
// page's response to an input: a control that must seem dead cannot call it.
package site

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
)

// Site is a running server. It is safe for concurrent use, and ends with its test.
type Site struct {
	// URL is the site's origin, with no slash at the end.
	URL string
	// OtherURL is the same server under another host name, which a browser takes for another site.
	OtherURL string

	mu       sync.Mutex
	exact    map[string]http.Handler
	trees    map[string]http.Handler
	gates    map[string]*Gate
	log      []string
	requests []Request
	changed  chan struct{}
}

// New starts a site with the given pages, keyed by path. See SetPage for how they are served.
func New(t testing.TB, pages map[string]string) *Site {
	t.Helper()
	s := &Site{
		exact:   map[string]http.Handler{},
		trees:   map[string]http.Handler{},
		gates:   map[string]*Gate{},
		changed: make(chan struct{}),
	}
	server := httptest.NewServer(http.HandlerFunc(s.serve))
	s.URL = server.URL
	s.OtherURL = "http://localhost" + s.URL[strings.LastIndex(s.URL, ":"):]
	t.Cleanup(func() {
		// Close waits for the handlers, and a held one ends only with its connection.
		_ = server.Listener.Close()
		server.CloseClientConnections()
		server.Close()
	})
	for path, body := range pages {
		s.SetPage(path, body)
	}
	return s
}

// Handle serves a path with a handler, and all below it too where the path ends in a slash.
// Its requests are logged and can be held, like any other.
func (s *Site) Handle(path string, handler http.HandlerFunc) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.exact[path] = handler
	if strings.HasSuffix(path, "/") {
		s.trees[path] = handler
	}
}

// Redirect answers a path with "303 See Other".
func (s *Site) Redirect(path, to string) {
	s.SetPage(path, "", Status(http.StatusSeeOther), Header("Location", to))
}

func (s *Site) serve(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Cache-Control", "no-store")
	switch r.URL.Path {
	case "/_record":
		s.note(func() { s.log = append(s.log, r.URL.Query().Get("entry")) })
		w.WriteHeader(http.StatusNoContent)
	case "/favicon.ico":
		// Only some browsers ask for it, and tests must see the same with all.
		w.WriteHeader(http.StatusNoContent)
	default:
		if err := s.logRequest(r); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
		} else if s.passGate(r) {
			s.route(r.URL.Path).ServeHTTP(w, r)
		}
	}
}

func (s *Site) route(path string) http.Handler {
	s.mu.Lock()
	defer s.mu.Unlock()
	if handler, ok := s.exact[path]; ok {
		return handler
	}
	for end := len(path); end > 0; end-- {
		if handler, ok := s.trees[path[:end]]; ok {
			return handler
		}
	}
	return http.NotFoundHandler()
}
