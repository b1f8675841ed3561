package bundle

import (
	"archive/zip"
	"io"
	"io/fs"
	"path"
	"path/filepath"
	"strings"
)

// Zip packs a bundle to be handed on, and returns what it has left out: downloads, which cannot be
// masked, and what a screenshot or snapshot step took of a sensitive step's page.
func Zip(w io.Writer, folder fs.FS) (leftOut []string, err error) {
	private := map[string]bool{}
	for _, e := range readLines[Event](folder, eventsFile) {
		if r := e.Detail.Result; e.Detail.Private && r != nil && r.File != nil {
			private[filepath.Base(r.File.Path)] = true
		}
	}
	archive := zip.NewWriter(w)
	err = fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || !entry.Type().IsRegular() || strings.HasPrefix(entry.Name(), "."):
			return err
		case strings.HasPrefix(name, Downloads+"/") || private[entry.Name()]:
			leftOut = append(leftOut, name)
			return nil
		}
		return pack(archive, folder, name, entry)
	})
	if err != nil {
		return nil, err
	}
	return leftOut, archive.Close()
}

func pack(archive *zip.Writer, folder fs.FS, name string, entry fs.DirEntry) error {
	info, err := entry.Info()
	if err != nil {
		return err
	}
	content, err := fs.ReadFile(folder, name)
	if err != nil {
		return err
	}
	header := &zip.FileHeader{Name: name, Modified: info.ModTime(), Method: zip.Deflate}
	if path.Ext(name) == ".png" {
		header.Method = zip.Store
	}
	file, err := archive.CreateHeader(header)
	if err == nil {
		_, err = file.Write(content)
	}
	return err
}
