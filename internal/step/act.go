package step

import (
	"errors"
	"fmt"
	"slices"

	"webworks/internal/step/failure"
	"webworks/internal/step/verify"
	"webworks/schema"
)

// errMissed means that input was swallowed before it landed elsewhere, so that it can be sent again.
var errMissed = errors.New("the input missed its target")

// proof is the evidence that an action always requires.
type proof struct {
	// check returns that evidence, and the failure that it amounts to where that is not verification_failed.
	check func(*attempt, *verify.Facts) ([]schema.Evidence, error)
	// entered notes the target's value as the step's, to be checked again before its form is sent.
	entered bool
	// edits lets the input change what earlier steps entered.
	edits bool
	// typed says that the page may be waiting for typing to pause.
	typed bool
	// needsTarget has a target that the page drew anew looked up again.
	needsTarget bool
}

// given is the proof of an action that has its evidence already.
func given(evidence []schema.Evidence) proof {
	return proof{check: func(*attempt, *verify.Facts) ([]schema.Evidence, error) { return evidence, nil }}
}

// act sends the step's input unless an earlier attempt has, and waits for the evidence. Input is
// repeated only where repeatable says so, and never once an intent is on record.
func (a *attempt) act(send func(*attempt) error, repeatable func(*attempt) bool, p proof) error {
	if a.job.input.sent && !a.lookOnly && !a.committed() && repeatable(a) {
		a.setInput(input{})
	}
	for {
		if !a.job.input.sent {
			if err := a.until(func() error { return send(a) }); err != nil {
				return err
			}
		}
		t := a.job.input.target
		c := conclusion{a: a, proof: p, react: true, target: t.Element, popup: t.Popup}
		err := c.await()
		if !errors.Is(err, errMissed) {
			return err
		}
		missed := failure.New(schema.NotActionable,
			"the page changed under the input for %s, so it was not delivered", t.Label)
		if on := a.job.watch.Activity().Missed.On; on != "" {
			missed.Message = fmt.Sprintf("the input for %s would have landed on %s, so it was not delivered",
				t.Label, on)
		}
		if taken, err := a.takeBack(); err != nil {
			return err
		} else if !taken || a.lookOnly || a.expired() {
			return missed
		}
	}
}

// unanswered reports whether the page has not responded to the input at all. A write with no known
// cause could be its doing, as when a page saves on a timer.
func unanswered(a *attempt) bool {
	activity := a.job.watch.Activity()
	return activity.Response == "" && !slices.ContainsFunc(activity.Requests, verify.IsWrite)
}

func always(*attempt) bool { return true }

func never(*attempt) bool { return false }
