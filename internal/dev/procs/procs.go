// Package procs finds the processes that a test or a benchmark has started, however they
// detach. It goes by a mark in their environment and by descent, never by name, so that it
// cannot touch anyone else's browser. It reads /proc, and finds nothing on other systems.
package procs

import (
	"bytes"
	"crypto/rand"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"
)

// Process is a live process.
type Process struct {
	PID    int
	Parent int
	Args   []string

	// started tells this process from a later one with the same id.
	started string
	ticks   int
}

// Family is the processes that were given one mark, and their descendants.
type Family struct {
	mark string

	mu sync.Mutex
	// Chromium writes its title over its environment, so an orphan is known only by having been seen.
	seen map[int]string
}

// NewFamily returns a family with a mark of its own.
func NewFamily() *Family {
	return &Family{mark: "PROCESS_FAMILY_" + rand.Text() + "=1", seen: map[int]string{}}
}

// Mark is the NAME=VALUE to put in the environment of a process that founds the family.
func (f *Family) Mark() string { return f.mark }

// List returns the family's live members, by rising id.
func (f *Family) List() []Process {
	f.mu.Lock()
	defer f.mu.Unlock()
	var members []Process
	children := map[int][]Process{}
	for _, p := range all() {
		if f.seen[p.PID] == p.started || slices.Contains(readList(p.PID, "environ"), f.mark) {
			members = append(members, p)
		} else {
			children[p.Parent] = append(children[p.Parent], p)
		}
	}
	for i := 0; i < len(members); i++ {
		pid := members[i].PID
		f.seen[pid] = members[i].started
		members[i].Args = readList(pid, "cmdline")
		members = append(members, children[pid]...)
	}
	slices.SortFunc(members, func(a, b Process) int { return a.PID - b.PID })
	return members
}

// Wait waits for the family to end, and returns those that are left after the limit.
func (f *Family) Wait(limit time.Duration) []Process {
	return waitForNone(f.List, limit)
}

// Kill ends processes with SIGKILL, waits for them, and returns those that survive it.
func Kill(processes ...Process) []Process {
	for _, p := range processes {
		p.Signal(syscall.SIGKILL)
	}
	return waitForNone(func() []Process { return slices.DeleteFunc(slices.Clone(processes), Process.gone) }, 10*time.Second)
}

// Signal sends a signal, unless the process has ended.
func (p Process) Signal(signal syscall.Signal) {
	if !p.gone() {
		_ = syscall.Kill(p.PID, signal)
	}
}

func (p Process) String() string {
	line := strings.Join(p.Args, " ")
	return strconv.Itoa(p.PID) + " " + line[:min(len(line), 120)]
}

func (p Process) gone() bool {
	now, ok := read(p.PID)
	return !ok || now.started != p.started
}

// waitForNone polls, since only a parent is told when a process ends.
func waitForNone(list func() []Process, limit time.Duration) []Process {
	deadline := time.Now().Add(limit)
	for {
		left := list()
		if len(left) == 0 || time.Now().After(deadline) {
			return left
		}
		time.Sleep(20 * time.Millisecond)
	}
}

func all() []Process {
	entries, _ := os.ReadDir("/proc")
	var processes []Process
	for _, entry := range entries {
		if pid, err := strconv.Atoi(entry.Name()); err == nil {
			if p, ok := read(pid); ok {
				processes = append(processes, p)
			}
		}
	}
	return processes
}

// read reports false for a zombie too, which a container's first process may never collect.
func read(pid int) (Process, bool) {
	stat, err := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
	if err != nil {
		return Process{}, false
	}
	// The name, in brackets, can hold anything. These are places after it; see proc_pid_stat(5).
	const state, parent, userTime, systemTime, threads, startTime = 0, 1, 11, 12, 17, 19
	fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
	if len(fields) <= startTime {
		return Process{}, false
	}
	// The first thread shows as a zombie while the others still hold the process's files and locks.
	if fields[state] == "X" || fields[state] == "Z" && fields[threads] == "1" {
		return Process{}, false
	}
	ppid, err := strconv.Atoi(fields[parent])
	user, _ := strconv.Atoi(fields[userTime])
	system, _ := strconv.Atoi(fields[systemTime])
	return Process{PID: pid, Parent: ppid, started: fields[startTime], ticks: user + system}, err == nil
}

func readList(pid int, file string) []string {
	data, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/" + file)
	return strings.Split(strings.TrimRight(string(data), "\x00"), "\x00")
}
