package step

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"

	"webworks/schema"
)

func (r *Rules) resolve(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(r.Dir, path)
}

// keep writes a file whole or not at all, so that one that is there can be trusted.
func (r *Rules) keep(path string, content io.Reader) (file *schema.File, err error) {
	defer func() {
		if err != nil {
			err = fmt.Errorf("cannot save %s: %w", path, err)
		}
	}()
	full := r.resolve(path)
	if err := os.MkdirAll(filepath.Dir(full), 0o755); err != nil {
		return nil, err
	}
	pending, err := renameio.NewPendingFile(full, renameio.WithTempDir(filepath.Dir(full)), renameio.WithPermissions(0o644))
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, pending.Cleanup()) }()
	hash := sha256.New()
	size, err := io.Copy(io.MultiWriter(pending, hash), content)
	if err != nil {
		return nil, err
	}
	file = &schema.File{Path: path, Extension: filepath.Ext(path), Size: size, SHA256: hex.EncodeToString(hash.Sum(nil))}
	return file, pending.CloseAtomicallyReplace()
}

// recordPath is where a step's own picture or outline goes.
func (a *attempt) recordPath(folder, extension string) string {
	if a.step.SaveAs != "" {
		return a.step.SaveAs
	}
	name := url.PathEscape(a.rules.Secrets.Mask(a.job.Key))
	if len(name) > 100 {
		sum := sha256.Sum256([]byte(name))
		name = name[:80] + "-" + hex.EncodeToString(sum[:6])
	}
	return filepath.Join(a.rules.Folder, folder, "step-"+name+extension)
}
