package scripts_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"webworks/internal/export/scripts"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// newCase returns a case that holds the script "a".
func newCase(t *testing.T) (*scripts.Case, string) {
	t.Helper()
	dir := t.TempDir()
	c, err := scripts.Open(dir)
	check(t, err)
	t.Cleanup(func() { check(t, c.Close()) })
	_, err = c.Write("a", "one")
	check(t, err)
	return c, dir
}

func wantList(t *testing.T, c *scripts.Case, want ...scripts.Script) {
	t.Helper()
	got, err := c.List()
	check(t, err)
	if !slices.Equal(got, want) {
		t.Errorf("scripts = %+v, want %+v", got, want)
	}
}

func wantError[E error](t *testing.T, what string, err error) {
	t.Helper()
	if _, ok := errors.AsType[E](err); !ok {
		t.Errorf("%s: error = %v, want a %T", what, err, *new(E))
	}
}

func TestAnyEditClearsTheMark(t *testing.T) {
	c, dir := newCase(t)
	_, err := c.Solidify("a")
	check(t, err)
	wantList(t, c, scripts.Script{Name: "a", Content: "one", Solidified: true})

	check(t, os.WriteFile(c.Path("a"), []byte("two"), 0o600))
	wantList(t, c, scripts.Script{Name: "a", Content: "two"})

	_, err = c.Solidify("a")
	check(t, err)
	_, err = c.Replace("a", "three")
	check(t, err)
	wantList(t, c, scripts.Script{Name: "a", Content: "three"})
	if left, _ := os.ReadDir(filepath.Join(dir, "scripts")); len(left) != 1 {
		t.Errorf("the folder holds %v, want the script alone", left)
	}
}

func TestBadNames(t *testing.T) {
	c, dir := newCase(t)
	parent, err := os.OpenRoot(dir)
	check(t, err)
	defer func() { check(t, parent.Close()) }()
	for _, name := range []string{"", ".", "..", "../a", "/a", `a\b`, ".a", "a\x00", "a\n", "\xff", strings.Repeat("a", 300)} {
		_, err := c.Read(name)
		wantError[*scripts.NameError](t, name, err)
		_, err = c.Write(name, "x")
		wantError[*scripts.NameError](t, name, err)
		_, err = c.Solidify(name)
		wantError[*scripts.NameError](t, name, err)
		_, err = scripts.OpenIn(parent, name)
		wantError[*scripts.NameError](t, name, err)
	}
}

func TestLinksOutOfTheFolderAreAbsent(t *testing.T) {
	c, dir := newCase(t)
	other, otherDir := newCase(t)
	check(t, os.Symlink(other.Path("a"), c.Path("link")))
	check(t, os.Symlink(otherDir, filepath.Join(dir, "link")))
	check(t, os.Mkdir(c.Path("folder"), 0o700))
	for _, name := range []string{"link", "folder", "missing"} {
		_, err := c.Replace(name, "x")
		wantError[*scripts.NotFoundError](t, name, err)
		_, err = c.Solidify(name)
		wantError[*scripts.NotFoundError](t, name, err)
	}
	parent, err := os.OpenRoot(dir)
	check(t, err)
	defer func() { check(t, parent.Close()) }()
	_, err = scripts.OpenIn(parent, "link")
	wantError[*scripts.NotFoundError](t, "linked case", err)
	wantList(t, c, scripts.Script{Name: "a", Content: "one"})
	wantList(t, other, scripts.Script{Name: "a", Content: "one"})
}

func TestReadersSeeWholeScripts(t *testing.T) {
	c, _ := newCase(t)
	var group sync.WaitGroup
	for _, letter := range []string{"x", "y", "z"} {
		group.Go(func() {
			for range 10 {
				_, err := c.Replace("a", strings.Repeat(letter, 1<<16))
				got, readErr := c.Read("a")
				if err != nil || readErr != nil || strings.Count(got.Content, got.Content[:1]) != 1<<16 {
					t.Errorf("read %d bytes, errors %v and %v", len(got.Content), err, readErr)
				}
			}
		})
	}
	group.Wait()
}
