package effect

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"webworks/internal/traffic"
	"webworks/schema"
)

// Socket is the method of a socket message.
const Socket = "SOCKET"

// Exchange is a write that has left, and what is known of its answer.
type Exchange struct {
	traffic.Request
	// ThirdParty says that it is telemetry, unless the page acts on its answer.
	ThirdParty bool
	// Size is about how many bytes it sends.
	Size int64
	// Ended says that nothing more will be heard of it. It then has a Status, or the browser's Failure.
	Ended   bool
	Status  int
	Failure string
	// Cancelled says that it was given up, and CutOff that this may have been the browser's doing and not the page's.
	Cancelled, CutOff bool
	// Reply is the answer's body, where that can hold a refusal, and Location where it redirects to.
	Reply, Location string
	// Awaited says that the page's code waits for the answer, and Heeded that a change or a request followed from it.
	Awaited, Heeded bool
}

// CountEnded returns how many of the exchanges have ended.
func CountEnded(exchanges []Exchange) (n int) {
	for _, x := range exchanges {
		if x.Ended {
			n++
		}
	}
	return n
}

// Evidence is what a step has seen, besides the answers to its writes.
type Evidence struct {
	// Provable says that it has a verify which did not hold before, and Proven that this holds now.
	Provable, Proven bool
	// Reloaded says that it holds in a page which was loaded after the writes, and so comes from the server.
	Reloaded bool
	// Expected is its verify.response.
	Expected *schema.ResponseCheck
	// Refusal, if set, is how the page shows that a write was refused although its status is good.
	Refusal string
	// Refutable says that the page has a way to show that, so that a good status counts only once it is at rest.
	Refutable bool
	// Entered is the text that was typed last and not sent before, if any.
	Entered string
	// Typed says that the input was typing, where a write for the whole text replaces one for a part.
	Typed bool
	// AtRest says that the page has done what it does about the answers, and Expired that the step's time is up.
	AtRest, Expired bool
	// Answers is how many writes had ended before the page was looked at. AtRest says nothing of a later one.
	Answers int
}

// Ruling says whether a step's writes arrived.
type Ruling struct {
	// Outcome is the worst of the writes', and is empty while that is not known yet.
	Outcome schema.WriteOutcome `json:"outcome"`
	Writes  []schema.Receipt    `json:"writes,omitempty"`
	// Reason says which write failed and how, or is still waited for.
	Reason string `json:"reason,omitempty"`
	// Warnings tell of failed writes that do not fail the step.
	Warnings []string `json:"-"`
}

// Failed reports whether a write was refused, or may not have arrived.
func (r Ruling) Failed() bool { return r.Outcome != "" && r.Outcome != schema.WriteAccepted }

// taken lists the writes that were, or may have been, accepted.
func (r Ruling) taken() (writes []string) {
	for _, w := range r.Writes {
		if w.Outcome != schema.WriteRefused {
			writes = append(writes, w.Method+" "+w.URL)
		}
	}
	return writes
}

// judged is an exchange with its outcome.
type judged struct {
	Exchange
	outcome schema.WriteOutcome
	reason  string
}

// judge rules on a step's writes. It passes only when all of them are accepted.
func judge(exchanges []Exchange, ev Evidence, sideEffect bool) (r Ruling) {
	ev.AtRest = ev.AtRest && ev.Answers == CountEnded(exchanges)
	var writes []judged
	for i, x := range exchanges {
		// A page whose socket is down may go on telling it of each key and click.
		if x.ThirdParty && x.ignored(ev) || x.dropped() && !sideEffect {
			continue
		}
		// A write that the page sends again is one that it cares about.
		x.Heeded = x.Heeded || slices.ContainsFunc(exchanges[:i], func(first Exchange) bool {
			return first.Heeded && !first.good() && traffic.Repeats(x.Request, first.Request)
		})
		w := x.judge(ev)
		if w.outcome != schema.WriteAccepted && x.madeGood(exchanges[i+1:], ev) {
			w.outcome = schema.WriteAccepted
		}
		w.Heeded = w.Heeded || w.outcome == schema.WriteRefused && x.oneOfSeveral(exchanges[i+1:])
		writes = append(writes, w)
	}
	if ev.Refusal != "" && len(writes) == 0 {
		return Ruling{Outcome: schema.WriteRefused, Reason: "it was refused: " + ev.Refusal}
	}
	if ev.Refusal != "" {
		refuseLast(writes, ev.Refusal)
	}
	// A write that holds what was entered is the side effect itself. No token or telemetry stands in for it.
	// Nor is one excused that the browser has cut off: the page meant it to arrive.
	excusable := func(failed judged) bool {
		return ev.Proven && !failed.CutOff && (!sideEffect || slices.ContainsFunc(writes, func(w judged) bool {
			return w.outcome == schema.WriteAccepted && (w.Carries(ev.Entered) || !failed.Carries(ev.Entered))
		}))
	}

	r.Outcome = schema.WriteAccepted
	waiting := ""
	for _, w := range writes {
		r.Writes = append(r.Writes, schema.Receipt{Method: w.Method, URL: w.URL, Status: w.Status, Outcome: w.outcome})
		switch {
		case w.outcome == schema.WriteAccepted && ev.Refutable && !ev.AtRest && !ev.Expired:
			waiting = fmt.Sprintf("the page has yet to show the answer to %s %s", w.Method, w.URL)
		case w.outcome == schema.WriteAccepted:
		case ev.Reloaded && w.outcome == schema.WriteUnknown && w.Ended:
			r.Warnings = append(r.Warnings, w.reason+", but the reloaded page shows that it arrived")
		case excusable(w) && w.ignored(ev) && (w.Ended || ev.Expired):
			r.Warnings = append(r.Warnings, w.reason+", which the page ignored")
		case !ev.Expired && (!w.Ended || !ev.AtRest || w.ignored(ev) && ev.Provable && !ev.Proven):
			waiting = w.reason
		case r.Outcome != schema.WriteUnknown:
			r.Outcome, r.Reason = w.outcome, w.reason
		}
	}
	if waiting != "" {
		r.Outcome, r.Reason, r.Warnings = "", waiting, nil
	}
	return r
}

// refuseLast marks the write that a page's complaint is about: the last whose answer it acted on.
func refuseLast(writes []judged, refusal string) {
	last := len(writes) - 1
	for i, w := range writes {
		if w.Heeded || w.Form {
			last = i
		}
	}
	if writes[last].outcome == schema.WriteAccepted {
		w := &writes[last]
		w.outcome, w.Heeded = schema.WriteRefused, true
		w.reason = fmt.Sprintf("%s %s was refused: %s", w.Method, w.URL, refusal)
	}
}

// ignored reports whether nothing follows from the answer. That is known at once where no code waits for it,
// and else only once the page has had its turn with it: a page that is merely slow ignores nothing.
func (x Exchange) ignored(ev Evidence) bool {
	return !x.Heeded && !x.Form && (!x.Awaited || x.Ended && ev.AtRest)
}

// dropped reports whether it is a message that the browser threw away, since its socket was closed.
func (x Exchange) dropped() bool { return x.Method == Socket && x.Failure != "" }

func (x Exchange) good() bool { return x.Status > 0 && x.Status < http.StatusBadRequest }

func (x Exchange) judge(ev Evidence) judged {
	ruled := func(outcome schema.WriteOutcome, how, said string) judged {
		reason := fmt.Sprintf("%s %s %s", x.Method, x.URL, how)
		if said != "" {
			reason += fmt.Sprintf(": %q", said)
		}
		return judged{x, outcome, reason}
	}
	status := strings.TrimSpace(fmt.Sprintf("status %d %s", x.Status, http.StatusText(x.Status)))
	switch {
	case x.dropped():
		x.Heeded = false
		return ruled(schema.WriteRefused, "was not sent, since "+x.Failure, "")
	case x.Method == Socket || x.expectedBy(ev.Expected):
	case !x.Ended:
		return ruled(schema.WriteUnknown, "has not been answered", "")
	case x.Status == 0:
		return ruled(schema.WriteUnknown, "got no answer ("+cmp.Or(x.Failure, "its page went away")+")", "")
	case x.Status == http.StatusRequestTimeout || x.Status >= http.StatusInternalServerError:
		return ruled(schema.WriteUnknown, "failed with "+status, traffic.Reason(x.Reply))
	case x.Status >= http.StatusBadRequest:
		return ruled(schema.WriteRefused, "was refused with "+status, traffic.Reason(x.Reply))
	case !x.Form && traffic.LeadsToSignIn(x.URL, x.Location):
		x.Heeded = true
		return ruled(schema.WriteRefused, "was sent on to a sign-in page", "")
	}
	if message, refused := traffic.GraphQLRefusal(x.Reply); refused && x.good() {
		return ruled(schema.WriteRefused, "was refused", message)
	}
	return judged{Exchange: x, outcome: schema.WriteAccepted}
}

// expectedBy reports whether a verify.response names this very status.
func (x Exchange) expectedBy(want *schema.ResponseCheck) bool {
	return want != nil && want.Status != 0 && want.Status == x.Status && strings.Contains(x.URL, want.URLContains) &&
		(want.Method == "" || strings.EqualFold(want.Method, x.Method))
}

// madeGood reports whether a later write, which was accepted, takes this one's place.
func (x Exchange) madeGood(later []Exchange, ev Evidence) bool {
	return x.Ended && slices.ContainsFunc(later, func(again Exchange) bool {
		replaces := (ev.Typed || x.Cancelled) && again.Method == x.Method && traffic.Endpoint(again.URL) == traffic.Endpoint(x.URL)
		return (replaces || traffic.Repeats(again.Request, x.Request)) && again.judge(ev).outcome == schema.WriteAccepted
	})
}

// oneOfSeveral reports whether the page has waited for it and gone on to send the next of its kind, as in a loop
// over recipients. The tracer, which sees no bodies, takes that for the same write again.
func (x Exchange) oneOfSeveral(later []Exchange) bool {
	return x.Awaited && !x.ThirdParty && slices.ContainsFunc(later, func(next Exchange) bool {
		return next.good() && next.Method == x.Method && next.URL == x.URL
	})
}

// Matters reports whether the page has shown that the write is more than a note to the site about its use.
func (x Exchange) Matters() bool {
	return x.Heeded || x.Form || x.Method == Socket || x.Awaited && !x.ThirdParty
}

// MayBeRepeated reports whether it has failed in a way after which pages try again by themselves.
func (x Exchange) MayBeRepeated() bool {
	const pageExpired = 419
	again := []int{0, http.StatusUnauthorized, http.StatusForbidden, http.StatusRequestTimeout, pageExpired, http.StatusTooManyRequests}
	return x.Ended && x.Awaited && (slices.Contains(again, x.Status) || x.Status >= http.StatusInternalServerError)
}
