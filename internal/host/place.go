// Package host keeps browsers between commands. A detached copy of the program owns them and runs
// the steps; commands are its clients, over a socket that only their user can reach.
package host

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"syscall"

	"github.com/gofrs/flock"

	"webworks/internal/scratch"
)

// socketFolder does not follow TMPDIR where it can help it: a socket's path must be short, and the
// same for every shell.
func socketFolder() (string, error) {
	if path, err := scratch.Private("/tmp"); err == nil {
		return path, nil
	}
	return scratch.Private(os.TempDir())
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
