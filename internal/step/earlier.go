package step

import (
	"errors"
	"slices"
	"time"

	"webworks/internal/action"
	"webworks/internal/effect"
	"webworks/internal/gate"
	"webworks/internal/page"
	"webworks/internal/page/script"
	"webworks/internal/step/failure"
	"webworks/internal/step/frames"
	"webworks/schema"
)

// rememberedEarlier bounds the jobs whose timers are kept in mind, on a page that is never left.
const rememberedEarlier = 200

// noteEarlier keeps in mind a step that has passed and may yet send something: a side effect, an edit, input
// that the page offers to undo, or any input that follows an edit which nothing has sent so far.
func (p *Page) noteEarlier(job *Job) {
	traits, world := action.Of(job.Step.Action), job.input.target.World
	if world == nil {
		return
	}
	edits := traits.Control != "" || job.Step.Action == schema.ActPress
	if slices.ContainsFunc(job.sender.Exchanges(), effect.Exchange.Matters) {
		p.unsent, p.typed = nil, nil
	} else if edits {
		p.unsent = world
	}
	if traits.TypesText {
		p.typed = job
	}
	maySend := edits || job.Effect.Status().Class != "" || job.input.undoable || p.unsent == world
	if maySend && !slices.Contains(p.earlier, job) {
		p.earlier = append(p.earlier[max(0, len(p.earlier)-rememberedEarlier):], job)
	}
}

// sentInPart reports whether a job typed into a document whose latest text is in no write so far. A throttled
// save sends the first keys, or the first field, at once, and the rest by a timer of that first step.
func (p *Page) sentInPart(job *Job) bool {
	last := p.typed
	if last == nil || !action.Of(job.Step.Action).TypesText || last.input.target.World != job.input.target.World {
		return false
	}
	carries := func(x effect.Exchange) bool { return x.Method == effect.Socket || x.Carries(last.Step.Value.Text()) }
	sentIt := func(other *Job) bool { return slices.ContainsFunc(other.sender.Exchanges(), carries) }
	return !slices.ContainsFunc(p.earlier, sentIt)
}

// awaitEarlier waits until what earlier input has put off has gone, and has its receipt. leaving says
// that the page is about to be given up. The time is not the step's own. Where it had to wait, it
// fails with a failure that only asks for another look, since the page may have changed.
func awaitEarlier(a *attempt, leaving bool) error {
	w := earlierWait{a: a, leaving: leaving, began: a.timer.elapsed(), since: map[*gate.Sender]time.Duration{}}
	if err := w.look(); !errors.Is(err, errUnsettled) {
		return err
	}
	const room = time.Hour // Each thing that is waited for has a limit of its own.
	a.timer.Extend(room)
	err := a.until(w.look)
	a.timer.Extend(a.timer.elapsed() - w.began - room)
	if err != nil {
		return err
	}
	again := failure.New(schema.Timeout, "the page was still sending the delayed writes of earlier steps")
	again.Hurry = true
	return again
}

type earlierWait struct {
	a       *attempt
	leaving bool
	// began is when the wait began, and since when each sender was first seen to have a write on its way.
	began time.Duration
	since map[*gate.Sender]time.Duration
	// document is the one that a late form was last seen to have led to, and shownAt when it was first seen.
	document int
	shownAt  time.Duration
	// work is what each document has pending, at the present look.
	work map[*page.World]script.Work
}

func (w *earlierWait) look() error {
	p, waiting := w.a.page, false
	w.work = map[*page.World]script.Work{}
	// A form that a timer has sent is on its way, and its page answers nothing in the meantime.
	if w.loads() {
		return errUnsettled
	}
	var kept []*Job
	for _, job := range p.earlier {
		sends, keep, err := w.mayStillSend(job)
		if err != nil {
			return err
		}
		if waiting = waiting || sends; keep {
			kept = append(kept, job)
		}
	}
	p.earlier = kept
	if w.loads() {
		return errUnsettled
	}
	waiting = waiting || w.a.timer.elapsed()-w.began < loadingTimeout && p.Context.Approaching()
	for _, s := range p.gate.Unsettled() {
		if s == w.a.job.sender {
			continue
		}
		ruling, err := w.rule(s)
		for _, warning := range ruling.Warnings {
			w.a.warn("%s, after step %s", warning, s.Effect.Key)
		}
		if err != nil {
			return err
		} else if ruling.Failed() {
			return writeFailed(w.a, s.Effect, ruling)
		}
		waiting = waiting || ruling.Outcome == ""
	}
	if waiting {
		return errUnsettled
	}
	return nil
}

func (w *earlierWait) loads() bool {
	p := w.a.page
	tab, err := p.Context.Tab()
	expected := len(p.earlier)+len(p.gate.Unsettled()) > 0 && w.a.timer.elapsed()-w.began < loadingTimeout
	return expected && err == nil && tab.Document().Loading != ""
}

// asks reports whether a step's code is in the middle of a request.
func (w *earlierWait) asks(work script.Work, epoch int) bool {
	return slices.Contains(work.Asking, epoch) || w.a.page.Context.Submitting(epoch)
}

// workIn asks a document what it has pending, once in a look. One that is gone has nothing.
func (w *earlierWait) workIn(world *page.World) (script.Work, error) {
	work, asked := w.work[world]
	if asked || world == nil || !world.Live() {
		return work, nil
	}
	o, err := script.Observe(w.a.ctx, world, script.ObserveRequest{})
	if frames.Gone(err) {
		err = nil
	}
	w.work[world] = o.Work
	return o.Work, err
}

// mayStillSend reports whether a job is to be waited for now, and whether it is to be kept in mind.
func (w *earlierWait) mayStillSend(job *Job) (sends, keep bool, err error) {
	exchanges, world := job.sender.Exchanges(), job.input.target.World
	sent := slices.ContainsFunc(exchanges, effect.Exchange.Matters)
	if !world.Live() || job.watch == nil || sent && !w.a.page.sentInPart(job) {
		return false, false, nil
	}
	// What it has sent may be all that it will. Only where the page is given up is that worth a wait.
	if !w.leaving && slices.ContainsFunc(exchanges, func(x effect.Exchange) bool { return !x.ThirdParty }) {
		return false, true, nil
	}
	work, err := w.workIn(world)
	if sent {
		work.Timers = slices.DeleteFunc(slices.Clone(work.Timers), func(t script.Timer) bool { return t.Answered })
	}
	next, _ := timersOf(work, job.watch.Epoch)
	room := max(defaultTimeout, time.Duration(job.Step.TimeoutMS)*time.Millisecond) - (w.a.timer.elapsed() - w.began)
	// A side effect has waited for its own offer to end.
	offered := !sent && job.Effect.Status().Class == "" && slices.Contains(work.Undoable, job.watch.Epoch)
	if room > 0 && (next >= 0 && next < room || offered || w.asks(work, job.watch.Epoch)) {
		return true, true, err
	}
	if next >= 0 && w.leaving && len(exchanges) == 0 {
		w.a.warn("step %s has sent nothing, and has a timer that is due in %s, which was not waited for. "+
			"If that is a save, raise that step's timeout_ms", job.Key, next.Round(time.Second))
	}
	// A field that is left may still set a timer.
	return false, !w.leaving && (next >= 0 || job == w.a.page.earlier[len(w.a.page.earlier)-1]), err
}

// sendsForm reports whether an earlier step's form has left, and is yet to be judged by the page that answers it.
func (p *Page) sendsForm() bool {
	return slices.ContainsFunc(p.gate.Unsettled(), func(s *gate.Sender) bool { return s.LastForm() != nil })
}
