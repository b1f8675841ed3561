package export_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"reflect"
	"strings"
	"testing"

	"webworks/internal/dev/fixtures/drive"
	"webworks/internal/dev/fixtures/gitea"
	"webworks/internal/dev/fixtures/integration"
	"webworks/internal/dev/fixtures/shop"
	"webworks/internal/dev/fixtures/site"
	"webworks/internal/dev/fixtures/soak"
	"webworks/internal/export"
	"webworks/templates"
)

func TestGitea(t *testing.T) {
	soak.Further(t)
	t.Parallel()
	for name, way := range map[string]func(*script, ...string) run{"standalone": (*script).standalone, "imported": (*script).imported} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			integration.Needs(t, "gitea")
			g, err := gitea.Start(t.Context())
			check(t, err)
			t.Cleanup(g.Close)
			task := parse(t, gitea.Task)
			task.Constraints.TimeoutSeconds = 280
			s := exported(t, task, "WEBWORKS_VAR_SITE="+g.URL, gitea.PasswordVariable+"="+gitea.Password)
			check(t, gitea.WriteTask(s.dir))
			way(s, "create", "file-issue", "commit", "open-pull", gitea.MergeStep, gitea.DeleteStep).want(0)
			check(t, g.Judge(t.Context(), s.dir))
		})
	}
}

func TestDemo(t *testing.T) {
	soak.Further(t)
	t.Parallel()
	store := shop.New()
	server := httptest.NewServer(store)
	defer server.Close()
	task := drive.New(t, site.New(t, nil), `{"action": "refresh"}`)
	task.Request.Task, task.Request.Vars, task.Request.Confirm = parse(t, shop.Task), map[string]string{"shop": server.URL}, []string{shop.OrderStep}
	task.Run().WantDone()

	s := exported(t, task.Request.Task, "WEBWORKS_VAR_SHOP="+server.URL)
	s.standalone("add-to-basket", "place").want(4, shop.OrderStep)
	outputs := []string{s.standalone(shop.OrderStep).want(0).out, s.imported(shop.OrderStep).want(0).out}
	orders := store.Orders()
	if len(orders) != 3 {
		t.Fatalf("want an order from exec and two from the script, got %+v", orders)
	}
	for i, order := range orders[1:] {
		if !strings.Contains(outputs[i], fmt.Sprint(order.Number)) {
			t.Errorf("want the number %d in %s", order.Number, outputs[i])
		}
		if order.Number = orders[0].Number; !reflect.DeepEqual(order, orders[0]) {
			t.Errorf("the script ordered %+v, and exec %+v", order, orders[0])
		}
	}
}

var report = "%PDF-1.4\n" + strings.Repeat("figures\n", 200)

// templateSite has the pages that the templates are written for.
func templateSite(t *testing.T) (*site.Site, []string) {
	pages := map[string]string{
		"/": `<title>Example</title><nav><a href="/chat/support">Support</a> <a href="/chat/sales">Support sales</a></nav>
			<form action="/search"><input type="search" name="q"></form>`,
		"/search": `<article>Desk lamp</article>`,
		"/contact": `<form method="post" action="/thanks"><label>Company name <input name="company"></label><label>Name <input name="name"></label>
			<label>Email <input name="email"></label><label>Topic <select name="topic"><option>Sales<option value="s">Support</select></label>
			<label><input type="checkbox" name="terms"> I agree to the terms</label><button>Submit</button></form>`,
		"/thanks": `Thank you`,
		"/products": `<article><h2>Lamp</h2><p class="price">-9.50</p><a href="lamp">More</a></article>
			<article><h2>=Mug, "big"</h2><a href="/mug">More</a></article><a href="/products2">Next</a>`,
		"/products2":  `<article><h2>Kettle</h2><p class="price">€49</p><a href="/kettle">More</a></article>`,
		"/login":      `<form method="post" action="/session"><label>Email <input name="e"></label><label>Password <input name="p" type="password"></label><button>Sign in</button></form>`,
		"/reports":    `<a href="/report.pdf">Latest report</a>`,
		"/report.pdf": report,
		"/chat/support": `<h1>Support</h1><textarea aria-label="Message" id="m"></textarea><p id="chat"></p>
			<button onclick="fetch('/send', {method: 'POST', body: m.value}).then(() => chat.innerHTML = m.value + '<b role=status aria-label=Sent>✓</b>')">Send</button>`,
		"/send":     `ok`,
		"/lamp":     `<main>Lamp <p class="stock">3</p><p class="maker">Lux</p></main>`,
		"/mug":      `<main>=Mug, "big" <p class="stock">0</p></main>`,
		"/kettle":   `<main>Kettle <p class="stock">7</p><p class="maker">Boil</p></main>`,
		"/invoices": `<table><tr><td class="number">2026/1<td><a href="/report.pdf">PDF</a><tr><td class="number">2<td><a href="/report.pdf?n=2">PDF</a></table>`,
		"/contacts/new": `<form method="post" action="/contacts"><label>Name <input name="n"></label><label>Email <input name="e"></label>
			<button>Save</button></form>`,
		"/products/new": `<form method="post" action="/saved"><label>SKU <input name="sku"></label><label>Price <input name="price"></label>
			<button>Save</button></form>`,
		"/saved":    `Saved`,
		"/contacts": `Saved ada@example.com as <b id="contact-number">7</b>`,
	}
	s := site.New(t, pages)
	s.SetPage("/session", "", site.Status(http.StatusSeeOther), site.Header("Location", "/account"), site.Header("Set-Cookie", "in=1"))
	s.Handle("/account", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		if _, err := r.Cookie("in"); err == nil {
			fmt.Fprint(w, `<h1>Ada's account</h1><button>Sign out</button>`)
		} else {
			fmt.Fprint(w, `<h1>Welcome</h1>`)
		}
	})
	return s, []string{"/", "/search", "/contact", "/products", "/products2", "/login", "/account", "/reports", "/report.pdf", "/chat/support", "/chat/sales",
		"/lamp", "/mug", "/kettle", "/invoices", "/contacts/new", "/products/new"}
}

func TestTemplates(t *testing.T) {
	t.Parallel()
	for _, name := range templates.Names() {
		t.Run(name, func(t *testing.T) {
			if name != "form" && name != "details" {
				soak.Further(t)
			}
			t.Parallel()
			s, paths := templateSite(t)
			text, _ := templates.Get(name)
			here := strings.NewReplacer("https://example.com", s.URL, "https://chat.example.com", s.URL, `"example.com"`, `"127.0.0.1"`)
			task := drive.New(t, s, `{"action": "refresh"}`)
			task.Request.Task = parse(t, here.Replace(string(text)))
			task.Request.Secrets = map[string]string{"SITE_PASSWORD": "open sesame"}
			// Cookies ignore the port, so a login that two templates name would cross over.
			if session := &task.Request.Task.Session; session.Name != "" {
				session.Name = t.Name()
			}
			if name == "rows" {
				task.Request.Task.Vars["name"], task.Request.Task.Vars["email"] = "Ada", "ada@example.com"
			}
			generated, problems := export.Generate(task.Request.Task, name, nil)
			// The daily template has logins and expressions, which export refuses.
			if refused := len(problems) > 0; refused != (name == "daily") {
				t.Fatalf("the problems are %v", problems)
			} else if refused {
				return
			}
			task.Request.Confirm = generated.SideEffects
			if name == "upsert" {
				s.SetPage("/products", `<h1>Results for A-7</h1><p>No products found</p><a href="/products/new">New product</a>`)
				// Only the form that it sends shows this step to be a side effect.
				task.Request.Confirm = []string{"save"}
			}
			ran := sameAsExec(t, s, task, paths, (*script).standalone, (*script).imported)
			files := map[string][2]string{
				"download": {"output/report.pdf", report},
				"extract":  {"output/products.csv", "name,price,link\nLamp,-9.50," + s.URL + "/lamp\n\"'=Mug, \"\"big\"\"\",," + s.URL + "/mug\nKettle,€49," + s.URL + "/kettle\n"},
			}
			if file, has := files[name]; has && ran.read(file[0]) != file[1] {
				t.Errorf("%s holds %q, want %q", file[0], ran.read(file[0]), file[1])
			}
		})
	}
}
