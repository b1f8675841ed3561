package safety

import (
	"math/rand/v2"
	"net/url"
	"strings"
	"testing"
)

func TestAllows(t *testing.T) {
	for _, c := range []struct{ entry, yes, no string }{
		{"shop.test",
			`https://shop.test http://a.b.SHOP.test.:8080/x HTTP:shop.test https://evil.test@shop.test https://shop%2Etest https://a_b.shop.test
			https://shop。test https://r3---x.shop.test blob:https://shop.test/1 about:blank about:blank#top about:srcdoc`,
			`https://evilshop.test https://shop.test.evil.test https://shop.test@evil.test https://evil.test\@shop.test https://evil.test\.shop.test
			https://evil.test#@shop.test https://evil.test?.shop.test https://shop.test:1@evil.test https://evil.test%2f.shop.test https://shop.test:x
			blob:https://evil.test/1 blob:null/1 blob:blob:https://shop.test/1 file://shop.test/a ftp://shop.test ws://shop.test data:,shop.test
			javascript://shop.test about:settings view-source:https://shop.test //shop.test shop.test`},
		{"shop.test:443", "https://shop.test http://shop.test:443 https://a.shop.test:0443", "http://shop.test https://shop.test:8443"},
		{" *.Shop.test. ", "https://shop.test https://a.shop.test", "https://test"},
		{"https://shop.test/cart?a=b", "http://shop.test:81/other", "https://cart"},
		{"http://localhost:3000/", "http://localhost:3000", "http://localhost:3001"},
		{"bücher.test", "https://xn--bcher-kva.test https://BÜCHER.test", "https://bucher.test"},
		{"xn--fa-hia.test", "https://faß.test", "https://fass.test"},
		{"127.0.0.1", "http://127.0.0.1:9 http://127.1 http://0x7f000001 http://0177.0.0.1", "http://1.127.0.0.1 http://127.0.0.1.evil.test http://localhost"},
		{"::1", "http://[::1]:80 http://[0:0:0:0:0:0:0:1]", "http://[::2] http://[::1"},
		{"[::1]:8080", "http://[::1]:8080", "http://[::1]"},
		{"*", "https://any.test", "file:///a"},
		{"not a host", "about:blank", "https://shop.test"},
		{"", "about:blank", "https://shop.test https://"},
	} {
		a := NewAllowlist([]string{c.entry})
		for want, urls := range map[bool]string{true: c.yes, false: c.no} {
			for u := range strings.FieldsSeq(urls) {
				if a.Allows(u) != want {
					t.Errorf("%q allows %q: want %v", c.entry, u, want)
				}
			}
		}
	}
	if a := NewAllowlist(nil); !a.Empty() || !a.Allows("file:///a") {
		t.Error("the empty list refuses")
	}
	if got := NewAllowlist([]string{"a.test", "a b"}).Unreadable(); len(got) != 1 || got[0] != "a b" {
		t.Errorf("unreadable: %q", got)
	}
}

func TestAllowsAgreesWithNetURL(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	parts := []string{"shop.test", "evil.test", "a", ".", "@", ":", "80", "/", "?", "#", "-"}
	a, allowed := NewAllowlist([]string{"shop.test"}), 0
	for range 20000 {
		raw := "https://" + parts[rng.IntN(3)]
		for range rng.IntN(6) {
			raw += parts[rng.IntN(len(parts))]
		}
		if u, err := url.Parse(raw); err == nil && a.Allows(raw) {
			allowed++
			if !strings.HasSuffix("."+strings.TrimSuffix(u.Hostname(), "."), ".shop.test") {
				t.Fatalf("%q is allowed, and goes to %q", raw, u.Hostname())
			}
		}
	}
	if allowed == 0 {
		t.Error("nothing was allowed")
	}
}

func TestAllowsSecret(t *testing.T) {
	for _, c := range []struct {
		list, url string
		want      bool
	}{
		{"", "https://login.shop.test", true},
		{"", "https://evil.test", false},
		{"", "about:blank", false},
		{"id.test", "https://id.test", true},
		{"id.test", "https://www.shop.test", false},
		{"id.test", "about:blank", false},
		{"*", "https://evil.test", false},
		{"*", "https://shop.test", true},
		{"* id.test", "https://id.test", true},
	} {
		if NewAllowlist(strings.Fields(c.list)).AllowsSecret(c.url, "https://www.shop.test/") != c.want {
			t.Errorf("%+v", c)
		}
	}
}

func TestSameSite(t *testing.T) {
	for pair, want := range map[string]bool{
		"https://a.shop.co.uk wss://b.shop.co.uk:9": true, "https://a.co.uk https://b.co.uk": false,
		"https://a.github.io https://b.github.io": false, "http://localhost:1 ws://LOCALHOST:2": true,
		"http://127.0.0.1 http://127.1.0.1": false, "http://127.0.0.1 http://localhost": false,
		"http://[::1]:1 http://[::1]:2": true, "blob:https://a.test/1 https://a.test": true,
		"file:///a file:///b": true, "data:,a data:,a": false, "x y": false,
	} {
		if a, b, _ := strings.Cut(pair, " "); SameSite(a, b) != want || SameSite(b, a) != want {
			t.Errorf("%s: want %v", pair, want)
		}
	}
}
