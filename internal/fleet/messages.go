package fleet

import (
	"encoding/json"
	"time"

	"go.temporal.io/sdk/converter"

	"webworks/schema"
)

// Waiting runs hold these names and types in their histories, so they can only be added to.
// There an invocation is called a turn.
const (
	runWorkflowName   = "webworks-run"
	batchWorkflowName = "webworks-batch"
	keyWorkflowName   = "webworks-key"
	itemsWorkflowName = "webworks-items"
	invokeActivity    = "webworks-invoke"
	claimUpdate       = "claim"
	writeUpdate       = "write"
	resumeSignal      = "resume"
	reportQuery       = "report"
	standingMemo      = "standing"

	// fencedError is the type of the refusal to an attempt that another has followed.
	fencedError = "fenced"
	// busyError is the type of the refusal to a run that asks for items which another one has.
	busyError = "busy"
	// messageFormat is the version of the types below.
	messageFormat = 1
)

// order is what is submitted: a task for one set of variables.
type order struct {
	Task json.RawMessage `json:"task"`
	// Seconds is the task's time limit.
	Seconds int               `json:"seconds"`
	Vars    map[string]string `json:"vars,omitempty"`
	// Files are those that the task reads, by their paths.
	Files   map[string][]byte `json:"files,omitempty"`
	Login   string            `json:"login,omitempty"`
	Profile schema.Profile    `json:"profile,omitempty"`
	Capture string            `json:"capture,omitempty"`
}

// call is what the caller says for one invocation.
type call struct {
	Confirm []string `json:"confirm,omitempty"`
	Answer  string   `json:"answer,omitempty"`
	ByUser  bool     `json:"by_user,omitempty"`
	Decline bool     `json:"decline,omitempty"`
	// Mended, if set, has a task that takes the place of the order's.
	Mended *order `json:"mended,omitempty"`
}

// state is all that a run is. It is the workflow's argument, also where that continues as new.
type state struct {
	Format  int               `json:"format"`
	Order   order             `json:"order"`
	Call    call              `json:"call"`
	Records []json.RawMessage `json:"records,omitempty"`
	// Invocation counts the activities, each of which has attempts.
	Invocation int `json:"turn"`
	// Epoch counts the claims, and Owned says that the last has not ended in good order.
	Epoch int     `json:"epoch"`
	Owned bool    `json:"owned,omitempty"`
	Last  *ending `json:"last,omitempty"`
}

// invocation is the activity's argument.
type invocation struct {
	Number int   `json:"number"`
	Order  order `json:"order"`
}

type claim struct {
	Invocation int `json:"turn"`
	Attempt    int `json:"attempt"`
}

type grant struct {
	Epoch   int               `json:"epoch"`
	Call    call              `json:"call"`
	Records []json.RawMessage `json:"records,omitempty"`
	// Contested says that the last owner may not know that it has lost the run.
	Contested bool `json:"contested,omitempty"`
}

// write keeps the first records, and puts others after them.
type write struct {
	Epoch   int               `json:"epoch"`
	Keep    int               `json:"keep"`
	Records []json.RawMessage `json:"records,omitempty"`
	// Drafted says that the records end in a draft.
	Drafted bool `json:"drafted,omitempty"`
}

type receipt struct {
	// Yield asks the owner to stop after its step, so that the history can start anew.
	Yield bool `json:"yield,omitempty"`
}

// standing is a run in a few words. As a memo, it can be read while no worker runs.
type standing struct {
	Invocation int             `json:"turn"`
	Outcome    schema.Outcome  `json:"outcome"`
	Category   schema.Category `json:"category,omitempty"`
	Step       string          `json:"step,omitempty"`
}

// ending is how an invocation ended.
type ending struct {
	standing
	// Result is a schema.Result, and Output the task's schema.Output.
	Result json.RawMessage `json:"result,omitempty"`
	Output json.RawMessage `json:"output,omitempty"`
	// Failure is set in their place where no attempt came to an end.
	Failure string `json:"failure,omitempty"`
	// Refusal is the result of a later invocation that was refused as invalid.
	Refusal json.RawMessage `json:"refusal,omitempty"`
}

// resumption answers the blocker with which an invocation ended, and no later one.
type resumption struct {
	Invocation int  `json:"turn"`
	Call       call `json:"call"`
}

// batch lists the runs of a file of rows.
type batch struct {
	Format int           `json:"format"`
	TaskID string        `json:"task_id"`
	Output schema.Format `json:"output,omitempty"`
	Rows   []member      `json:"rows"`
	// Stored, if set, stands for a long list, and is its key in the bucket.
	Stored *converter.StorageDriverClaim `json:"stored,omitempty"`
}

type member struct {
	ID   string `json:"id"`
	Key  string `json:"key,omitempty"`
	Line int    `json:"line"`
}

// doneItems is a task's record of done items. It is its workflow's argument, also where that continues as new.
type doneItems struct {
	Format  int               `json:"format"`
	Records []json.RawMessage `json:"records,omitempty"`
	// Holder is the id of the run that has the record until HeldUntil, and Epoch counts the claims to it.
	Holder    string    `json:"holder,omitempty"`
	HeldUntil time.Time `json:"held_until,omitzero"`
	Epoch     int       `json:"epoch"`
}

// itemsWrite adds records to a task's record of done items. With Release, it gives the record up.
type itemsWrite struct {
	Epoch   int               `json:"epoch"`
	Records []json.RawMessage `json:"records,omitempty"`
	Release bool              `json:"release,omitempty"`
}
