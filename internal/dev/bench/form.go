package main

import (
	_ "embed" // for the page
	"fmt"
	"html/template"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
)

//go:embed form.html
var formPage string

// step is one step of the form workload, in terms that each tool's driver translates.
type step struct {
	Action string `json:"action"`
	// ID is the control's id, and Name its label.
	ID   string `json:"-"`
	Name string `json:"name"`
	// Value is what the page shows once the step is done.
	Value string `json:"value"`
}

// formSteps returns n steps: fill, click, select and check in turn, each on a control of its own.
func formSteps(n int) []step {
	var steps []step
	for group := 1; len(steps) < n; group++ {
		number := fmt.Sprintf("%03d", group)
		steps = append(steps,
			step{"fill", "name-" + number, "Name " + number, "Guest " + number},
			step{"click", "count-" + number, "Count " + number, "Count " + number + " is at 1"},
			step{"select", "size-" + number, "Size " + number, "Large"},
			step{"check", "agree-" + number, "Agree " + number, "true"},
		)
	}
	return steps[:n]
}

// form serves one trial's page, and learns from it what was done.
type form struct {
	*httptest.Server
	steps []step

	mu      sync.Mutex
	reports [][]string
}

// serveForm serves a page with all the controls, which reports once, at the last of the steps.
// A report for each step would add the same cost to every tool and flatten the ratios.
func serveForm(controls, steps []step) (*form, error) {
	page, err := template.New("form").Parse(formPage)
	if err != nil {
		return nil, err
	}
	f := &form{steps: steps}
	routes := http.NewServeMux()
	routes.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) {
		_ = page.Execute(w, map[string]any{"Controls": controls, "Last": steps[len(steps)-1].ID})
	})
	routes.HandleFunc("GET /report", func(_ http.ResponseWriter, r *http.Request) {
		f.mu.Lock()
		defer f.mu.Unlock()
		f.reports = append(f.reports, r.URL.Query()["shown"])
	})
	f.Server = httptest.NewServer(routes)
	return f, nil
}

// confirm checks that every step was done, once, and nothing else.
func (f *form) confirm() error {
	var want []string
	for _, s := range f.steps {
		want = append(want, s.ID+"="+s.Value)
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if len(f.reports) != 1 || !slices.Equal(f.reports[0], want) {
		return fmt.Errorf("the server did not see the work done: the page reported %q, want once %q", f.reports, want)
	}
	return nil
}
