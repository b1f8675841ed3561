package page

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"webworks/internal/browser"
)

const maxThrown = 3

// Work is the time that the page script has spent on long looks, and when it last said so.
type Work struct {
	Spent time.Duration
	At    time.Time
}

// OwnWork returns the work of the page script in all tabs so far.
func (c *Context) OwnWork() Work {
	defer c.lock()()
	return c.work
}

func (c *Context) noteWork(milliseconds float64) {
	c.work = Work{c.work.Spent + time.Duration(milliseconds*float64(time.Millisecond)), time.Now()}
}

// Fetching reports whether the tab waits for a document, for code or for data.
func (t *Tab) Fetching() bool {
	defer t.lock()()
	for _, r := range t.requests {
		if !r.Done && !r.Passive {
			return true
		}
	}
	return t.loading != nil
}

// Thrown returns the latest errors that nothing caught in the tab's document. Nothing in them is masked.
func (t *Tab) Thrown() []string {
	defer t.lock()()
	return slices.Clone(t.thrown)
}

// lostRequest matches the error of a script whose request got no answer.
var lostRequest = regexp.MustCompile(`(?i)^Uncaught \(in promise\) .*(failed to fetch|network error|request aborted)`)

// isOfDroppedWrite reports whether the page throws only because the gate has dropped its write, which is not a fault
// of the page. Each such write excuses one error.
func (c *Context) isOfDroppedWrite(e browser.Logged) bool {
	if !e.Thrown || c.droppedWrites.Load() == 0 || !lostRequest.MatchString(e.Text) {
		return false
	}
	c.droppedWrites.Add(-1)
	return true
}

func (t *Tab) noteThrown(text string) {
	text, _, _ = strings.Cut(text, "\n    at ")
	if !slices.Contains(t.thrown, text) {
		t.thrown = append(t.thrown[max(0, len(t.thrown)-maxThrown+1):], text)
	}
}
