package site

import (
	_ "embed" // for the prelude
	"io"
	"maps"
	"mime"
	"net/http"
	"path"
	"regexp"
	"strings"
)

//go:embed prelude.js
var prelude string

var doctype = regexp.MustCompile(`(?i)^\s*<!doctype[^>]*>`)

// ViolationPath receives a POST, which shows in the log, whenever a page that is served
// with OwnOriginOnly tries to load something from elsewhere.
const ViolationPath = "/_violation"

const ownOriginPolicy = "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:; " +
	"form-action 'self'; report-uri " + ViolationPath

type response struct {
	status int
	header http.Header
}

// Option changes how a page is served.
type Option func(*response)

// Status sets the response's status, which is otherwise 200.
func Status(code int) Option {
	return func(r *response) { r.status = code }
}

// Header adds a response header.
func Header(name, value string) Option {
	return func(r *response) { r.header.Add(name, value) }
}

// OwnOriginOnly forbids the page to load or send anything elsewhere. It is for third-party apps.
func OwnOriginOnly() Option {
	return Header("Content-Security-Policy", ownOriginPolicy)
}

// SetPage adds or replaces the page at a path, for every method. {{URL}} and {{OTHER_URL}} in
// the body stand for the site's origins. The type follows from a Content-Type option, else from
// the path's extension. HTML, the default, gets a doctype and record(x), and so can be a fragment.
func (s *Site) SetPage(urlPath, body string, options ...Option) {
	r := response{status: http.StatusOK, header: http.Header{}}
	for _, option := range options {
		option(&r)
	}
	if r.header.Get("Content-Type") == "" {
		r.header.Set("Content-Type", contentType(urlPath))
	}
	body = strings.NewReplacer("{{URL}}", s.URL, "{{OTHER_URL}}", s.OtherURL).Replace(body)
	if strings.HasPrefix(r.header.Get("Content-Type"), "text/html") {
		// The script takes itself out, so that the document holds only what the test wrote.
		body = "<!doctype html><script>" + prelude + "document.currentScript.remove()</script>" +
			doctype.ReplaceAllString(body, "")
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.exact[urlPath] = http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		maps.Copy(w.Header(), r.header)
		w.WriteHeader(r.status)
		_, _ = io.WriteString(w, body)
	})
}

// ServeFolder serves a folder's files as they are, with OwnOriginOnly, below a path that ends in a slash.
func (s *Site) ServeFolder(prefix, dir string) {
	files := http.StripPrefix(strings.TrimSuffix(prefix, "/"), http.FileServer(http.Dir(dir)))
	s.mu.Lock()
	defer s.mu.Unlock()
	s.trees[prefix] = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", ownOriginPolicy)
		files.ServeHTTP(w, r)
	})
}

func contentType(urlPath string) string {
	extension := path.Ext(urlPath)
	if extension == "" {
		extension = ".html"
	}
	if known := mime.TypeByExtension(extension); known != "" {
		return known
	}
	return "application/octet-stream"
}
