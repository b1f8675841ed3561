package runner

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"

	"webworks/checkpoint"
	"webworks/internal/secret"
	"webworks/schema"
)

// ErrNoRun means that no run in the folder fits.
var ErrNoRun = errors.New("there is no run here")

// Recall completes a resume's request from the run's checkpoint: its key, and the settings that the
// request leaves open. Where the request has no task, it is the latest run's: Path then names the
// file to read, or Task is set where the task came from none.
func Recall(dir string, request *Request) error {
	p, err := findRun(dir, request)
	if p == nil || err != nil {
		if err == nil && request.Task == nil {
			err = ErrNoRun
		}
		return err
	}
	kept, given := p.call.Settings, request.Settings
	vars := map[string]string{}
	for name, value := range kept.Vars {
		// A password is not kept, and must be given again.
		if plain, err := unsealFromEnvironment(value); err == nil {
			vars[name] = plain
		}
	}
	maps.Copy(vars, given.Vars)
	request.Settings = Settings{
		Path:       given.Path,
		Vars:       vars,
		Profile:    cmp.Or(given.Profile, kept.Profile),
		Capture:    cmp.Or(given.Capture, kept.Capture),
		Headless:   cmp.Or(given.Headless, kept.Headless),
		CDP:        cmp.Or(given.CDP, kept.CDP),
		StateFile:  cmp.Or(given.StateFile, kept.StateFile),
		Unattended: given.Unattended || kept.Unattended,
		Login:      cmp.Or(given.Login, kept.Login),
		Confine:    cmp.Or(given.Confine, kept.Confine),
	}
	if request.Task != nil {
		return nil
	}
	if request.Path = kept.Path; kept.Path != "" {
		return nil
	}
	return recallSource(p, request)
}

func recallSource(p *progress, request *Request) error {
	var missing error
	source := secret.MapTexts(p.call.Source, func(text string) string {
		plain, err := unsealFromEnvironment(text)
		missing = cmp.Or(missing, err)
		return plain
	})
	task, problems := schema.Parse("the run's own copy of the task", source)
	if missing != nil || len(problems) > 0 {
		return fmt.Errorf("task %s came from no file and holds a secret, which was not kept. Give it again: webworks resume -", p.begin.TaskID)
	}
	request.Task = task
	return nil
}

func unsealFromEnvironment(text string) (string, error) {
	var m secret.Masker
	for tried := map[string]bool{}; ; {
		plain, err := m.Unseal(text)
		missing, is := errors.AsType[*secret.MissingError](err)
		if !is || tried[missing.Name] {
			return plain, err
		}
		tried[missing.Name] = true
		m.Add(missing.Name, os.Getenv(missing.Name))
	}
}

// findRun sets the request's key to that of the run it means, and returns that run's progress.
func findRun(dir string, request *Request) (*progress, error) {
	if request.Key != "" {
		return peek(dir, request.Key)
	}
	prefix := ""
	if request.Task != nil {
		prefix = taskPrefix(request.Task.TaskID)
	} else if request.StateFile != "" {
		s, err := checkpoint.ReadStateFile(resolve(dir, request.StateFile))
		if s == nil {
			return nil, err
		}
		prefix = taskPrefix(s.TaskID)
	}
	keys, err := checkpoints(dir).Keys(prefix)
	if err != nil {
		return nil, err
	}
	for _, key := range keys {
		p, err := peek(dir, key)
		if err != nil || p != nil && p.hasVars(request) {
			request.Key = key
			return p, err
		}
	}
	return nil, nil
}

// hasVars reports whether the run was begun with each variable that the request gives.
func (p *progress) hasVars(request *Request) bool {
	for name, value := range request.Vars {
		kept, had := p.call.Settings.Vars[name]
		if plain, err := unsealFromEnvironment(kept); had && err == nil && plain != value {
			return false
		}
		if !had && request.Task != nil {
			if preset, has := request.Task.Vars[name]; has && preset != value {
				return false
			}
		}
	}
	return true
}

// Status returns the latest result of the run that a resume with this request would go on with, and
// the task's output settings. The request's Key is set to the run's.
func Status(dir string, request *Request) (*schema.Result, schema.Output, error) {
	p, err := findRun(dir, request)
	if p == nil {
		return nil, schema.Output{}, cmp.Or(err, ErrNoRun)
	}
	// An owner writes its end before it lets go, so what is read after the look at the lock is settled.
	running := Running(dir, request.Key)
	if !running && p.end == nil {
		if p, err = peek(dir, request.Key); p == nil {
			return nil, schema.Output{}, cmp.Or(err, ErrNoRun)
		}
	}
	end := p.end
	if end == nil {
		end = &endEntry{Outcome: schema.Running}
		if !running {
			end = &endEntry{Outcome: schema.Interrupted, Warnings: []string{"the run was killed; `webworks resume` goes on"}}
		}
	}
	result := p.result(end)
	result.FinalURL, result.Data = secret.Redact(result.FinalURL), redactData(result.Data)
	return result, p.call.Output, nil
}

// Running reports whether a live process owns the run of this key.
func Running(dir, key string) bool { return checkpoints(dir).Owned(key) }

func redactData(d schema.Datum) schema.Datum {
	return secret.MapTexts(d, secret.Redact)
}
