// Package product runs the built webworks as a user would, for black-box tests.
//
//	p := product.New(t)
//	p.Write("task.json", task)
//	p.JSON("exec", "task.json").WantBlocker(schema.ConfirmationRequired)
//	p.JSON("resume", "--confirm", "order").WantDone()
//	p.WantNoProcesses()
package product

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"webworks/internal/dev/procs"
)

// Product is webworks in a working directory of its own. When the test ends it runs `stop`,
// and fails the test if a process outlives that.
type Product struct {
	// Dir is the working directory.
	Dir string
	// TempDir is the commands' TMPDIR, where a test can look for what they left behind.
	TempDir string

	t      testing.TB
	binary string
	env    []string
	stdin  string
	family *procs.Family
}

// New returns webworks in an empty working directory, headless and with no proxy.
// WEBWORKS_BROWSER and WEBWORKS_NO_SANDBOX are inherited; its other variables are not.
func New(t testing.TB) *Product {
	t.Helper()
	return newProduct(t, Binary(t))
}

// NewFleet is New for webworks-fleet.
func NewFleet(t testing.TB) *Product {
	t.Helper()
	binary, err := buildFleetOnce()
	if err != nil {
		t.Fatal(err)
	}
	return newProduct(t, binary)
}

func newProduct(t testing.TB, binary string) *Product {
	t.Helper()
	// The paths of sockets must be short, and t.TempDir holds the test's name.
	temp, err := os.MkdirTemp("", "ww") //nolint:usetesting // see above
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(temp) })
	p := &Product{Dir: t.TempDir(), TempDir: temp, t: t, binary: binary, family: procs.NewFamily()}
	// The host has none of the test's streams, so its races have to go to a file.
	raceLog := filepath.Join(t.TempDir(), "race")
	p.env = append(slices.DeleteFunc(os.Environ(), disturbs),
		p.family.Mark(), "HEADLESS=1", "TMPDIR="+temp, `GORACE=atexit_sleep_ms=0 log_path="`+raceLog+`"`)
	t.Cleanup(func() {
		defer p.reportRaces(raceLog)
		p.stop()
	})
	return p
}

func disturbs(variable string) bool {
	name, _, _ := strings.Cut(strings.ToUpper(variable), "=")
	if name == "WEBWORKS_BROWSER" || name == "WEBWORKS_NO_SANDBOX" {
		return false
	}
	return strings.HasPrefix(name, "WEBWORKS_") || strings.HasPrefix(name, "TEMPORAL_") || strings.HasSuffix(name, "_PROXY")
}

// WithEnv returns a copy, in the same directory, whose commands also get these NAME=VALUE.
func (p *Product) WithEnv(variables ...string) *Product {
	c := *p
	c.env = slices.Concat(p.env, variables)
	return &c
}

// WithStdin returns a copy, in the same directory, whose commands read this text.
func (p *Product) WithStdin(text string) *Product {
	c := *p
	c.stdin = text
	return &c
}

// Path resolves a name as the commands do.
func (p *Product) Path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(p.Dir, name)
}

// Write writes a file, and the folders above it.
func (p *Product) Write(name, content string) {
	p.t.Helper()
	path := p.Path(name)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		p.t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		p.t.Fatal(err)
	}
}

// Read returns a file's content.
func (p *Product) Read(name string) string {
	p.t.Helper()
	content, err := os.ReadFile(p.Path(name))
	if err != nil {
		p.t.Fatal(err)
	}
	return string(content)
}

func (p *Product) reportRaces(logPrefix string) {
	dir := filepath.Dir(logPrefix)
	logs, _ := os.ReadDir(dir)
	for _, log := range logs {
		p.t.Errorf("webworks has a data race:\n%s", p.Read(filepath.Join(dir, log.Name())))
	}
}
