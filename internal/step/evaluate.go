package step

import (
	"context"
	"errors"
	"strings"

	"webworks/internal/browser"
	"webworks/internal/page"
	"webworks/internal/page/script"
	"webworks/internal/step/failure"
	"webworks/internal/step/frames"
	"webworks/schema"
)

// evaluate runs a script, once, and then waits for what that has set off. The step's value is the expression, and
// then the JSON of its references.
func evaluate(a *attempt) error {
	if !a.job.input.sent {
		if err := a.until(func() error { return startScript(a) }); err != nil {
			return err
		}
	}
	var data schema.Datum
	if err := a.until(func() error { return awaitScript(a, &data) }); err != nil {
		return err
	}
	a.report.Data, a.results = &data, resultsIn(data)
	evidence := []schema.Evidence{{Check: "evaluated", Passed: true, Observed: summaryOf(data)}}
	return a.act(startScript, never, proof{check: given(evidence).check, edits: true})
}

func startScript(a *attempt) error {
	el, err := elementOrPage(a)
	if err != nil {
		return err
	}
	if url := el.World.URL(); frames.Inner(el.World) && !a.rules.Allow.Allows(url) {
		return failure.Final(schema.DomainBlocked,
			"the target is in a frame of %s, which is outside allowed_domains, so the script was not run", url)
	} else if a.job.Secret && !a.rules.Allow.AllowsSecret(url, a.rules.StartURL) {
		return failure.Final(schema.DomainBlocked,
			"a secret is not given to a script in %s. Add its host to allowed_domains if it may have it", url)
	}
	script.BeginEpoch(el.World, a.job.watch.Epoch)
	return a.send(ready{Prepared: script.Prepared{Element: el}}, func(*page.Tab) (err error) {
		a.job.script, err = script.Evaluate(a.ctx, el, a.step.Value[0], a.step.Value[1:])
		return err
	})
}

// awaitScript waits a moment for the script's result, which may itself wait for a write that is held.
func awaitScript(a *attempt, data *schema.Datum) error {
	if a.job.script == nil {
		return failure.Final(schema.NotActionable, "the page changed before the script could start")
	}
	ctx, cancel := context.WithTimeout(a.ctx, lookInterval)
	defer cancel()
	text, err := a.job.script.Wait(ctx)
	if thrown, is := errors.AsType[*browser.ScriptError](err); is {
		return scriptFailure(thrown, len(a.step.Value) > 1)
	}
	switch {
	case errors.Is(err, context.DeadlineExceeded) && a.ctx.Err() == nil:
		running := failure.New(schema.Timeout, "the script has not finished")
		running.Hurry = true
		return running
	case frames.Gone(err):
		return failure.Final(schema.VerificationFailed, "the page went away before the script had its result")
	case err != nil:
		return err
	}
	if err := data.UnmarshalJSON([]byte(text)); err != nil {
		return failure.Final(schema.VerificationFailed, "the script's result is not JSON: %v", err)
	}
	return nil
}

func scriptFailure(thrown *browser.ScriptError, hasReferences bool) error {
	what, _, _ := strings.Cut(thrown.Text, "\n    at ")
	advice := ""
	if strings.HasPrefix(what, "SyntaxError") {
		advice = ". A script is one expression; put statements in (() => { … })()"
		if hasReferences {
			advice += ". A reference is a whole value, and stands outside quotes"
		}
	}
	return failure.Final(schema.VerificationFailed, "the script failed: %s%s", what, advice)
}
