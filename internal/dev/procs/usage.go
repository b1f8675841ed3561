package procs

import (
	"strconv"
	"strings"
	"time"
)

// Linux gives processor times in hundredths of a second on every architecture that Chromium runs on.
const clockTick = 10 * time.Millisecond

// PeakMemory is the most bytes that the process has had resident; 0 once it has ended.
func (p Process) PeakMemory() int {
	_, rest, _ := strings.Cut(readList(p.PID, "status")[0], "VmHWM:")
	size, _, _ := strings.Cut(rest, "kB")
	kilobytes, _ := strconv.Atoi(strings.TrimSpace(size))
	return kilobytes * 1024
}

// ProcessorTime is what the process had used when it was listed.
func (p Process) ProcessorTime() time.Duration { return time.Duration(p.ticks) * clockTick }
