package templates

import (
	"strings"
	"testing"

	"webworks/schema"
)

func TestEveryStarterIsValidWithNoWarning(t *testing.T) {
	entries, err := files.ReadDir(".")
	if err != nil || len(entries) != len(Names()) {
		t.Fatalf("%d files for %d names: %v", len(entries), len(Names()), err)
	}
	for _, name := range Names() {
		data, _ := Get(name)
		task, problems := schema.Parse(name, data)
		if len(problems) > 0 {
			t.Fatalf("%s: %v", name, problems)
		}
		if warnings := schema.Lint(task); len(warnings) > 0 {
			t.Errorf("%s: %v", name, warnings)
		}
		if Describe(name) == "" || !strings.Contains(task.StartURL, "example.com/") {
			t.Errorf("%s: description %q, start_url %q", name, Describe(name), task.StartURL)
		}
	}
}

func TestUnknownStarter(t *testing.T) {
	for _, name := range []string{"", "nothing", "../templates/form"} {
		if _, ok := Get(name); ok || Describe(name) != "" {
			t.Errorf("%q is known", name)
		}
	}
}
