package record_test

import (
	"encoding/json"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"webworks/internal/dev/fixtures/product"
	"webworks/internal/dev/fixtures/site"
	"webworks/internal/dev/fixtures/soak"
	"webworks/schema"
)

const password = "tea-for-two"

const signInPage = `<title>Sign in</title><h1>Sign in</h1><form method=post action=/session>
<label>User <input name=user></label> <label>Password <input name=word type=password></label> <button>Sign in</button>
</form>`

func newShop(t *testing.T) *site.Site {
	s := site.New(t, map[string]string{
		"/login": signInPage,
		"/new": `<h1>New order</h1><form method=post action=/orders>
			<p><label>Item <input name=item></label> <label><input type=checkbox name=gift> Gift wrap</label>
			<p><span id=caption>Depot</span> <input type=hidden name=depot id=chosen>
			<span id=box role=combobox aria-labelledby=caption aria-controls=depots aria-expanded=false tabindex=0
				onclick="show(true)">Choose</span>
			<ul id=depots role=listbox hidden onclick="chosen.value = box.innerText = event.target.innerText; show(false)">
				<li role=option>Oslo<li role=option>Lima</ul>
			<p><button>Place order</button></form>
			<script>function show(open) { depots.hidden = !open; box.ariaExpanded = open }</script>`,
		"/placed": `<h1>Orders</h1><p role=status>Your order was placed</p><p>Balance: <b class=balance>40</b></p>
			<table><tr><th>Item<th>Price<tr><td>Lamp<td>12<tr><td>Desk<td>80</table><a href=/older>Next</a>`,
		"/older": `<h1>Orders</h1><table><tr><th>Item<th>Price<tr><td>Rug<td>30</table>`,
	})
	s.Redirect("/session", "/new")
	s.Redirect("/orders", "/placed")
	return s
}

func TestASignInAFormAndAList(t *testing.T) {
	shop := newShop(t)
	f := newFront(t, shop.URL)
	p := startRecording(t, f, "/login")
	p.fill("[name=user]", "ada")
	p.press("Tab")
	p.input("type", password)
	p.press("Return")
	p.awaitEvidence("press-enter")
	p.click("h1", "New order")
	p.fill("[name=item]", "Kettlx")
	p.press("BackSpace", "e")
	p.take("Variable")
	p.click("[name=item]")
	p.click("[name=gift]")
	p.click("#box")
	p.click("li", "Lima")
	p.click("button")
	p.awaitEvidence("click-place-order")
	p.take("Check text")
	p.click("h1", "Orders")
	p.take("Get value")
	p.click(".balance")
	p.take("Get list")
	p.click("td", "Lamp")
	p.click("td", "12")
	p.click("a", "Next")
	p.awaitTask("a pager", func(task *schema.Task) bool { return task.Steps[len(task.Steps)-1].Target.Next != "" })
	out, task := p.closeWindow()

	signIn := "POST /session user=ada&word=" + password
	shop.WantLog(t, signIn, "POST /orders item=Kettle&gift=on&depot=Lima")
	wantActions(t, task.Setup, "fill fill press")
	wantActions(t, task.Steps, "fill check select click!purchase assert extract extract")
	if want := "Run: PASSWORD=… webworks exec " + taskFile + " --var item=Kettle\n"; !strings.HasSuffix(out.Stdout, want) {
		t.Errorf("it does not end with %q:\n%s", want, out)
	}
	wantNowhere(t, password, out, p.product)
	if text := p.product.Read(taskFile); task.Version != "1.3" || strings.Contains(text, "Recording") {
		t.Errorf("want version 1.3, and nothing of the bar:\n%s", text)
	}

	shop = newShop(t)
	f.serve(shop.URL, "")
	result := p.replay(t, password, "--var", "item=Teapot").WantDone()
	shop.WantLog(t, signIn, "POST /orders item=Teapot&gift=on&depot=Lima")
	wantData(t, result, "extract-balance", `"40"`)
	wantData(t, result, "extract-list",
		`[{"item":"Lamp","price":"12"},{"item":"Desk","price":"80"},{"item":"Rug","price":"30"}]`)

	f.serve(newShop(t).URL, "/orders")
	wantRefusal(t, p.replay(t, password), "click-place-order")
}

func TestAPasswordThatIsShownBeforeItIsTypedStaysSecret(t *testing.T) {
	shop := newShop(t)
	shop.SetPage("/login", strings.Replace(signInPage, "Password <input", "Phrase <input", 1)+
		`<button id=show onclick="document.forms[0].word.type = 'text'">Show</button>`)
	p := startRecording(t, newFront(t, shop.URL), "/login")
	p.click("#show")
	p.fill("[name=user]", "ada")
	p.fill("[name=word]", password)
	p.press("Return")
	p.awaitEvidence("press-enter")
	out, task := p.closeWindow()
	wantNowhere(t, password, out, p.product)
	if len(task.Setup) == 0 {
		t.Errorf("the sign-in is no setup:\n%s", p.product.Read(taskFile))
	}
}

func dataOf(t *testing.T, result product.Result, id string) string {
	t.Helper()
	var printed struct{ Data map[string]json.RawMessage }
	if err := json.Unmarshal([]byte(result.Stdout), &printed); err != nil {
		t.Fatal(err)
	}
	compact, _ := json.Marshal(printed.Data[id])
	return string(compact)
}

func wantData(t *testing.T, result product.Result, id, want string) {
	t.Helper()
	if got := dataOf(t, result, id); got != want {
		t.Errorf("%s gave %s, want %s", id, got, want)
	}
}

func wantRefusal(t *testing.T, result product.Result, id string) {
	t.Helper()
	result.WantOutcome(schema.NeedsMentor, 3)
	writes := result.Step(id).Writes
	if result.Blocker.StepID != id || len(writes) != 1 || writes[0].Status != http.StatusForbidden {
		t.Errorf("want a block at %s, for its one refused write:\n%s", id, result.Output)
	}
}

// wantNowhere fails where a secret was printed, or is in any file that the command has left.
func wantNowhere(t *testing.T, secret string, out product.Output, p *product.Product) {
	t.Helper()
	if strings.Contains(out.Stdout+out.Stderr, secret) {
		t.Errorf("%s was printed", secret)
	}
	for _, folder := range []string{p.Dir, p.TempDir} {
		_ = filepath.WalkDir(folder, func(path string, _ fs.DirEntry, _ error) error {
			if data, _ := os.ReadFile(path); strings.Contains(string(data), secret) {
				t.Errorf("%s is in %s", secret, path)
			}
			return nil
		})
	}
}

func TestAKillLosesNoStepAndCtrlCEndsWell(t *testing.T) {
	soak.Further(t)
	for signal, exit := range map[syscall.Signal]int{syscall.SIGKILL: -int(syscall.SIGKILL), syscall.SIGINT: 0} {
		p := startRecording(t, newFront(t, newShop(t).URL), "/login")
		p.fill("[name=user]", "ada")
		p.fill("[name=word]", password)
		p.click("button")
		p.fill("[name=item]", "Kettle")
		p.awaitTask("the item", func(task *schema.Task) bool { return task.Steps[0].Value.Text() == "Kettle" })
		p.recording.Signal(signal)
		out := p.recording.Wait().WantExit(exit)
		p.product.WantNoProcesses()
		p.awaitTask("all steps", func(task *schema.Task) bool { return actionsOf(task.Setup) == "fill fill click" })
		wantNowhere(t, password, out, p.product)
	}
}

func TestBadInputOpensNoWindow(t *testing.T) {
	p := product.New(t)
	p.Write("old.json", "mine")
	// No window is opened, so the display need not exist.
	desktop := p.WithEnv("DISPLAY=none")
	for _, c := range []struct {
		out  product.Output
		exit int
		says string
	}{
		{p.Run("record", "localhost:1"), 1, "there is no display"},
		{desktop.Run("record"), 2, "webworks record URL"},
		{desktop.Run("record", "ftp://localhost/"), 2, "a web address"},
		{desktop.Run("record", "http://ada:word@localhost:1/"), 2, "holds a user or password"},
		{desktop.Run("record", "localhost:1", "-o", "old.json"), 2, "exists already"},
	} {
		if !strings.Contains(c.out.WantExit(c.exit).Stderr, c.says) {
			t.Errorf("it does not say %q:\n%s", c.says, c.out)
		}
	}
	if left, _ := os.ReadDir(p.Dir); p.Read("old.json") != "mine" || len(left) != 1 {
		t.Errorf("the folder has changed: %v", left)
	}
}
