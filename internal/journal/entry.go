// Package journal is what a run has on record: the entries, what they add up to, and the sealing of their secrets.
// It touches neither a browser nor a disk; a checkpoint.Journal stores the bytes.
package journal

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"time"

	"webworks/checkpoint"
	"webworks/internal/effect"
	"webworks/internal/safety"
	"webworks/internal/storage"
	"webworks/schema"
)

// Format is the version of the records.
const Format = 1

// Entry is one record. Its members are applied in the order of their fields.
type Entry struct {
	Begin  *Begin         `json:"begin,omitempty"`
	Call   *Call          `json:"call,omitempty"`
	Answer *Answer        `json:"answer,omitempty"`
	Intent *effect.Intent `json:"intent,omitempty"`
	// Withdraw is the key of an intent that is taken back.
	Withdraw string `json:"withdraw,omitempty"`
	// Receipts are the answers to a step's writes, and Reopen the key of a step whose late write was refused.
	Receipts *effect.Answers `json:"receipts,omitempty"`
	Reopen   string          `json:"reopen,omitempty"`
	Rewind   *Rewind         `json:"rewind,omitempty"`
	Retry    *Retry          `json:"retry,omitempty"`
	Refusal  *Refusal        `json:"refusal,omitempty"`
	Step     *Step           `json:"step,omitempty"`
	Anchor   *Anchor         `json:"anchor,omitempty"`
	// Latest is the browser's state when a command ended.
	Latest *storage.State `json:"latest,omitempty"`
	End    *End           `json:"end,omitempty"`
}

// Begin is the first entry of a run.
type Begin struct {
	Format int       `json:"format"`
	RunID  string    `json:"run_id"`
	TaskID string    `json:"task_id"`
	At     time.Time `json:"at"`
	// Start is the hash of the first address.
	Start string `json:"start"`
	// Adopted says that another tool took the first steps, with unknown side effects.
	Adopted bool `json:"adopted,omitempty"`
	// Drafts were shown before an edit made the run start again.
	Drafts map[string]*Question `json:"drafts,omitempty"`
}

// Call begins a command, and holds enough of the task to report on the run without it.
type Call struct {
	Settings Settings `json:"settings"`
	// Source is the task, where it came from no file.
	Source   json.RawMessage `json:"source,omitempty"`
	Plan     []PlannedStep   `json:"plan"`
	Criteria []string        `json:"criteria,omitempty"`
	Output   schema.Output   `json:"output"`
	Goal     safety.Goal     `json:"goal"`
	ByUser   bool            `json:"by_user,omitempty"`
}

// PlannedStep is one of the task's own steps.
type PlannedStep struct {
	ID     string        `json:"id"`
	Action schema.Action `json:"action"`
}

// Settings are what a run remembers of its request. runner.Settings documents its fields.
type Settings struct {
	Path       string            `json:"path,omitempty"`
	Vars       map[string]string `json:"vars,omitempty"`
	Profile    schema.Profile    `json:"profile,omitempty"`
	Capture    string            `json:"capture,omitempty"`
	Headless   *bool             `json:"headless,omitempty"`
	CDP        string            `json:"cdp,omitempty"`
	StateFile  string            `json:"state_file,omitempty"`
	Unattended bool              `json:"unattended,omitempty"`
	Login      string            `json:"login,omitempty"`
	Confine    *Confinement      `json:"confine,omitempty"`
}

// Confinement limits what a task can reach. runner.Confinement documents its fields.
type Confinement struct {
	Env    []string `json:"env,omitempty"`
	Script bool     `json:"script,omitempty"`
}

// Answer is the caller's reply to a blocker.
type Answer struct {
	Key  string `json:"key"`
	Hash string `json:"hash,omitempty"`
	Pick *Pick  `json:"pick,omitempty"`
	// Done is the caller's word that a side effect in doubt has happened.
	Done bool `json:"done,omitempty"`
	// Text is how the run's history tells of it.
	Text string `json:"text"`
}

// Pick is the element, the option or the reply to a dialog that an answer chooses.
type Pick struct {
	// Selectors replace the step's own.
	Selectors []string `json:"selectors,omitempty"`
	// Label is the element's description. Index is its place among Of matches, for twins that share one.
	Label  string         `json:"label,omitempty"`
	Index  int            `json:"index,omitempty"`
	Of     int            `json:"of,omitempty"`
	Option *Option        `json:"option,omitempty"`
	Dialog *schema.Dialog `json:"dialog,omitempty"`
}

// Option is one option of a select.
type Option struct {
	Value string `json:"value"`
	Label string `json:"label"`
}

// The parents of the steps that stand outside the run's order.
const (
	SetupParent        = "setup"
	InterruptionParent = "interruptions"
)

// Step is a step that has ended for good.
type Step struct {
	Key  string `json:"key"`
	Hash string `json:"hash"`
	// Parent is SetupParent, InterruptionParent, or the key with which the step's container was entered.
	Parent   string            `json:"parent,omitempty"`
	Result   schema.StepResult `json:"result"`
	Data     *schema.Datum     `json:"data,omitempty"`
	Warnings []string          `json:"warnings,omitempty"`
	URL      string            `json:"url,omitempty"`
	// Round names the round that it begins or ends, if it is not a step of its own.
	Round string `json:"round,omitempty"`
	// Retry is set where it ends an item that has failed, and Refused has the keys of that item's refused steps.
	Retry   *Retry   `json:"retry,omitempty"`
	Refused []string `json:"refused,omitempty"`
	// Shared says that its data counts as the task's, although it is nested.
	Shared bool `json:"shared,omitempty"`
	// Stored says that it changed the page's storage, and Password that it typed one.
	Stored   bool `json:"stored,omitempty"`
	Password bool `json:"password,omitempty"`
}

// Anchor is a point from which the page can be rebuilt: restore State, open the tabs, replay
// Replay as far as it goes, and then each step since.
type Anchor struct {
	// Tabs are addresses; an empty one is a page that only a side effect could bring back.
	Tabs    []string `json:"tabs"`
	Current int      `json:"current,omitempty"`
	// Earlier holds, for each tab, the addresses that back leads to.
	Earlier [][]string    `json:"earlier,omitempty"`
	State   storage.State `json:"state"`
	// StateDropped says that State is empty because the journal has been compacted.
	StateDropped bool `json:"state_dropped,omitempty"`
	// Replay are steps in the same document before a write; Entered, those whose values must be back.
	Replay  []string `json:"replay,omitempty"`
	Entered []string `json:"entered,omitempty"`
	// Unsafe are addresses that a side effect led to directly, so that opening them could repeat it.
	Unsafe []string `json:"unsafe,omitempty"`
	// Partial says that a write has changed the document, which loading it anew may not show.
	Partial bool `json:"partial,omitempty"`
	// Wall says that the page asks to sign in.
	Wall bool `json:"wall,omitempty"`
}

// End is how a command ended.
type End struct {
	Outcome schema.Outcome  `json:"outcome"`
	Error   string          `json:"error,omitempty"`
	Blocker *schema.Blocker `json:"blocker,omitempty"`
	// Question is set where the blocker is about a step.
	Question *Question `json:"question,omitempty"`
	// Step is the result of the step that it stopped at.
	Step *schema.StepResult `json:"step,omitempty"`
	// ListsItems says that every step has ended, and that the blocker lists the failed items.
	ListsItems bool `json:"lists_items,omitempty"`
	// Counts says that it counts towards an escalation.
	Counts        bool                     `json:"counts,omitempty"`
	URL           string                   `json:"url,omitempty"`
	Understanding *schema.Understanding    `json:"understanding,omitempty"`
	Pages         []schema.Understanding   `json:"pages,omitempty"`
	Criteria      []schema.CriterionResult `json:"criteria,omitempty"`
	Warnings      []string                 `json:"warnings,omitempty"`
	Screenshot    string                   `json:"screenshot,omitempty"`
	DOMSnapshot   string                   `json:"dom_snapshot,omitempty"`
}

// Question is what an answer to a blocker refers to.
type Question struct {
	Key      string          `json:"key"`
	StepID   string          `json:"step_id"`
	Hash     string          `json:"hash"`
	Category schema.Category `json:"category"`
	// Picks stand behind the blocker's options.
	Picks []Pick `json:"picks,omitempty"`
	// Draft is the hash of the draft that was shown.
	Draft string `json:"draft,omitempty"`
	// Shown is that draft, with its secrets masked.
	Shown *schema.Draft `json:"shown,omitempty"`
	// Ask is the name of the secret that is missing.
	Ask string `json:"ask,omitempty"`
}

// Is reports whether there is a question, and whether it is of this category and about this key.
func (q *Question) Is(key string, category schema.Category) bool {
	return q != nil && q.Key == key && q.Category == category
}

// Decode reads the records of the journal with this name. Their secrets stay sealed.
func Decode(name string, records [][]byte) ([]Entry, error) {
	entries := make([]Entry, len(records))
	for i, record := range records {
		err := json.Unmarshal(record, &entries[i])
		switch begin := entries[0].Begin; {
		case begin != nil && begin.Format > Format:
			return nil, &checkpoint.NewerError{Path: name, Version: begin.Format}
		case err != nil || begin == nil:
			return nil, &checkpoint.DamagedError{Path: name, Reason: fmt.Sprintf("record %d cannot be read", i+1)}
		}
	}
	return entries, nil
}

// Hash identifies a value without keeping it. Records and file names hold its results, so it must not change.
func Hash(value any) string {
	data, _ := json.Marshal(value) // Only plain data is hashed.
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:8])
}
