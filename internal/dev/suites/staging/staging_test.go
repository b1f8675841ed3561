package staging_test

import (
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"webworks/internal/dev/fixtures/drive"
	"webworks/internal/dev/fixtures/product"
	"webworks/internal/dev/fixtures/site"
	"webworks/internal/dev/fixtures/soak"
	"webworks/schema"
)

func TestMain(m *testing.M) { drive.Main(m) }

const (
	ready = `{"action": "wait", "verify": {"text_contains": "Ready"}, "timeout_ms": 30000}`
	order = ready + `, {"id": "order", "action": "click", "target": {"selector": "text=Order"}, "verify": {"text_contains": "Ordered"}},
		{"id": "receipt", "action": "extract", "target": {"selector": "css=p"}}`
)

// visitor makes a task that opens an address, with these members in its session.
type visitor func(address, steps string, session ...string) *drive.Task

// onEachBrowser runs a test on the full browser and on the shell, whose network code differs.
func onEachBrowser(t *testing.T, test func(*testing.T, visitor)) {
	t.Parallel()
	var browsers []string
	for _, name := range []string{"chromium", "chromium-headless-shell"} {
		if _, err := exec.LookPath(name); err == nil {
			browsers = append(browsers, name)
		}
	}
	if len(browsers) == 0 {
		browsers = []string{os.Getenv("WEBWORKS_BROWSER")}
	}
	for _, name := range browsers {
		t.Run(name, func(t *testing.T) {
			if name != browsers[len(browsers)-1] {
				soak.Further(t)
			}
			t.Parallel()
			test(t, func(address, steps string, session ...string) *drive.Task {
				task := drive.New(t, &site.Site{}, steps, fmt.Sprintf(`"start_url": %q, "session": {%s}`, address, strings.Join(session, ",")))
				task.Request.Machine.Browser = name
				return task
			})
		})
	}
}

func through(proxy *server, password string) string {
	return strings.Replace(proxy.URL, "//", "//me:"+password+"@", 1)
}

func proxyField(address string) string { return fmt.Sprintf(`"proxy": %q`, address) }

func login(origin, password string) string {
	return fmt.Sprintf(`"http_auth": {"origin": %q, "user": "ada", "password": %q}`, origin, password)
}

func trusting(t *testing.T, c *tls.Certificate) string {
	return fmt.Sprintf(`"trust_cert": %q`, saved(t, c))
}

func TestAllThreeAtOnce(t *testing.T) {
	onEachBrowser(t, func(t *testing.T, visit visitor) {
		authority := newAuthority(t)
		s := newSite(t, issue(t, named("staging.test"), authority), sitePassword)
		proxy := newProxy(t, proxyPassword, map[string]*server{"staging.test": s})
		task := visit("https://staging.test/", order, proxyField(through(proxy, proxyPassword)), login("https://staging.test", sitePassword), trusting(t, authority))
		task.Run().WantBlocker(schema.ConfirmationRequired)
		s.want(t, sitePassword+" POST", 0)
		task.Confirm("order").WantDone().WantData("receipt", "Ordered with *** and ***")
		s.want(t, sitePassword+" POST", 1)
	})
}

func TestMachinesProxy(t *testing.T) {
	onEachBrowser(t, func(t *testing.T, visit visitor) {
		s := newSite(t, nil, "")
		certificate := issue(t, named("localhost"), nil)
		proxy := newProxy(t, proxyPassword, map[string]*server{"staging.test": s})
		for _, task := range []*drive.Task{
			visit("http://staging.test/", ready),
			visit(s.URL, ready),
			visit(s.URL, ready, trusting(t, certificate)),
			visit(newSite(t, certificate, "").local(), ready, trusting(t, certificate)),
			// The first challenge is a script's.
			visit(s.local()+"/?assets=http://staging.test", ready),
		} {
			task.Request.Machine.Proxy, task.Request.Machine.NoProxy = through(proxy, proxyPassword), "other.test, .example.test"
			task.Run().WantDone()
		}
		for _, entry := range []string{" localhost", " 127.0.0.1", proxyPassword + " localhost", proxyPassword + " 127.0.0.1"} {
			proxy.want(t, entry, 0)
		}
	})
}

func TestTasksProxyGetsLoopbackToo(t *testing.T) {
	onEachBrowser(t, func(t *testing.T, visit visitor) {
		direct, behind := newSite(t, nil, ""), newSite(t, nil, "")
		visit(direct.URL, ready, proxyField(newProxy(t, "", map[string]*server{"127.0.0.1": behind}).URL)).Run().WantDone()
		direct.want(t, "", 0)
	})
}

func TestProxyRefuses(t *testing.T) {
	onEachBrowser(t, func(t *testing.T, visit visitor) {
		trust := trusting(t, newAuthority(t))
		for _, c := range [][]string{{"http://staging.test/"}, {"https://staging.test/"}, {"https://staging.test/", trust}} {
			proxy := newProxy(t, proxyPassword, nil)
			visit(c[0], ready, append(c[1:], proxyField(through(proxy, "mistaken")))...).Run().WantBlocker(schema.NavigationFailed, "proxy refused its user and password")
			proxy.want(t, "mistaken staging.test", 1)
			visit(c[0], ready, append(c[1:], proxyField(proxy.URL))...).Run().WantBlocker(schema.NavigationFailed, "proxy asks for a password")
		}
		proxy := newProxy(t, "", nil)
		visit("https://staging.test/", ready, proxyField(proxy.URL)).Run().WantBlocker(schema.NavigationFailed, "Check the proxy "+proxy.URL)
		visit("https://staging.test/", ready, proxyField(proxy.URL), trust).Run().WantBlocker(schema.NavigationFailed, "proxy answered with status 403")
	})
}

func TestWrongPasswordIsSentOnceAndCanBeMended(t *testing.T) {
	onEachBrowser(t, func(t *testing.T, visit visitor) {
		s := newSite(t, nil, sitePassword)
		task := visit(s.URL, ready, login(s.URL, "${env:STAGING}"))
		task.Request.Secrets = map[string]string{"STAGING": "mistaken"}
		task.Run().WantBlocker(schema.NavigationFailed, "refused the user and password of session.http_auth")
		s.want(t, "mistaken", 1)
		task.Request.Secrets["STAGING"] = sitePassword
		task.Resume("").WantDone()
	})
}

func TestPasswordGoesToItsOriginAlone(t *testing.T) {
	onEachBrowser(t, func(t *testing.T, visit visitor) {
		own, other := newSite(t, nil, sitePassword), newSite(t, nil, sitePassword)
		visit(own.URL+"/away?to="+other.URL, ready, login(own.URL, sitePassword)).Run().WantBlocker(schema.NavigationFailed, other.URL+" asks for a password")
		other.want(t, sitePassword, 0)
		// The browser has the password by now, and another run must not.
		sent := own.count(sitePassword)
		visit(own.URL, ready).Run().WantBlocker(schema.NavigationFailed, "session.http_auth")
		own.want(t, sitePassword, sent)
	})
}

func TestCertificates(t *testing.T) {
	onEachBrowser(t, func(t *testing.T, visit visitor) {
		authority, self := newAuthority(t), issue(t, named("localhost"), nil)
		signed, plain := issue(t, named("localhost"), authority), issue(t, x509.Certificate{Subject: pkix.Name{CommonName: "localhost"}}, nil)
		expired := named("localhost")
		expired.NotAfter = time.Now().Add(-time.Hour)
		for _, c := range []struct {
			shown, trusted *tls.Certificate
			advice         string
		}{
			{self, self, ""},
			{plain, plain, ""},
			{signed, signed, ""},
			{signed, authority, ""},
			{self, nil, "name its certificate, or its authority's, in session.trust_cert"},
			{self, authority, "unknown authority"},
			{issue(t, named("localhost"), authority), signed, "unknown authority"},
			{issue(t, named("other.test"), authority), authority, "valid for other.test, not localhost"},
			{issue(t, expired, authority), authority, "expired"},
		} {
			s := newSite(t, c.shown, "")
			var session []string
			if c.trusted != nil {
				session = append(session, trusting(t, c.trusted))
			}
			if r := visit(s.local(), ready, session...).Run(); c.advice == "" {
				r.WantDone()
			} else {
				r.WantBlocker(schema.NavigationFailed, c.advice)
				s.want(t, "", 0)
			}
		}
	})
}

func TestBadSettings(t *testing.T) {
	t.Parallel()
	s := newSite(t, nil, "")
	for field, want := range map[string]string{
		proxyField("ftp://me:hunter22@localhost"):                                         "begins with http://",
		proxyField("http://me:hunter22@localhost:x"):                                      "no valid host and port",
		proxyField("socks5://me:hunter22@localhost"):                                      "cannot sign in to a SOCKS proxy",
		login("file:///", "hunter22"):                                                     "not a web origin",
		fmt.Sprintf(`"trust_cert": %q`, must[string](t)(filepath.Abs("staging_test.go"))): "holds no certificate",
	} {
		r := drive.Run(t, &site.Site{URL: s.URL}, ready, `"session": {`+field+`}`).WantOutcome(schema.Invalid)
		if !strings.Contains(r.String(), want) || strings.Contains(r.String(), "hunter22") {
			t.Errorf("want %q, and no password, from %s", want, r)
		}
	}
	s.want(t, "", 0)
	task := drive.New(t, &site.Site{URL: s.URL}, ready)
	task.Request.Machine.Proxy = "ftp://localhost"
	task.Run().WantDone().WantWarning("HTTPS_PROXY is not used")
}

func TestEnvironmentsPasswordIsInNoFile(t *testing.T) {
	t.Parallel()
	proxy := newProxy(t, proxyPassword, map[string]*server{"staging.test": newSite(t, nil, "")})
	p := product.New(t).WithEnv("HTTPS_PROXY=" + through(proxy, "pr%40xy%2Fpa%23ss"))
	p.Write("task.json", `{"version": "1.2", "task_id": "order", "start_url": "http://staging.test/", "steps": [{"id": "ready", `+order[1:]+`]}`)
	p.JSON("exec", "task.json", "--confirm", "order").WantDone().WantData("receipt", "Ordered with "+sitePassword+" and ***")
	err := filepath.WalkDir(p.Dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && (strings.Contains(p.Read(path), proxyPassword) || strings.Contains(p.Read(path), "pr%40xy")) {
			t.Errorf("%s holds the proxy's password", path)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}
