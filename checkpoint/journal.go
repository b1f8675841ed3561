package checkpoint

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// Version is the format of journal files.
//
// The first line has a fixed width, and gives the version and how many bytes are durable. Each
// other line is a record with its checksum. Past the durable length, a torn line is what a power
// cut leaves, and is dropped; before it, anything amiss is damage, which could hide an intent.
const Version = 1

const (
	headerFormat = `{"version":%d,"durable":%15d}` + "\n"
	linePrefix   = `{"crc":"%08x","record":`
	prefixLength = len(`{"crc":"00000000","record":`)
)

func header(durable int) []byte { return fmt.Appendf(nil, headerFormat, Version, durable) }

func appendLine(to, record []byte) []byte {
	return append(append(fmt.Appendf(to, linePrefix, crc32.ChecksumIEEE(record)), record...), '}', '\n')
}

// readJournal returns the sound records, and the length of the file that holds them.
func readJournal(path string) (records [][]byte, length int, err error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, 0, nil
	} else if err != nil {
		return nil, 0, fmt.Errorf("cannot read the checkpoint: %w", err)
	}
	return parseJournal(path, data)
}

func parseJournal(path string, data []byte) (records [][]byte, length int, err error) {
	first, rest, _ := bytes.Cut(data, []byte("\n"))
	var head struct{ Version, Durable int }
	switch err := json.Unmarshal(first, &head); {
	case err == nil && head.Version > Version:
		return nil, 0, &NewerError{path, head.Version}
	case err != nil || !bytes.HasPrefix(data, header(head.Durable)):
		return nil, 0, &DamagedError{path, "its first line is not a checkpoint header"}
	}
	length = len(first) + 1
	for line := range bytes.Lines(rest) {
		record := line[min(prefixLength, len(line)):max(min(prefixLength, len(line)), len(line)-len("}\n"))]
		if !bytes.Equal(appendLine(nil, record), line) {
			break
		}
		records, length = append(records, record), length+len(line)
	}
	if length < head.Durable {
		return nil, 0, &DamagedError{path, fmt.Sprintf("line %d is cut short or altered", len(records)+2)}
	}
	return records, length, nil
}

// file is a Journal on disk.
type file struct {
	path   string
	lock   *flock.Flock
	handle *os.File
	length int
	// damaged keeps Replace from destroying what Load could not read.
	damaged bool
	// named says that the file's name in its folder is durable.
	named bool
}

func (f *file) Load() (records [][]byte, err error) {
	records, f.length, err = readJournal(f.path)
	f.damaged = err != nil
	return records, err
}

func (f *file) Append(record []byte, durable bool) (err error) {
	if f.length == 0 {
		return f.Replace([][]byte{record}, durable)
	}
	if f.handle == nil {
		if f.handle, err = os.OpenFile(f.path, os.O_WRONLY, 0); err == nil {
			err = f.handle.Truncate(int64(f.length))
		}
	}
	line := appendLine(nil, record)
	if err == nil {
		_, err = f.handle.WriteAt(line, int64(f.length))
	}
	if err == nil && durable {
		err = f.sync(f.length + len(line))
	}
	if err != nil {
		// A record that was reported as failed must not turn up later.
		_ = os.Truncate(f.path, int64(f.length))
		return fmt.Errorf("cannot write the checkpoint: %w", err)
	}
	f.length += len(line)
	return nil
}

// sync claims a length only once it is on disk. The claim itself may arrive later: it only tells
// damage from a torn end.
func (f *file) sync(length int) error {
	if err := f.handle.Sync(); err != nil {
		return err
	}
	if !f.named {
		if err := syncFolder(filepath.Dir(f.path)); err != nil {
			return err
		}
		f.named = true
	}
	_, err := f.handle.WriteAt(header(length), 0)
	return err
}

func (f *file) Replace(records [][]byte, durable bool) error {
	data := header(0)
	for _, record := range records {
		data = appendLine(data, record)
	}
	copy(data, header(len(data)))
	if f.damaged {
		if err := os.Rename(f.path, f.path+".damaged-"+time.Now().UTC().Format("20060102150405")); err != nil {
			return fmt.Errorf("cannot set the damaged checkpoint aside: %w", err)
		}
		f.damaged = false
	}
	if err := f.rewrite(data); err != nil {
		return fmt.Errorf("cannot write the checkpoint: %w", err)
	}
	err := f.closeHandle()
	if f.length, f.named = len(data), durable; durable {
		err = errors.Join(err, syncFolder(filepath.Dir(f.path)))
	}
	return err
}

// sparePath is where a journal's next version is written. A journal has one owner, so one name will do.
func sparePath(path string) string {
	return filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+".new")
}

// rewrite always syncs the content, so that a power cut leaves the old file or the new, never an empty one.
func (f *file) rewrite(data []byte) error {
	spare, err := os.OpenFile(sparePath(f.path), os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	if _, err = spare.Write(data); err == nil {
		err = spare.Sync()
	}
	return putInPlace(spare, f.path, err)
}

func (f *file) closeHandle() (err error) {
	if f.handle != nil {
		err, f.handle = f.handle.Close(), nil
	}
	return err
}

// Held never fails, since the lock lasts as long as its process.
func (f *file) Held() error { return nil }

func (f *file) Close() error { return errors.Join(f.closeHandle(), f.lock.Close()) }

func syncFolder(path string) error {
	folder, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(folder.Sync(), folder.Close())
}

// putInPlace closes a temporary file, and renames it to path. After a failure, its own or the given one, it removes it.
func putInPlace(temporary *os.File, path string, err error) error {
	if err = errors.Join(err, temporary.Close()); err == nil {
		err = os.Rename(temporary.Name(), path)
	}
	if err != nil {
		_ = os.Remove(temporary.Name())
	}
	return err
}
