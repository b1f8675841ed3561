package product

import (
	"debug/buildinfo"
	"slices"
	"sync"
	"syscall"
	"testing"

	"webworks/schema"
)

var buildStandIn = sync.OnceValues(func() (string, error) { return build("./testdata/standin") })

func standIn(t *testing.T) *Product {
	t.Helper()
	binary, err := buildStandIn()
	if err != nil {
		t.Fatal(err)
	}
	return newProduct(t, binary)
}

func TestCommandGetsItsInputs(t *testing.T) {
	t.Setenv("HTTPS_PROXY", "http://127.0.0.1:1")
	p := standIn(t)
	p.Write("in/file", "file")
	p.WithEnv("WORD=env").WithStdin("stdin").JSON("echo").
		WantBlocker(schema.Timeout).
		WantData("seen", `["stdin","file","env",""]`)
	p.JSON("echo").WantData("seen", `["","file","",""]`)
}

func TestSignalEndsABackgroundCommand(t *testing.T) {
	command := standIn(t).Start("hang")
	command.Signal(syscall.SIGTERM)
	command.Wait().WantExit(-int(syscall.SIGTERM))
}

func TestProcessesAreKnownByMarkAndDescent(t *testing.T) {
	p, other := standIn(t), standIn(t)
	p.Run("exec").WantExit(0)
	other.Run("exec").WantExit(0)

	hosts, browser := p.Hosts(), p.Browser()
	if len(hosts) != 1 || len(browser) != 1 || browser[0].Parent != hosts[0].PID {
		t.Fatalf("want one host and its child, got %q and %q", hosts, browser)
	}
	p.Kill(hosts)
	if orphans := p.Processes(); len(orphans) != 1 || orphans[0].PID != browser[0].PID {
		t.Errorf("want the orphan %q, got %q", browser, orphans)
	}
	p.Kill(p.Browser())
	p.WantNoProcesses()

	if left := other.Processes(); len(left) != 2 {
		t.Errorf("the other directory should keep both its processes, and has %q", left)
	}
	other.Kill(other.Processes())
}

func TestBinaryIsBuiltLikeTheTest(t *testing.T) {
	info, err := buildinfo.ReadFile(standIn(t).binary)
	if err != nil {
		t.Fatal(err)
	}
	if got := slices.Contains(info.Settings, raceSetting); got != underRace() {
		t.Errorf("race detector in the binary: %t, in the test: %t", got, underRace())
	}
}
