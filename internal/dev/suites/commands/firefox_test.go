package commands_test

import (
	"io"
	"net/http"
	"sync/atomic"
	"testing"

	"webworks/internal/dev/fixtures/integration"
	"webworks/internal/dev/fixtures/product"
	"webworks/internal/dev/fixtures/site"
	"webworks/schema"
)

func withFirefox(t *testing.T) *product.Product {
	return product.New(t).WithEnv("WEBWORKS_BROWSER=" + integration.Firefox(t))
}

const placeOrder = `{"id": "order", "action": "click", "target": {"selector": "text=Place order"}}`

func TestFirefoxOrdersOnceAcrossAKill(t *testing.T) {
	t.Parallel()
	p := withFirefox(t)
	s := site.New(t, map[string]string{
		"/":      `<form method=post action=/order><input name=item><button>Place order</button></form>`,
		"/order": "<h1>Thanks</h1>",
	})
	fill := `{"id": "item", "action": "fill", "target": {"selector": "css=input"}, "value": "lamp"}, `
	p.Write("t.json", task(s.URL, fill+placeOrder+", "+read))
	p.JSON("exec", "t.json").WantBlocker(schema.ConfirmationRequired)
	s.WantLog(t)

	p.Kill(p.Hosts())
	p.WantNoProcesses() // Firefox goes with its host.
	p.JSON("resume", "--confirm", "order").WantDone().WantData("read", "Thanks")
	s.WantLog(t, "POST /order item=lamp")
	wantNothingLeft(t, p)
}

func TestFirefoxDoesNotResendALostWrite(t *testing.T) {
	t.Parallel()
	p := withFirefox(t)
	s := site.New(t, map[string]string{
		"/": `<button onclick="fetch('/order', {method: 'POST', body: 'n=1'}); this.after('Thanks')">Place order</button>`,
	})
	var taken atomic.Int32
	s.Handle("/order", func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		taken.Add(1)
		panic(http.ErrAbortHandler)
	})
	p.Write("t.json", task(s.URL, placeOrder))
	p.JSON("exec", "t.json", "--confirm", "order").WantBlocker(schema.SideEffectInDoubt)
	if n := taken.Load(); n != 1 {
		t.Errorf("the order was taken %d times", n)
	}
}

// Firefox cancels the write, or else cuts off its answer.
func TestFirefoxDoubtsAWriteThatItsPageLeavesBehind(t *testing.T) {
	t.Parallel()
	p := withFirefox(t)
	s := site.New(t, map[string]string{
		"/":     `<button onclick="fetch('/save', {method: 'POST', body: 'n=1'}); location = '/next'">Go</button>`,
		"/next": "Next",
	})
	s.Hold("/save")
	p.Write("t.json", task(s.URL, `{"id": "go", "action": "click", "target": {"selector": "text=Go"},
		"verify": {"text_contains": "Next"}}`))
	p.JSON("exec", "t.json").WantBlocker(schema.SideEffectInDoubt)
}

func TestFirefoxNamesADragThatItLacks(t *testing.T) {
	t.Parallel()
	p := withFirefox(t)
	s := site.New(t, map[string]string{"/": `<p draggable=true onclick="record('click')"
		ondragstart="event.dataTransfer.setData('text/plain', 'card')">Card</p>
		<p style="margin-top: 200px" ondragover="event.preventDefault()" ondrop="record('drop')">Done</p>`})
	p.Write("t.json", task(s.URL, `{"id": "move", "action": "drag", "target": {"selector": "text=Card", "to": "text=Done"}}`))
	wantText(t, p.JSON("exec", "t.json").WantBlocker(schema.NotActionable).Blocker.Question, "Firefox", "drag and drop")
	s.WantLog(t)
}

func TestFirefoxRefusesSettingsBeforeItStarts(t *testing.T) {
	t.Parallel()
	p := product.New(t).WithEnv("WEBWORKS_BROWSER=/no/such/firefox")
	for field, setting := range map[string]string{
		"session.proxy":       `"proxy": "http://127.0.0.1:9"`,
		"session.permissions": `"permissions": ["geolocation"]`,
	} {
		p.Write("t.json", task("http://127.0.0.1/", read, `"session": {`+setting+`}`))
		wantText(t, p.Run("exec", "t.json").WantExit(2).Stderr, field, "in Firefox")
	}
}
