package runner

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"
	"github.com/google/renameio/v2"

	"webworks/internal/step"
)

const (
	fingerprintFormat = 1
	// maxFingerprints bounds the file of a task whose targets differ for every row. The oldest go first.
	maxFingerprints = 2000
	// staleAfter is how old an unchanged entry may get before its date alone is worth a write.
	staleAfter           = 24 * time.Hour
	fingerprintLockLimit = 5 * time.Second
)

// fingerprintFile is a task's remembered elements, by the hash of the step's target.
type fingerprintFile struct {
	Format   int                   `json:"format"`
	Elements map[string]remembered `json:"elements"`
}

type remembered struct {
	step.Memory
	Step   string    `json:"step"`
	RunID  string    `json:"run_id"`
	At     time.Time `json:"at"`
	Healed bool      `json:"healed,omitempty"`
}

func (in *invocation) fingerprintPath() string {
	return filepath.Join(in.runner.config.Dir, DataFolder, "fingerprints", hashOf(in.task.TaskID)+".json")
}

func readFingerprints(path string) (map[string]remembered, error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return map[string]remembered{}, nil
	} else if err != nil {
		return nil, err
	}
	var file fingerprintFile
	switch err := json.Unmarshal(data, &file); {
	case file.Format > fingerprintFormat:
		return nil, fmt.Errorf("%s has format version %d, which this webworks does not know. It was kept. Upgrade webworks", path, file.Format)
	case err != nil || file.Format < 1 || file.Elements == nil:
		return nil, fmt.Errorf("%s is damaged. It was kept. Delete it to start afresh", path)
	}
	return file.Elements, nil
}

// storeFingerprints adds what this invocation has learnt to the task's file. A failure costs only healing.
func (in *invocation) storeFingerprints(ctx context.Context) {
	if len(in.memories.learnt) == 0 || in.memories.unreadable {
		return
	}
	for key, r := range in.memories.learnt {
		// A later step may have shown a text to be a secret.
		r.Print = r.Print.Masked(in.session.masker.Mask)
		in.memories.learnt[key] = r
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), fingerprintLockLimit)
	defer cancel()
	if err := mergeFingerprints(ctx, in.fingerprintPath(), in.memories.learnt); err != nil {
		in.note("the fingerprints for healing were not stored: %v", err)
	}
}

// mergeFingerprints reads the file anew under a lock, since other runs of the task write it too.
func mergeFingerprints(ctx context.Context, path string, learnt map[string]remembered) (err error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	lock := flock.New(path+".lock", flock.SetPermissions(0o600))
	defer func() { err = errors.Join(err, lock.Close()) }()
	if _, err := lock.TryLockContext(ctx, 5*time.Millisecond); err != nil {
		return err
	}
	all, err := readFingerprints(path)
	if err != nil {
		return err
	}
	maps.Copy(all, learnt)
	newestFirst := slices.SortedFunc(maps.Keys(all), func(a, b string) int { return all[b].At.Compare(all[a].At) })
	for _, key := range newestFirst[min(len(all), maxFingerprints):] {
		delete(all, key)
	}
	data, err := json.Marshal(fingerprintFile{Format: fingerprintFormat, Elements: all})
	if err != nil {
		return err
	}
	return renameio.WriteFile(path, data, 0o600, renameio.WithTempDir(filepath.Dir(path)))
}
