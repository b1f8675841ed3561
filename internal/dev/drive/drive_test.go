package drive_test

import (
	"testing"

	"webworks/internal/dev/drive"
	"webworks/internal/dev/site"
	"webworks/schema"
)

func TestMain(m *testing.M) { drive.Main(m) }

func TestRunAndConfirm(t *testing.T) {
	s := site.New(t, map[string]string{"/form": `<form method=post action=/sent><button>Send</button></form>`, "/sent": "Thanks"})
	task := drive.New(t, s, `{"action": "click", "target": {"selector": "text=Send"}}, {"id": "at", "action": "extract", "value": "url"}`,
		`"start_url": "{{URL}}/form"`)
	task.Run().WantBlocker(schema.ConfirmationRequired)
	s.WantLog(t)
	task.Confirm("1").WantDone().WantStatuses(schema.Passed, schema.Passed).WantData("at", s.URL+"/sent")
	s.WantLog(t, "POST /sent")
}
