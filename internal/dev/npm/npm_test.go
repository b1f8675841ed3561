package npm

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
)

func TestFind(t *testing.T) {
	project := t.TempDir()
	err := os.CopyFS(project, fstest.MapFS{
		"package.json":                    {Data: []byte(`{"devDependencies": {"good": "1.0.0", "stale": "2.0.0", "absent": "1.0.0"}}`)},
		"node_modules/good/package.json":  {Data: []byte(`{"version": "1.0.0"}`)},
		"node_modules/stale/package.json": {Data: []byte(`{"version": "1.0.0"}`)},
		"node_modules/stray/package.json": {Data: []byte(`{"version": "1.0.0"}`)},
	})
	if err != nil {
		t.Fatal(err)
	}
	if dir, err := find(project, "good"); err != nil || dir != filepath.Join(project, "node_modules", "good") {
		t.Errorf("good: got %q, %v", dir, err)
	}
	for name, advice := range map[string]string{"stale": "./task npm", "absent": "./task npm", "stray": "npm install"} {
		if _, err := find(project, name); err == nil || !strings.Contains(err.Error(), advice) {
			t.Errorf("%s: want an error that says %q, got %v", name, advice, err)
		}
	}
}
