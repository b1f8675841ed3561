package rows_test

import (
	"encoding/json"
	"os"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"

	"webworks/schema"
)

func wantColumn(t *testing.T, table, name string, want ...string) {
	t.Helper()
	if got := column(t, table, name); !slices.Equal(got, want) {
		t.Errorf("column %s is %q, want %q in\n%s", name, got, want, table)
	}
}

func TestARowKeepsItsIdentity(t *testing.T) {
	o, p := newOffice(t, `"output": {"save_to": "out/all.csv"},`)
	p.Write("rows.csv", "name,note\n007,a\n=1+1,b\n007,a\n")
	if s := enter(t, p, 0, "--limit", "2"); s.Rows.Pending != 1 || s.Results != "out/all.csv" {
		t.Errorf("%+v", s)
	}
	o.want(t, "007", "=1+1")

	// Sorted, added to, and saved by another spreadsheet.
	p.Write("rows.csv", "\ufeffPeople;\r\n;\r\nNote;NAME\r\nc;Zoë\r\nb;=1+1\r\na;007\r\na;007\r\n")
	out := p.Run("exec", "task.json", "--rows", "rows.csv", "--confirm", "save", "--jobs", "2").WantExit(0)
	if !strings.Contains(out.Stdout, "Zoë") || !strings.Contains(out.Stderr, "2/2") || !strings.Contains(out.Stderr, "Done: 4 (2 earlier)") {
		t.Error(out)
	}
	wantColumn(t, p.Read("out/all.csv"), "echo", "Zoë", "'=1+1", "007", "007")
	wantColumn(t, p.Read("out/all.csv"), "line", "4", "5", "6", "7")

	p.Write("rows.csv", "name,note\nZoe,c\n007,a\n")
	for _, flags := range [][]string{nil, {"--key", "name"}} {
		if s := enter(t, p, 3, flags...); s.Blocker.Category != schema.TaskChanged {
			t.Errorf("%+v", s.Blocker)
		}
	}
	o.want(t, "007", "=1+1", "007", "Zoë")
	enter(t, p, 0, "--by-user")
	enter(t, p, 0, "--key", "name")
	p.Write("copy.csv", "name,note\nZoe,corrected\n")
	if s := summaryOf(t, p.Run("exec", "task.json", "--rows", "copy.csv", "--key", "name", "--json").WantExit(0)); len(s.Warnings) != 1 {
		t.Errorf("%+v", s)
	}
	o.want(t, "007", "=1+1", "007", "Zoë", "Zoe")
	if _, err := os.Stat(p.Path(schema.DefaultStateFile)); err == nil {
		t.Error("a state file was written")
	}
	p.WantNoProcesses()
}

func TestRowsThatSignInByTheirOwnColumnsShareNoLogin(t *testing.T) {
	o, p := newOffice(t, strings.Replace(signInSetup, "${env:OFFICE_PASSWORD}", "${var:password}", 1))
	p.Write("rows.csv", "name,password\na,correct-horse\nb,correct-horse\n")
	enter(t, p, 0)
	if o.want(t, "a", "b"); len(o.Log()) != 4 {
		t.Errorf("want a sign-in and a post for each row, got %q", o.Log())
	}
}

func TestOneRowIsAnsweredInItsTabAndOneConsentCoversTheRest(t *testing.T) {
	o, p := newOffice(t, "")
	p.Write("rows.csv", "name\na b\nc\nd\ne\n")
	s := summaryOf(t, p.Run(batchArgs("--key", "name")...).WantExit(4))
	next := regexp.MustCompile(`^webworks resume task.json --run \S+ --confirm save --row 'a b'$`)
	if s.Rows.Blocked != 3 || s.Rows.Pending != 1 || s.Stopped == "" || !next.MatchString(s.Needs[0].Next) {
		t.Errorf("%+v", s)
	}
	o.want(t)
	p.JSON("resume", "task.json", "--row", "e").WantOutcome(schema.Invalid, 2)
	p.JSON("resume", "task.json", "--row", "c", "--confirm", "save").WantDone()
	wantColumn(t, p.Read(s.Results), "outcome", "NEEDS_CONFIRMATION", "DONE", "NEEDS_CONFIRMATION", "PENDING")
	enter(t, p, 0, "--key", "name")
	o.want(t, "a b", "c", "d", "e")
	if visits := len(o.Requests("/form")); visits != 4 {
		t.Errorf("the form was opened %d times", visits)
	}
	p.WantNoProcesses()
}

func TestAStreakStopsTheBatchOnceAndACorrectionCounts(t *testing.T) {
	o, p := newOffice(t, "")
	p.Write("rows.csv", "id,name\n1,bad1\n2,bad2\n3,bad3\n4,d\n")
	if s := enter(t, p, 3, "--key", "id"); s.Rows.Pending != 1 {
		t.Errorf("%+v", s)
	}
	if s := enter(t, p, 3, "--key", "id"); s.Rows.Done != 1 {
		t.Errorf("%+v", s)
	}
	p.Write("rows.csv", "id,name\n1,bad1\n2,b\n3,bad3\n4,d\n")
	p.JSON("resume", "task.json", "--row", "2", "--confirm", "save").WantDone()
	o.want(t, "b", "d")
}

func TestADraftIsNotSentOnceItsRowHasLeftTheFile(t *testing.T) {
	o, p := newOffice(t, "")
	p.Write("rows.csv", "name\na\ntypo\nremoved\n")
	s := summaryOf(t, p.Run(batchArgs("--drafts")...).WantExit(4))
	reply := func(row int, flags ...string) []string {
		return append([]string{"resume", "task.json", "--row", s.Needs[row].Row}, flags...)
	}
	for _, file := range []struct{ text, says string }{
		{"name\na\n\"half edited\n", "cannot be read"},
		{"name\na\nb\n", "edited or removed"},
	} {
		p.Write("rows.csv", file.text)
		for _, row := range []int{1, 2} {
			if out := p.Run(reply(row, "--confirm", "save")...).WantExit(2); !strings.Contains(out.Stderr, file.says) {
				t.Error(out)
			}
		}
	}
	o.want(t)

	p.Run(reply(0, "--confirm", "save")...).WantExit(0)
	wantColumn(t, p.Read(s.Results), "outcome", "DONE", "PENDING")
	p.Run(reply(1, "--decline")...).WantExit(7)
	enter(t, p, 0)
	o.want(t, "a", "b")
	p.Run(reply(2, "--confirm", "save", "--by-user")...).WantExit(0)
	o.want(t, "a", "b", "removed")
}

func TestEveryRowCanBeDrafted(t *testing.T) {
	o, p := newOffice(t, "")
	p.Write("rows.csv", "name\na\nb\nc\nd\n")
	if s := summaryOf(t, p.Run(batchArgs("--drafts")...).WantExit(4)); s.Rows.Blocked != 4 {
		t.Errorf("%+v", s)
	}
	o.want(t)
}

func TestARowInDoubtWaitsForItsAnswer(t *testing.T) {
	o, p := newOffice(t, "")
	p.Write("rows.csv", "name\na\nb\n")
	gate := o.Hold("/saved")
	command := p.Start(batchArgs("--confirm", "save")...)
	gate.Wait(t)
	if out := p.Run(batchArgs()...).WantExit(1); !strings.Contains(out.Stdout, "another command") {
		t.Error(out)
	}
	p.Kill(p.Processes())
	command.Wait()
	gate.Release()
	p.Write("task.json", strings.NewReplacer(`"Saved"}, "timeout_ms": 8000`, `"Saved"}, "timeout_ms": 2000`, `"id=echo"}`, `"id=echo"}, "if": {"text_contains": "Saved"}`).Replace(p.Read("task.json")))
	for range 5 {
		if s := enter(t, p, 3); s.Rows.InDoubt != 1 {
			t.Fatalf("%+v", s)
		}
	}
	p.JSON("resume", "task.json", "--row", enter(t, p, 3).Needs[0].Row, "--answer", "done").WantDone()
	enter(t, p, 0)
	o.want(t, "a", "b")
}

func TestASignalLeavesNoDoubtAndAgainRepeatsOnlyAWholeFile(t *testing.T) {
	o, p := newOffice(t, "")
	p.Write("rows.csv", "name\na\nb\n")
	gate := o.Hold("/saved")
	command := p.Start(batchArgs("--confirm", "save", "--rate", "0.1")...)
	gate.Wait(t)
	command.Signal(syscall.SIGTERM)
	gate.Release()
	command.Wait().WantExit(143)
	p.Run("stop")
	enter(t, p, 0, "--again")
	o.want(t, "a", "b")
	enter(t, p, 0, "--again", "--limit", "1")
	o.want(t, "a", "b", "a")
}

func TestFaultsAreNamedBeforeAnythingRuns(t *testing.T) {
	o, p := newOffice(t, "")
	for file, want := range map[string]string{
		"name,age\na,1\nb\n": "rows.csv:3:1: the row has 1 values",
		"nume,age\na,1\n":    `rows.csv:1:1: there is no column "name"`,
	} {
		p.Write("rows.csv", file)
		if out := p.Run("exec", "task.json", "--rows", "rows.csv").WantExit(2); !strings.Contains(out.Stderr, want) {
			t.Error(out)
		}
	}
	p.Write("rows.csv", "name\na\n")
	for _, flags := range [][]string{{"--jobs", "0"}, {"--rate", "-1"}, {"--key", "id"}, {"--confirm", "svae"}, {"--detach"}} {
		p.Run(batchArgs(flags...)...).Result().WantOutcome(schema.Invalid, 2)
	}
	p.JSON("exec", "task.json", "--var", "name=a", "--limit", "1").WantOutcome(schema.Invalid, 2)
	p.Write("task.json", strings.Replace(p.Read("task.json"), `"steps"`, `"output": {"save_to": "rows.csv"}, "steps"`, 1))
	p.Run(batchArgs()...).Result().WantOutcome(schema.Invalid, 2)
	if len(o.Requests("/form")) > 0 || p.Read("rows.csv") != "name\na\n" {
		t.Error("something ran")
	}
}

func TestTheTablesExtensionNamesItsFormatInAnyCase(t *testing.T) {
	_, p := newOffice(t, `"output": {"save_to": "ALL.JSON"},`)
	p.Write("rows.csv", "name,note\nAda,a\n")
	if table := p.Read(enter(t, p, 0).Results); !json.Valid([]byte(table)) || !strings.Contains(table, "Ada") {
		t.Error(table)
	}
}

func TestTheTableHasNoPassword(t *testing.T) {
	o, p := newOffice(t, "")
	o.SetPage("/pin", `<label>Code <input type=password></label>`)
	p.Write("task.json", `{"version": "1.2", "task_id": "pins", "start_url": "`+o.URL+`/pin?${var:user}", "output": {"save_to": "out/${var:user}.json"},
		"steps": [{"id": "code", "action": "fill", "target": {"selector": "label=Code"}, "value": "${var:code}"}]}`)
	p.Write("rows.csv", `{"user": "ada", "code": 918273645}`)
	table := p.Read(summaryOf(t, p.Run(batchArgs()...).WantExit(0)).Results)
	if wantColumn(t, table, "user", "ada"); strings.Contains(table+p.Read("out/ada.json"), "918273645") {
		t.Error(table)
	}
}

func TestARowThatLeftWithNoEvidenceIsNotEnteredAgainAfterAnEdit(t *testing.T) {
	o, p := newOffice(t, "")
	inVain := strings.NewReplacer(`"Saved"}, "timeout_ms": 8000`, `"Never"}, "timeout_ms": 1500`)
	p.Write("task.json", inVain.Replace(p.Read("task.json")))
	p.Write("rows.csv", "name\nAdda\n")
	enter(t, p, 3)
	p.Write("rows.csv", "name\nAda\n")
	if s := enter(t, p, 3); s.Blocker == nil || s.Blocker.Category != schema.TaskChanged {
		t.Errorf("%+v", s)
	}
	o.want(t, "Adda")
}

func TestOnlyARowWhoseUsedValuesChangedRunsAgain(t *testing.T) {
	o, p := newOffice(t, "")
	p.Write("rows.csv", "id,name,remark\n1,Ada,\n2,Bo,\n")
	enter(t, p, 0, "--key", "id")
	p.Write("rows.csv", "id,name,remark\n2,Bob,\n1,Ada,checked\n")
	p.Run(batchArgs("--changed")...).WantExit(2)
	for range 2 {
		if s := enter(t, p, 0, "--key", "id", "--changed"); len(s.Warnings) > 0 {
			t.Error(s.Warnings)
		}
		o.want(t, "Ada", "Bo", "Bob")
	}
	p.Write("rows.csv", "id,name\n2,Bo\n")
	enter(t, p, 0, "--key", "id", "--changed")
	o.want(t, "Ada", "Bo", "Bob", "Bo")
}
