package route

import (
	"math/rand/v2"
	"net/url"
	"strings"
	"testing"
)

func TestParseProxy(t *testing.T) {
	for text, want := range map[string]Proxy{
		"proxy.test:3128":             {Scheme: "http", Address: "proxy.test:3128"},
		" HTTPS://proxy.test/ ":       {Scheme: "https", Address: "proxy.test:443"}, //nolint:gocritic // The spaces are the case.
		"socks5h://[::1]":             {Scheme: "socks5", Address: "[::1]:1080"},
		"me:a://b@proxy.test":         {Scheme: "http", Address: "proxy.test:80", User: "me", Password: "a://b"},
		"http://me:100%@proxy.test:1": {Scheme: "http", Address: "proxy.test:1", User: "me", Password: "100%"},
	} {
		if got, err := ParseProxy(text); got != want || err != nil {
			t.Errorf("%q gives %#v, %v; want %#v", text, got, err, want)
		}
	}
	for _, text := range []string{"", "http://", "ftp://a", "a:0", "a:65536", "a/b", "a b", "a;https=b", "socks5://me:x@a"} {
		if got, err := ParseProxy(text); err == nil {
			t.Errorf("%q gives %#v, want an error", text, got)
		}
	}
}

func TestAnyPasswordSurvives(t *testing.T) {
	random, alphabet := rand.New(rand.NewPCG(1, 2)), []rune("ab1é@:/#?&=+;%[] ")
	for range 2000 {
		var password string
		for range random.IntN(9) {
			password += string(alphabet[random.IntN(len(alphabet))])
		}
		spellings := []string{url.UserPassword("me", password).String()}
		if !strings.Contains(password, "%") {
			spellings = append(spellings, "me:"+password)
		}
		for _, credentials := range spellings {
			got, err := ParseProxy("http://" + credentials + "@proxy.test:8")
			if want := (Proxy{Scheme: "http", Address: "proxy.test:8", User: "me", Password: password}); got != want || err != nil {
				t.Fatalf("%q gives %#v, %v", credentials, got, err)
			}
		}
	}
}

func TestBypass(t *testing.T) {
	p := Proxy{Scheme: "http", Address: "proxy.test:8", Bypass: "A.test, .b.test c.test:8443,,10.0.0.0/8,192.0.2.1,::1"}
	const want = "<-loopback>;a.test;*.a.test;.b.test;c.test:8443;*.c.test:8443;10.0.0.0/8;192.0.2.1;[::1]"
	if server, bypass := p.Rules(""); server != "http://proxy.test:8" || bypass != want {
		t.Errorf("got %q and %q", server, bypass)
	}
	for address, want := range map[string]bool{
		"a.test:443": true, "x.a.test:443": true, "xa.test:443": false, "b.test:443": false, "x.b.test:443": true,
		"c.test:8443": true, "c.test:443": false, "10.1.2.3:443": true, "192.0.2.2:443": false,
	} {
		if got := Bypasses(p.Bypass, address); got != want {
			t.Errorf("%s bypasses the proxy: %v, want %v", address, got, want)
		}
	}
	if Bypasses("", "localhost:443") {
		t.Error("an empty list covers loopback")
	}
}
