package cdp

import (
	"crypto/rand"
	"os"
	"path/filepath"
	"time"

	"webworks/internal/browser"
	"webworks/internal/scratch"
)

const (
	// maxTemporaryPath leaves room for the socket that Chromium makes in its TMPDIR. It dies where that path is too long.
	maxTemporaryPath = 55
	shortRoot        = "/tmp"
)

// place is where a browser's files lie.
type place struct {
	// ours is a folder on this machine, and theirs the one in which the browser is told to save. That may be on a disk
	// that we cannot see.
	ours, theirs string
	// temporary is the TMPDIR of a launched browser.
	temporary string
	// outside holds the folders that do not lie under the caller's.
	outside []*scratch.Folder
}

// newPlace makes the folders of a browser, under parent as far as the browser allows.
func newPlace(launch browser.Launch, parent string) (p place, err error) {
	if common := snapFolder(launch.Path); common != "" {
		parent = p.folderIn(common, parent)
	}
	p.ours, err = os.MkdirTemp(parent, "webworks-")
	if err != nil {
		p.remove()
		return p, err
	}
	p.theirs, p.temporary = p.ours, p.ours
	if launch.CDP != "" {
		// It may run as another user, or on a machine that has none of our folders.
		p.theirs = filepath.Join(shortRoot, "webworks-"+rand.Text())
	} else if len(p.ours) > maxTemporaryPath {
		p.temporary = p.folderIn(shortRoot, p.ours)
	}
	return p, nil
}

// snapFolder returns a folder that a snap and its user both see, or "" for a program that is not a snap. A snap has a
// /tmp of its own, in which it would miss our preferences, and leave its profile for good.
func snapFolder(program string) string {
	name := browser.SnapOf(program)
	home, err := os.UserHomeDir()
	if name == "" || err != nil {
		return ""
	}
	common := filepath.Join(home, "snap", name, "common")
	if os.MkdirAll(common, 0o700) != nil {
		return ""
	}
	return common
}

// folderIn makes a folder under root that goes with the place, also after a kill. Where it cannot, it returns fallback.
func (p *place) folderIn(root, fallback string) string {
	scratch.SweepIn(root)
	folder, err := scratch.NewIn(root)
	if err != nil {
		return fallback
	}
	p.outside = append(p.outside, folder)
	return folder.Path
}

func (p *place) downloads() string { return filepath.Join(p.theirs, "downloads") }

func (p *place) remove() {
	// A process that was just killed may still be finishing a write.
	for range 20 {
		if os.RemoveAll(p.ours) == nil {
			break
		}
		time.Sleep(10 * time.Millisecond)
	}
	_ = os.RemoveAll(p.theirs) // It may be another user's.
	for _, folder := range p.outside {
		_ = folder.Remove() // The next sweep tries again.
	}
}
