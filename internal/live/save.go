package live

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"webworks/schema"
)

// savedTask is a task with no default written out.
type savedTask struct {
	Version         string             `json:"version"`
	TaskID          string             `json:"task_id"`
	Objective       string             `json:"objective,omitempty"`
	StartURL        string             `json:"start_url"`
	AllowedDomains  []string           `json:"allowed_domains,omitempty"`
	SuccessCriteria []schema.Criterion `json:"success_criteria,omitempty"`
	Session         map[string]string  `json:"session,omitempty"`
	Steps           []schema.Step      `json:"steps"`
}

func (s *session) save(_ context.Context, c Command) (*Reply, error) {
	switch _, err := os.Lstat(s.path(c.File)); {
	case c.File == "":
		return nil, invalid("save needs a file name: `%s`", s.command("save TASK.json"))
	case len(s.recorded) == 0:
		return nil, invalid("no action has passed yet, so there is nothing to save. Run `%s`", s.command("act …"))
	case err == nil && !c.Force && s.savedAs != c.File:
		return nil, invalid("%s exists already. Choose another name, or run `%s`", c.File, s.command("save "+c.File+" --force"))
	}
	id := strings.TrimSuffix(strings.TrimSuffix(filepath.Base(c.File), filepath.Ext(c.File)), ".task")
	task := savedTask{"1.2", id, s.task.Objective, s.task.StartURL, s.task.AllowedDomains, s.task.SuccessCriteria, nil, s.recorded}
	if path := s.task.Session.StorageState; path != "" {
		task.Session = map[string]string{"storage_state": path}
	}
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(s.withoutPasswords(task)); err != nil {
		return nil, err
	}
	parsed, problems := schema.Parse(c.File, text.Bytes())
	if len(problems) > 0 {
		return nil, fmt.Errorf("the session's actions make no valid task: %s", problems[0])
	}
	if err := writeFile(s.path(c.File), bytes.TrimSpace(text.Bytes()), 0o644); err != nil {
		return nil, fmt.Errorf("cannot save the task: %w", err)
	}
	s.savedAs = c.File
	return s.savedReply(c.File, parsed), nil
}

// withoutPasswords puts its variable wherever else a typed password was written, such as in a verify.
func (s *session) withoutPasswords(task savedTask) savedTask {
	task.Steps = slices.Clone(task.Steps)
	for i, one := range task.Steps {
		texts := slices.Clone(one.Value)
		for j, text := range texts {
			for _, password := range s.passwords {
				if password != "" && !strings.Contains(text, "${env:") {
					texts[j] = strings.ReplaceAll(text, password, "${env:"+s.passwordVariable(password)+"}")
				}
			}
		}
		task.Steps[i].Value = texts
		if one.Verify != nil && one.Verify.ElementValue != nil && slices.Contains(s.passwords, *one.Verify.ElementValue) {
			v := *one.Verify
			v.ElementValue = new("${env:" + s.passwordVariable(*v.ElementValue) + "}")
			task.Steps[i].Verify = &v
		}
	}
	return task
}

func (s *session) savedReply(file string, task *schema.Task) *Reply {
	reply := &Reply{Path: file}
	var variables []string
	for _, ref := range task.Refs() {
		if assignment := ref.Name + "=… "; (ref.Kind == "env" || ref.Kind == "totp") && !slices.Contains(variables, assignment) {
			variables = append(variables, assignment)
		}
	}
	for _, one := range task.Steps {
		for _, place := range selectorsOf(&one) {
			if _, is := refIn(*place); is {
				reply.Warnings = append(reply.Warnings, fmt.Sprintf("step %s: no lasting selector was found for %s; write one", one.ID, *place))
			}
		}
	}
	reply.Note = fmt.Sprintf("saved %d steps; run them with `%swebworks exec %s`", len(task.Steps), strings.Join(variables, ""), file)
	if len(s.confirmed) > 0 {
		reply.Note += ", which asks before " + strings.Join(s.confirmed, ", ")
	}
	return reply
}
