// Package gitea runs a fresh Gitea on loopback, holds a task that takes a repository from its
// creation to its deletion, and judges the outcome by Gitea's API. `./task apps` installs Gitea.
//
//	g, err := gitea.Start(ctx)
//	defer g.Close()
//	gitea.WriteTask(dir)
//	// In dir, with gitea.PasswordVariable set to gitea.Password:
//	// webworks exec gitea.task.json --var site=<g.URL> --confirm merge --confirm delete
//	err = g.Judge(ctx, dir)
package gitea

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"
)

// The one account of a fresh instance.
const (
	User     = "ada"
	Password = "correct-horse-7Q"
)

// This only ends a start that has already failed.
const startLimit = 2 * time.Minute

// Gitea's pages link to outside hosts, and nothing may be fetched from them.
const ownOriginOnly = "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:"

// Server is a running Gitea, behind a front that notes what the browser sends.
type Server struct {
	// URL is the address, with no slash at its end.
	URL string

	dir     string
	front   *httptest.Server
	client  *http.Client
	process *process

	mu     sync.Mutex
	writes []string
	// last is the repository as it was when its deletion was asked for.
	last *Repository
}

// Start starts a Gitea that has one account and nothing else.
func Start(ctx context.Context) (*Server, error) { return StartAt(ctx, "127.0.0.1:0") }

// StartAt is Start on a given address, such as that of a Gitea which has been closed.
func StartAt(ctx context.Context, address string) (*Server, error) {
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, startLimit)
	defer cancel()
	// Not under TMPDIR, which the account that runs Gitea may be unable to enter.
	dir, err := os.MkdirTemp("/tmp", "gitea")
	if err != nil {
		return nil, errors.Join(err, listener.Close())
	}
	s := &Server{dir: dir}
	s.client = &http.Client{Transport: &http.Transport{DialContext: func(ctx context.Context, _, _ string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, "unix", filepath.Join(dir, "socket"))
	}}}
	s.front = &httptest.Server{Listener: listener, Config: &http.Server{Handler: s.handler()}}
	s.front.Start()
	s.URL = s.front.URL
	if s.process, err = spawn(dir, s.URL); err == nil {
		err = s.signUp(ctx)
	}
	if err != nil {
		err = fmt.Errorf("starting Gitea: %w\n%s", err, s.Log())
		s.Close()
		return nil, err
	}
	return s, nil
}

// Close ends Gitea and removes all that it stored.
func (s *Server) Close() {
	if s.process != nil {
		s.process.kill()
	}
	s.front.CloseClientConnections()
	s.front.Close()
	_ = os.RemoveAll(s.dir)
}

// Log returns Gitea's own warnings and errors.
func (s *Server) Log() string {
	text, _ := os.ReadFile(filepath.Join(s.dir, logName))
	return string(text)
}

// Writes returns the path of each request that was neither GET nor HEAD, in order.
func (s *Server) Writes() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.writes)
}

func (s *Server) handler() http.Handler {
	proxy := &httputil.ReverseProxy{
		Transport: s.client.Transport,
		ErrorLog:  log.New(io.Discard, "", 0), // Each event stream is cut off in the end.
		Director:  func(r *http.Request) { r.URL.Scheme, r.URL.Host = "http", r.Host },
		ErrorHandler: func(w http.ResponseWriter, _ *http.Request, err error) {
			http.Error(w, err.Error(), http.StatusBadGateway)
		},
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodGet && r.Method != http.MethodHead {
			s.note(r)
		}
		w.Header().Set("Content-Security-Policy", ownOriginOnly)
		proxy.ServeHTTP(w, r)
	})
}

func (s *Server) note(r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.writes = append(s.writes, r.URL.Path)
	if r.URL.Path == deletePath && s.last == nil {
		s.last, _ = s.Repository(r.Context()) // Judge reports that there was none.
	}
}

// signUp waits for Gitea, and makes the account. Its command line would take a second start to do so.
func (s *Server) signUp(ctx context.Context) error {
	for s.get(ctx, "/version", &struct{}{}, false) != nil {
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-s.process.ended:
			return errors.New("it has exited")
		case <-time.After(25 * time.Millisecond):
		}
	}
	response, err := s.client.PostForm(s.URL+"/user/sign_up", url.Values{
		"user_name": {User}, "email": {User + "@example.com"}, "password": {Password}, "retype": {Password},
	})
	if err != nil {
		return err
	}
	_ = response.Body.Close()
	return s.get(ctx, "/user", &struct{}{}, true)
}
