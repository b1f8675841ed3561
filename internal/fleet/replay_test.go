package fleet

import (
	"encoding/json"
	"log/slog"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"go.temporal.io/sdk/log"
	"go.temporal.io/sdk/worker"
)

// A change that fails this would strand the runs that wait. Add histories, and never record one anew:
// RECORD_HISTORY=testdata/NAME.json go test -run Drafted
func TestRecordedHistoriesReplay(t *testing.T) {
	k, _ := parseKey(testKey)
	paths, _ := filepath.Glob("testdata/*.json")
	if len(paths) == 0 {
		t.Fatal("there is no history")
	}
	for _, path := range paths {
		replayer, err := worker.NewWorkflowReplayerWithOptions(worker.WorkflowReplayerOptions{DataConverter: k.converter(), FailureConverter: k.failureConverter()})
		if err != nil {
			t.Fatal(err)
		}
		registerWorkflows(replayer)
		if err := replayer.ReplayWorkflowHistoryFromJSONFile(log.NewStructuredLogger(slog.New(slog.DiscardHandler)), path); err != nil {
			t.Errorf("%s: %v", path, err)
		}
	}
}

// record leaves the machine's name out.
func record(t *testing.T, path, history string) {
	t.Helper()
	history = regexp.MustCompile(`"identity":\s*"[^"]*"`).ReplaceAllString(history, `"identity": "test"`)
	history = regexp.MustCompile(`"name":\s*"[^":]*:`).ReplaceAllString(history, `"name": "test:`)
	compact, err := json.Marshal(json.RawMessage(history))
	if err == nil {
		err = os.WriteFile(path, append(compact, '\n'), 0o644)
	}
	if err != nil {
		t.Fatal(err)
	}
}

func records(texts ...string) (all []json.RawMessage) {
	for _, text := range texts {
		all = append(all, json.RawMessage(text))
	}
	return all
}
