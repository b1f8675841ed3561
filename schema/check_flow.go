package schema

import (
	"webworks/internal/action"
	"webworks/internal/expression"
)

// maxNesting is how deep containers nest, those of called files included.
const maxNesting = 8

const tooDeep = "containers nest at most 8 deep, with those of called files; move this one out"

// nested checks the steps in a container, and calls afterRound where the data of a whole round is known.
func (c *checker) nested(path string, s *Step, afterRound func()) {
	if s.Steps == nil && s.Else == nil {
		afterRound()
		return
	}
	if c.depth == maxNesting {
		c.report(path, tooDeep)
	}
	mark, inEach, call := len(c.order), c.inEach, c.call
	switch s.Action {
	case ActCall:
		c.inEach, c.call = false, s.ID+"/"
	case ActGroup, ActRepeat:
	default:
		c.inEach = true
	}
	c.depth++
	c.steps(namePath(path, "steps"), s.Steps)
	c.steps(namePath(path, "else"), s.Else)
	c.depth--
	afterRound()
	c.inEach, c.call = inEach, call
	// The steps of a group run once at most, so their data stays theirs.
	if s.Action != ActGroup {
		c.forget(mark)
	}
}

func (c *checker) interruptions(steps []Step) {
	c.steps("interruptions", steps)
	for i, s := range steps {
		if action.Of(s.Action).NoPage && s.Action != ActEach {
			c.report(indexPath("interruptions", i)+".action", "an interruption is one action on the page, "+
				"so it cannot be %s", s.Action)
		}
	}
}

func (c *checker) each(path string, s *Step) {
	switch ref, sole := SoleRef(s.Over); {
	case sole && ref.Kind != "expr" && ref.Kind != "data" && ref.Kind != "item":
		c.report(namePath(path, "over"), "%s is a text; make a list of it, as in ${=split(vars.NAME, ',')}", ref)
	case !sole && s.Over != "":
		c.earlier(namePath(path, "over"), s.Over)
	}
	if c.signingIn && (s.Once || s.OnError == Continue) {
		c.report(path, "signing in needs all of its steps each time; remove once and on_error")
	}
}

func (c *checker) repeat(path string, s *Step) {
	if s.While != nil && s.Until != nil {
		c.report(namePath(path, "until"), "a repeat has while or until; keep one, and use not for the other")
	}
	for name, v := range map[string]*Verify{"while": s.While, "until": s.Until} {
		if at := namePath(path, name); v != nil && v.empty() && !c.faulty(at) {
			c.report(at, "an empty condition always holds; add a check, such as text_contains")
		}
	}
}

// expression checks an expression, and the names in it but for those of variables, which a caller may yet give.
func (c *checker) expression(path, source string, isCondition bool) {
	e, err := expression.Compile(source)
	if err != nil {
		c.report(path, "expression %.200q: %v", source, err)
		return
	}
	if isCondition && !e.CanBeCondition() {
		c.report(path, "expression %.200q is neither true nor false; compare it with something", source)
	}
	if e.Item && !c.inEach {
		c.report(path, "item has a value only in the steps of an each")
	}
	for _, id := range e.Data {
		if !c.snippet && !c.extracted[c.call+id] && (!isCondition || c.call+id != c.own) {
			c.unknownData(path, id)
		}
	}
}
