// Package npm finds the third-party packages that are pinned for the tests, in the package.json
// of the test's own folder or else of internal/dev.
package npm

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

type manifest struct {
	Version         string            `json:"version"`
	DevDependencies map[string]string `json:"devDependencies"`
}

// Dir returns the folder of an installed package. Where the pinned version is not there,
// the test fails: a skip would let it go unrun unnoticed.
func Dir(t testing.TB, name string) string {
	t.Helper()
	goMod, err := exec.Command("go", "env", "GOMOD").Output()
	if err != nil {
		t.Fatalf("finding the repository with go env GOMOD: %v", err)
	}
	project := filepath.Join(filepath.Dir(strings.TrimSpace(string(goMod))), "internal", "dev")
	if own, err := readManifest("."); err == nil && own.DevDependencies[name] != "" {
		if project, err = os.Getwd(); err != nil {
			t.Fatal(err)
		}
	}
	dir, err := find(project, name)
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

func find(project, name string) (string, error) {
	ours, err := readManifest(project)
	if err != nil {
		return "", err
	}
	pinned, ok := ours.DevDependencies[name]
	if !ok {
		return "", fmt.Errorf("the npm package %s is not pinned; in internal/dev, run: npm install --save-dev %[1]s@VERSION", name)
	}
	// An alias, which lets two versions of one package be installed, reads npm:NAME@VERSION.
	pinned = pinned[strings.LastIndex(pinned, "@")+1:]
	dir := filepath.Join(project, "node_modules", name)
	if installed, err := readManifest(dir); err != nil || strings.TrimPrefix(installed.Version, "v") != pinned {
		return "", fmt.Errorf("the npm package %s %s is not installed; in the repository's root, run: ./task npm", name, pinned)
	}
	return dir, nil
}

func readManifest(dir string) (m manifest, err error) {
	data, err := os.ReadFile(filepath.Join(dir, "package.json"))
	if err == nil {
		err = json.Unmarshal(data, &m)
	}
	return m, err
}
