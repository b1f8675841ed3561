package templates

import "testing"

// The schema package checks that each starter is a valid task.
func TestEveryFileIsListedAndDescribed(t *testing.T) {
	entries, err := files.ReadDir(".")
	if err != nil || len(entries) != len(Names()) {
		t.Fatalf("%d files for %d names: %v", len(entries), len(Names()), err)
	}
	for _, name := range Names() {
		if _, ok := Get(name); !ok || Describe(name) == "" {
			t.Errorf("%s lacks a file or a description", name)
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
