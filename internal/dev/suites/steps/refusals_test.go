package steps_test

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"webworks/internal/dev/fixtures/site"
	"webworks/schema"
)

// inParts serves a page or a text with status 200, and with a pause after each part.
func inParts(path string, parts ...string) func(*site.Site) {
	return func(s *site.Site) {
		s.Handle(path, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "text/html")
			for _, part := range parts {
				fmt.Fprint(w, part)
				_ = http.NewResponseController(w).Flush()
				time.Sleep(300 * time.Millisecond)
			}
		})
	}
}

// Each server here answers with status 200, so that only the page can show a refusal, and it takes its time.
func TestAPageHasItsTurnToShowARefusal(t *testing.T) {
	const (
		turbo     = `"execution_profile": "turbo"`
		refusedIf = `"refused_if": {"text_contains": "No seats"}`
		field     = `<input id=a aria-label=Seat>`
		invalid   = `<input id=a aria-label=Seat aria-invalid=true>`
		lateForm  = `<form method=post action=/api oninput="setTimeout(() => this.submit(), 1200)">` + field + `</form>`
		autosave  = field + `<p id=out></p><script>a.oninput = () => setTimeout(async () => {
out.textContent = await (await fetch('/api', {method: 'POST'})).text() }, 1200)</script>`
	)
	fill, guarded := on("fill", "id=a", value("7"), patient), on("fill", "id=a", value("7"), refusedIf, patient)
	marksLater := func(s *site.Site) {
		inParts("/api", field+`<script type=module src=/marks.js></script>`)(s)
		s.Handle("/marks.js", func(w http.ResponseWriter, _ *http.Request) {
			time.Sleep(300 * time.Millisecond)
			w.Header().Set("Content-Type", "text/javascript")
			fmt.Fprint(w, `a.ariaInvalid = true`)
		})
	}
	examples := []example{
		{name: "a late form's page comes in parts", page: lateForm, serve: inParts("/api", "<h1>Seats</h1>", invalid),
			steps: fill, blocker: schema.VerificationFailed, says: "marked invalid"},
		{name: "a late form's page is marked by its script", page: lateForm, serve: marksLater,
			steps: fill, blocker: schema.VerificationFailed, says: "marked invalid"},
		{name: "a late form is taken", page: lateForm, serve: inParts("/api", "<h1>Seats</h1>", field), steps: fill},
		{name: "a late form leaves its page as it is", page: lateForm, serve: answering(http.StatusNoContent, ""), steps: fill},
		{name: "a late form's page meets refused_if", page: lateForm, serve: inParts("/api", "<h1>Seats</h1>", "No seats"),
			steps: guarded, blocker: schema.VerificationFailed, says: "refused_if"},
		{name: "a late save meets refused_if", page: autosave, serve: inParts("/api", "No ", "seats"),
			steps: guarded, blocker: schema.VerificationFailed, says: "refused_if"},
		{name: "a late save is taken", page: autosave, serve: inParts("/api", "Your ", "seat"), steps: guarded},
		{name: "an optimistic page meets refused_if", serve: inParts("/api", "No ", "seats"),
			page:  button(`say('Saved'); say(await (await post('/api')).text())`),
			steps: on("click", "id=b", shows("Saved"), refusedIf, patient), blocker: schema.VerificationFailed, says: "refused_if"},
	}
	for i := range examples {
		examples[i].fields, examples[i].log = list(turbo, unasked), "POST /api"
	}
	run(t, examples)
}
