package export

import (
	"fmt"
	"strings"

	"webworks/internal/export/python"
	"webworks/schema"
)

// pointer returns the arguments that say where the pointer acts, and which keys are held.
func pointer(t schema.Target) []string {
	return []string{position("position", t.Position), when(len(t.Modifiers) > 0, "modifiers="+quoted(t.Modifiers))}
}

func (a actionWriter) drag() {
	t := a.step.Target
	if len(t.Modifiers) > 0 {
		a.refuse("Playwright cannot hold a key down during a drag. Remove target.modifiers")
	}
	place := "await " + python.Call("self.find", a.locators.candidates(t.To)...)
	a.target.operate("await " + python.Call("target.drag_to", place,
		position("source_position", t.Position), position("target_position", t.ToPosition)))
}

// position returns a keyword argument, or nothing where there is no point.
func position(keyword string, p *schema.Position) string {
	if p == nil {
		return ""
	}
	return fmt.Sprintf(`%s={"x": %v, "y": %v}`, keyword, p.X, p.Y)
}

// quoted returns a Python list of names that hold no references.
func quoted(names []string) string {
	items := make([]string, len(names))
	for i, name := range names {
		items[i] = python.Quote(name)
	}
	return "[" + strings.Join(items, ", ") + "]"
}
