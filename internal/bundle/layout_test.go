package bundle_test

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
)

// The rules of Augur's layout 0.1 for the fields that we write, from the schemas and the validator in
// github.com/mercurialsolo/augur-sdk. A name that ends in "!" is required, and no other name is allowed.
// That a step may be "sensitive" is our own addition.
var (
	text     = is[string]
	number   = is[float64]
	anything = is[map[string]any]
	captures = oneOf("off", "metadata", "screenshots", "trace")
	client   = object(members{"name!": text})
	picture  = func(v any) bool { return v == nil || text(v) }

	manifestRules = object(members{
		"schema_version!": oneOf("0.1"), "bundle_format!": oneOf("augur-bundle"), "run_id!": text, "debug_session_id!": sessionID,
		"client!": client, "capture_mode!": captures, "created_at!": instant, "trace!": oneOf("trace.json"), "step_count!": count, "missing": listOf(text),
		"paths!": object(members{"steps!": oneOf("steps/"), "screenshots!": oneOf("screenshots/"), "events!": oneOf("events/"), "logs!": oneOf("logs/")}),
	})
	sessionRules = object(members{
		"schema_version!": oneOf("0.1"), "debug_session_id!": sessionID, "run_id!": text, "client!": client, "capture_mode!": captures,
		"started_at!": instant, "ended_at": instant, "status!": oneOf("running", "succeeded", "failed", "cancelled", "halted"),
		"tags": object(members{"task_id": text, "objective": text, "outcome": text, "blocker": text}),
	})
	stepRules = object(members{
		"step_id!": text, "step_index!": count, "step_type!": text, "intent": text, "failure_class": text, "sensitive": is[bool],
		"status!":     oneOf("pending", "running", "succeeded", "failed", "skipped", "recovered"),
		"started_at!": instant, "ended_at": instant, "duration_ms": count, "observation_pre": picture, "observation_post": picture, "events": listOf(text),
		"action": object(members{"type!": text, "params": anything, "coordinate_space": oneOf("viewport_css_px"), "dispatch_backend": text}),
		"grounding": object(members{"provider!": text, "provenance!": oneOf("dom"), "target_label": text, "evidence": text,
			"coordinates": object(members{"x!": number, "y!": number})}),
		"verdict":           object(members{"status!": oneOf("passed", "failed", "recoverable", "skipped", "unknown"), "reason": text}),
		"recovery_decision": object(members{"type!": oneOf("retry", "alternate_grounding", "skip", "halt", "replan", "human_handoff", "none"), "attempt": count}),
	})
	eventRules = object(members{
		"ts!": instant, "step_index": count, "summary!": text, "detail": anything,
		"layer!": oneOf("planner", "grounding", "model", "dispatch", "verifier", "step_recovery", "routing", "runner", "adapter"),
		"kind!":  oneOf("decision", "observation", "error", "info", "metric"),
	})
)

type (
	rule    func(any) bool
	members map[string]rule
)

func is[T any](v any) bool {
	_, ok := v.(T)
	return ok
}

func oneOf(values ...any) rule { return func(v any) bool { return slices.Contains(values, v) } }

func count(v any) bool {
	n, ok := v.(float64)
	return ok && n >= 0 && n == float64(int(n))
}

func instant(v any) bool {
	_, err := time.Parse(time.RFC3339, fmt.Sprint(v))
	return err == nil
}

func sessionID(v any) bool { return regexp.MustCompile(`^dbg_[\w-]+$`).MatchString(fmt.Sprint(v)) }

func listOf(item rule) rule {
	return func(v any) bool {
		list, ok := v.([]any)
		return ok && !slices.ContainsFunc(list, func(v any) bool { return !item(v) })
	}
}

func object(rules members) rule {
	return func(v any) bool {
		record, ok := v.(map[string]any)
		known := 0
		for name, holds := range rules {
			name, required := strings.CutSuffix(name, "!")
			value, has := record[name]
			if ok = ok && (has && holds(value) || !has && !required); has {
				known++
			}
		}
		return ok && known == len(record)
	}
}

func decode(t *testing.T, name string, content []byte, holds rule) map[string]any {
	t.Helper()
	var record map[string]any
	if err := json.Unmarshal(content, &record); err != nil || !holds(record) {
		t.Fatalf("%s breaks the layout (%v): %s", name, err, content)
	}
	return record
}

// wantLayout reads a bundle as a reader that knows nothing of webworks does.
func wantLayout(t *testing.T, dir string) {
	t.Helper()
	folder := os.DirFS(dir)
	read := func(name string, holds rule) map[string]any {
		t.Helper()
		content, _ := fs.ReadFile(folder, name)
		return decode(t, name, content, holds)
	}
	manifest := read("manifest.json", manifestRules)
	steps := read("trace.json", object(members{"session!": sessionRules, "steps!": listOf(stepRules)}))["steps"].([]any)
	files, _ := fs.Glob(folder, "steps/*")
	if manifest["step_count"] != float64(len(steps)) || len(files) != len(steps) {
		t.Fatalf("step_count is %v, with %d steps in the trace and %d files", manifest["step_count"], len(steps), len(files))
	}
	for i, inTrace := range steps {
		s := read(fmt.Sprintf("steps/%04d.json", i), stepRules)
		if !reflect.DeepEqual(s, inTrace) || s["step_index"] != float64(i) || s["step_id"] != fmt.Sprintf("%s/step/%04d", manifest["run_id"], i) {
			t.Fatalf("step %d is %v in its file and %v in the trace", i, s, inTrace)
		}
		for _, name := range []any{s["observation_pre"], s["observation_post"]} {
			_, err := fs.Stat(folder, fmt.Sprint(name))
			if name != nil && (err == nil) == slices.Contains(manifest["missing"].([]any), name) {
				t.Errorf("%s must be either there or listed as missing", name)
			}
		}
	}
	events, _ := fs.ReadFile(folder, "events/run.jsonl")
	for line := range strings.Lines(string(events)) {
		decode(t, "an event", []byte(line), eventRules)
	}
}
