package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"
)

// agentBrowserForm gives it ids, which spare it the search by role or label.
func agentBrowserForm(b *bench, w *workspace, url string, steps []step) (time.Duration, error) {
	batch := [][]string{{"open", url}}
	for _, s := range steps {
		batch = append(batch, agentBrowserStep(s)...)
	}
	c, err := agentBrowser(b, w, "batch", "--bail", "--json")
	if err != nil {
		return 0, err
	}
	if c.stdin, err = json.Marshal(append(batch, []string{"close"})); err != nil {
		return 0, err
	}
	took, output, err := w.time(c)
	if err != nil {
		return 0, err
	}
	return took, checkReadBacks(output, steps)
}

// agentBrowser names the native program, since the package's launcher would add Node's start to each command.
func agentBrowser(b *bench, w *workspace, args ...string) (command, error) {
	name := "agent-browser-" + runtime.GOOS + "-" + strings.Replace(runtime.GOARCH, "amd64", "x64", 1)
	path := filepath.Join(b.dir, "node_modules", "agent-browser", "bin", name)
	// The package leaves this to its install script, which is not run.
	if err := os.Chmod(path, 0o755); err != nil {
		return command{}, fmt.Errorf("%w; ./task bench installs it", err)
	}
	return command{
		args: append([]string{path}, args...),
		env: []string{
			"AGENT_BROWSER_EXECUTABLE_PATH=" + b.browser,
			"AGENT_BROWSER_SOCKET_DIR=" + w.dir,
			// The check would ask an outside host.
			"AGENT_BROWSER_NO_VERSION_CHECK=1",
		},
	}, nil
}

// agentBrowserStep returns a step's action and its read-back.
func agentBrowserStep(s step) [][]string {
	selector := "#" + s.ID
	switch s.Action {
	case "click":
		return [][]string{{"click", selector}, {"get", "text", selector + "-shown"}}
	case "check":
		return [][]string{{"check", selector}, {"is", "checked", selector}}
	default:
		return [][]string{{s.Action, selector, s.Value}, {"get", "value", selector}}
	}
}

func checkReadBacks(output []byte, steps []step) error {
	var rows []struct{ Result object }
	if err := json.Unmarshal(output, &rows); err != nil || len(rows) != 2*len(steps)+2 {
		return fmt.Errorf("want a result for each command, got %s", tail(output))
	}
	field := map[string]string{"fill": "value", "select": "value", "click": "text", "check": "checked"}
	for i, s := range steps {
		if result := rows[2+2*i].Result; fmt.Sprint(result[field[s.Action]]) != s.Value {
			return fmt.Errorf("%s read back %v, want %s", s.ID, result, s.Value)
		}
	}
	return nil
}
