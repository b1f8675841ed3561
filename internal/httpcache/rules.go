package httpcache

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
)

// entry is an answer with what it was given for. It is never changed.
type entry struct {
	Response
	// asked has the request's cookies, and those of its headers that the answer varies by.
	asked http.Header
	// born is when the server made or last confirmed it, and view who heard of that.
	born time.Time
	view int
}

func newEntry(r Request, answer Response, view int, now time.Time) *entry {
	e := &entry{Response: Response{answer.Header.Clone(), answer.Body}, asked: http.Header{}, view: view}
	for _, name := range append(list(e.Header, "Vary"), "Cookie") {
		e.asked.Set(name, r.Header.Get(name))
	}
	e.born = now.Add(-seconds(e.Header.Get("Age")))
	if date, err := http.ParseTime(e.Header.Get("Date")); err == nil && date.Before(e.born) {
		e.born = date
	}
	e.Header.Del("Content-Encoding")
	e.Header.Del("Transfer-Encoding")
	e.Header.Set("Content-Length", strconv.Itoa(len(e.Body)))
	return e
}

func (e *entry) size() int { return len(e.Body) + overhead }

// mayShare reports whether a request may be answered from the cache, and its answer be kept.
func mayShare(r Request) bool {
	own := func(name string) bool { return r.Header.Get(name) != "" }
	return !slices.ContainsFunc([]string{"Authorization", "Range", "If-None-Match", "If-Modified-Since"}, own) &&
		!directivesOf(r.Header).has("no-store")
}

// Storable reports whether an answer may be kept, and could be used again.
func Storable(r Request, status int, header http.Header) bool {
	length, _ := strconv.Atoi(header.Get("Content-Length"))
	// A stream, such as a camera's picture, would never end.
	streams := strings.HasPrefix(strings.ToLower(header.Get("Content-Type")), "multipart/")
	personal := directivesOf(header).has("private", "no-store") || len(header.Values("Set-Cookie")) > 0 ||
		slices.Contains(list(header, "Vary"), "*")
	lifetime, _ := lifetimeOf(header)
	reusable := lifetime > 0 || header.Get("Etag") != "" || header.Get("Last-Modified") != ""
	return status == http.StatusOK && mayShare(r) && length <= MaxBody && !streams && !personal && reusable
}

// suits reports whether the request is like the stored one in all that the answer varies by.
func (e *entry) suits(r Request) bool {
	return !slices.ContainsFunc(list(e.Header, "Vary"), func(name string) bool { return e.asked.Get(name) != r.Header.Get(name) })
}

// isFor reports whether the answer is known to be the one that the request's user would get.
func (e *entry) isFor(r Request) bool {
	return directivesOf(e.Header).has("public", "s-maxage", "immutable") || e.asked.Get("Cookie") == r.Header.Get("Cookie")
}

func (e *entry) isFresh(r Request, view int, now time.Time) bool {
	asks := directivesOf(r.Header)
	if !e.isFor(r) || asks.has("no-cache", "max-age") || r.Header.Get("Pragma") == "no-cache" {
		return false
	}
	lifetime, stated := lifetimeOf(e.Header)
	// Where the server says nothing, a browser guesses. Only the run that has heard from the server may do so too.
	if modified, err := http.ParseTime(e.Header.Get("Last-Modified")); err == nil && !stated && view == e.view {
		lifetime = e.born.Sub(modified) / 10
	}
	return now.Sub(e.born) < lifetime
}

// conditions returns the headers that ask whether the answer still holds. An ETag names the exact content, so the server
// can confirm it for any user. A modification time does not.
func (e *entry) conditions(r Request) http.Header {
	if tag := e.Header.Get("Etag"); tag != "" {
		return http.Header{"If-None-Match": {tag}}
	}
	if modified := e.Header.Get("Last-Modified"); modified != "" && e.isFor(r) {
		return http.Header{"If-Modified-Since": {modified}}
	}
	return nil
}

// lifetimeOf returns for how long an answer may be used unasked, and whether the server has said so.
func lifetimeOf(header http.Header) (lifetime time.Duration, stated bool) {
	switch d := directivesOf(header); {
	case d.has("no-cache"):
		return 0, true
	case d.has("s-maxage", "max-age"):
		// The site may have its own caches cleared at a release, and counts on browsers to keep to max-age.
		return min(seconds(d["max-age"]), seconds(cmp.Or(d["s-maxage"], d["max-age"]))), true
	case header.Get("Expires") == "":
		return 0, false
	}
	expires, invalid := http.ParseTime(header.Get("Expires"))
	date, undated := http.ParseTime(header.Get("Date"))
	if invalid != nil || undated != nil {
		return 0, true
	}
	return expires.Sub(date), true
}

// updated returns a stored header with the fields of a 304.
func updated(stored, confirmation http.Header) http.Header {
	header := stored.Clone()
	header.Del("Age")
	header.Del("Date")
	maps.Copy(header, confirmation)
	header.Del("Content-Encoding")
	header["Content-Length"], header["Content-Type"] = stored["Content-Length"], stored["Content-Type"]
	return header
}

// directives are those of Cache-Control, by their names in lower case.
type directives map[string]string

func directivesOf(header http.Header) directives {
	d := directives{}
	for _, directive := range list(header, "Cache-Control") {
		name, value, _ := strings.Cut(directive, "=")
		if _, repeated := d[name]; !repeated {
			d[name] = strings.Trim(value, `"`)
		}
	}
	return d
}

// has reports whether any of the directives is given.
func (d directives) has(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		_, given := d[name]
		return given
	})
}

// list returns the items of a header field, in lower case.
func list(header http.Header, name string) []string {
	all := strings.ToLower(strings.Join(header.Values(name), ","))
	return strings.FieldsFunc(all, func(r rune) bool { return r == ',' || r == ' ' || r == '\t' })
}

// seconds reads a number of seconds. Text that is not a number counts as 0, and one that is too large as the largest.
func seconds(text string) time.Duration {
	n, _ := strconv.ParseUint(text, 10, 31)
	return time.Duration(n) * time.Second
}
