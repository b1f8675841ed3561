// Package python finds the Python with the pinned Playwright and ruff, which `./task python` installs.
package python

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"webworks/internal/browser"
)

// Program returns the path of "python" or "ruff". Where it is not there, the test fails: a skip
// would let it go unrun unnoticed.
func Program(t testing.TB, name string) string {
	t.Helper()
	goMod, err := exec.Command("go", "env", "GOMOD").Output()
	if err != nil {
		t.Fatalf("finding the repository with go env GOMOD: %v", err)
	}
	home, err := filepath.EvalSymlinks(filepath.Join(filepath.Dir(strings.TrimSpace(string(goMod))), ".tools", "python"))
	if err != nil {
		t.Fatalf("the tests' Python is not installed; in the repository's root, run: ./task python (%v)", err)
	}
	return filepath.Join(home, "bin", name)
}

// Browser returns the path of the machine's Chromium, so that no other tool downloads its own.
func Browser(t testing.TB) string {
	t.Helper()
	path, err := browser.Find(os.Getenv("WEBWORKS_BROWSER"), true)
	if err != nil {
		t.Fatal(err)
	}
	return path
}
