package step

import (
	"slices"
	"time"

	"webworks/internal/effect"
	"webworks/internal/page"
	"webworks/internal/page/script"
	"webworks/internal/step/failure"
	"webworks/internal/step/verify"
	"webworks/schema"
)

const (
	// A timer that is further off than farthestTimer ends a session or refreshes a page, and sends nothing for a step.
	farthestTimer = time.Minute
	// countdownLimit is how long a timer that repeats itself is taken for a countdown.
	countdownLimit = 11 * time.Second
	// continuationDelay is the longest timer, in milliseconds, that is taken for a pause between two writes.
	continuationDelay = 1000
)

// timersOf sums up what a step has put off: the time until its next single timer, or -1, and whether one repeats itself.
func timersOf(work script.Work, epoch int) (next time.Duration, repeats bool) {
	next = -1
	for _, t := range work.Timers {
		due := max(0, time.Duration(t.Due*float64(time.Millisecond)))
		switch {
		case t.Epoch != epoch || due > farthestTimer:
		case t.Repeats:
			repeats = true
		case next < 0 || due < next:
			next = due
		}
	}
	return next, repeats
}

// continuesSoon reports whether all that an answer has led to is a short timer. That answer may have been a token,
// with the write itself still to come. A message's timer comes with a change to the page.
func continuesSoon(work script.Work, epoch int) bool {
	return slices.ContainsFunc(work.Timers, func(t script.Timer) bool {
		return t.Epoch == epoch && t.Answered && !t.Heeded && !t.Repeats && t.Due <= continuationDelay
	})
}

// putOff waits for the write of a side effect that the page holds back, as it does to offer an Undo.
// Once the step has sent one, its timers hide a message or poll, and cost no wait.
type putOff struct{ waited bool }

// check fails with errUnsettled while such a write may still come.
func (p *putOff) check(a *attempt, f *verify.Facts, exchanges []effect.Exchange) error {
	// A write whose answer no code waits for may be the site's own telemetry. Its success leaves the
	// timers to awaitEarlier, but its failure is not the step's last word.
	sent := slices.ContainsFunc(exchanges, func(x effect.Exchange) bool {
		return x.Matters() || !x.ThirdParty && (!x.Ended || x.Status > 0 && x.Status < 400)
	})
	if sent && p.waited {
		p.waited = false
		a.timer.renew()
	}
	if a.effectClass() == "" || sent && !continuesSoon(f.Work, a.job.watch.Epoch) {
		return nil
	} else if sent {
		return errUnsettled
	}
	next, repeats := timersOf(f.Work, a.job.watch.Epoch)
	// An offer to undo may end by an animation or a worker's timer, which no timer of the page shows.
	counts, silent := repeats || a.job.input.undoable, isSilent(f.Activity)
	switch room := a.timer.longest() - a.timer.elapsed(); {
	case next >= 0 && next < room, counts && silent && room > 0 && a.timer.elapsed() < countdownLimit:
		p.waited = true
		a.timer.noteLoading()
		return errUnsettled
	case next >= 0 && silent:
		return failure.Final(schema.Timeout, "nothing has been sent yet, and the page has a timer that is due in %s, "+
			"which is past the step's time. Raise its timeout_ms", next.Round(100*time.Millisecond))
	case f.Work.Requests > 0 && !a.expired():
		// The write may be waiting for a token.
		return errUnsettled
	}
	return nil
}

// isSilent reports whether a step has asked the server for nothing, and stored nothing.
func isSilent(activity page.Activity) bool {
	return !activity.Stored && !slices.ContainsFunc(activity.Requests, func(r page.Request) bool { return r.Own })
}
