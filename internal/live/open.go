package live

import (
	"context"
	"encoding/json"
	"strings"

	"webworks/internal/step"
	"webworks/runner"
	"webworks/schema"
)

// checkTimeout is how long check and close wait for their condition, in milliseconds.
const checkTimeout = 2000

func (all *Sessions) openSession(ctx context.Context, s *session, c Command) (*Reply, error) {
	task, err := taskOf(c)
	if err != nil {
		return nil, err
	}
	if s.run != nil {
		if len(s.task.SuccessCriteria)+len(s.task.AllowedDomains) > 0 {
			return nil, invalid("the session is open, and its goal and allowlist are locked. Go on with `%s`, or end it with `%s`",
				s.command("act navigate URL"), s.command("close"))
		}
		if err := s.end(schema.Done); err != nil {
			return nil, err
		}
	}
	for name, value := range c.Secrets {
		if value == "" {
			return nil, invalid("%s is not set in the environment. Set it, and run `%s` again", name, s.command("open"))
		}
	}
	run, acted, err := all.runner.Open(ctx, runner.Request{Task: task, Settings: c.Settings, Secrets: c.Secrets, Machine: c.Machine})
	if run == nil {
		if acted.Blocker != nil {
			acted.Blocker.Next = s.command("open URL")
		}
		return &Reply{Outcome: acted.Outcome, Blocker: acted.Blocker}, err
	}
	s.run, s.task, s.recorded, s.pending, s.last, s.confirmed, s.savedAs = run, task, nil, nil, nil, nil, ""
	gone := run.Done()
	go func() {
		select {
		case <-gone:
			all.expire(s)
		case <-s.closed:
		}
	}()
	reply := &Reply{Warnings: acted.Warnings}
	return reply, s.look(ctx, func(ctx context.Context, page *step.Page) error {
		u, err := page.Understand(ctx)
		if err != nil {
			return err
		}
		reply.Understanding = new(s.masker.MaskUnderstanding(u))
		reply.URL = reply.Understanding.URL
		s.seen, err = s.view(ctx, page, c.Mechanism)
		return err
	})
}

// taskOf returns the session's task, checked as a task file is.
func taskOf(c Command) (*schema.Task, error) {
	if c.URL == "" {
		return nil, invalid("open needs an address: `webworks open URL`")
	}
	if !strings.Contains(c.URL, "://") && !strings.HasPrefix(c.URL, "${") && !strings.HasPrefix(c.URL, "about:") {
		local := strings.HasPrefix(c.URL, "localhost") || strings.HasPrefix(c.URL, "127.")
		c.URL = map[bool]string{true: "http://", false: "https://"}[local] + c.URL
	}
	task := schema.NewTask("session "+c.Session, c.URL)
	task.Objective, task.AllowedDomains = c.Goal, c.Allow
	task.Steps = []schema.Step{{ID: "look", Action: schema.ActSnapshot}}
	// The session has its own look at each page.
	task.Reasoning.UnderstandFirst = false
	if c.Goal != "" || c.Verify != nil {
		text := c.Goal
		if text == "" {
			text = "The session's condition holds"
		}
		task.SuccessCriteria = []schema.Criterion{{Text: text, Verify: c.Verify}}
	}
	data, err := json.Marshal(task)
	if err != nil {
		return nil, err
	}
	if _, problems := schema.Parse("", data); len(problems) > 0 {
		return nil, invalid("%s. Run `webworks open URL` again", strings.TrimSuffix(problems[0].Message, "."))
	}
	return task, nil
}

func (s *session) lock(ctx context.Context, c Command) (*Reply, error) {
	if len(s.task.SuccessCriteria) != 1 || s.task.SuccessCriteria[0].Verify != nil || c.Verify == nil || *c.Verify == (schema.Verify{}) {
		return nil, invalid("only a goal that has no condition yet can be given one")
	}
	_, reply, err := s.glance(ctx, c, schema.Step{Action: schema.ActAssert, Verify: c.Verify, TimeoutMS: 100})
	switch {
	case err != nil:
		return nil, err
	case reply.Blocker == nil:
		return nil, invalid("that condition holds already, so it cannot show that the goal was reached")
	case reply.Blocker.Category != schema.VerificationFailed:
		return reply, nil
	}
	s.task.SuccessCriteria[0].Verify = c.Verify
	return &Reply{Note: "locked"}, nil
}

// close ends the session where its goal holds. Otherwise it stays open, unless it is given up.
func (s *session) close(ctx context.Context, c Command) (*Reply, error) {
	reply := &Reply{Outcome: schema.Done}
	for _, criterion := range s.task.SuccessCriteria {
		if c.Verify = criterion.Verify; c.Verify == nil {
			reply.Warnings = []string{"the goal was not checked, since the session had no --done-when"}
			continue
		}
		var err error
		if reply, err = s.check(ctx, c); err != nil {
			return nil, err
		}
	}
	if b := reply.Blocker; b != nil {
		b.Question = "The goal has not been reached: " + b.Question
		if b.Next = s.command("act …") + ", or to give up: " + s.command("close --force"); !c.Force {
			return reply, nil
		}
		b.Next = s.command("open URL")
	}
	reply.Note = "closed"
	return reply, s.end(reply.Outcome)
}
