package checkpoint

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

const (
	journalExtension = ".jsonl"
	// A process that was just killed, or a call of Owned, releases the lock well within this time.
	lockPatience = time.Second
)

// Folder is a Store of files, which only their owner can read. Its locks end with their process.
type Folder string

func (f Folder) path(key string) string { return filepath.Join(string(f), key+journalExtension) }

func (f Folder) lock(key string) *flock.Flock {
	return flock.New(filepath.Join(string(f), key+".lock"), flock.SetPermissions(0o600))
}

// Open implements Store.
func (f Folder) Open(ctx context.Context, key string) (Journal, error) {
	if err := os.MkdirAll(filepath.Dir(f.path(key)), 0o700); err != nil {
		return nil, fmt.Errorf("cannot make the folder for checkpoints: %w", err)
	}
	waiting, cancel := context.WithTimeout(ctx, lockPatience)
	defer cancel()
	lock := f.lock(key)
	switch _, err := lock.TryLockContext(waiting, 10*time.Millisecond); {
	case ctx.Err() != nil:
		return nil, errors.Join(context.Cause(ctx), lock.Close())
	case errors.Is(err, context.DeadlineExceeded):
		return nil, ErrBusy
	case err != nil:
		return nil, fmt.Errorf("cannot lock the checkpoint: %w", err)
	}
	// An owner that was killed while it replaced the journal has left a copy, with its cookies.
	_ = os.Remove(sparePath(f.path(key))) // As a rule there is none.
	return &file{path: f.path(key), lock: lock}, nil
}

// Read returns a journal's records without taking it over.
func (f Folder) Read(key string) ([][]byte, error) {
	records, _, err := readJournal(f.path(key))
	return records, err
}

// Owned reports whether a live process has the journal open.
func (f Folder) Owned(key string) bool {
	lock := f.lock(key)
	free, err := lock.TryRLock()
	return errors.Join(err, lock.Close()) == nil && !free
}

// Keys returns the keys that begin with prefix, the last written first.
func (f Folder) Keys(prefix string) ([]string, error) {
	entries, err := os.ReadDir(string(f))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var keys []string
	written := map[string]time.Time{}
	for _, entry := range entries {
		key, isJournal := strings.CutSuffix(entry.Name(), journalExtension)
		if !isJournal || !strings.HasPrefix(key, prefix) {
			continue
		}
		if info, err := entry.Info(); err == nil {
			keys, written[key] = append(keys, key), info.ModTime()
		}
	}
	slices.SortStableFunc(keys, func(a, b string) int { return written[b].Compare(written[a]) })
	return keys, nil
}
