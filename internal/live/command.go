// Package live lets a caller that has no task file yet work one verified action at a time, and
// keep what passed as a task. The command line, the MCP server and explore all send it Commands.
package live

import (
	"os"

	"webworks/internal/step"
	"webworks/runner"
	"webworks/schema"
)

// Verb is what a Command does.
type Verb string

// The verbs. Confirm repeats, with consent, the action that waits for it. Lock gives a goal that has
// no condition one that does not hold yet.
const (
	Open       Verb = "open"
	Snapshot   Verb = "snapshot"
	Act        Verb = "act"
	Confirm    Verb = "confirm"
	Lock       Verb = "lock"
	Read       Verb = "read"
	Check      Verb = "check"
	Locate     Verb = "locate"
	Describe   Verb = "describe"
	Screenshot Verb = "screenshot"
	State      Verb = "state"
	Save       Verb = "save"
	Close      Verb = "close"
)

// DefaultSession is the session of a Command that names none.
const DefaultSession = "default"

// Command is one call on a live session. Each verb reads only its own fields.
type Command struct {
	Verb    Verb
	Session string `json:",omitempty"`

	// URL, Goal, Allow, Settings and Machine belong to open. Its Verify is the goal's condition.
	URL, Goal string          `json:",omitempty"`
	Allow     []string        `json:",omitempty"`
	Settings  runner.Settings `json:",omitzero"`
	Machine   runner.Machine  `json:",omitzero"`
	Verify    *schema.Verify  `json:",omitempty"`

	// Step and Consent belong to act. Secrets holds the variables that any text of the command names.
	Step    *schema.Step      `json:",omitempty"`
	Consent runner.Consent    `json:",omitzero"`
	Secrets map[string]string `json:",omitempty"`

	// Selector is the subject of read, locate and describe, and the part of a snapshot.
	Selector string `json:",omitempty"`
	// What is text, value, attribute, title, url or result, and Name the attribute's.
	What, Name string `json:",omitempty"`

	Interactive, Diff bool           `json:",omitempty"`
	MaxBytes, Page    int            `json:",omitempty"`
	Mechanism         step.Mechanism `json:",omitempty"`

	// File is written by screenshot, save and state, or with Restore read by state.
	File    string   `json:",omitempty"`
	Mask    []string `json:",omitempty"`
	Restore bool     `json:",omitempty"`
	// Force lets save replace a file, and close give up on the goal.
	Force bool `json:",omitempty"`
}

// Variables returns the names of the environment variables that the command refers to.
func (c *Command) Variables() (names []string) {
	task := schema.NewTask("", c.URL)
	task.Steps = []schema.Step{{Verify: c.Verify}}
	if c.Step != nil {
		task.Steps = append(task.Steps, *c.Step)
	}
	for _, ref := range task.Refs() {
		if ref.Kind == "env" || ref.Kind == "totp" {
			names = append(names, ref.Name)
		}
	}
	return names
}

// UseEnvironment fills in Secrets, Machine and Mechanism from this process's environment.
func (c *Command) UseEnvironment() {
	c.Secrets = map[string]string{}
	for _, name := range c.Variables() {
		c.Secrets[name] = os.Getenv(name)
	}
	c.Machine, c.Mechanism = runner.ThisMachine(), step.Mechanism(os.Getenv("WEBWORKS_SNAPSHOT"))
}
