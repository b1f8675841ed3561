package main

import (
	"path/filepath"
	"time"
)

func playwrightForm(b *bench, w *workspace, url string, steps []step) (time.Duration, error) {
	if err := writeJSON(filepath.Join(w.dir, "plan.json"), object{"browser": b.browser, "url": url, "steps": steps}); err != nil {
		return 0, err
	}
	took, _, err := w.time(command{args: []string{"node", filepath.Join(b.dir, "playwright.js"), "plan.json"}})
	return took, err
}
