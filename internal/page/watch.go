package page

import (
	"cmp"
	"slices"
	"sync/atomic"
	"time"

	"webworks/internal/browser"
	"webworks/schema"
)

// The causes of a request other than a step. A step's is its epoch, above 0; 0 is unknown.
const (
	CauseBackground = -1
	CausePerson     = -2
	CauseLoad       = -3
)

// echoWindow is how soon after the input a change in another frame counts as its response.
const echoWindow = 250 * time.Millisecond

var lastEpoch atomic.Int64

// Plan is what a step expects of the browser.
type Plan struct {
	Dialog *schema.Dialog
	// Download saves what the browser would show, such as a PDF.
	Download bool
	// Person leaves dialogs to someone at the window.
	Person bool
}

// Watch records what happens in a context from the beginning of one step to that of the next.
type Watch struct {
	// Epoch is the step's number, by which the page's tracer names it as a cause.
	Epoch int

	context    *Context
	plan       Plan
	sent       bool
	receivedAt time.Time
	seen       Activity
	requests   []*request
	downloads  []*Download
	// consent, if set, rules on a dialog that the plan would accept.
	consent func(message string) error
	// toldBlocked is the stopped address that a step has been told of.
	toldBlocked string
	// followed is the frame, other than the top one, that a link or form led on.
	followed browser.FrameID
}

// Activity is what a Watch has seen.
type Activity struct {
	// Received says that the target got the input; Missed, that input was swallowed before it
	// landed on something else.
	Received bool
	Missed   *Miss
	// Response names the first thing that the input caused.
	Response string
	// Changed says that the page's own code changed the document, and Reacted that it did that or sent a request.
	Changed   bool
	Reacted   bool
	Stored    bool
	Socket    bool
	Navigated bool
	// Typed says that the input changed a field, and Reset that the page's own code then set one.
	Typed, Reset bool
	// Entry is what the target held at its last input event.
	Entry *string
	// Invalid is the browser's reason for not sending a form.
	Invalid string
	// Blocked is an address that the allowlist stopped.
	Blocked   string
	Dialogs   []Dialog
	Requests  []Request
	Downloads []Download
	Chooser   *Chooser
	// Framed is the document that a link or form asked for in a frame.
	Framed *Request
	// BeforeWrite is how the page stood as the step's first write was sent.
	BeforeWrite *Complaints
	// Opening says that a tab was asked for, and has yet to appear.
	Opening bool
}

// Miss is input that did not reach its target.
type Miss struct {
	// On is what it would have landed on; empty where the target itself had changed.
	On string
	// Partly says that the target got its beginning.
	Partly bool
}

// signal is a fact that the page script sends unasked.
type signal struct {
	Kind, What, On, Method, URL string
	Epoch                       int
	Direct, Own, Partly         bool
	Fields                      []schema.DraftField
	Changed                     []ChangedValue
	Complaints                  *Complaints
	// Spent is the milliseconds that a long look has taken since it last said so.
	Spent float64
	// The rest is of a request. js/main/requests.js describes it.
	ID, Size                            int64
	Owner                               int
	File                                string
	Submits, Repeats, Observed, Awaited bool
	// Closed says that a socket had been closed, so that the browser dropped its message.
	Closed bool
}

// writer is the epoch of the step to which a write belongs.
func (s signal) writer() int { return cmp.Or(s.Owner, s.Epoch) }

// ChangedValue is a field that no longer holds what a step entered, or has not taken it.
type ChangedValue struct {
	Step, Label, Entered, Now string
	// Invalid says that the field still shows the value, and that the page has marked it invalid.
	Invalid bool
}

// FocusEntered is the response where the focus entered a field, and nothing else happened.
const FocusEntered = "the focus entered a field"

var responseNames = map[string]string{
	"document": "the document changed",
	"field":    "a field changed",
	"input":    "a field changed",
	"browser":  "a request to the browser, as to print or for a permission",
	"storage":  "the storage changed",
	"request":  "a request",
	"scroll":   "the page scrolled",
	"focus":    FocusEntered,
}

// Begin starts to watch for a new step.
func (c *Context) Begin(plan Plan) *Watch {
	defer c.lock()()
	c.opening = nil
	last := c.step
	c.step = &Watch{Epoch: int(lastEpoch.Add(1)), context: c, plan: plan}
	if plan.Person {
		c.presumedCause = CausePerson
	}
	// A page may try to leave just as a step ends, and the next one must then say so.
	if last.seen.Blocked != last.toldBlocked {
		c.step.seen.Blocked, last.toldBlocked = last.seen.Blocked, last.seen.Blocked
	}
	return c.step
}

// Blocked returns the address that the allowlist stopped, if any. A later step is not told of it again.
func (w *Watch) Blocked() string {
	defer w.context.lock()()
	w.toldBlocked = w.seen.Blocked
	return w.seen.Blocked
}

// ForgetBlocked keeps what the allowlist stopped while no step ran from being put down to the next.
func (c *Context) ForgetBlocked() {
	defer c.lock()()
	c.step.toldBlocked = c.step.seen.Blocked
}

// Resume goes on watching for a step that another one came between.
func (w *Watch) Resume() {
	defer w.context.lock()()
	w.context.step = w
}

// Sending marks the moment of the input: only what follows it can be a response.
func (w *Watch) Sending() {
	defer w.context.lock()()
	w.sent, w.context.presumedCause = true, w.Epoch
	w.seen.Received, w.seen.Missed, w.seen.Invalid, w.seen.Chooser = false, nil, "", nil
}

// Activity returns what has happened so far.
func (w *Watch) Activity() Activity {
	defer w.context.lock()()
	a := w.seen
	a.Dialogs = slices.Clone(a.Dialogs)
	a.Opening = w.sent && len(w.context.opening) > 0
	for _, r := range w.requests {
		a.Requests = append(a.Requests, r.now())
		if r.Document && r.frame == w.followed {
			a.Framed = new(r.Request)
		}
	}
	for _, d := range w.downloads {
		a.Downloads = append(a.Downloads, *d)
	}
	return a
}

func (w *Watch) respond(what string) {
	if w.sent && w.seen.Response == "" {
		w.seen.Response = what
	}
}

func (t *Tab) onSignal(s signal) {
	switch s.Kind {
	case "request":
		const keep = 64 // Some are never reported, such as those that a content policy refuses.
		t.announced = append(t.announced[max(0, len(t.announced)-keep):], t.context.traces.add(s))
	case "before":
		t.beforeWrite = s.Complaints
	case "working":
		t.context.noteWork(s.Spent)
	case "form":
		t.form, t.formBy, t.formAt = &s, s.writer(), time.Now()
	case "socket":
		message := &Write{Method: "SOCKET", URL: s.URL, PageURL: t.main.url, Cause: s.writer(), Direct: s.Direct}
		if s.Closed {
			message.answer.Failure = "the socket was closed"
		}
		t.context.life.Go(func() { t.context.options.Gate.Sent(message) })
	case "awaited", "heeded":
		t.context.traces.note(s)
	}
	if w := t.context.step; w.sent && s.Epoch == w.Epoch {
		w.record(s)
	}
}

func (w *Watch) record(s signal) {
	switch s.Kind {
	case "received":
		w.seen.Received, w.receivedAt = true, time.Now()
	case "missed":
		w.seen.Missed = &Miss{On: s.On, Partly: s.Partly}
	case "entry":
		w.seen.Entry = &s.What
	case "before":
		w.seen.BeforeWrite = cmp.Or(w.seen.BeforeWrite, s.Complaints)
	case "invalid":
		if w.seen.Invalid == "" {
			w.seen.Invalid = s.On
		}
	case "response":
		w.seen.Changed = w.seen.Changed || s.What == "document"
		w.seen.Reacted = w.seen.Reacted || w.seen.Changed
		w.seen.Typed = w.seen.Typed || s.What == "input"
		w.seen.Reset = w.seen.Reset || s.What == "field"
		w.seen.Stored = w.seen.Stored || s.What == "storage"
		w.respond(responseNames[s.What])
	case "echo":
		if w.seen.Received && time.Since(w.receivedAt) < echoWindow {
			w.respond(responseNames[s.What])
		}
	case "request":
		w.seen.Reacted = true
		if s.Direct {
			w.respond("a request")
		}
	case "socket":
		w.seen.Socket = true
		if s.Direct {
			w.respond("a socket message")
		}
	}
}
