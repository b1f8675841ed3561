// Package request holds what a caller asks of the engine, and the events that it is told.
package request

import (
	"errors"
	"fmt"
	"slices"

	"webworks/internal/journal"
	"webworks/internal/plan"
	"webworks/internal/workdir"
	"webworks/schema"
)

// Request is one command on a task. runner.Request documents its fields.
type Request struct {
	Task *schema.Task
	journal.Settings
	Secrets map[string]string
	Machine Machine

	Dir string

	Resume         bool
	Key            string
	Run            string
	Decline        bool
	Confirm        []string
	Answer         string
	Question       string
	ByUser         bool
	Restart, Again bool
	HandOver       bool
}

// Machine is what the caller's environment says about the browser. runner.Machine documents its fields.
type Machine struct {
	Browser        string
	NoSandbox      bool
	Headless       bool
	Display        string
	Proxy, NoProxy string
}

// Event is progress to show while a run goes on. runner.Event documents its fields.
type Event struct {
	RunID         string                `json:",omitempty"`
	Understanding *schema.Understanding `json:",omitempty"`
	Step          *schema.StepResult    `json:",omitempty"`
	Next          string                `json:",omitempty"`
	Note          string                `json:",omitempty"`
}

// Invalid is the error of a request that cannot be carried out as it is.
type Invalid []schema.Problem

func (p Invalid) Error() string { return p[0].String() }

// NoSuchRun is the error of a request for a run that cannot go on.
func NoSuchRun(id string) Invalid {
	const message = "%s is not a run of this task in this folder, or a later run has taken its place. `webworks runs` lists them"
	return Invalid{{Path: "--run", Message: fmt.Sprintf(message, id)}}
}

var errNotYet = errors.New("it is not known before the run")

// Variable is the schema.Lookup of what is known before a run: it fails for all but a variable that is set.
func (r Request) Variable(ref schema.Ref) (string, error) {
	value, set := r.Vars[ref.Name]
	if !set {
		value, set = r.Task.Vars[ref.Name]
	}
	if !set || ref.Kind != "var" {
		return "", errNotYet
	}
	return value, nil
}

// Identity returns a file name that stands for the request's task and variables, and the start of it
// that stands for the task alone.
func (r Request) Identity() (whole, task string) {
	vars := map[string]string{}
	for name, value := range r.Vars {
		if preset, has := r.Task.Vars[name]; (!has || preset != value) && plan.Hashed(name) {
			vars[name] = value
		}
	}
	task = KeyPrefix(r.Task.TaskID)
	return task + journal.Hash(vars), task
}

// KeyPrefix begins the key of each of a task's runs.
func KeyPrefix(taskID string) string { return workdir.FileName(taskID) + "-" }

// SecretNames returns the environment variables that a task refers to.
func SecretNames(task *schema.Task) (names []string) {
	for _, ref := range task.Refs() {
		if (ref.Kind == "env" || ref.Kind == "totp") && !slices.Contains(names, ref.Name) {
			names = append(names, ref.Name)
		}
	}
	return names
}
