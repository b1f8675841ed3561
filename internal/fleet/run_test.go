package fleet

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"os"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"webworks/schema"
)

func TestDraftedOnOneWorkerAndConfirmedOnAnother(t *testing.T) {
	const secret, cookie, typed = "s3cret-of-the-worker", "c00kie-of-the-site", "Typed-by-the-task"
	c := newCluster(t)
	c.site.Handle("/", func(w http.ResponseWriter, r *http.Request) {
		if _, err := r.Cookie("session"); err != nil {
			http.SetCookie(w, &http.Cookie{Name: "session", Value: fmt.Sprint(cookie, len(c.site.Requests("/"))), HttpOnly: true})
		}
		fmt.Fprint(w, "<!doctype html>", strings.Replace(entryForm, "<button>", "<label>Code <input name=code></label><button>", 1))
	})
	c.task("", `{"id": "code", "action": "fill", "target": {"selector": "label=Code"}, "value": "${env:CODE}"},`+entrySteps)
	first := c.worker("CODE=" + secret)
	drafted := c.JSON("submit", "task.json", "--var", "name="+typed, "--wait").WantBlocker(schema.ConfirmationRequired)
	id := drafted.RunID
	if want := "webworks-fleet resume " + id + " --confirm save"; drafted.Blocker.Next != want || !strings.Contains(drafted.Stdout, typed) || strings.Contains(drafted.Stdout, secret) {
		t.Errorf("want the draft, no secret and %q from %s", want, drafted.Output)
	}
	first.Signal(syscall.SIGTERM)
	first.Wait().WantExit(0)
	c.site.WantLog(t)

	c.worker("CODE=" + secret)
	elsewhere := c.machine()
	elsewhere.JSON("resume", id, "--answer", "7").WantOutcome(schema.Invalid, 2)
	if still := elsewhere.JSON("status", id).WantOutcome(schema.NeedsConfirmation, 0); still.Blocker.Draft == nil {
		t.Errorf("a bad answer lost the draft: %s", still.Output)
	}
	done := elsewhere.JSON("resume", id, "--confirm", "save").WantDone().WantData("echo", typed)
	if steps, _ := os.ReadDir(done.Bundle + "/steps"); len(steps) != 4 {
		t.Errorf("the bundle %s has %d steps of both workers, want 4", done.Bundle, len(steps))
	}
	elsewhere.JSON("resume", id, "--confirm", "save").WantDone()
	c.JSON("submit", "task.json", "--var", "name="+typed, "--confirm", "save", "--wait").WantDone()
	c.site.WantLog(t, "POST /save name="+typed+"&code="+secret)
	if sent := c.site.Requests("/save")[0].Header.Get("Cookie"); sent != "session="+cookie+"1" {
		t.Errorf("the second worker sent the cookie %q, and not the first one's", sent)
	}

	history := c.temporal("workflow", "show", "--workflow-id", id, "--output", "json") + c.temporal("workflow", "describe", "--workflow-id", id, "--output", "json")
	if path := os.Getenv("RECORD_HISTORY"); path != "" {
		record(t, path, c.temporal("workflow", "show", "--workflow-id", id, "--output", "json"))
	}
	k, _ := parseKey(testKey)
	readable, opened := history, ""
	for _, match := range regexp.MustCompile(`"data":\s*"([^"]+)"`).FindAllStringSubmatch(history, -1) {
		data, _ := base64.StdEncoding.DecodeString(match[1])
		readable += string(data)
		if n := k.cipher.NonceSize(); len(data) > n {
			plain, _ := k.cipher.Open(nil, data[:n], data[n:], nil)
			opened += string(plain)
		}
	}
	for _, text := range []string{secret, cookie, typed, c.site.URL} {
		// The secret is not there even for one who has the key. That the rest is shows that the search works.
		if strings.Contains(readable, text) || strings.Contains(opened, text) != (text != secret) {
			t.Errorf("%s: readable %t, readable with the key %t", text, strings.Contains(readable, text), strings.Contains(opened, text))
		}
	}
}

func TestAMendedTaskGoesOn(t *testing.T) {
	c := newCluster(t)
	c.worker()
	c.task(`"reasoning": {"max_retries_per_step": 0},`, strings.Replace(entrySteps, `"id=echo"}`, `"id=missing"}, "timeout_ms": 100`, 1))
	id := c.JSON("submit", "task.json", "--var", "name=Ada", "--confirm", "save", "--wait").WantBlocker(schema.SelectorNotFound).RunID
	// The answer to a form post cannot be asked for again, so the mended step goes elsewhere.
	sent, _, _ := strings.Cut(entrySteps, `{"id": "echo"`)
	c.task("", sent+`{"id": "home", "action": "navigate", "target": {"url": "/"}}`)
	c.JSON("resume", id, "--task", "task.json").WantDone()
	c.JSON("submit", "task.json", "--var", "name=Ada", "--confirm", "save", "--round", "second", "--wait").WantDone()
	c.site.WantLog(t, "POST /save name=Ada", "POST /save name=Ada")
}

func TestRowsAreSubmittedOnceAndConfirmedTogether(t *testing.T) {
	c := newCluster(t)
	c.Write("rows.csv", "name\nAda\nAda\n")
	queued := summaryOf(t, c.Run("submit", "task.json", "--rows", "rows.csv", "--json").WantExit(6))
	if s := summaryOf(t, c.Run("status", queued.RunID, "--json").WantExit(0)); s.Rows.Pending != 2 {
		t.Errorf("with no worker: %+v", s.Rows)
	}
	c.worker()
	c.Write("rows.csv", "name\nBo\nAda\nAda\n")
	drafts := summaryOf(t, c.Run("submit", "task.json", "--rows", "rows.csv", "--wait", "--json").WantExit(4))
	if drafts.Rows.Blocked != 3 || drafts.Blocker.Draft == nil {
		t.Errorf("%+v", drafts)
	}
	c.site.WantLog(t)
	out := c.Run("resume", drafts.RunID, "--confirm", "save").WantExit(0)
	if !strings.Contains(out.Stdout, "Bo") || !strings.Contains(out.Stderr, "Done: 3") || len(c.site.Log()) != 3 {
		t.Errorf("the site saw %q after %s", c.site.Log(), out)
	}
	if s := summaryOf(t, c.Run("status", queued.RunID, "--json").WantExit(0)); s.Rows.Done != 2 {
		t.Errorf("the first batch: %+v", s.Rows)
	}
}

func TestMistakesQueueNothing(t *testing.T) {
	c := newCluster(t)
	c.JSON("status", "none").WantOutcome(schema.Invalid, 2)
	c.Write("bad.json", `{"version": "1.2"}`)
	c.Write("rows.csv", "other\nAda\n")
	c.Write("far.json", strings.Replace(c.Read("task.json"), `"steps"`, `"output": {"save_to": "`+c.Path("out.csv")+`"}, "steps"`, 1))
	good := []string{"submit", "task.json", "--var", "name=Ada"}
	for want, m := range map[string]struct {
		variable string
		args     []string
		exit     int
	}{
		"32 bytes in hex":            {"WEBWORKS_FLEET_KEY=abc", good, 2},
		"is not the key":             {"WEBWORKS_FLEET_KEY=" + strings.Repeat("ab", 32), good, 2},
		"of the queue":               {"WEBWORKS_FLEET_KEY=" + strings.Repeat("ab", 32), []string{"worker"}, 2},
		"no namespace":               {"TEMPORAL_NAMESPACE=none", good, 2},
		"no Temporal server answers": {"TEMPORAL_ADDRESS=" + strings.TrimPrefix(c.site.URL, "http://"), good, 1},
		"WEBWORKS_FLEET_BUCKET":      {"WEBWORKS_FLEET_BUCKET=ftp://files.test", good, 2},
		"bad.json:1:":                {"A=", []string{"submit", "bad.json"}, 2},
		"--var name=":                {"A=", good[:2], 2},
		"rows.csv:1:":                {"A=", []string{"submit", "task.json", "--rows", "rows.csv"}, 2},
		"relative to this folder":    {"A=", []string{"submit", "far.json", "--var", "name=Ada"}, 2},
	} {
		if out := c.WithEnv(m.variable).Run(m.args...); out.Exit != m.exit || !strings.Contains(out.Stderr, want) {
			t.Errorf("want exit %d and %q from %s", m.exit, want, out)
		}
	}
	if list := c.temporal("workflow", "list"); strings.Contains(list, runWorkflowName) || strings.Contains(list, batchWorkflowName) {
		t.Errorf("something was queued:\n%s", list)
	}
}

func TestATaskCannotReadTheFleetsKey(t *testing.T) {
	c := newCluster(t)
	c.worker()
	c.task("", strings.Replace(entrySteps, "${var:name}", "${env:WEBWORKS_FLEET_KEY}", 1))
	c.JSON("submit", "task.json", "--confirm", "save", "--wait").WantBlocker(schema.MissingCredentials)
	c.site.WantLog(t)
}
