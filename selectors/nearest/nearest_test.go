package nearest

import "testing"

func TestHint(t *testing.T) {
	names := []string{"id", "click", "url_contains", "url_equals", "timeout_ms"}
	for written, want := range map[string]string{
		"ｃｌｉｃｋ":       `; did you mean "click"?`,
		"clik":        `; did you mean "click"?`,
		"URLContains": `; did you mean "url_contains"?`,
		"timeout":     `; did you mean "timeout_ms"?`,
		"x":           "; use one of: id, click, url_contains, url_equals, timeout_ms",
	} {
		if got := Hint(written, names); got != want {
			t.Errorf("%s: got %q, want %q", written, got, want)
		}
	}
}
