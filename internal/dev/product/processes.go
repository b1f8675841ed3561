package product

import (
	"path/filepath"
	"runtime"
	"slices"

	"webworks/internal/dev/procs"
)

// Processes returns all that this directory's commands have started and that still runs,
// the commands included. It skips the test on a system without /proc.
func (p *Product) Processes() []procs.Process {
	p.t.Helper()
	if runtime.GOOS != "linux" {
		p.t.Skip("finding a test's processes needs /proc")
	}
	return p.family.List()
}

// Hosts returns the detached copies of webworks that own a browser.
func (p *Product) Hosts() []procs.Process {
	p.t.Helper()
	return slices.DeleteFunc(p.Processes(), func(process procs.Process) bool { return !isHost(process) })
}

// Browser returns the browser's processes: all but the hosts and the commands.
func (p *Product) Browser() []procs.Process {
	p.t.Helper()
	return slices.DeleteFunc(p.Processes(), func(process procs.Process) bool {
		return isHost(process) || process.Args[0] == p.binary
	})
}

func isHost(process procs.Process) bool {
	return len(process.Args) > 1 && process.Args[1] == "host"
}

// Kill ends processes with SIGKILL and waits for them, as in p.Kill(p.Browser()). It ends the
// test if there are none, since the crash that the test is about would not happen.
func (p *Product) Kill(processes []procs.Process) {
	p.t.Helper()
	if len(processes) == 0 {
		p.t.Fatal("there is no process to kill")
	}
	if left := procs.Kill(processes...); len(left) > 0 {
		p.t.Fatalf("these survived SIGKILL: %q", left)
	}
}

// WantNoProcesses fails the test unless every process ends by itself soon.
func (p *Product) WantNoProcesses() {
	p.t.Helper()
	if left := p.family.Wait(exitLimit); len(left) > 0 {
		p.t.Errorf("these processes were left behind: %q", left)
	}
}

func (p *Product) stop() {
	defer func() { procs.Kill(p.family.List()...) }()
	// Seen now, the browser's processes are still known once their host has gone.
	p.family.List()
	if filepath.Base(p.binary) != "webworks-fleet" {
		if output := p.Run("stop"); output.Exit != 0 {
			p.t.Errorf("cleaning up with %s", output)
		}
	}
	p.WantNoProcesses()
}
