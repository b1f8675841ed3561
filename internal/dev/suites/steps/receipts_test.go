package steps_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"webworks/internal/dev/fixtures/drive"
	"webworks/internal/dev/fixtures/site"
	"webworks/schema"
)

// answering serves /api, which answers with a status and a body, to any site.
func answering(status int, body string) func(*site.Site) {
	return func(s *site.Site) {
		s.SetPage("/ok", "", site.Header("Access-Control-Allow-Origin", "*"))
		s.Handle("/api", func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Access-Control-Allow-Origin", "*")
			w.WriteHeader(status)
			_, _ = w.Write([]byte(body))
		})
	}
}

// button is a page whose one button runs a script, which can post and say something.
func button(script string) string {
	return `<button id=b>Go</button><p id=out role=alert></p><script>
const post = (url, body) => fetch(url, {method: 'POST', body}), say = text => out.textContent = text;
b.onclick = async () => {` + script + `}</script>`
}

func receipts(want ...schema.WriteOutcome) func(*testing.T, *site.Site, drive.Result) {
	return func(t *testing.T, _ *site.Site, r drive.Result) {
		writes := r.Steps[len(r.Steps)-1].Writes
		if len(writes) != len(want) {
			t.Fatalf("want %d receipts in %s", len(want), r)
		}
		for i, w := range writes {
			if w.Outcome != want[i] {
				t.Errorf("want receipt %d to be %s in %s", i, want[i], r)
			}
		}
	}
}

const unasked = `"side_effect_policy": {"require_confirmation_for": []}`

func TestReceipts(t *testing.T) {
	click, saved := on("click", "id=b", patient), on("click", "id=b", shows("Saved"), patient)
	sends := on("click", "id=b", shows("Saved"), `"side_effect": "send"`, patient)
	// /api never answers, and /after only once /api has been asked.
	hang := func(s *site.Site) {
		asked := make(chan struct{})
		s.Handle("/api", func(_ http.ResponseWriter, r *http.Request) {
			close(asked)
			<-r.Context().Done()
		})
		s.Handle("/after", func(http.ResponseWriter, *http.Request) { <-asked })
	}
	run(t, []example{
		{name: "the server's reason and the page's are quoted", serve: answering(422, `{"message": "Too many"}`),
			page: button(`await post('/api'); say('Try fewer')`), steps: click, log: "POST /api",
			blocker: schema.VerificationFailed, says: `"Too many"; the page says "Try fewer"`, then: receipts(schema.WriteRefused)},
		{name: "an optimistic page does not outweigh another host", serve: answering(409, ""),
			page:  button(`say('Saved'); (await post('{{OTHER_URL}}/api')).ok || (document.title = b.textContent = 'Failed')`),
			steps: saved, log: "POST /api", blocker: schema.VerificationFailed, says: "409"},
		{name: "an XMLHttpRequest that fails is in doubt", serve: answering(503, ""), steps: saved, log: "POST /api",
			page: button(`say('Saved'); const x = new XMLHttpRequest(); x.open('POST', '/api');
x.addEventListener('load', () => b.textContent = x.status); x.send()`), blocker: schema.SideEffectInDoubt},
		{name: "telemetry that hangs is not waited for", serve: hang, steps: click,
			page: button(`post('{{OTHER_URL}}/api').catch(() => {}); say('Open'); await fetch('/after'); await post('/')`),
			log:  "POST /api | POST /", then: receipts(schema.WriteAccepted)},
		{name: "telemetry that is awaited and ignored is no write", serve: answering(500, ""), steps: click,
			page: button(`say('Open'); await post('{{OTHER_URL}}/api')`), log: "POST /api", then: receipts()},
		{name: "a write just before the page moves on gets its receipt", serve: answering(200, ""), steps: click,
			page: button(`post('/api'); location = '/ok'`), log: "POST /api", then: receipts(schema.WriteAccepted)},
		{name: "a countdown is waited for", serve: answering(200, ""), fields: unasked, log: "POST /api",
			page:  button(`say('Saved'); let n = 8; const t = setInterval(() => --n || post('/api').then(() => clearInterval(t)), 100)`),
			steps: on("click", "id=b", shows("Saved"), `"side_effect": "send"`), then: receipts(schema.WriteAccepted)},
		{name: "an undo past the step's time is not done", fields: unasked,
			page:  button(`say('Saved'); setTimeout(() => post('/api'), 30000)`),
			steps: on("click", "id=b", shows("Saved"), `"side_effect": "send"`, `"timeout_ms": 5000`), blocker: schema.Timeout, says: "timeout_ms"},
		{name: "a save that was put off and is refused", serve: answering(422, ""), log: "POST /api",
			page:  `<input id=a oninput="setTimeout(() => fetch('/api', {method: 'POST'}).then(() => a.hidden = true), 1200)">`,
			steps: on("fill", "id=a", value("x"), patient), blocker: schema.VerificationFailed, says: "422"},
		{name: "a write that follows its token after a pause", serve: answering(422, ""), fields: unasked, steps: sends,
			page: button(`say('Saved'); await post('/ok'); setTimeout(() => post('/api').then(() => say('No')), 900)`),
			log:  "POST /ok | POST /api", blocker: schema.VerificationFailed, says: "422"},
		{name: "a write that is handed to a frame", serve: answering(402, ""), fields: unasked, steps: sends,
			more: pages{"/card": `<body><script>onmessage = () =>
fetch('/api', {method: 'POST'}).then(() => document.body.append('Declined'))</script>`},
			page: `<iframe src="{{OTHER_URL}}/card"></iframe>` +
				button(`frames[0].postMessage('pay', '*'); say('Saved')`),
			log: "POST /api", blocker: schema.VerificationFailed, says: "402"},
		{name: "a message on a closed socket", fields: unasked, steps: sends,
			page:    button(`const s = new WebSocket('/ws'); s.close(); s.send('hi'); say('Saved')`),
			blocker: schema.VerificationFailed, says: "the socket was closed", then: receipts(schema.WriteRefused)},
		{name: "a throttled save sends the rest", serve: answering(200, ""), steps: on("type", "id=a", value("hello")),
			page: `<input id=a><script>
const save = () => fetch('/api', {method: 'POST', body: 'a=' + a.value}).then(() => a.title += '.');
a.addEventListener('input', () => { save(); setTimeout(save, 1500) }, {once: true})</script>`,
			log: "POST /api a=h | POST /api a=hello"},
		{name: "a DELETE asks", page: button(`fetch('/api', {method: 'DELETE'})`), steps: click,
			blocker: schema.ConfirmationRequired, says: "(delete)"},
		{name: "a POST that stands in for one asks", page: button(`post('/api', '_method=delete')`), steps: click,
			blocker: schema.ConfirmationRequired, says: "(delete)"},
		{name: "a read that fails", serve: answering(500, ""), page: button(`say('On'); await fetch('/api')`),
			steps: click, blocker: schema.VerificationFailed, says: "500"},
	})
}

func TestAnOfferToUndoIsWaitedOut(t *testing.T) {
	const refuses = `() => post('/api').then(() => say('No'))`
	click, sends := on("click", "id=b", patient), on("click", "id=b", `"side_effect": "send"`, patient)
	refused := func(name, steps, page string) example {
		return example{name: name, serve: answering(422, ""), fields: unasked, steps: steps, page: page,
			log: "POST /api", blocker: schema.VerificationFailed, says: "422"}
	}
	run(t, []example{
		refused("of a neutral control", click, button(`say('Archived. Undo'); setTimeout(`+refuses+`, 1200)`)),
		refused("that an animation ends", sends, `<style>@keyframes fade { to { opacity: 0 } }</style>`+
			button(`say('Sent. Undo'); out.style.animation = 'fade 1.2s'; out.onanimationend = `+refuses)),
		{name: "a deletion behind it asks", steps: click, blocker: schema.ConfirmationRequired, says: "(delete)",
			page: button(`out.innerHTML = 'Gone<a>Undo</a>'; setTimeout(() => fetch('/api', {method: 'DELETE'}), 1200)`)},
		{name: "not where the write has gone", serve: answering(200, ""), steps: click, log: "POST /api",
			page: button(`await post('/api'); say('Archived. Undo'); setTimeout(() => post('/later'), 15000)`)},
		{name: "a toolbar's button is none", steps: click,
			page: button(`out.innerHTML = '<button>Undo</button>'; setTimeout(() => post('/later'), 15000)`)},
	})
}

func TestASideEffectThatLeavesNoTraceWarns(t *testing.T) {
	outbox := `<script>let waiting; setInterval(() => waiting && post('/api').then(() => say('No')) && (waiting = 0), 700)</script>`
	run(t, []example{
		{name: "on its own", fields: unasked, page: button(`say('Sent')`), steps: on("click", "id=b", `"side_effect": "send"`),
			then: func(t *testing.T, _ *site.Site, r drive.Result) {
				if !strings.Contains(strings.Join(r.Warnings, "\n"), "verify.response") {
					t.Errorf("want a warning in %s", r)
				}
			}},
		{name: "and its advice holds", fields: unasked, serve: answering(200, ""), log: "POST /api",
			page:  button(`waiting = 1; say('Sent')`) + outbox,
			steps: on("click", "id=b", `"side_effect": "send"`, verify(`"response": {"url_contains": "/api", "status": 200}`))},
	})
}

// A client names an operation by its hash, and sends its text only where the server does not know that.
func TestAStoredGraphQLOperationIsSpelledOut(t *testing.T) {
	serve := func(s *site.Site) {
		var asked atomic.Bool
		s.Handle("/graphql", func(w http.ResponseWriter, _ *http.Request) {
			if asked.Swap(true) {
				fmt.Fprint(w, `{"data": {"id": 1}}`)
			} else {
				fmt.Fprint(w, `{"errors": [{"message": "PersistedQueryNotFound"}]}`)
			}
		})
	}
	const probe = `{"extensions":{"persistedQuery":{"sha256Hash":"ab"}}}`
	spelled := func(text string, want ...schema.WriteOutcome) example {
		full := `{"query":"` + text + `",` + probe[1:]
		return example{name: text, serve: serve, steps: on("click", "id=b"), then: receipts(want...),
			page: button(`await (await post('/graphql', '` + probe + `')).json(); await post('/graphql', '` + full + `'); say('Yes')`),
			log:  "POST /graphql " + probe + " | POST /graphql " + full}
	}
	run(t, []example{spelled("mutation { pay }", schema.WriteAccepted), spelled("query { id }")})
}

func TestSignInPages(t *testing.T) {
	wall := pages{"/login": `<title>Sign in</title><h1>Sign in</h1><input type=password><button>Sign in</button>`}
	expired := func(s *site.Site) { s.Redirect("/orders", "/login?next=/orders") }
	run(t, []example{
		{name: "is no evidence", more: wall, serve: expired, page: `<a href=/orders>Orders</a>`,
			steps: on("click", "text=Orders", verify(`"url_contains": "/orders"`), patient), blocker: schema.LoginWall},
		{name: "refuses a form", more: wall, serve: expired, page: `<form method=post action=/orders><button>Go</button></form>`,
			fields: unasked, steps: on("click", "text=Go", patient), log: "POST /orders",
			blocker: schema.LoginWall, then: receipts(schema.WriteRefused)},
		{name: "ends the wait for a form's evidence", more: wall, serve: expired, fields: unasked, log: "POST /orders",
			page:  `<form method=post action=/orders><button>Go</button></form>`,
			steps: on("click", "text=Go", shows("Thanks"), `"timeout_ms": 600000`), blocker: schema.LoginWall},
		{name: "is where signing out leads", more: wall, serve: expired, page: `<a href=/orders>Log out</a>`,
			steps: list(on("click", "role=link"), on("extract", "css=h1")), data: "Sign in"},
	})
}

func TestAPageLoadedAfterwardsSettlesADoubt(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		then    string
		settled bool
	}{
		"its own page, reloaded":     {`location.reload()`, true},
		"the page that sent it":      {`say('Saved')`, false},
		"where it goes in any event": {`location = '/thanks'`, false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := site.New(t, pages{"/thanks": "Saved"})
			page := button(`await post('/api'); ` + c.then)
			s.SetPage("/", page)
			s.Handle("/api", func(w http.ResponseWriter, _ *http.Request) {
				s.SetPage("/", page+"Saved")
				w.WriteHeader(http.StatusBadGateway)
			})
			task := drive.New(t, s, on("click", "id=b", shows("Saved"), patient))
			task.Run().WantBlocker(schema.SideEffectInDoubt, "502", "ignore_requests")
			if r := task.Resume(""); c.settled {
				r.WantDone().WantWarning("the reloaded page shows that it arrived")
			} else {
				r.WantBlocker(schema.SideEffectInDoubt)
			}
			s.WantLog(t, "POST /api")
		})
	}
}
