package web

import (
	"fmt"
	"io/fs"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"

	"webworks/runner"
	"webworks/schema"
)

func (s server) listRuns(w http.ResponseWriter, _ *http.Request) error {
	runs, err := runner.Runs(s.Root.Name())
	if err != nil {
		return err
	}
	return writeJSON(w, http.StatusOK, map[string]any{"runs": runs})
}

func (s server) listPage(w http.ResponseWriter, _ *http.Request) error {
	runs, err := runner.Runs(s.Root.Name())
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	return writePage(w, "Runs", map[string]any{"runs": runs})
}

// find returns the run that the path names.
func (s server) find(r *http.Request) (runner.RunInfo, error) {
	runs, err := runner.Runs(s.Root.Name())
	if err != nil {
		return runner.RunInfo{}, err
	}
	at := slices.IndexFunc(runs, func(run runner.RunInfo) bool { return run.ID == r.PathValue("run") })
	if at < 0 {
		return runner.RunInfo{}, refuse(http.StatusNotFound, "there is no run %q", r.PathValue("run"))
	}
	return runs[at], nil
}

func (s server) getRun(w http.ResponseWriter, r *http.Request) error {
	run, err := s.find(r)
	if err != nil {
		return err
	}
	return writeJSON(w, http.StatusOK, struct {
		runner.RunInfo
		Blocker  *schema.Blocker `json:"blocker,omitempty"`
		Question string          `json:"question,omitempty"`
	}{run, run.Blocker, run.Question})
}

func (s server) runPage(w http.ResponseWriter, r *http.Request) error {
	run, err := s.find(r)
	if err != nil {
		return err
	}
	folder, err := fs.Sub(s.Root.FS(), run.Bundle)
	if err != nil {
		return err
	}
	v, err := newView(folder, run)
	if err != nil {
		return fmt.Errorf("%s: %w", run.Bundle, err)
	}
	v.Served, v.Question = true, run.Question
	v.link(folder, func(name string) string { return (&url.URL{Path: path.Join("/runs", run.ID, name)}).EscapedPath() })
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	return writePage(w, run.TaskID, v)
}

func (s server) picture(w http.ResponseWriter, r *http.Request) error {
	id, name := r.PathValue("run"), r.PathValue("name")
	content, err := s.Root.ReadFile(path.Join(runner.DataFolder, "runs", id, "screenshots", name))
	if err != nil || strings.Contains(id+name, "/") || path.Ext(name) != ".png" {
		return refuse(http.StatusNotFound, "there is no picture %q", name)
	}
	w.Header().Set("Content-Type", "image/png")
	_, _ = w.Write(content) // The caller has gone.
	return nil
}

// reply is what a person says to a blocker. Question names the blocker that they were shown.
type reply struct {
	Question string `json:"question"`
	Answer   string `json:"answer"`
	ByUser   bool   `json:"by_user"`
}

func (s server) confirm(w http.ResponseWriter, r *http.Request) error {
	return s.reply(w, r, func(run runner.RunInfo, _ reply) (runner.Request, error) {
		if run.State != runner.RunWaiting {
			return runner.Request{}, refuse(http.StatusConflict, "the run has no draft to confirm")
		}
		return runner.Request{Confirm: []string{run.Blocker.StepID}}, nil
	})
}

func (s server) answer(w http.ResponseWriter, r *http.Request) error {
	return s.reply(w, r, func(run runner.RunInfo, said reply) (runner.Request, error) {
		if escalated := run.Outcome == schema.EscalateUser; escalated != said.ByUser {
			return runner.Request{}, refuse(http.StatusConflict, "by_user must be true for a run that has escalated, and only there")
		}
		return runner.Request{Answer: said.Answer, ByUser: said.ByUser}, nil
	})
}

// reply resumes a run. The runner checks the question again, once nobody else can move the run.
func (s server) reply(w http.ResponseWriter, r *http.Request, requestFor func(runner.RunInfo, reply) (runner.Request, error)) error {
	run, err := s.find(r)
	var said reply
	if err == nil {
		err = readJSON(r, &said, `{"question": "…"}`)
	}
	switch {
	case err != nil:
		return err
	case said.Question == "":
		return refuse(http.StatusBadRequest, "the body needs the question of GET /api/runs/%s, which says what is replied to", run.ID)
	case said.Question != run.Question:
		return refuse(http.StatusConflict, "the run has moved on since this was shown, so nothing was done. Look at it again")
	}
	request, err := requestFor(run, said)
	if err != nil {
		return err
	}
	request.Resume, request.Key, request.Question = true, run.Key, said.Question
	result, err := s.Resume(r.Context(), request)
	switch {
	case err != nil:
		return err
	case len(result.Problems) > 0 && result.Problems[0].Path == "question":
		return refuse(http.StatusConflict, "%s", result.Problems[0].Message)
	case len(result.Problems) > 0:
		return refuse(http.StatusUnprocessableEntity, "%s", result.Problems[0])
	case result.Outcome == schema.Error:
		return refuse(http.StatusInternalServerError, "%s", result.Error)
	}
	return writeJSON(w, http.StatusAccepted, map[string]any{"run_id": result.RunID, "outcome": result.Outcome})
}
