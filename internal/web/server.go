package web

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"

	"webworks/internal/export/scripts"
	"webworks/runner"
	"webworks/schema"
)

const maxBody = 1 << 20

// Config says what a server serves, and to whom.
type Config struct {
	// Root is the served folder: the working directory of the runs, and the parent of the cases.
	Root  *os.Root
	Token string
	// Resume starts a request on its way. The request has a key and a reply, and nothing else.
	Resume func(context.Context, runner.Request) (*schema.Result, error)
}

type server struct{ Config }

// NewHandler returns the viewer and the routes, behind the checks of host, origin and token.
func NewHandler(config Config) http.Handler {
	s, mux := server{config}, http.NewServeMux()
	for pattern, serve := range map[string]route{
		"GET /{$}":                                     s.listPage,
		"GET /runs/{run}":                              s.runPage,
		"GET /runs/{run}/screenshots/{name}":           s.picture,
		"GET /api/runs":                                s.listRuns,
		"GET /api/runs/{run}":                          s.getRun,
		"POST /api/runs/{run}/confirm":                 s.confirm,
		"POST /api/runs/{run}/answer":                  s.answer,
		"GET /api/cases/{id}/scripts":                  s.inCase(listScripts),
		"GET /api/cases/{id}/scripts/{step}":           s.inCase(readScript),
		"PUT /api/cases/{id}/scripts/{step}":           s.inCase(replaceScript),
		"POST /api/cases/{id}/scripts/{step}/solidify": s.inCase(solidifyScript),
	} {
		mux.Handle(pattern, serve)
	}
	return route(func(w http.ResponseWriter, r *http.Request) error { return s.guard(w, r, mux) })
}

// route is a handler whose failure becomes a status and {"error": "…"}.
type route func(http.ResponseWriter, *http.Request) error

func (serve route) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if err := serve(w, r); err != nil {
		_ = writeJSON(w, statusOf(err), map[string]string{"error": err.Error()}) // The caller has gone.
	}
}

// refusal is a request's own fault.
type refusal struct {
	status  int
	message string
}

func (r refusal) Error() string { return r.message }

func refuse(status int, format string, arguments ...any) error {
	return refusal{status, fmt.Sprintf(format, arguments...)}
}

func statusOf(err error) int {
	if r, is := errors.AsType[refusal](err); is {
		return r.status
	}
	if _, is := errors.AsType[*scripts.NotFoundError](err); is {
		return http.StatusNotFound
	}
	if _, is := errors.AsType[*scripts.NameError](err); is {
		return http.StatusBadRequest
	}
	return http.StatusInternalServerError
}

func writeJSON(w http.ResponseWriter, status int, value any) error {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	return json.NewEncoder(w).Encode(value)
}

// readJSON decodes a body, which the guard has read whole. form shows what is expected.
func readJSON(r *http.Request, into any, form string) error {
	body, err := io.ReadAll(r.Body)
	if err == nil {
		err = json.Unmarshal(body, into)
	}
	if err != nil {
		return refuse(http.StatusBadRequest, "the body must be %s: %v", form, err)
	}
	return nil
}
