// Package checkpoint keeps a run's progress: an append-only journal with one owner at a time, and
// the public state file.
package checkpoint

import (
	"context"
	"errors"
	"fmt"
)

// ErrBusy means that another command owns the run.
var ErrBusy = errors.New("the task is already running")

// Store holds one journal for each key. A key is safe to use as a relative path.
type Store interface {
	// Open takes ownership of a journal, which may be empty. It fails with ErrBusy where that has an owner.
	Open(ctx context.Context, key string) (Journal, error)
}

// Journal is a run's records, each one line of JSON.
type Journal interface {
	// Load returns the records. It fails with a *DamagedError where any that was durable is missing.
	Load() ([][]byte, error)
	// Append adds a record. A durable one, and all before it, has outlived a power cut once Append returns.
	Append(record []byte, durable bool) error
	// Replace swaps all records for others, at once. With durable, as for Append.
	Replace(records [][]byte, durable bool) error
	// Held fails where the journal has been taken over, as a store may let happen to an owner that
	// seemed dead. It is asked at the last moment before each side effect and write.
	Held() error
	// Close gives up ownership.
	Close() error
}

// DamagedError is a checkpoint that cannot be trusted. It is left as it is.
type DamagedError struct {
	Path, Reason string
}

func (e *DamagedError) Error() string {
	return fmt.Sprintf("the checkpoint %s is damaged: %s. It was kept. Check on the site what the run has done, then start anew with `webworks exec TASK --restart`",
		e.Path, e.Reason)
}

// NewerError is a file that a later release wrote.
type NewerError struct {
	Path    string
	Version int
}

func (e *NewerError) Error() string {
	return fmt.Sprintf("%s has format version %d, which this webworks does not know. It was kept. Upgrade webworks", e.Path, e.Version)
}
