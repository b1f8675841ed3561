package runner

import (
	"cmp"
	"os"
	"strings"

	"webworks/internal/browser"
	"webworks/internal/browser/route"
	"webworks/schema"
)

// readAccess works out how the run reaches its sites, and makes secrets of the credentials.
func (in *invocation) readAccess() error {
	var problems []schema.Problem
	for _, read := range []func() []schema.Problem{in.readProxy, in.readLogin, in.readCertificates} {
		problems = append(problems, read()...)
	}
	if len(problems) > 0 {
		return invalid(problems)
	}
	return nil
}

func (in *invocation) readProxy() []schema.Problem {
	own, machine := in.task.Session.Proxy, in.request.Machine
	if own+machine.Proxy == "" {
		return nil
	}
	proxy, err := route.ParseProxy(cmp.Or(own, machine.Proxy))
	// A user with no password is a token.
	in.session.masker.Add("password of the proxy", cmp.Or(proxy.Password, proxy.User))
	// The task's own proxy gets everything. The machine's is elsewhere, and has another loopback.
	if own == "" {
		proxy.Bypass = route.Loopback + "," + machine.NoProxy
	}
	_, start, _ := strings.Cut(browser.OriginOf(in.task.StartURL), "://")
	switch {
	case err == nil:
		in.access.Proxy = proxy
	case own != "":
		return []schema.Problem{in.task.Problem("session.proxy", err.Error())}
	case route.Bypasses(proxy.Bypass, start):
		in.note("HTTPS_PROXY is not used: %v", err)
	default:
		return []schema.Problem{{Path: "HTTPS_PROXY", Message: err.Error()}}
	}
	return nil
}

func (in *invocation) readLogin() []schema.Problem {
	auth := in.task.Session.HTTPAuth
	if auth == nil {
		return nil
	}
	if !in.session.masker.Contains(auth.Password) {
		in.session.masker.Add("password of http_auth", auth.Password)
	}
	in.access.Login = browser.Login{Origin: browser.OriginOf(auth.Origin), User: auth.User, Password: auth.Password}
	if in.access.Login.Origin == "" {
		return []schema.Problem{in.task.Problem("session.http_auth.origin", "this is no web origin; write it like https://staging.example.com")}
	}
	return nil
}

func (in *invocation) readCertificates() []schema.Problem {
	path := in.task.Session.TrustCert
	if path == "" {
		return nil
	}
	problem := func(message string) []schema.Problem {
		return []schema.Problem{in.task.Problem("session.trust_cert", message)}
	}
	if in.request.CDP != "" {
		return problem("a browser that is already running cannot be given a certificate. Import it there and drop this field, or drop --cdp")
	}
	data, err := os.ReadFile(resolve(in.dir(), path))
	if err != nil {
		return problem(err.Error())
	}
	if _, err := route.ParseTrust(data); err != nil {
		return problem(path + " " + err.Error())
	}
	in.access.Certificates = string(data)
	return nil
}
