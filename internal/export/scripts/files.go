package scripts

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

// regularFile reads a file. Anything else counts as absent: reading a pipe would hang.
func (c *Case) regularFile(path string) ([]byte, error) {
	info, err := c.root.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, fs.ErrNotExist
	}
	return c.root.ReadFile(path)
}

// replaceFile writes beside path and renames, so that a reader sees the old
// content or the new. The file keeps its permissions.
func (c *Case) replaceFile(path, content string) error {
	mode := fs.FileMode(0o644)
	if info, err := c.root.Stat(path); err == nil {
		mode = info.Mode().Perm()
	}
	temporary := filepath.Join(folder, "."+rand.Text()+".tmp")
	file, err := c.root.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = file.WriteString(content)
	if err = errors.Join(err, file.Sync(), file.Close()); err == nil {
		err = c.root.Rename(temporary, path)
	}
	if err != nil {
		return errors.Join(err, c.root.Remove(temporary))
	}
	return nil
}

// absent reports whether err says that nothing inside the root has that path.
func absent(err error) bool {
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) || errors.Is(err, syscall.ELOOP) {
		return true
	}
	// Package os does not export its error for a path that escapes a root. It
	// is the one that does not come from the system.
	failure, ok := errors.AsType[*fs.PathError](err)
	if !ok || errors.Is(err, fs.ErrClosed) {
		return false
	}
	_, fromSystem := errors.AsType[syscall.Errno](failure.Err)
	return !fromSystem
}
