package bundle

import (
	"os"
	"syscall"
)

// hold marks a folder as being written, until the file is closed or its process ends.
func hold(path string) (*os.File, error) {
	folder, err := os.Open(path)
	if err == nil {
		_ = syscall.Flock(int(folder.Fd()), syscall.LOCK_SH) // A file system without locks still takes a bundle.
	}
	return folder, err
}

// InUse reports whether a live process has the bundle open.
func InUse(path string) bool {
	folder, err := os.Open(path)
	if err != nil {
		return false
	}
	defer func() { _ = folder.Close() }()
	return syscall.Flock(int(folder.Fd()), syscall.LOCK_EX|syscall.LOCK_NB) == syscall.EWOULDBLOCK
}
