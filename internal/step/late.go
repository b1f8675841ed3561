package step

import (
	"slices"

	"webworks/internal/effect"
	"webworks/internal/gate"
	"webworks/internal/page"
	"webworks/internal/page/script"
	"webworks/internal/step/frames"
	"webworks/internal/step/verify"
	"webworks/internal/traffic"
)

// rule has the ledger rule on late writes: those that have left since their step passed.
func (w *earlierWait) rule(s *gate.Sender) (effect.Ruling, error) {
	now := w.a.timer.elapsed()
	if _, seen := w.since[s]; !seen {
		w.since[s] = now
	}
	// The answers are counted before the page is asked, since it has had no turn with one that comes later.
	in, ev := s.Input(), s.Evidence()
	ev.Answers = effect.CountEnded(s.Exchanges())
	delete(w.work, in.World)
	work, err := w.workIn(in.World)
	if err == nil && s.LastForm() != nil {
		err = w.answerShown()
	}
	if err == nil {
		ev.Refusal, err = w.refusal(s)
	}
	if frames.Gone(err) {
		err = errUnsettled
	}
	if err != nil {
		return effect.Ruling{}, err
	}
	exchanges := s.Exchanges()
	// A page that has gone may have had no time to act on an answer, and so cannot be said to ignore it.
	if in.World != nil && !in.World.Live() && slices.ContainsFunc(exchanges, effect.Exchange.Matters) {
		ev.Proven = false
	}
	ev.Provable, ev.Refutable = ev.Proven, s.Refutable()
	ev.Expired = now-w.since[s] > max(defaultTimeout, in.Timeout)+uploadTime(exchanges)
	next, _ := timersOf(work, in.Epoch)
	reacting := next >= 0 && next <= reactionDelay(exchanges) || w.asks(work, in.Epoch)
	ev.AtRest = !reacting || ev.Expired && !slices.Contains(work.Writing, in.Epoch)
	return w.a.page.gate.Rule(s, ev)
}

// answerShown fails with errUnsettled until the page that a late form has led to is whole, and has settled.
func (w *earlierWait) answerShown() error {
	tab, err := w.a.page.Context.Tab()
	if err != nil {
		return err
	} else if w.loads() {
		return errUnsettled
	}
	if serial := tab.Document().Serial; serial != w.document {
		w.document, w.shownAt = serial, w.a.timer.elapsed()
	}
	top, err := tab.Main().World()
	if err != nil {
		return err
	}
	o, err := script.Observe(w.a.ctx, top, script.ObserveRequest{})
	if err != nil {
		return err
	}
	waited, settling := w.a.timer.elapsed()-w.shownAt, tab.Fetching() || o.Work.TimerWithin(verify.LoadDelay)
	if o.Parsing && waited < loadingTimeout || settling && waited < w.a.rules.SettleLimit {
		return errUnsettled
	}
	return nil
}

// refusal returns how the page shows that a late write was refused whatever its status, if it does.
func (w *earlierWait) refusal(s *gate.Sender) (string, error) {
	if in := s.Input(); slices.ContainsFunc(s.Exchanges(), effect.Exchange.Matters) {
		if shows, err := w.a.shows(in.RefusedIf, page.Element{World: in.World, Ref: in.Ref}); shows || err != nil {
			return refusedIfHolds, err
		}
	}
	form := s.LastForm()
	if form == nil || form.Framed || !form.Answer().Ended {
		return "", nil
	}
	if traffic.LeadsToSignIn(form.URL, form.Answer().Location) {
		return endedAtSignIn, nil
	}
	now, err := askTop(w.a.ctx, w.a.page, script.Complaints)
	if err != nil || form.Before == nil {
		return "", err
	}
	return cameBackInvalid(*form.Before, now.Invalid, true), nil
}
