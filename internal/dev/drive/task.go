package drive

import (
	"context"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"webworks/internal/dev/site"
	"webworks/runner"
	"webworks/schema"
)

// runLimit only ends a test that has already failed.
const runLimit = 2 * time.Minute

var taskCount atomic.Int64

// Task is a task that has not run yet.
type Task struct {
	// Request can be changed before Run, for variables, secrets, consent or a profile.
	Request runner.Request

	t testing.TB
}

// Run runs the task that New makes.
func Run(t testing.TB, s *site.Site, steps string, fields ...string) Result {
	t.Helper()
	return New(t, s, steps, fields...).Run()
}

// New makes a task with an id of its own that starts at the site's root. steps is JSON objects
// with commas between them; one without an id gets its number, from "1". Each of fields is
// top-level members, such as `"mode": "qa"`. {{URL}} and {{OTHER_URL}} stand for the site's origins.
func New(t testing.TB, s *site.Site, steps string, fields ...string) *Task {
	t.Helper()
	origins := strings.NewReplacer("{{URL}}", s.URL, "{{OTHER_URL}}", s.OtherURL)
	members := map[string]any{"version": "1.2", "task_id": fmt.Sprint("task-", taskCount.Add(1)), "start_url": s.URL + "/"}
	for _, field := range fields {
		decode(t, "{"+origins.Replace(field)+"}", rawInto(members))
	}
	var list []map[string]json.RawMessage
	decode(t, "["+origins.Replace(steps)+"]", &list)
	for i, step := range list {
		if step["id"] == nil {
			step["id"] = json.RawMessage(strconv.Quote(strconv.Itoa(i + 1)))
		}
	}
	members["steps"] = list
	text, err := json.Marshal(members)
	if err != nil {
		t.Fatal(err)
	}
	task, problems := schema.Parse("task", text)
	if len(problems) > 0 {
		t.Fatalf("%v in %s", problems, text)
	}
	machine := runner.ThisMachine()
	return &Task{t: t, Request: runner.Request{
		Task:     task,
		Settings: runner.Settings{Unattended: true},
		Machine:  runner.Machine{Browser: machine.Browser, NoSandbox: machine.NoSandbox, Headless: true},
	}}
}

// rawInto adds an object's members as they are written, since the order of their keys can matter.
type rawInto map[string]any

func (r rawInto) UnmarshalJSON(text []byte) error {
	var members map[string]json.RawMessage
	err := json.Unmarshal(text, &members)
	for name, value := range members {
		r[name] = value
	}
	return err
}

func decode[T any](t testing.TB, text string, into T) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &into); err != nil {
		t.Fatalf("%v in %s", err, text)
	}
}

// Run is `webworks exec`.
func (k *Task) Run() Result { return k.invoke(k.Request) }

// Confirm is `webworks resume --confirm`.
func (k *Task) Confirm(steps ...string) Result {
	request := k.Request
	request.Resume, request.Confirm = true, steps
	return k.invoke(request)
}

// Resume is `webworks resume`, with an answer unless that is empty. The runner keeps the tabs of
// the last 8 blocked runs only, so a test that needs the same tab must not be parallel.
func (k *Task) Resume(answer string) Result {
	request := k.Request
	request.Resume, request.Answer = true, answer
	return k.invoke(request)
}

func (k *Task) invoke(request runner.Request) Result {
	if shared.runner == nil {
		k.t.Fatal("this package needs: func TestMain(m *testing.M) { drive.Main(m) }")
	}
	ctx, cancel := context.WithTimeout(k.t.Context(), runLimit)
	defer cancel()
	return Result{Result: shared.runner.Run(ctx, request, nil), t: k.t}
}
