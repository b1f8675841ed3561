package web

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"path"
	"strconv"
	"strings"
	"unicode/utf8"
)

// guard passes on a request that is from this origin, has the token, and is not too large.
func (s server) guard(w http.ResponseWriter, r *http.Request, next http.Handler) error {
	for name, value := range map[string]string{
		"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff", "X-Frame-Options": "DENY",
		"Cross-Origin-Resource-Policy": "same-origin", "Referrer-Policy": "same-origin",
	} {
		w.Header().Set(name, value)
	}
	local, _ := r.Context().Value(http.LocalAddrContextKey).(*net.TCPAddr)
	switch origin, has := r.Header["Origin"]; {
	case local == nil || !isOwnHost(r.Host, local.AddrPort()):
		return refuse(http.StatusForbidden, "the host %q is not this server. Use the link that `webworks serve` printed", r.Host)
	case has && origin[0] != "http://"+r.Host, new(http.CrossOriginProtection).Check(r) != nil:
		return refuse(http.StatusForbidden, "requests from other origins are refused")
	}
	// Cookies do not know of ports, so each server has a name of its own.
	cookie := &http.Cookie{Name: fmt.Sprint("webworks_", local.Port), Value: s.cookieValue(), Path: "/", HttpOnly: true, SameSite: http.SameSiteLaxMode}
	clean := path.Clean(r.URL.Path) == r.URL.Path
	if clean && r.Method == http.MethodGet && !strings.HasPrefix(r.URL.Path, "/api/") && same(r.URL.Query().Get("token"), s.Token) {
		http.SetCookie(w, cookie)
		http.Redirect(w, r, r.URL.EscapedPath(), http.StatusSeeOther)
		return nil
	}
	if !s.admits(r, cookie) {
		w.Header().Set("WWW-Authenticate", "Bearer")
		return refuse(http.StatusUnauthorized, "the token is missing or wrong. Open the link that `webworks serve` printed, or send Authorization: Bearer TOKEN")
	}
	if !clean {
		return refuse(http.StatusBadRequest, "the path must not have empty, . or .. parts")
	}
	if err := readBody(w, r); err != nil {
		return err
	}
	next.ServeHTTP(w, r)
	return nil
}

// isOwnHost takes the address that was connected to, and the names of loopback. Any other name could be
// one that a foreign page has pointed here.
func isOwnHost(host string, local netip.AddrPort) bool {
	u := url.URL{Host: host}
	address, err := netip.ParseAddr(u.Hostname())
	named := strings.EqualFold(u.Hostname(), "localhost") || err == nil && (address.IsLoopback() || address == local.Addr().Unmap())
	return named && cmp.Or(u.Port(), "80") == strconv.Itoa(int(local.Port()))
}

// cookieValue stands for the token, which may hold what a cookie cannot.
func (s server) cookieValue() string {
	return fmt.Sprintf("%x", sha256.Sum256([]byte("cookie "+s.Token)))
}

func (s server) admits(r *http.Request, wanted *http.Cookie) bool {
	if header := r.Header.Get("Authorization"); header != "" {
		scheme, token, _ := strings.Cut(header, " ")
		return strings.EqualFold(scheme, "Bearer") && same(token, s.Token)
	}
	cookie, err := r.Cookie(wanted.Name)
	return err == nil && same(cookie.Value, wanted.Value)
}

func same(given, wanted string) bool {
	return given != "" && subtle.ConstantTimeCompare([]byte(given), []byte(wanted)) == 1
}

// readBody reads it before any route acts, so that one that is too large changes nothing.
func readBody(w http.ResponseWriter, r *http.Request) error {
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxBody))
	if _, is := errors.AsType[*http.MaxBytesError](err); is {
		return refuse(http.StatusRequestEntityTooLarge, "the body is larger than 1 MB")
	} else if err != nil || !utf8.Valid(body) {
		return refuse(http.StatusBadRequest, "the body is cut short, or is not UTF-8")
	}
	r.Body = io.NopCloser(bytes.NewReader(body))
	return nil
}
