// Package step makes one attempt at one step: it finds the target, acts, and collects evidence.
package step

import (
	"cmp"
	"net/http"
	"net/url"
	"strings"
	"time"

	"webworks/internal/browser"
	"webworks/internal/effect"
	"webworks/internal/gate"
	"webworks/internal/page"
	"webworks/internal/step/locate"
	"webworks/schema"
)

// Job is a step, and what its attempts have done so far. That memory is why a retry, or a resume in
// the same tab, waits for late evidence where it must not act again.
type Job struct {
	// Key names the step in the run: its id, with the item where it is inside an each.
	Key string
	// Step has its references filled in.
	Step schema.Step
	// Effect is the step's entry in the ledger. A job with none is a look, and can have no side effect.
	Effect *effect.Effect
	// Secret says that the step's value holds one.
	Secret bool
	// SignIn lets a form on a sign-in page be sent unasked, as setup needs.
	SignIn bool
	// Opened says that the address of a navigate step has just been opened, as start_url.
	Opened bool
	// Replayed says that the step has passed before with no side effect, and must not have one now.
	Replayed bool
	// Pick is the caller's answer to an earlier blocker of this step.
	Pick *Pick
	// Interruptions end an attempt at once where one is shown and the target is out of reach.
	Interruptions []Interruption
	// Known is the element that the step passed on in an earlier run.
	Known *Memory
	// Mender, if set, is asked for a better target where the step's own has needed help.
	Mender Mender

	// Report is what the last attempt found.
	Report Report
	// Finding is nil until a job with a Mender has found its element.
	Finding *Finding

	watch *page.Watch
	input input
	// earlier is the evidence of a finished part of the step, such as the typing of a search.
	earlier []schema.Evidence
	// fetched are the requests of the pages that an extraction has left behind.
	fetched []page.Request
	// glancing says that the job is a look that is not a step, and need not wait for a held write.
	glancing bool
	// photo is set for a screenshot that is not a step.
	photo *Photo
	// chosen are the options that a select picked.
	chosen []picked
	// script is the result of the script that an evaluate has started.
	script browser.Reply[string]
	// dropZone is the document in which a drag ends.
	dropZone *page.World
	// repeating says that the input's form was cancelled unsent, and that the page must hear it again.
	repeating bool
	healing   locate.Healing
	rest      rest
	// sender is the job as the gate knows it.
	sender *gate.Sender
}

// input is what is known of the input that a job has sent.
type input struct {
	sent bool
	at   time.Time
	// tab and document are what was shown at that moment.
	tab      *page.Tab
	document int
	url      string
	target   ready
	// heldBefore says that verify held already, and so shows nothing about the input.
	heldBefore bool
	// refusedBefore says the same of refused_if.
	refusedBefore bool
	// undoable says that the page was last seen to offer to undo it.
	undoable bool
	// took says that the control was last seen to hold what the step put in it.
	took bool
	// refusal is the browser's reason for not opening an address.
	refusal string
	// iso is the date or time that was entered in sections, in ISO form.
	iso string
}

// Report is what an attempt found. It passed where Failure is nil.
type Report struct {
	Failure  *Failure
	Evidence []schema.Evidence
	Selector *schema.SelectorUse
	// Tried says how each written selector fared.
	Tried   []Try
	Element string
	// Point is where the pointer went.
	Point    *browser.Point
	Data     *schema.Datum
	File     *schema.File
	Warnings []string
	// Writes are the receipts of what it sent.
	Writes []schema.Receipt
	// Stored says that the input changed the page's storage.
	Stored bool
	// Wrote says that a request or message that could change something has left.
	Wrote bool
	// Shifted says that Point was not where the target lay when the step began.
	Shifted bool
	// Password says that the value went into a password field.
	Password bool
}

// Sent reports whether the job's input has gone to the page.
func (j *Job) Sent() bool { return j.input.sent }

// SentFrom returns the address of the page that got the input.
func (j *Job) SentFrom() string { return j.input.url }

// declaredClass is the class that the step gives itself, if any.
func (j *Job) declaredClass() schema.Class {
	switch s := j.Step; {
	case s.SideEffect != "" && s.SideEffect != schema.NoEffect:
		return s.SideEffect
	case s.Action == schema.ActDelete && (s.SideEffect == "" || s.ConfirmBefore):
		return schema.Delete
	}
	return ""
}

// AskedFor reports whether the job's own link, GET form or address names this document, give or
// take what a server's tidying redirect changes.
func (j *Job) AskedFor(doc page.Document) bool {
	c := j.input.target.Control
	asked, err := url.Parse(cmp.Or(c.Link, j.Step.Target.URL))
	shown, noAddress := url.Parse(doc.URL)
	if c.Method == http.MethodGet || err != nil || noAddress != nil {
		return !doc.Redirected
	}
	return asked.Host != "" && strings.TrimSuffix(asked.Path, "/") == strings.TrimSuffix(shown.Path, "/") &&
		asked.RawQuery == shown.RawQuery
}

// Aimed returns what the job's input was meant for: its control's names, and the address that it opens.
func (j *Job) Aimed() (names []string, address string) {
	c := j.input.target.Control
	return c.Names, cmp.Or(c.Link, j.Step.Target.URL)
}
