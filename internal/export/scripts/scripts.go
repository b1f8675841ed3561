// Package scripts keeps the Python scripts of a case: CASE/scripts/NAME.py,
// and the mark CASE/scripts/.NAME.solidified that says that one is final.
// No name, and no symbolic link, leads out of the folder that was opened.
package scripts

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const (
	folder    = "scripts"
	extension = ".py"
)

// Script is one script of a case.
type Script struct {
	// Name is the file's name without ".py".
	Name       string `json:"name"`
	Content    string `json:"content"`
	Solidified bool   `json:"solidified"`
}

// Case is an open folder of tasks. It is safe for concurrent use.
type Case struct {
	root *os.Root
}

// Open opens the case at dir, a path that the user chose.
func Open(dir string) (*Case, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		if info, statErr := os.Stat(dir); absent(statErr) || statErr == nil && !info.IsDir() {
			return nil, &NotFoundError{Kind: "case", Name: dir}
		}
		return nil, err
	}
	return &Case{root: root}, nil
}

// OpenIn opens the case that is the folder id directly inside parent. The id
// may come from anywhere.
func OpenIn(parent *os.Root, id string) (*Case, error) {
	if err := checkName("case", id); err != nil {
		return nil, err
	}
	if info, err := parent.Stat(id); absent(err) || err == nil && !info.IsDir() {
		return nil, &NotFoundError{Kind: "case", Name: id}
	}
	root, err := parent.OpenRoot(id)
	if err != nil {
		return nil, err
	}
	return &Case{root: root}, nil
}

// Close releases the folder.
func (c *Case) Close() error { return c.root.Close() }

// Path returns where the named script lies, starting as the case's path does.
func (c *Case) Path(name string) string { return filepath.Join(c.root.Name(), scriptFile(name)) }

// MarkPath returns where the named script's mark lies.
func (c *Case) MarkPath(name string) string { return filepath.Join(c.root.Name(), markFile(name)) }

// List returns the case's scripts in the order of their names, and never nil.
func (c *Case) List() ([]Script, error) {
	list := []Script{}
	entries, err := fs.ReadDir(c.root.FS(), folder)
	if err != nil && !absent(err) {
		return nil, err
	}
	for _, entry := range entries {
		name, isScript := strings.CutSuffix(entry.Name(), extension)
		if !isScript || checkName("script", name) != nil {
			continue
		}
		script, err := c.Read(name)
		if _, gone := errors.AsType[*NotFoundError](err); gone {
			continue
		}
		if err != nil {
			return nil, err
		}
		list = append(list, script)
	}
	slices.SortFunc(list, func(a, b Script) int { return strings.Compare(a.Name, b.Name) })
	return list, nil
}

// Read returns the named script. It is solidified only while its content is
// what was marked, so an edit by any program clears the mark.
func (c *Case) Read(name string) (Script, error) {
	content, err := c.content(name)
	if err != nil {
		return Script{}, err
	}
	mark, err := c.regularFile(markFile(name))
	if err != nil && !absent(err) {
		return Script{}, err
	}
	solidified := strings.TrimSpace(string(mark)) == digest(content)
	return Script{Name: name, Content: string(content), Solidified: solidified}, nil
}

// Replace gives an existing script new content, and clears its mark.
func (c *Case) Replace(name, content string) (Script, error) {
	if _, err := c.content(name); err != nil {
		return Script{}, err
	}
	return c.Write(name, content)
}

// Write creates or replaces a script, whole or not at all, and clears its mark.
func (c *Case) Write(name, content string) (Script, error) {
	if err := checkName("script", name); err != nil {
		return Script{}, err
	}
	if err := c.root.MkdirAll(folder, 0o755); err != nil {
		return Script{}, err
	}
	if err := c.replaceFile(scriptFile(name), content); err != nil {
		return Script{}, err
	}
	if err := c.root.Remove(markFile(name)); err != nil && !absent(err) {
		return Script{}, err
	}
	return Script{Name: name, Content: content}, nil
}

// Solidify marks the script's present content as final.
func (c *Case) Solidify(name string) (Script, error) {
	content, err := c.content(name)
	if err != nil {
		return Script{}, err
	}
	if err := c.replaceFile(markFile(name), digest(content)+"\n"); err != nil {
		return Script{}, err
	}
	return Script{Name: name, Content: string(content), Solidified: true}, nil
}

func (c *Case) content(name string) ([]byte, error) {
	if err := checkName("script", name); err != nil {
		return nil, err
	}
	content, err := c.regularFile(scriptFile(name))
	if absent(err) {
		return nil, &NotFoundError{Kind: "script", Name: name}
	}
	return content, err
}

func scriptFile(name string) string { return filepath.Join(folder, name+extension) }

func markFile(name string) string { return filepath.Join(folder, "."+name+".solidified") }

func digest(content []byte) string { return fmt.Sprintf("sha256:%x", sha256.Sum256(content)) }
