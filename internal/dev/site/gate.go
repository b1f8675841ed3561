package site

import (
	"net/http"
	"sync"
	"testing"
)

// Gate holds back the responses for a path, so that a test can act at an exact moment
// instead of guessing a delay. A held request is already in the log.
type Gate struct {
	site    *Site
	path    string
	reached bool
	open    chan struct{}
	once    sync.Once
}

// Hold puts a closed gate before a path. One that is never released makes the path hang.
func (s *Site) Hold(path string) *Gate {
	gate := &Gate{site: s, path: path, open: make(chan struct{})}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.gates[path] = gate
	return gate
}

// Wait waits until a request has reached the gate.
func (g *Gate) Wait(t testing.TB) {
	t.Helper()
	if !g.site.wait(func() bool { return g.reached }) {
		t.Fatalf("no request came for %s; the site saw %q", g.path, g.site.Log())
	}
}

// Release answers the held requests, with the page as it is now, and lets later ones pass.
func (g *Gate) Release() {
	g.once.Do(func() { close(g.open) })
}

// passGate reports whether the client is still there once the request may be answered.
func (s *Site) passGate(r *http.Request) bool {
	var gate *Gate
	s.note(func() {
		if gate = s.gates[r.URL.Path]; gate != nil {
			gate.reached = true
		}
	})
	if gate == nil {
		return true
	}
	select {
	case <-gate.open:
		return true
	case <-r.Context().Done():
		return false
	}
}
