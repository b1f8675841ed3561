package step

import (
	"slices"
	"strings"

	"webworks/schema"
)

// verdict has a third value, so that `not` cannot turn what could not be seen into evidence.
type verdict int

const (
	no verdict = iota
	unknown
	yes
)

func verdictOf(holds bool) verdict {
	if holds {
		return yes
	}
	return no
}

// check is one key of a verify. Its test also says what it saw.
type check struct {
	name, expected string
	test           func(*facts) (verdict, string)
}

// condition is a verify object, with what the page must be asked in order to judge it.
type condition struct {
	checks     []check
	texts      []string
	queries    []query
	attributes []string
	// needsTarget says that a key is about the step's target.
	needsTarget, needsText bool
	err                    error
}

func compile(v *schema.Verify) (*condition, error) {
	c := &condition{}
	if v != nil {
		c.checks = c.checksOf(v)
	}
	return c, c.err
}

func (c *condition) judge(f *facts) verdict { return judgeAll(c.checks, f) }

func judgeAll(checks []check, f *facts) verdict {
	worst := yes
	for _, k := range checks {
		v, _ := k.test(f)
		worst = min(worst, v)
	}
	return worst
}

func (c *condition) evidence(f *facts) []schema.Evidence {
	var all []schema.Evidence
	for _, k := range c.checks {
		v, observed := k.test(f)
		all = append(all, schema.Evidence{Check: k.name, Passed: v == yes, Expected: k.expected, Observed: observed})
	}
	return all
}

func (c *condition) checksOf(v *schema.Verify) []check {
	checks := slices.Concat(c.addressChecks(v), c.contentChecks(v), c.targetChecks(v), outcomeChecks(v))
	if v.Not == nil {
		return checks
	}
	inner := c.checksOf(v.Not)
	var expected []string
	for _, k := range inner {
		expected = append(expected, k.name+" "+k.expected)
	}
	return append(checks, check{"not", strings.Join(expected, " and "), func(f *facts) (verdict, string) {
		v := yes - judgeAll(inner, f)
		return v, map[verdict]string{yes: "it does not hold", unknown: "it cannot be told", no: "it holds"}[v]
	}})
}

func collapse(text string) string { return strings.Join(strings.Fields(text), " ") }
