package effect

import (
	"slices"

	"webworks/schema"
)

// Rule says whether the effect's writes arrived. A failure is on record when it returns, and so is
// the receipt of a write that came after its step had passed. A refusal is never taken back.
func (e *Effect) Rule(exchanges []Exchange, ev Evidence) (Ruling, error) {
	e.ledger.mu.Lock()
	defer e.ledger.mu.Unlock()
	switch e.state {
	case Refused:
		return e.ruling, nil
	case Vouched, Disowned, Reopened:
		return Ruling{Outcome: schema.WriteAccepted}, nil
	}
	r := judge(exchanges, ev, e.intent != nil && e.intent.Class != "")
	if e.harmless || e.ledger.store == nil {
		return r, nil
	}
	// What passed for telemetry as it left may since have turned out to be a write.
	if len(r.Writes) > 0 && e.intent == nil && e.mayWrite() == Go {
		if err := e.leave(""); err != nil {
			return r, err
		}
	}
	e.ruled = e.left
	news := r.Outcome != e.ruling.Outcome || !slices.Equal(r.Writes, e.ruling.Writes)
	open := e.passed && e.state != Accepted
	worthARecord := r.Failed() && news || r.Outcome == schema.WriteAccepted && open
	if e.intent == nil || !worthARecord {
		e.ruling = r
		return r, nil
	}
	if err := e.ledger.store(Record{Answers: &Answers{e.Key, r}}); err != nil {
		return r, err
	}
	e.learn(r)
	if e.state == Accepted {
		return r, e.forgetTelemetry()
	}
	return r, nil
}

// learn makes the move that a ruling calls for.
func (e *Effect) learn(r Ruling) {
	if e == nil {
		return
	}
	e.ruling = r
	switch r.Outcome {
	case schema.WriteAccepted:
		e.move(pass)
	case schema.WriteRefused:
		e.move(refuse)
	default:
		e.move(stop)
	}
}

// forgetTelemetry withdraws the intent of a step that is not a side effect, where all that left was telemetry.
func (e *Effect) forgetTelemetry() error {
	telemetry := e.ruling.Outcome == schema.WriteAccepted && len(e.ruling.Writes) == 0
	if !telemetry || e.intent == nil || e.intent.Class != "" || len(e.earlier()) > 0 {
		return nil
	}
	e.left = 0
	return e.erase(withdraw)
}
