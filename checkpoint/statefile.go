package checkpoint

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"webworks/schema"
)

// StateFile is a run's public progress, in the web-works format that other tools write too.
type StateFile struct {
	TaskID              string        `json:"task_id"`
	Status              schema.Status `json:"status"`
	LastCompletedStepID string        `json:"last_completed_step_id"`
	CurrentURL          string        `json:"current_url"`
	UpdatedAt           string        `json:"updated_at"`
	EvidenceSummary     any           `json:"evidence_summary,omitempty"`
	// Format is set only in a file of ours.
	Format int `json:"webworks_format,omitempty"`
}

// ReadStateFile returns nil where there is no such file.
func ReadStateFile(path string) (*StateFile, error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, fmt.Errorf("cannot read the state file: %w", err)
	}
	var s StateFile
	if data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data); err == nil {
		err = json.Unmarshal(data, &s)
	}
	switch {
	case err != nil:
		return nil, &DamagedError{path, "it is not the JSON of a state file (" + err.Error() + ")"}
	case s.Format > Version:
		return nil, &NewerError{path, s.Format}
	case s.TaskID == "":
		return nil, &DamagedError{path, "it names no task_id"}
	case s.Status != schema.StatusRunning && s.Status != schema.StatusBlocked && s.Status != schema.StatusDone:
		return nil, &DamagedError{path, fmt.Sprintf("its status is %q, but must be running, blocked or done", s.Status)}
	}
	return &s, nil
}

// Write replaces the file atomically.
func (s StateFile) Write(path string) error {
	s.Format = Version
	var data bytes.Buffer
	encoder := json.NewEncoder(&data)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	err := encoder.Encode(s)
	if err == nil {
		err = replaceFile(path, data.Bytes())
	}
	if errors.Is(err, fs.ErrNotExist) {
		if err = os.MkdirAll(filepath.Dir(path), 0o755); err == nil {
			err = replaceFile(path, data.Bytes())
		}
	}
	if err != nil {
		return fmt.Errorf("cannot write the state file: %w", err)
	}
	return nil
}

// replaceFile puts data at path in one move. Unlike renameio, it leaves out the sync, which would cost more than a step.
func replaceFile(path string, data []byte) error {
	temporary, err := os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path)+".*")
	if err != nil {
		return err
	}
	if _, err = temporary.Write(data); err == nil {
		err = temporary.Chmod(0o644)
	}
	return putInPlace(temporary, path, err)
}
