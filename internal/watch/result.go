package watch

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/google/renameio/v2"

	"webworks/internal/report"
	"webworks/schema"
)

// errNoFile is a name that is gone again, or is a folder or a pipe.
var errNoFile = errors.New("it is not a regular file")

func (f *File) read() ([]byte, error) {
	// Opening a pipe would otherwise wait for its writer.
	file, err := os.OpenFile(f.path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, errNoFile
	} else if err != nil {
		return nil, fmt.Errorf("the task cannot be read: %w", err)
	}
	defer func() { _ = file.Close() }()
	if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() {
		return nil, errNoFile
	}
	data, err := io.ReadAll(io.LimitReader(file, schema.MaxFileSize+1))
	f.content = digest(data)
	return data, err
}

func resultPath(task string) string {
	return filepath.Join(filepath.Dir(task), "results", filepath.Base(task))
}

// Publish replaces the file's result. After an error of the machine, the next watcher tries again.
func (f *File) Publish(result *schema.Result) error {
	if err := writeResult(f.path, result); err != nil || result.Outcome == schema.Error {
		return err
	}
	f.record.Settled = f.content
	return f.save()
}

// writeResult does not bring back a watched folder that has been removed.
func writeResult(task string, result *schema.Result) error {
	var text bytes.Buffer
	path := resultPath(task)
	err := os.Mkdir(filepath.Dir(path), 0o777)
	if errors.Is(err, fs.ErrExist) {
		// Whoever can drop a task must not be able to send its result elsewhere.
		if info, _ := os.Lstat(filepath.Dir(path)); info != nil && info.IsDir() {
			err = nil
		} else {
			err = errors.New("results is a file or a link. Remove it")
		}
	}
	if err == nil {
		err = report.FullJSON(&text, result)
	}
	if err == nil {
		err = renameio.WriteFile(path, text.Bytes(), 0o666, renameio.WithTempDir(filepath.Dir(path)))
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return nil
}
