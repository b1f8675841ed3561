package web

import (
	"errors"
	"net/http"

	"webworks/internal/request"
	"webworks/internal/runs"
	"webworks/runner"
	"webworks/schema"
)

// reply is what a person says to a run. Question names the state in which they were shown it.
type reply struct {
	Question string `json:"question"`
	Answer   string `json:"answer"`
	ByUser   bool   `json:"by_user"`
	// Wait has the response wait until the run has stopped again.
	Wait bool `json:"wait"`
}

// verb makes a reply the request that `webworks resume` would make of it.
type verb func(*item, reply) (runner.Request, error)

func confirm(run *item, _ reply) (runner.Request, error) {
	if run.State != runs.RunWaiting {
		return runner.Request{}, refuse(http.StatusConflict, "the run has no draft to confirm")
	}
	return runner.Request{Confirm: []string{run.Blocker.StepID}}, nil
}

func decline(*item, reply) (runner.Request, error) { return runner.Request{Decline: true}, nil }

func answer(run *item, said reply) (runner.Request, error) {
	asksPerson := run.Escalated || run.Blocker != nil && run.Blocker.Remedy.ByUser
	if run.Escalated && !said.ByUser || said.ByUser && !asksPerson {
		return runner.Request{}, refuse(http.StatusConflict,
			"by_user must be true for a run that has escalated, and is allowed only where the blocker asks for a person")
	}
	return runner.Request{Answer: said.Answer, ByUser: said.ByUser}, nil
}

// reply is the route of a verb. The runner checks the question again, once nobody else can move the run.
func (s server) reply(requestFor verb) route {
	return func(w http.ResponseWriter, r *http.Request) error {
		run, err := s.find(r)
		if err != nil {
			return err
		}
		said, err := readReply(r, run)
		if err != nil {
			return err
		}
		req, err := requestFor(itemOf(run), said)
		if err != nil {
			return err
		}
		req.Resume, req.Run, req.Key, req.Question = true, run.ID, run.Key, said.Question
		result, err := s.replies.send(r.Context(), req, said.Wait)
		if err := failureOf(result, err); err != nil {
			return err
		}
		status := http.StatusAccepted
		if said.Wait {
			status = http.StatusOK
		}
		return writeJSON(w, status, map[string]any{"run_id": result.RunID, "outcome": result.Outcome})
	}
}

func readReply(r *http.Request, run runs.RunInfo) (said reply, err error) {
	switch err := readJSON(r, &said, `{"question": "…"}`); {
	case err != nil:
		return said, err
	case said.Question == "":
		return said, refuse(http.StatusBadRequest,
			"the body needs the question of GET /api/runs/%s, to show which blocker it answers", run.ID)
	case said.Question != run.Question:
		return said, errMovedOn
	}
	return said, nil
}

var errMovedOn = refuse(http.StatusConflict,
	"the run has moved on since this was shown, so nothing was done. Look at it again")

// failureOf returns why a reply was not taken, if it was not.
func failureOf(result *schema.Result, err error) error {
	problems, invalid := errors.AsType[request.Invalid](err)
	if err != nil && !invalid {
		return err
	}
	if !invalid {
		problems = result.Problems
	}
	switch {
	case len(problems) > 0 && (problems[0].Path == "question" || problems[0].Path == "--run"):
		return errMovedOn
	case len(problems) > 0 && problems[0].Path == "--answer":
		return refuse(http.StatusUnprocessableEntity, "%s", problems[0].Message)
	case len(problems) > 0:
		return refuse(http.StatusUnprocessableEntity, "%s", problems[0])
	case result.Outcome == schema.Error:
		return errors.New(result.Error)
	}
	return nil
}
