package gitea_test

import (
	"testing"

	"webworks/internal/dev/drive"
	"webworks/internal/dev/site"
	"webworks/schema"
)

// These are habits of real applications on small pages, each beside a case that must not be taken for it.

func TestMain(m *testing.M) { drive.Main(m) }

const once = `"reasoning": {"max_retries_per_step": 0}`

func TestLooseLabel(t *testing.T) {
	t.Parallel()
	s := site.New(t, map[string]string{"/": `<body oninput="record(event.target.name)">
		<label>Town</label><div><input type=hidden><input name=town></div><label>Street</label><input name=street>
		<p><label>Period</label><input name=from><input name=to></p>
		<p><input type=checkbox><label>Gift</label><input name=note></p>`})
	drive.Run(t, s, `{"action": "fill", "target": {"selector": "label=Town"}, "value": "x"}`).WantDone()
	for _, label := range []string{"Period", "Gift"} {
		drive.Run(t, s, `{"action": "fill", "target": {"selector": "label=`+label+`"}, "value": "x", "timeout_ms": 1000}`, once).
			WantOutcome(schema.NeedsMentor)
	}
	s.WantLog(t, "town")
}

func TestDialogWithNoRole(t *testing.T) {
	t.Parallel()
	const fill = `{"action": "fill", "target": {"selector": "label=Name"}, "value": "x", "timeout_ms": 3000}`
	page := func(style string) *site.Site {
		return site.New(t, map[string]string{"/": `<body oninput="record(event.target.name)"><label>Name <input name=page></label>
			<div style="position: fixed; background: #0008; ` + style + `"><label>Name <input name=dialog></label></div>`})
	}
	dimmed, beside := page("inset: 0"), page("inset: 0 0 0 30%")
	drive.Run(t, dimmed, fill).WantDone()
	dimmed.WantLog(t, "dialog")
	drive.Run(t, beside, fill, once).WantBlocker(schema.SelectorCollision)
	beside.WantLog(t)
}

func TestTypographicMarks(t *testing.T) {
	t.Parallel()
	s := site.New(t, map[string]string{"/": `<button onclick="record('sure')">I’m “sure”…</button>`})
	drive.Run(t, s, `{"action": "click", "target": {"selector": "text=I'm \"sure\"..."}}`).WantDone()
	s.WantLog(t, "sure")
}
