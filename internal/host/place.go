// Package host keeps browsers between commands. A detached copy of the program owns them and runs
// the steps; commands are its clients, over a socket that only their user can reach.
package host

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/gofrs/flock"
)

// privateFolder returns this user's own folder under parent, and refuses one that someone else could have prepared.
func privateFolder(parent string) (string, error) {
	path := filepath.Join(parent, fmt.Sprint("webworks-", os.Getuid()))
	if err := os.Mkdir(path, 0o700); err != nil && !errors.Is(err, fs.ErrExist) {
		return "", fmt.Errorf("cannot make a temporary folder: %w. Set TMPDIR to one that you can write to", err)
	}
	info, err := os.Lstat(path)
	if err != nil {
		return "", err
	}
	if stat, ok := info.Sys().(*syscall.Stat_t); !ok || !info.IsDir() || int(stat.Uid) != os.Getuid() || info.Mode().Perm()&0o077 != 0 {
		return "", fmt.Errorf("%s is not a folder of yours alone. Remove it", path)
	}
	return path, nil
}

// socketFolder does not follow TMPDIR where it can help it: a socket's path must be short, and the
// same for every shell.
func socketFolder() (string, error) {
	if path, err := privateFolder("/tmp"); err == nil {
		return path, nil
	}
	return privateFolder(os.TempDir())
}

func digest(parts ...any) string {
	sum := sha256.Sum256(fmt.Appendln(nil, parts...))
	return hex.EncodeToString(sum[:8])
}

// place is where the hosts of one working directory listen.
type place struct {
	dir, folder string
	// prefix begins the name of each of their sockets, and socket is that of this build.
	prefix, socket string
}

func placeOf(dir string) (p place, err error) {
	p.dir = dir
	if p.folder, err = socketFolder(); err != nil {
		return p, err
	}
	info, err := os.Stat(dir)
	if err != nil {
		return p, fmt.Errorf("cannot use the working directory: %w", err)
	}
	program, err := os.Executable()
	if err != nil {
		return p, err
	}
	build, err := os.Stat(program)
	if err != nil {
		return p, fmt.Errorf("the webworks program has been moved or replaced: %w. Run the command again", err)
	}
	// The inode tells a folder from an earlier one of the same name.
	var inode uint64
	if stat, ok := info.Sys().(*syscall.Stat_t); ok {
		inode = stat.Ino
	}
	p.prefix = filepath.Join(p.folder, digest(dir, inode)+"-")
	p.socket = p.prefix + digest(program, build.Size(), build.ModTime().UnixNano())[:8] + ".sock"
	return p, nil
}

// sockets returns those of the directory's hosts, of any build.
func (p place) sockets() []string {
	all, _ := filepath.Glob(p.prefix + "*.sock") // The pattern is well formed.
	return all
}

// exclusively keeps a host from starting while another is leaving.
func (p place) exclusively(do func() error) error {
	lock := flock.New(filepath.Join(p.folder, "hosts.lock"), flock.SetPermissions(0o600))
	if err := lock.Lock(); err != nil {
		return fmt.Errorf("cannot lock %s: %w", lock.Path(), err)
	}
	return errors.Join(do(), lock.Close())
}

// scratch is a host's folder for browser profiles. Its lock says that the host lives.
type scratch struct {
	path string
	lock *flock.Flock
}

const scratchLock = "owner.lock"

func newScratch() (*scratch, error) {
	parent, err := privateFolder(os.TempDir())
	if err != nil {
		return nil, err
	}
	// It gets the name that sweeping looks for only once it is locked.
	made, err := os.MkdirTemp(parent, "new-")
	if err != nil {
		return nil, err
	}
	s := &scratch{filepath.Join(parent, "p"+filepath.Base(made)[len("new-"):]), flock.New(filepath.Join(made, scratchLock))}
	if err = s.lock.Lock(); err == nil {
		err = os.Rename(made, s.path)
	}
	return s, err
}

func (s *scratch) remove() error { return errors.Join(os.RemoveAll(s.path), s.lock.Close()) }

// sweepScratch removes the profiles of hosts that were killed.
func sweepScratch() {
	parent, err := privateFolder(os.TempDir())
	if err != nil {
		return
	}
	folders, _ := filepath.Glob(filepath.Join(parent, "p[0-9]*")) // The pattern is well formed.
	for _, path := range folders {
		s := &scratch{path, flock.New(filepath.Join(path, scratchLock))}
		if free, _ := s.lock.TryLock(); free {
			_ = s.remove() // The next host tries again.
		}
	}
}
