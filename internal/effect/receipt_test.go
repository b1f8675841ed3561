package effect

import (
	"testing"

	"webworks/internal/traffic"
	"webworks/schema"
)

// post is a write that has its answer, on which the page has acted, unless changes say otherwise.
func post(url string, status int, changes ...func(*Exchange)) Exchange {
	x := Exchange{Request: traffic.Request{Method: "POST", URL: url}, Ended: true, Status: status, Awaited: true, Heeded: true}
	for _, change := range changes {
		change(&x)
	}
	return x
}

func ignored(x *Exchange)    { x.Awaited, x.Heeded = false, false }
func unanswered(x *Exchange) { x.Ended, x.Heeded = false, false }
func thirdParty(x *Exchange) { x.ThirdParty = true }

func TestJudge(t *testing.T) {
	const accepted, refused, unknown, open = schema.WriteAccepted, schema.WriteRefused, schema.WriteUnknown, ""
	rest, proven := Evidence{AtRest: true}, Evidence{AtRest: true, Provable: true, Proven: true}
	replies := func(body string) func(*Exchange) { return func(x *Exchange) { x.Reply = body } }
	body := func(text string) func(*Exchange) { return func(x *Exchange) { x.Body, x.Heeded = text, false } }
	closed := func(x *Exchange) { x.Method, x.Failure = Socket, "the socket was closed" }
	entered := Evidence{AtRest: true, Provable: true, Proven: true, Entered: "Ada"}
	reloaded := Evidence{AtRest: true, Provable: true, Proven: true, Reloaded: true}
	for name, c := range map[string]struct {
		writes []Exchange
		ev     Evidence
		want   schema.WriteOutcome
	}{
		"taken":                       {[]Exchange{post("/pay", 201)}, Evidence{}, accepted},
		"refused beside a success":    {[]Exchange{post("/track", 200), post("/pay", 402)}, proven, refused},
		"a timeout":                   {[]Exchange{post("/pay", 408)}, proven, unknown},
		"unknown outweighs refused":   {[]Exchange{post("/a", 502), post("/b", 422)}, rest, unknown},
		"a lost connection":           {[]Exchange{post("/pay", 0)}, proven, unknown},
		"not answered yet":            {[]Exchange{post("/pay", 0, unanswered)}, proven, open},
		"not answered in time":        {[]Exchange{post("/pay", 0, unanswered)}, Evidence{Expired: true, Proven: true}, unknown},
		"the page may yet try again":  {[]Exchange{post("/pay", 401)}, Evidence{}, open},
		"repeated with success":       {[]Exchange{post("/pay", 401), post("/renew", 200), post("/pay", 200)}, rest, accepted},
		"an earlier success":          {[]Exchange{post("/pay", 200), post("/pay", 409)}, rest, refused},
		"expected":                    {[]Exchange{post("/pay", 404)}, Evidence{Expected: &schema.ResponseCheck{Status: 404}}, accepted},
		"GraphQL with no data":        {[]Exchange{post("/q", 200, replies(`{"data": {"pay": null}, "errors": [{}]}`))}, proven, refused},
		"GraphQL with some data":      {[]Exchange{post("/q", 200, replies(`{"data": {"pay": 1}, "errors": [{}]}`))}, rest, accepted},
		"sent on to sign in":          {[]Exchange{post("/pay", 302, func(x *Exchange) { x.Location = "/login?next=/" })}, proven, refused},
		"the page's own refusal":      {[]Exchange{post("/pay", 200)}, Evidence{AtRest: true, Refusal: "no seats"}, refused},
		"the page may yet refuse":     {[]Exchange{post("/pay", 200)}, Evidence{Refutable: true}, open},
		"the page has not refused":    {[]Exchange{post("/pay", 200)}, Evidence{Refutable: true, AtRest: true}, accepted},
		"a third party's telemetry":   {[]Exchange{post("/pay", 200), post("/t", 0, unanswered, ignored, thirdParty)}, Evidence{}, accepted},
		"an API on another site":      {[]Exchange{post("/pay", 422, thirdParty)}, proven, refused},
		"ignored beside a success":    {[]Exchange{post("/t", 500, ignored), post("/pay", 200)}, proven, accepted},
		"ignored, and holds the note": {[]Exchange{post("/t", 200), post("/pay", 500, ignored, body("Ada"))}, entered, unknown},
		"both hold the note":          {[]Exchange{post("/pay", 200, body("Ada")), post("/t", 500, ignored, body("Ada"))}, entered, accepted},
		"ignored, and the only write": {[]Exchange{post("/pay", 500, ignored)}, proven, unknown},
		"ignored, but cut off":        {[]Exchange{post("/t", 0, ignored, func(x *Exchange) { x.CutOff = true }), post("/pay", 200)}, proven, unknown},
		"ignored, with no verify":     {[]Exchange{post("/t", 500, ignored), post("/pay", 200)}, rest, unknown},
		"one of several is refused":   {[]Exchange{post("/mail", 422, body("a")), post("/mail", 200, body("b"))}, proven, refused},
		"a closed socket":             {[]Exchange{post("/ws", 0, closed)}, proven, refused},
		"closed, beside a success":    {[]Exchange{post("/ws", 0, closed), post("/pay", 200)}, proven, accepted},
		"unknown, but reloaded":       {[]Exchange{post("/pay", 502)}, reloaded, accepted},
		"refused, though reloaded":    {[]Exchange{post("/pay", 422)}, reloaded, refused},
		"ignored, verify may follow":  {[]Exchange{post("/t", 500, ignored)}, Evidence{AtRest: true, Provable: true}, open},
	} {
		c.ev.Answers = CountEnded(c.writes)
		if got := judge(c.writes, c.ev, true); got.Outcome != c.want {
			t.Errorf("%s: got %q (%s), want %q", name, got.Outcome, got.Reason, c.want)
		}
	}
}

func TestAnAnswerThatThePageHasNotHadIsNotIgnored(t *testing.T) {
	unread := func(x *Exchange) { x.Heeded = false }
	for _, writes := range [][]Exchange{
		{post("/track", 200, ignored), post("/pay", 402, unread)},
		{post("/track", 200, ignored), post("/pay", 402, unread, thirdParty)},
	} {
		for name, c := range map[string]struct {
			ev   Evidence
			want schema.WriteOutcome
		}{
			"the time is up":            {Evidence{Answers: 2, Expired: true}, schema.WriteRefused},
			"it came after the look":    {Evidence{Answers: 1, AtRest: true}, ""},
			"the page has had its turn": {Evidence{Answers: 2, AtRest: true}, schema.WriteAccepted},
		} {
			c.ev.Provable, c.ev.Proven = true, true
			if got := judge(writes, c.ev, true); got.Outcome != c.want {
				t.Errorf("%s: got %q (%s), want %q", name, got.Outcome, got.Reason, c.want)
			}
		}
	}
}

// stored returns a ledger in a command, and a function that loads what it has stored.
func stored(terms Terms) (l *Ledger, note func(Record), reload func() *Ledger) {
	var records []Record
	note = func(r Record) { records = append(records, r) }
	l, terms.Digest = Load(nil), func(d *schema.Draft) string { return d.Note }
	l.Begin(terms, func(r Record) error {
		note(r)
		return nil
	})
	return l, note, func() *Ledger { return Load(records) }
}

func wantState(t *testing.T, l *Ledger, want State) {
	t.Helper()
	if got := l.Of("save"); got == nil || got.State != want {
		t.Fatalf("got %+v, want the state %q", got, want)
	}
}

func rule(t *testing.T, e *Effect, writes ...Exchange) {
	t.Helper()
	if _, err := e.Rule(writes, Evidence{AtRest: true, Answers: CountEnded(writes)}); err != nil {
		t.Fatal(err)
	}
}

func TestALateWriteIsInDoubtUntilItsReceipt(t *testing.T) {
	l, note, reload := stored(Terms{})
	e := l.Open(Subject{Key: "save"})
	note(Record{Passed: "save"})
	if err := l.Pass("save"); err != nil {
		t.Fatal(err)
	}
	wantVerdict(t, e, Write{}, Go)
	wantState(t, reload(), InDoubt)
	rule(t, e, post("/save", 200))
	wantState(t, reload(), Accepted)
}

func TestWhatWasRefusedInPartAsksWhateverThePolicy(t *testing.T) {
	l, _, reload := stored(Terms{Confirm: []string{"save"}})
	subject := Subject{Key: "save", StepID: "save"}
	e := l.Open(subject)
	wantVerdict(t, e, Write{}, Go)
	rule(t, e, post("/address", 200), post("/card", 422))
	wantState(t, reload(), Refused)
	wantVerdict(t, e, Write{}, Never)
	wantVerdict(t, l.Open(subject), Write{}, Never)

	if err := l.Retry("save"); err != nil {
		t.Fatal(err)
	}
	wantState(t, reload(), Reopened)
	again := Write{Draft: &schema.Draft{}}
	wantVerdict(t, l.Open(subject), again, Ask)
	if want := "An earlier try was refused, but these writes of it were accepted: POST /address"; again.Draft.Note != want {
		t.Errorf("the draft says %q", again.Draft.Note)
	}
}

func TestAWriteInDoubtIsNotRepeatedByAnotherStep(t *testing.T) {
	l, _, _ := stored(Terms{})
	first, add := l.Open(Subject{Key: "save"}), Write{Method: "POST", URL: "/cart?at=2"}
	wantVerdict(t, first, Write{}, Go)
	rule(t, first, post("/track", 200), post("/cart?at=1", 502))

	second := l.Open(Subject{Key: "again"})
	wantVerdict(t, second, Write{Method: "POST", URL: "/track"}, Go)
	wantVerdict(t, second, add, Doubt)
	if err := l.Retry("save"); err != nil {
		t.Fatal(err)
	}
	wantVerdict(t, second, add, Go)
}
