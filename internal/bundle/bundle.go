// Package bundle writes a run's folder.
package bundle

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"

	"webworks/internal/report"
	"webworks/schema"
)

// Bundle is the folder of one run. What it is given has been masked.
type Bundle struct {
	// dir is the working directory, and Path the folder below it.
	dir, Path string
}

// Open makes the folder, unless an earlier invocation has.
func Open(dir, path string) (*Bundle, error) {
	b := &Bundle{dir, path}
	if err := os.MkdirAll(filepath.Join(dir, path), 0o700); err != nil {
		return nil, fmt.Errorf("cannot make the run's folder: %w", err)
	}
	return b, nil
}

// Write stores a file under a name inside the folder, and returns its path from the working directory.
func (b *Bundle) Write(name string, content []byte) (string, error) {
	path := filepath.Join(b.Path, name)
	full := filepath.Join(b.dir, path)
	err := os.MkdirAll(filepath.Dir(full), 0o700)
	if err == nil {
		err = renameio.WriteFile(full, content, 0o644, renameio.WithTempDir(filepath.Dir(full)))
	}
	if err != nil {
		return "", fmt.Errorf("cannot write %s: %w", path, err)
	}
	return path, nil
}

// Finish stores the result of an invocation.
func (b *Bundle) Finish(result *schema.Result) error {
	var text bytes.Buffer
	if err := report.FullJSON(&text, result); err != nil {
		return err
	}
	_, err := b.Write("result.json", text.Bytes())
	return err
}
