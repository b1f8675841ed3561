package promises

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"webworks/internal/dev/fixtures/display"
	"webworks/internal/dev/fixtures/site"
	"webworks/internal/secret"
	"webworks/runner"
	"webworks/schema"
)

const (
	password  = "correct-horse-9"
	loginPage = `<!doctype html><h1>Sign in</h1><form method=post action=/login><input name=user><input type=password name=word><button>Sign in</button></form>`
)

// club is a site whose pages are for members.
type club struct {
	*site.Site
	// session is the value of the one cookie that is good.
	session atomic.Int64
}

func newClub(t *testing.T) *club {
	c := &club{Site: site.New(t, map[string]string{"/wall": loginPage, "/order": "Thanks"})}
	c.Handle("/login", func(w http.ResponseWriter, r *http.Request) {
		if r.FormValue("word") == password {
			http.SetCookie(w, &http.Cookie{Name: "id", Value: fmt.Sprint(c.session.Load()), HttpOnly: true})
		}
		http.Redirect(w, r, "/", http.StatusSeeOther)
	})
	c.Handle("/", func(w http.ResponseWriter, r *http.Request) {
		if id, err := r.Cookie("id"); err != nil || id.Value != fmt.Sprint(c.session.Load()) {
			http.Redirect(w, r, "/wall", http.StatusSeeOther)
			return
		}
		fmt.Fprint(w, `<!doctype html>Welcome <a href=/shop>Shop</a>`+form+`<button>Pay</button>`)
	})
	return c
}

func (c *club) wantSignIns(t *testing.T, want int) {
	t.Helper()
	if got := len(c.Requests("/login")); got != want {
		t.Errorf("%d sign-ins, want %d", got, want)
	}
}

var setup = `"setup": [` + list(fill("user", "ada", `"id": "user"`), fill("word", "${env:WORD}", `"id": "word"`),
	step("click", "role=button", `"id": "enter"`, shows("Welcome"))) + `]`

func (c *club) member(t *testing.T, steps string, fields ...string) *run {
	r := start(t, c.Site, steps, append(fields, setup)...)
	r.request.Secrets = map[string]string{"WORD": password}
	return r
}

func namedLogin() string { return fmt.Sprintf(`"session": {"name": %q}`, rand.Text()) }

func TestALoginOutlivesARunOnlyUnderAName(t *testing.T) {
	t.Parallel()
	c := newClub(t)
	c.member(t, waitFor("Welcome")).exec().done()
	c.member(t, waitFor("Welcome")).exec().done()
	c.wantSignIns(t, 2)
	name := namedLogin()
	for _, want := range []int{3, 4} {
		var all sync.WaitGroup
		results := make([]result, 3)
		for i := range results {
			r := c.member(t, waitFor("Welcome"), name)
			all.Go(func() { results[i] = r.exec() })
		}
		all.Wait()
		for _, r := range results {
			r.done()
		}
		c.member(t, waitFor("Welcome"), name).exec().done()
		c.wantSignIns(t, want)
		c.session.Add(1)
	}
	files, _ := filepath.Glob(filepath.Join(shared.dir, runner.DataFolder, "logins", "*.json"))
	if info, err := os.Stat(files[0]); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("the stored login: %v, %v", info, err)
	}
}

func TestALoginThatExpiresMidwayIsRenewed(t *testing.T) {
	t.Parallel()
	bothWays(t, func(t *testing.T, between func(*run) *run) {
		c := newClub(t)
		r := c.member(t, list(pause, click("Shop"), fill("item", "lamp", `"timeout_ms": 2000`), click("Pay", shows("Thanks"))), unasked).paused()
		c.session.Add(1)
		between(r).resume(goOn).done()
		if c.wantSignIns(t, 2); len(c.Requests("/order")) != 1 {
			t.Errorf("the site saw %q", c.Log())
		}
	})
}

func TestWhatASignInLacksIsNamed(t *testing.T) {
	t.Parallel()
	c := newClub(t)
	start(t, c.Site, click("Shop", brief), noRetries).exec().blocked(schema.LoginWall, "--headed")
	r := c.member(t, click("Shop"))
	r.exec(func(r *runner.Request) { r.Secrets = nil }).blocked(schema.MissingCredentials, "WORD")
	r.resume().done()
}

func TestStorageStateSignsIn(t *testing.T) {
	t.Parallel()
	c, path := newClub(t), filepath.Join(t.TempDir(), "state.json")
	c.SetPage("/theme", `<body><script>document.body.append(localStorage.theme)</script>`)
	r := func(content string) result {
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		return start(t, c.Site, list(waitFor("Welcome"), open("/theme"), waitFor("dark")), fmt.Sprintf(`"session": {"storage_state": %q}`, path)).exec()
	}
	r(`{"cookies": [{"name": "id", "value": "0", "domain": "127.0.0.1", "path": "/", "expires": -1, "httpOnly": true, "secure": false, "sameSite": "Lax"}],
		"origins": [{"origin": "` + c.URL + `", "localStorage": [{"name": "theme", "value": "dark"}]}]}`).done()
	r(`[]`).ends(schema.Invalid, "not a storage state")
	r(`{"cookies": [{"name": "id", "value": "0"}]}`).ends(schema.Invalid, "cookie")
}

func TestOneTimeCodes(t *testing.T) {
	t.Parallel()
	bothWays(t, func(t *testing.T, between func(*run) *run) {
		const seed = "JBSWY3DPEHPK3PXP"
		s := site.New(t, map[string]string{"/": `<form method=post action=/check><input name=app><input name=mail><button>Continue</button>`, "/check": "Thanks"})
		r := start(t, s, list(fill("app", "${totp:SEED}"), fill("mail", "${ask:MAIL}"), click("Continue")))
		r.request.Secrets = map[string]string{"SEED": seed}
		began := time.Now()
		r.exec().blocked(schema.MissingCredentials, "MAIL")
		shown := between(r).resume(answer("918273")).asks("3")
		r.resume(confirm("3")).done()
		var good []string
		for at := began; at.Before(time.Now().Add(time.Second)); at = at.Add(time.Second) {
			code, _ := secret.TOTP(seed, at)
			good = append(good, "POST /check app="+code+"&mail=918273")
		}
		if log := s.Log(); len(log) != 1 || !slices.Contains(good, log[0]) || strings.Contains(shown.String(), "918273") {
			t.Errorf("the site saw %q after the draft %s", log, shown)
		}
	})
}

func TestAPersonIsHandedTheWindow(t *testing.T) {
	t.Parallel()
	c := newClub(t)
	// The page's script stands in for the person, once the test has seen the window handed over.
	c.SetPage("/wall", loginPage+`<script>fetch('/person').then(() => { document.forms[0].word.value = '`+password+`'; document.forms[0].submit() })</script>`)
	person := c.Hold("/person")
	p := installed(t, c.Site, list(fill("item", "lamp", `"timeout_ms": 2000`), click("Pay", shows("Thanks"))), noRetries, namedLogin())
	p.JSON("exec", "task.json").WantBlocker(schema.LoginWall)
	m := atTerminal(t, p.WithEnv("DISPLAY="+display.Start(t)), "resume", "--headed")
	m.await("in the browser's window")
	person.Release()
	m.await("[y/N]")
	m.reply("y")
	m.wantExit(0)
	p.JSON("exec", "task.json", "--again").WantBlocker(schema.ConfirmationRequired)
	c.WantLog(t, "POST /login user=&word="+password, bought)
}
