// Package drive runs tasks for tests through one Runner, and so one browser, for the whole test process.
//
//	func TestMain(m *testing.M) { drive.Main(m) }
//
//	s := site.New(t, map[string]string{"/": `<button onclick="record('saved')">Save</button>`})
//	drive.Run(t, s, `{"action": "click", "target": {"selector": "text=Save"}}`).WantDone()
//	s.WantLog(t, "saved")
//
// Where the command line or a crash is the subject, use package product.
package drive

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"webworks/runner"
)

// A step that must fail waits for its timeout, and meanwhile needs no processor.
const parallelTests = "4"

var shared struct {
	dir    string
	runner *runner.Runner
}

// Main runs a package's tests, and then ends the browser and removes the working directory.
func Main(m *testing.M) {
	dir, err := os.MkdirTemp("", "drive")
	if err == nil {
		// The command line is parsed later, and so still decides.
		err = flag.Set("test.parallel", parallelTests)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	shared.dir, shared.runner = dir, runner.New(runner.Config{Dir: dir})
	m.Run()
	shared.runner.Close()
	_ = os.RemoveAll(dir)
}

// Path resolves a path of a result as the runner does. All tests share that folder, so a
// test's own files belong in t.TempDir().
func Path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(shared.dir, name)
}
