package report

import (
	"encoding/csv"
	"encoding/json"
	"encoding/xml"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"webworks/schema"
)

func withData(t *testing.T, data string) *schema.Result {
	t.Helper()
	r := &schema.Result{TaskID: "shop", Outcome: schema.Done, Steps: []schema.StepResult{
		{ID: "go", Action: schema.ActClick, Status: schema.Passed, Evidence: []schema.Evidence{{Check: "delivered", Passed: true}}},
	}}
	if err := json.Unmarshal([]byte(data), &r.Data); err != nil {
		t.Fatal(err)
	}
	return r
}

func written(t *testing.T, r *schema.Result, format schema.Format, fields ...string) string {
	t.Helper()
	var b strings.Builder
	if err := Write(&b, schema.Output{Format: format, Fields: fields}, r, false); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

const goods = `{"total":"9","goods":[{"name":"Lamp","price":"9"},{"name":"Desk","price":null}]}`

func TestCSV(t *testing.T) {
	for _, c := range []struct{ data, fields, want string }{
		{goods, "goods", "name,price|Lamp,9|Desk,|"},
		{goods, "", "total,name,price|9,Lamp,9|9,Desk,|"},
		{goods, "price task_id name nope", "price,task_id,name,nope|9,shop,Lamp,|,shop,Desk,|"},
		{goods, "price", `price|9|""|`},
		{goods, "result goods", "total,name,price|9,Lamp,9|9,Desk,|"},
		{`{"a":[{"x":"1"},{"y":"2"}]}`, "", "x,y|1,|,2|"},
		{`{"a":[{"x":"1"}],"b":[{"x":"2","y":"3"}]}`, "", "list,x,y|a,1,|b,2,3|"},
		{`{"a":["1","2"],"b":["3"]}`, "", "list,a,b|a,1,|a,2,|b,,3|"},
		{`{"a":{"x":"1"},"b":{"x":"2"}}`, "", "x,b.x|1,2|"},
		{`{"a":[]}`, "", "a|"},
		{`null`, "", "step,action,status,detail|go,click,passed,|"},
		{`{"=h":["=1+1","-5","+1.5e3","-1+1","@a"," =1","\t1","\u202e=1","a\nb"]}`, "", "'=h|'=1+1|-5|+1.5e3|'-1+1|'@a|' =1|' 1|'=1|a b|"},
	} {
		if got := strings.ReplaceAll(written(t, withData(t, c.data), schema.FormatCSV, strings.Fields(c.fields)...), "\n", "|"); got != c.want {
			t.Errorf("%s with %q: got %s, want %s", c.data, c.fields, got, c.want)
		}
	}
}

func TestFields(t *testing.T) {
	r, fields := withData(t, goods), strings.Fields("task_id step_count evidence evidence_screenshot total name go nope nope result")
	got := strings.Join(strings.Fields(written(t, r, schema.FormatJSON, fields...)), "")
	want := `{"task_id":"shop","step_count":1,"evidence":[{"step":"go","check":"delivered","passed":true}],"evidence_screenshot":null,` +
		`"total":"9","name":["Lamp","Desk"],"go":"passed","nope":null,"result":` + goods + `}`
	if got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	if got := UnknownFields(schema.Output{Fields: fields}, r); !slices.Equal(got, []string{"nope"}) {
		t.Errorf("unknown: %q", got)
	}
}

func TestFormatsForPeople(t *testing.T) {
	r := withData(t, goods)
	r.Outcome, r.Criteria = schema.NeedsConfirmation, []schema.CriterionResult{{Text: "Ordered", Status: schema.Unchecked}}
	r.Steps = append(r.Steps, schema.StepResult{ID: "pay", Action: schema.ActClick, Status: schema.Pending})
	r.Blocker = &schema.Blocker{
		StepID: "pay", Category: schema.ConfirmationRequired, Question: "Pay?", Next: "webworks resume --confirm pay",
		Options: []schema.Option{{ID: "1", Label: "Yes"}},
		Draft:   &schema.Draft{Class: schema.Purchase, Control: "Pay", Fields: []schema.DraftField{{Name: "Note", Value: "a\nb"}}},
	}
	const head = "NEEDS_CONFIRMATION: shop, 1 of 2 steps passed, 1 pending\n"
	const rest = "Criteria:\n- [ ] Ordered: not checked\nData:\n  total: 9\n  goods: 2 items\n    - name: Lamp; price: 9\n    - name: Desk; price: null\n"
	for format, want := range map[schema.Format]string{
		schema.FormatChecklist: head + "- [x] go (click)\n- [ ] pay (click): not run\n" + rest,
		schema.FormatSummary: head + rest + `
Blocked at step pay (confirmation_required)
  Pay?
Draft (purchase):
  Control: Pay
  Fields:
    Note: a
      | b
Options:
  1) Yes
To go on: webworks resume --confirm pay
`,
		schema.FormatTable: `+-------+-------+
| field | value |
+-------+-------+
| total | 9     |
+-------+-------+

goods
+------+-------+
| name | price |
+------+-------+
| Lamp | 9     |
| Desk |       |
+------+-------+
`,
	} {
		if got := written(t, r, format); got != want {
			t.Errorf("%s:\n%s", format, got)
		}
	}
}

func TestJUnitCounts(t *testing.T) {
	failed, pending := schema.StepResult{Status: schema.Failed}, schema.StepResult{Status: schema.Pending}
	for want, r := range map[string]*schema.Result{
		`tests="4" failures="2" errors="0" skipped="1"`: {Outcome: schema.NeedsMentor, Steps: []schema.StepResult{failed, {Status: schema.Passed}, failed, pending}},
		`tests="2" failures="0" errors="1" skipped="1"`: {Outcome: schema.NeedsConfirmation, Steps: []schema.StepResult{pending}},
		`tests="1" failures="0" errors="0" skipped="1"`: {Outcome: schema.Done, Criteria: []schema.CriterionResult{{Status: schema.Unchecked}}},
	} {
		if got := written(t, r, schema.FormatJUnit); strings.Count(got, want) != 2 {
			t.Errorf("want %s in\n%s", want, got)
		}
	}
}

func hostileResult(s string) *schema.Result {
	evidence := []schema.Evidence{{Check: "value", Expected: s, Observed: s}, {Check: "value", Passed: true, Expected: s}}
	u := schema.Understanding{URL: s, Title: s, Nav: []string{s}}
	return &schema.Result{
		TaskID: s, Outcome: schema.Error, Error: s, FinalURL: s, Warnings: []string{s}, Understanding: &u, Pages: []schema.Understanding{u},
		Problems: []schema.Problem{{Message: s}},
		Steps:    []schema.StepResult{{ID: s, Status: schema.Failed, Element: s, Message: s, Evidence: evidence, Selector: &schema.SelectorUse{Value: s}}},
		Criteria: []schema.CriterionResult{{Text: s, Status: schema.Failed, Evidence: evidence}},
		Data:     record(s, s).With("rows", schema.Datum{List: []schema.Datum{record(s, s), text(s)}}),
		Blocker:  &schema.Blocker{Question: s, Options: []schema.Option{{Label: s}}, Draft: &schema.Draft{Body: s, Fields: []schema.DraftField{{Name: s, Value: s}}}},
	}
}

func TestPageTextStaysText(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	pieces := []string{"\x1b[2J", "\x00", "\a", "\r", "\n", "\t", "\x7f", "\u009b", "\x9b", "\u202e", "\u2066", "\uffff", "=", "@", `"`, ",", "]]>", "<", "&", "%s", "日", " "}
	for range 200 {
		s := ""
		for range 1 + rng.IntN(6) {
			s += pieces[rng.IntN(len(pieces))]
		}
		r := hostileResult(s)
		var all strings.Builder
		for _, format := range []schema.Format{"summary", "json", "table", "checklist", "csv", "junit"} {
			if err := Write(&all, schema.Output{Format: format}, r, rng.IntN(2) == 0); err != nil {
				t.Fatal(err)
			}
		}
		p := NewProgress(&all, schema.ResponseQuality{StrictFormat: true})
		p.Understanding(*r.Understanding)
		p.Step(r.Steps[0], s)
		p.Note(s)
		Blocker(&all, r.Blocker)
		if !utf8.ValidString(all.String()) || strings.ContainsFunc(all.String(), func(c rune) bool { return c != '\n' && unicode.IsControl(c) || unicode.Is(unicode.Bidi_Control, c) }) {
			t.Fatalf("%q gets through: %q", s, all.String())
		}
		checkWellFormed(t, r)
	}
}

func checkWellFormed(t *testing.T, r *schema.Result) {
	t.Helper()
	if err := xml.Unmarshal([]byte(written(t, r, schema.FormatJUnit)), &struct{}{}); err != nil {
		t.Fatal(err)
	}
	var back schema.Result
	if err := json.Unmarshal([]byte(written(t, r, schema.FormatJSON)), &back); err != nil || back.Error != string([]rune(r.Error)) {
		t.Fatalf("%q came back as %q, %v", r.Error, back.Error, err)
	}
	rows, err := csv.NewReader(strings.NewReader(written(t, r, schema.FormatCSV))).ReadAll()
	if err != nil || len(rows) != 3 || slices.ContainsFunc(slices.Concat(rows...), func(cell string) bool { return strings.IndexAny(cell, "=@") == 0 }) {
		t.Fatalf("%q gives %q, %v", r.Error, rows, err)
	}
}

func TestSave(t *testing.T) {
	dir, r := t.TempDir(), withData(t, `{"note":"a\r\nb\u001b"}`)
	for name, want := range map[string]string{"a/b.csv": "note\n\"a\nb\ufffd\"\n", "a/b.JSON": "{\n", "b.txt": "DONE: shop"} {
		path := filepath.Join(dir, name)
		if err := Save(schema.Output{Format: schema.FormatSummary, SaveTo: path}, r); err != nil {
			t.Fatal(err)
		}
		if got, err := os.ReadFile(path); err != nil || !strings.HasPrefix(string(got), want) {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
	for _, name := range []string{"a", "b.txt/c"} {
		if err := Save(schema.Output{SaveTo: filepath.Join(dir, name)}, r); err == nil || !strings.Contains(err.Error(), "output.save_to") {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
