// Package access works out which browser a run gets, and how that reaches the run's sites.
package access

import (
	"cmp"
	"os"
	"slices"
	"strings"

	"webworks/internal/browser"
	"webworks/internal/browser/route"
	"webworks/internal/request"
	"webworks/internal/secret"
	"webworks/internal/workdir"
	"webworks/schema"
)

// Sources are what decides on a run's access.
type Sources struct {
	// Task has its settings filled in.
	Task    *schema.Task
	Machine request.Machine
	// CDP and Headless are the request's.
	CDP      string
	Headless *bool
	Dir      string
	Masker   *secret.Masker
	// Warn tells the caller of a setting that is not followed.
	Warn func(format string, arguments ...any)
}

// Read returns how the run reaches its sites, and makes secrets of the credentials.
func (s Sources) Read() (browser.Access, error) {
	var a browser.Access
	problems := slices.Concat(s.proxy(&a), s.login(&a), s.certificates(&a), s.emulation(&a.Emulation))
	problems = append(problems, s.lacking(a)...)
	if len(problems) > 0 {
		return a, request.Invalid(problems)
	}
	if blocked := s.Task.Session.Block; blocked != nil {
		a.Blocked = strings.Join(*blocked, " ")
	}
	return a, nil
}

func (s Sources) problem(path, message string) []schema.Problem {
	return []schema.Problem{s.Task.Problem(path, message)}
}

// lacking refuses the settings that the run's browser cannot follow.
func (s Sources) lacking(a browser.Access) (problems []schema.Problem) {
	if s.CDP != "" || !browser.IsFirefox(s.Machine.Browser) {
		return nil
	}
	for _, unmet := range a.UnmetInFirefox() {
		problems = append(problems, s.problem(unmet.Field, unmet.Lack.Error())...)
	}
	return problems
}

func (s Sources) proxy(a *browser.Access) []schema.Problem {
	own := s.Task.Session.Proxy
	if own+s.Machine.Proxy == "" {
		return nil
	}
	proxy, err := route.ParseProxy(cmp.Or(own, s.Machine.Proxy))
	// A user with no password is a token.
	s.Masker.Add("password of the proxy", cmp.Or(proxy.Password, proxy.User))
	// The task's own proxy gets everything. The machine's is elsewhere, and has another loopback.
	if own == "" {
		proxy.Bypass = route.Loopback + "," + s.Machine.NoProxy
	}
	_, start, _ := strings.Cut(browser.OriginOf(s.Task.StartURL), "://")
	switch {
	case err == nil:
		a.Proxy = proxy
	case own != "":
		return s.problem("session.proxy", err.Error())
	case route.Bypasses(proxy.Bypass, start):
		s.Warn("HTTPS_PROXY is not used: %v", err)
	default:
		return []schema.Problem{{Path: "HTTPS_PROXY", Message: err.Error()}}
	}
	return nil
}

func (s Sources) login(a *browser.Access) []schema.Problem {
	auth := s.Task.Session.HTTPAuth
	if auth == nil {
		return nil
	}
	if !s.Masker.Contains(auth.Password) {
		s.Masker.Add("password of http_auth", auth.Password)
	}
	a.Login = browser.Login{Origin: browser.OriginOf(auth.Origin), User: auth.User, Password: auth.Password}
	if a.Login.Origin == "" {
		return s.problem("session.http_auth.origin", "this is not a web origin; write it like https://staging.example.com")
	}
	return nil
}

func (s Sources) certificates(a *browser.Access) []schema.Problem {
	const field = "session.trust_cert"
	path := s.Task.Session.TrustCert
	if path == "" {
		return nil
	}
	if s.CDP != "" {
		return s.problem(field, "a browser that is already running cannot be given a certificate. "+
			"Import it there and drop this field, or drop --cdp")
	}
	data, err := os.ReadFile(workdir.Resolve(s.Dir, path))
	if err != nil {
		return s.problem(field, err.Error())
	}
	if _, err := route.ParseTrust(data); err != nil {
		return s.problem(field, path+" "+err.Error())
	}
	a.Certificates = string(data)
	return nil
}

// Launch returns the browser to start, or to attach to.
func (s Sources) Launch() (l browser.Launch, err error) {
	if s.CDP != "" {
		return browser.Launch{CDP: s.CDP}, nil
	}
	l = browser.Launch{Headless: s.headless(), NoSandbox: s.Machine.NoSandbox, Relayed: s.Task.Session.TrustCert != ""}
	l.Path, err = browser.Find(s.Machine.Browser, l.Headless)
	if err != nil {
		if shell, noShell := browser.Find(s.Machine.Browser, true); noShell == nil {
			s.Warn("running headless, since the only browser here has no window")
			l.Path, l.Headless, err = shell, true, nil
		}
	}
	if !l.Headless {
		l.Display = s.Machine.Display
	}
	return l, err
}

func (s Sources) headless() bool {
	switch wish := s.Headless; {
	case wish != nil && (*wish || s.Machine.Display != ""):
		return *wish
	case wish == nil && s.Task.Constraints.Headless:
	case s.Machine.Display == "":
		s.Warn("running headless, since there is no display")
	case s.Machine.Headless:
		s.Warn("running headless, since HEADLESS is set")
	default:
		return false
	}
	return true
}
