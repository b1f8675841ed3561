package runner_test

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"os"

	"webworks/runner"
	"webworks/schema"
)

// A run stops before its side effect, and a second invocation confirms the draft.
func Example() {
	shop := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost {
			fmt.Println("the shop got an order for", r.FormValue("name"))
			fmt.Fprint(w, `<!doctype html><p>Thank you`)
			return
		}
		fmt.Fprint(w, `<!doctype html><form method=post><label>Name <input name=name></label><button>Place order</button></form>`)
	}))
	defer shop.Close()

	task, problems := schema.Parse("order.json", []byte(`{
		"version": "1.2", "task_id": "order", "start_url": "${var:shop}",
		"steps": [
			{"id": "name", "action": "fill", "target": {"selector": "label=Name"}, "value": "Ada"},
			{"id": "order", "action": "click", "target": {"selector": "Place order"}, "verify": {"text_contains": "Thank you"}}
		]}`))
	dir, err := os.MkdirTemp("", "example")
	if len(problems) > 0 || err != nil {
		log.Print(problems, err)
		return
	}
	defer func() { _ = os.RemoveAll(dir) }()

	r := runner.New(runner.Config{Dir: dir})
	defer r.Close()
	request := runner.Request{Task: task, Settings: runner.Settings{Vars: map[string]string{"shop": shop.URL}, Headless: new(true)}}
	request.UseEnvironment()

	result := r.Run(context.Background(), request, nil)
	fmt.Println(result.Outcome, result.Blocker.Draft.Control, result.Blocker.Draft.Fields)

	request.Resume, request.Confirm = true, []string{result.Blocker.StepID}
	fmt.Println(r.Run(context.Background(), request, nil).Outcome)
	// Output:
	// NEEDS_CONFIRMATION button "Place order" [{Name Ada}]
	// the shop got an order for Ada
	// DONE
}
