package export

import (
	"fmt"

	"webworks/internal/action"
	"webworks/internal/export/python"
	"webworks/schema"
)

func isEmpty(v *schema.Verify) bool { return v == nil || *v == schema.Verify{} }

// expectations writes the waits for a condition to come true.
type expectations struct {
	place
	out        *python.Block
	values     values
	locators   locators
	conditions conditions
	outputs    *outputs
}

func newExpectations(out *python.Block, v values, o *outputs) expectations {
	return expectations{v.place, out, v, newLocators(v), newConditions(v), o}
}

// verify writes a condition that must come to hold, as expectations.
func (e expectations) verify(v *schema.Verify) {
	if isEmpty(v) {
		return
	}
	for _, pattern := range e.conditions.urlPatterns(v) {
		e.expect("self.page", "to_have_url", pattern)
	}
	if v.TitleContains != nil {
		e.expect("self.page", "to_have_title", e.conditions.title(v))
	}
	for _, c := range e.conditions.counts(v) {
		e.expectCount(c)
	}
	e.verifyTarget(v)
	e.verifyResults(v)
	if v.Download != nil && e.step.Action != schema.ActDownload {
		e.out.Line(saveDownload(e.values, e.outputs, "", *v.Download))
	}
	if v.Response != nil {
		e.out.Line("await ", e.conditions.response("expect_response", *v.Response))
	}
	if !isEmpty(v.Not) {
		e.verifyNot(v.Not)
	}
}

func (e expectations) expect(subject, assertion string, arguments ...string) {
	e.out.Line("await expect(", subject, ").", python.Call(assertion, append(arguments, e.timeout())...))
}

func (e expectations) timeout() string {
	return when(e.step.TimeoutMS > 0, fmt.Sprint("timeout=", e.step.TimeoutMS))
}

func (e expectations) expectCount(c count) {
	least, most := when(c.least != 1, fmt.Sprint("least=", c.least)), when(c.most >= 0, fmt.Sprint("most=", c.most))
	e.out.Line("found = await ", python.Call("self.matches", append(c.arguments, least, most)...))
	switch {
	case c.least == c.most:
		e.expect("found", "to_have_count", fmt.Sprint(c.most))
	case c.most >= 0:
		e.expect(fmt.Sprintf("found.nth(%d)", c.most), "to_have_count", "0")
	case c.hidden:
		e.expect("found.first", "to_be_attached")
	case c.least > 0:
		e.expect("found.first", "to_be_visible")
	default:
		e.out.Line(`log.info("There are %d matches", await found.count())`)
	}
}

func (e expectations) verifyTarget(v *schema.Verify) {
	if v.ElementValue != nil {
		e.out.Line("await ", python.Call("expect_value", "target", e.values.text(*v.ElementValue), e.timeout()))
	}
	if v.ElementText != nil {
		e.expect("target", "to_have_text", e.values.text(*v.ElementText), "use_inner_text=True")
	}
	if v.ElementChecked != nil {
		e.expect("target", when(!*v.ElementChecked, "not_")+"to_be_checked")
	}
	if v.ElementEnabled != nil {
		e.expect("target", when(!*v.ElementEnabled, "not_")+"to_be_enabled")
	}
	if v.Attribute != nil {
		e.expect("target", "to_have_attribute", e.values.text(v.Attribute.Name), e.values.text(v.Attribute.Equals))
	}
}

func (e expectations) verifyResults(v *schema.Verify) {
	if v.MinResults == nil {
		return
	}
	complaint := python.Quote(fmt.Sprintf("there are fewer than %d results", *v.MinResults))
	switch {
	case e.step.Action == schema.ActExtract && hasTarget(e.step) && e.step.Target.Next == "":
		// The extraction itself waits for that many results.
	case action.Of(e.step.Action).GivesData:
		e.out.Line("require(len(as_list(", dataOf(e.step.ID), ")) >= ", fmt.Sprint(*v.MinResults), ", ", complaint, ")")
	case hasTarget(e.step) && isPassive(e.step):
		e.until(fmt.Sprint(e.locators.targetCount(), " >= ", *v.MinResults), complaint)
	default:
		e.refuse("min_results counts what the step itself extracts or waits for. Put it on the extraction")
	}
}

func (e expectations) verifyNot(v *schema.Verify) {
	terms := e.conditions.terms(v, "target")
	switch patterns := e.conditions.urlPatterns(v); {
	case len(terms) == 0:
		e.refuse("it has an empty \"not\", which can never hold")
	case len(terms) == 1 && len(patterns) == 1:
		e.expect("self.page", "not_to_have_url", patterns[0])
	case len(terms) == 1 && v.TitleContains != nil:
		e.expect("self.page", "not_to_have_title", e.conditions.title(v))
	default:
		e.out.Line("async for _ in self.looks():")
		e.out.Line("holds = ", allOf(terms))
		e.breakOr("not holds", `"the condition under not holds"`)
	}
}

// until writes a wait for what Playwright has no expectation for.
func (e expectations) until(condition, complaint string) {
	e.out.Line("async for _ in self.looks():")
	e.breakOr(condition, complaint)
}

func (e expectations) breakOr(condition, complaint string) {
	e.out.Line("if ", condition, ":")
	e.out.Line("break")
	e.out.End()
	e.out.End()
	e.out.Line("else:")
	e.out.Line("raise StepError(", complaint, ")")
	e.out.End()
}
