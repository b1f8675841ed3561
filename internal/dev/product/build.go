package product

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"sync"
	"testing"
)

var (
	buildOnce      = sync.OnceValues(func() (string, error) { return build("webworks/cmd/webworks") })
	buildFleetOnce = sync.OnceValues(func() (string, error) { return build("webworks/cmd/webworks-fleet") })
)

// Binary returns the path of webworks, which it builds once for each test process.
func Binary(t testing.TB) string {
	t.Helper()
	path, err := buildOnce()
	if err != nil {
		t.Fatal(err)
	}
	return path
}

func build(pkg string) (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	// Beside the test's own binary, which go test removes, so that no package needs a TestMain.
	dir, err := os.MkdirTemp(filepath.Dir(self), "product")
	if err != nil {
		return "", err
	}
	path := filepath.Join(dir, filepath.Base(pkg))
	// Without debug information, which slows the link.
	cmd := exec.Command("go", "build", "-ldflags=-w", fmt.Sprintf("-race=%t", underRace()), "-o", path, pkg)
	if output, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building %s: %w\n%s", pkg, err, output)
	}
	return path, nil
}

var raceSetting = debug.BuildSetting{Key: "-race", Value: "true"}

func underRace() bool {
	info, ok := debug.ReadBuildInfo()
	return ok && slices.Contains(info.Settings, raceSetting)
}
