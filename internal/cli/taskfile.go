package cli

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"webworks/schema"
)

func workingDirectory() (string, error) {
	dir, err := os.Getwd()
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err != nil {
		return "", fmt.Errorf("cannot use the working directory: %w", err)
	}
	return dir, nil
}

// readTask parses a task file, or standard input for "-".
func (p *program) readTask(path string) (*schema.Task, error) {
	source, name := p.In, "stdin"
	var err error
	if path != "-" {
		if source, err = os.Open(path); err == nil {
			defer func() { _ = source.Close() }()
		}
		name = path
	}
	var data []byte
	if err == nil {
		data, err = io.ReadAll(io.LimitReader(source, schema.MaxFileSize+1))
	}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, problems{{File: name, Message: "there is no such file. `webworks init` writes a starter task"}}
	case err != nil:
		if failed, is := errors.AsType[*fs.PathError](err); is {
			err = failed.Err
		}
		return nil, problems{{File: name, Message: fmt.Sprintf("the task cannot be read: %v", err)}}
	}
	task, bad := schema.Parse(name, data)
	if len(bad) > 0 {
		return nil, problems(bad)
	}
	return task, nil
}
