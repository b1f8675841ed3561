package live

import (
	"context"

	"webworks/schema"
)

var lockVerb = Verb{Name: "lock", request: &Lock{}}

// Lock gives a goal that has no condition one that does not hold yet. It is how an exploration states its plan.
type Lock struct{ Verify *schema.Verify }

func (l *Lock) run(ctx context.Context, s *session) (*Reply, error) {
	criteria := s.task.SuccessCriteria
	if len(criteria) != 1 || criteria[0].Verify != nil || isEmpty(l.Verify) {
		return nil, invalid("the session needs a goal with no condition yet, and the condition must not be empty")
	}
	_, reply, err := s.inspect(ctx, schema.Step{Action: schema.ActAssert, Verify: l.Verify, TimeoutMS: 100})
	switch {
	case err != nil:
		return nil, err
	case reply.Blocker == nil:
		return nil, invalid("that condition holds already, so it cannot show that the goal was reached")
	case reply.Blocker.Category != schema.VerificationFailed:
		return reply, nil
	}
	criteria[0].Verify = l.Verify
	return &Reply{Note: "locked"}, nil
}
