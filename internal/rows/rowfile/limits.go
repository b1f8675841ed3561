package rowfile

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"webworks/schema"
)

// The largest file that is read. A workbook must be within maxBytes when it is unpacked, too.
const (
	maxRows  = 1_000_000
	maxBytes = 500_000_000
)

var (
	errTooManyRows = errors.New("the file has more than 1,000,000 rows. Split it into smaller files")
	errTooLarge    = errors.New("the file holds more than 500 MB. Split it into smaller files")
)

// ReadFile is Read for the file at path.
func ReadFile(name, path string, want Want) ([]Row, []schema.Problem) {
	data, err := load(path)
	if failed, is := errors.AsType[*fs.PathError](err); is {
		err = fmt.Errorf("the rows cannot be read: %w", failed.Err)
	}
	if err != nil {
		return nil, []schema.Problem{{File: name, Message: err.Error()}}
	}
	return Read(name, data, want)
}

func load(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	if info, err := file.Stat(); err == nil && info.Size() > maxBytes {
		return nil, errTooLarge
	}
	// A pipe's size is not known in advance.
	data, err := io.ReadAll(io.LimitReader(file, maxBytes+1))
	if len(data) > maxBytes {
		return nil, errTooLarge
	}
	return data, err
}
