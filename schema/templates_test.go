package schema

import (
	"strings"
	"testing"

	"webworks/templates"
)

func TestEveryStarterIsValidWithNoWarning(t *testing.T) {
	for _, name := range templates.Names() {
		data, _ := templates.Get(name)
		task := parsed(t, data)
		if warnings := Lint(task); len(warnings) > 0 || !strings.Contains(task.StartURL, "example.com/") {
			t.Errorf("%s starts at %s, with warnings %v", name, task.StartURL, warnings)
		}
	}
}
