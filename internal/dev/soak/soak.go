// Package soak keeps the suite short: tests run small and few there, and in full under ./task soak and ./task test-apps.
package soak

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"webworks/internal/dev/procs"
)

// Size returns full under ./task soak, and else small.
func Size(small, full int) int {
	if os.Getenv("WEBWORKS_SOAK") != "" {
		return full
	}
	return small
}

// Further skips a slow test of a kind that the suite has already, except under ./task test-apps.
func Further(t testing.TB) {
	t.Helper()
	if os.Getenv("WEBWORKS_TEST_APPS") == "" {
		t.Skip("./task test-apps runs it")
	}
}

// Until waits for a count to reach a number. It ends the test where the count stands still for a minute.
func Until(t testing.TB, what string, want int, count func() int) {
	t.Helper()
	for last, moved := -1, time.Now(); ; time.Sleep(10 * time.Millisecond) {
		switch n := count(); {
		case n >= want:
			return
		case n != last:
			last, moved = n, time.Now()
		case time.Since(moved) > time.Minute:
			t.Fatalf("%s: %d of %d, and no more come", what, n, want)
		}
	}
}

// Megabytes returns the memory that processes have of their own: their share of anonymous and shared
// pages, and what is swapped out. Mapped files are left out, since other browsers change their share.
func Megabytes(processes []procs.Process) int {
	kilobytes := 0
	for _, p := range processes {
		rollup, _ := os.ReadFile(fmt.Sprintf("/proc/%d/smaps_rollup", p.PID)) // One that has ended has none.
		for line := range strings.Lines(string(rollup)) {
			var name string
			var size int
			if _, err := fmt.Sscan(line, &name, &size); err == nil && (name == "Pss_Anon:" || name == "Pss_Shmem:" || name == "SwapPss:") {
				kilobytes += size
			}
		}
	}
	return kilobytes / 1024
}
