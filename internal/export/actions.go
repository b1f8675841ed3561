package export

import (
	"cmp"
	"strconv"
	"strings"

	"webworks/internal/action"
	"webworks/internal/export/python"
	"webworks/schema"
)

// actionWriter writes what one step does. It writes input and navigation itself.
type actionWriter struct {
	place
	out            *python.Block
	values         values
	locators       locators
	target         targetWriter
	collector      collector
	container      containerWriter
	allowedDomains []string
}

// write writes what a step does, with that action's own evidence. It leaves the step's element
// in the variable "target" where verify needs it.
func (a actionWriter) write() {
	switch a.step.Action {
	case schema.ActNavigate:
		a.out.Line("await self.open(", a.values.address(a.step.Target.URL, "target.url"), ")")
		a.target.await()
	case schema.ActWait, schema.ActAssert, schema.ActSnapshot:
		a.pause()
		a.target.await()
	case schema.ActType, schema.ActFill, schema.ActClear, schema.ActSearch:
		a.enter()
	case schema.ActExtract:
		a.collector.extract()
	case schema.ActEach:
		a.container.each()
	case schema.ActGroup:
		a.container.group()
	case schema.ActRepeat:
		a.container.repeat()
	case schema.ActCall:
		a.container.callFile()
	case schema.ActPDF:
		a.collector.printPDF()
	case schema.ActDownload:
		a.collector.download()
	case schema.ActScreenshot:
		a.collector.screenshot()
	case schema.ActBack, schema.ActForward, schema.ActRefresh, schema.ActSwitchTab, schema.ActCloseTab:
		a.travel()
		a.out.Line("await self.settle()")
		a.target.await()
	default:
		if a.step.Action == schema.ActCheck && !hasTarget(a.step) {
			return // Its verify is all that it does.
		}
		a.input()
		a.out.Line("await self.settle()")
	}
}

func (a actionWriter) input() {
	s := a.step
	switch s.Action {
	case schema.ActClick, schema.ActDelete:
		a.target.operate("await " + python.Call("target.click", pointer(a.step.Target)...))
	case schema.ActDoubleClick:
		a.target.operate("await " + python.Call("target.dblclick", pointer(a.step.Target)...))
	case schema.ActRightClick:
		a.target.operate("await " + python.Call("target.click", append(pointer(a.step.Target), `button="right"`)...))
	case schema.ActHover, schema.ActFocus:
		a.target.operate("await " + python.Call("target."+string(s.Action), pointer(a.step.Target)...))
	case schema.ActDrag:
		a.drag()
	case schema.ActPress:
		a.press()
	case schema.ActSelect:
		a.target.find("choice")
		a.out.Line("await ", python.Call("choose", append([]string{"self", "target"}, a.values.texts(s.Value)...)...))
	case schema.ActCheck, schema.ActUncheck:
		a.target.find("toggle")
		checked := python.Bool(s.Action == schema.ActCheck)
		if s.Action == schema.ActCheck && s.Value != nil {
			checked = python.Call("says_yes", a.values.text(s.Value.Text()))
		}
		a.out.Line("await set_checked(self, target, checked=", checked, ")")
	case schema.ActUpload:
		a.target.find("file")
		a.target.guard()
		a.out.Line("await ", python.Call("upload", append([]string{"target"}, a.values.texts(s.Value)...)...))
	case schema.ActScroll:
		a.scroll()
	default:
		a.refuse("export cannot write the action %s", s.Action)
	}
}

func (a actionWriter) pause() {
	value := a.step.Value.Text()
	if a.step.Action != schema.ActWait || hasTarget(a.step) || !isEmpty(a.step.Verify) || value == "" {
		return
	}
	length := "float(" + a.values.text(value) + ")"
	if ms, err := strconv.ParseFloat(value, 64); err == nil {
		length = strconv.FormatFloat(ms, 'f', -1, 64)
	}
	a.out.Line("await self.page.wait_for_timeout(", length, ")")
}

func (a actionWriter) enter() {
	if a.step.Action == schema.ActType && !hasTarget(a.step) {
		a.refuse("a script cannot check what is typed at the caret. Give the type step a target")
		return
	}
	a.target.find("field")
	if a.values.env.entersSecret(a.step) {
		a.out.Line("await guard_secret(self, target, ", a.values.list(a.allowedDomains), ")")
	}
	a.out.Line("text = ", a.values.text(when(a.step.Action != schema.ActClear, a.step.Value.Text())))
	if a.step.Action == schema.ActType {
		a.out.Line("await type_text(target, text)")
	} else {
		a.out.Line("await fill_text(target, text)")
	}
	a.out.Line("await expect_entered(self, target, text)")
	if action.Of(a.step.Action).Submits {
		a.target.guard()
		a.out.Line(`await target.press("Enter")`)
		a.out.Line("await self.settle()")
	}
}

func (a actionWriter) press() {
	key := a.step.Target.Key
	if strings.Contains(key, "${") {
		a.refuse("its key cannot be a reference, since Enter could be a side effect. Write the key itself")
	}
	chord := python.Quote(strings.Join(playwrightKeys(key), "+"))
	if hasTarget(a.step) {
		a.target.operate("await target.press(" + chord + ")")
		return
	}
	if a.target.guarded {
		a.out.Line("target = await focused(self)")
		a.target.guard()
	}
	a.out.Line("await self.page.keyboard.press(", chord, ")")
}

func (a actionWriter) scroll() {
	distance := a.step.Value.Text()
	area := `self.page.locator("html")`
	if hasTarget(a.step) {
		a.target.find("")
		area = "target"
	}
	if hasTarget(a.step) && distance == "" {
		a.out.Line("await target.scroll_into_view_if_needed()")
	} else {
		a.out.Line("await scroll(", area, ", ", a.values.text(cmp.Or(distance, "bottom")), ")")
	}
}

func (a actionWriter) travel() {
	wanted := cmp.Or(a.step.Value.Text(), a.step.Target.URL)
	tab := "await " + python.Call("find_tab", "self", when(wanted != "", a.values.text(wanted)))
	switch a.step.Action {
	case schema.ActBack, schema.ActForward:
		a.out.Line("before = self.page.url")
		a.out.Line("response = await self.page.go_", string(a.step.Action), `(wait_until="commit")`)
		a.out.Line(`require(bool(response) or self.page.url != before, "there is no such page")`)
	case schema.ActRefresh:
		a.out.Line(`await self.page.reload(wait_until="commit")`)
	case schema.ActSwitchTab:
		a.out.Line("self.page = ", tab)
		a.out.Line("await self.page.bring_to_front()")
	default:
		a.out.Line(`require(len(self.tabs) > 1, "the only tab cannot be closed")`)
		a.out.Line("tab = ", cmp.Or(when(wanted != "", tab), "self.page"))
		a.out.Line("await tab.close()")
	}
}
