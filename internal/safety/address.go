package safety

import (
	"net/netip"
	"net/url"
	"strconv"
	"strings"

	"golang.org/x/net/idna"
	"golang.org/x/net/publicsuffix"
)

// An address is the part of a URL that decides where a request goes.
type address struct {
	scheme string
	host   string
	port   int // 0 where none is written
}

var defaultPorts = map[string]int{"http": 80, "https": 443, "ws": 80, "wss": 443}

// SameSite reports whether two URLs share a registrable domain, whatever their schemes and ports.
// IP addresses and single-label hosts must be equal. Local files are all one site.
func SameSite(a, b string) bool {
	x, okX := parseAddress(a)
	y, okY := parseAddress(b)
	if x.scheme == "file" && y.scheme == "file" {
		return true
	}
	return okX && okY && site(x.host) == site(y.host)
}

func site(host string) string {
	if domain, err := publicsuffix.EffectiveTLDPlusOne(host); err == nil && !isIP(host) {
		return domain
	}
	return host
}

func isIP(host string) bool {
	_, err := netip.ParseAddr(host)
	return err == nil
}

// parseAddress reads a URL as a browser does, and reports whether it names a host on the web.
// net/url differs from a browser on backslashes, missing slashes and numeric hosts, and each
// difference would be a way round the allowlist. A blob's address is its origin's.
func parseAddress(rawURL string) (address, bool) {
	scheme, rest := cutScheme(rawURL)
	if scheme == "blob" {
		scheme, rest = cutScheme(rest)
	}
	if defaultPorts[scheme] == 0 {
		return address{scheme: scheme}, false
	}
	host, port, ok := parseAuthority(rest)
	return address{scheme, host, port}, ok
}

func cutScheme(rawURL string) (scheme, rest string) {
	rawURL = strings.TrimFunc(rawURL, func(r rune) bool { return r <= ' ' })
	for _, ignored := range []string{"\t", "\n", "\r"} {
		rawURL = strings.ReplaceAll(rawURL, ignored, "")
	}
	scheme, rest, ok := strings.Cut(rawURL, ":")
	if !ok {
		return "", rawURL
	}
	return strings.ToLower(scheme), rest
}

func parseAuthority(text string) (host string, port int, ok bool) {
	text = strings.TrimLeft(text, `/\`)
	if end := strings.IndexAny(text, `/\?#`); end >= 0 {
		text = text[:end]
	}
	text = text[strings.LastIndexByte(text, '@')+1:]
	if colon := strings.LastIndexByte(text, ':'); colon > strings.LastIndexByte(text, ']') {
		if digits := text[colon+1:]; digits != "" {
			n, err := strconv.ParseUint(digits, 10, 16)
			if err != nil || n == 0 {
				return "", 0, false
			}
			port = int(n)
		}
		text = text[:colon]
	}
	host, ok = canonicalHost(text)
	return host, port, ok
}

func canonicalHost(host string) (string, bool) {
	if inner, bracketed := strings.CutPrefix(host, "["); bracketed {
		inner, closed := strings.CutSuffix(inner, "]")
		ip, err := netip.ParseAddr(inner)
		return ip.String(), closed && err == nil && ip.Is6() && ip.Zone() == ""
	}
	host, err := url.PathUnescape(host)
	if err != nil {
		return "", false
	}
	// Browsers accept underscores and misplaced hyphens, which idna.Lookup refuses.
	host, err = idna.New(idna.MapForLookup(), idna.StrictDomainName(false), idna.CheckHyphens(false)).ToASCII(host)
	host = strings.TrimSuffix(host, ".")
	forbidden := func(r rune) bool { return r <= ' ' || r > '~' || strings.ContainsRune(`#%*/:<>?@[\]^|`, r) }
	if err != nil || strings.Contains("."+host+".", "..") || strings.ContainsFunc(host, forbidden) {
		return "", false
	}
	labels := strings.Split(host, ".")
	if _, numeric := ipNumber(labels[len(labels)-1]); numeric {
		return canonicalIPv4(labels)
	}
	return host, true
}

// canonicalIPv4 reads the short, octal and hexadecimal forms too, such as 127.1 and 0x7f000001.
func canonicalIPv4(labels []string) (string, bool) {
	if len(labels) > 4 {
		return "", false
	}
	var ip uint64
	for i, label := range labels {
		bits := 8
		if i == len(labels)-1 {
			bits = 32 - 8*i
		}
		n, ok := ipNumber(label)
		if !ok || n>>bits != 0 {
			return "", false
		}
		ip = ip<<bits | n
	}
	return netip.AddrFrom4([4]byte{byte(ip >> 24), byte(ip >> 16), byte(ip >> 8), byte(ip)}).String(), true
}

func ipNumber(label string) (uint64, bool) {
	base := 10
	if digits, hex := strings.CutPrefix(label, "0x"); hex {
		label, base = "0"+digits, 16
	} else if strings.HasPrefix(label, "0") {
		base = 8
	}
	n, err := strconv.ParseUint(label, base, 64)
	return n, err == nil
}
