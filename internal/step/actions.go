package step

import "webworks/schema"

// actions holds each action's one attempt.
var actions = map[schema.Action]func(*attempt) error{
	schema.ActNavigate:    (*attempt).navigate,
	schema.ActBack:        (*attempt).travel,
	schema.ActForward:     (*attempt).travel,
	schema.ActRefresh:     (*attempt).refresh,
	schema.ActSwitchTab:   (*attempt).switchTab,
	schema.ActCloseTab:    (*attempt).closeTab,
	schema.ActClick:       (*attempt).click,
	schema.ActDoubleClick: (*attempt).click,
	schema.ActRightClick:  (*attempt).click,
	schema.ActDelete:      (*attempt).click,
	schema.ActHover:       (*attempt).hover,
	schema.ActDrag:        (*attempt).drag,
	schema.ActType:        (*attempt).fill,
	schema.ActFill:        (*attempt).fill,
	schema.ActClear:       (*attempt).fill,
	schema.ActSearch:      (*attempt).search,
	schema.ActPress:       (*attempt).press,
	schema.ActFocus:       (*attempt).focus,
	schema.ActSelect:      (*attempt).choose,
	schema.ActCheck:       (*attempt).toggle,
	schema.ActUncheck:     (*attempt).toggle,
	schema.ActWait:        (*attempt).wait,
	schema.ActAssert:      (*attempt).assert,
	schema.ActScroll:      (*attempt).scroll,
	schema.ActExtract:     (*attempt).extract,
	schema.ActDownload:    (*attempt).download,
	schema.ActUpload:      (*attempt).upload,
	schema.ActScreenshot:  (*attempt).screenshot,
	schema.ActSnapshot:    (*attempt).snapshot,
}
