package site_test

import (
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"webworks/internal/dev/site"
)

type answer struct {
	status int
	header http.Header
	body   string
}

// send returns the zero answer where the connection fails.
func send(method, url, contentType, body string) answer {
	request, err := http.NewRequest(method, url, strings.NewReader(body))
	if err != nil {
		return answer{}
	}
	request.Header.Set("Content-Type", contentType)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return answer{}
	}
	defer func() { _ = response.Body.Close() }()
	text, _ := io.ReadAll(response.Body)
	return answer{response.StatusCode, response.Header, string(text)}
}

func get(url string) answer { return send(http.MethodGet, url, "", "") }

func TestPages(t *testing.T) {
	s := site.New(t, map[string]string{"/": `<a href="{{OTHER_URL}}/a">`, "/a.json": "{}"})
	s.SetPage("/gone", "Gone", site.Status(http.StatusGone), site.Header("X-Why", "sold"))
	s.Redirect("/old", s.OtherURL+"/a.json")

	if got := get(s.URL).body; !strings.Contains(got, "function record") || !strings.HasSuffix(got, s.OtherURL+`/a">`) {
		t.Errorf("the page lacks the prelude or the other origin: %s", got)
	}
	if got := get(s.URL + "/gone"); got.status != http.StatusGone || got.header.Get("X-Why") != "sold" {
		t.Errorf("the options were not applied: %+v", got)
	}
	if got := get(s.URL + "/unknown").status; got != http.StatusNotFound {
		t.Errorf("an unknown path gave %d", got)
	}
	if got := get(s.URL + "/old").body; got != "{}" {
		t.Errorf("the redirect led to %q", got)
	}
	if got := s.Requests("/a.json"); len(got) != 1 || "http://"+got[0].Host != s.OtherURL {
		t.Errorf("want one request under the other name, got %+v", got)
	}
	s.WantLog(t)
}

func TestLog(t *testing.T) {
	s := site.New(t, nil)
	s.Handle("/api/", func(w http.ResponseWriter, r *http.Request) { _, _ = io.Copy(w, r.Body) })

	get(s.URL + "/_record?entry=caf%C3%A9")
	send(http.MethodPost, s.URL+"/order", "application/x-www-form-urlencoded", "name=Ada+L&a=%40")
	send(http.MethodPost, s.URL+"/cv", "multipart/form-data; boundary=b",
		"--b\r\nContent-Disposition: form-data; name=\"cv\"; filename=\"a.txt\"\r\n\r\nhello\r\n--b--\r\n")
	send(http.MethodDelete, s.URL+"/api/1?hard=1", "", "")
	if got := send(http.MethodPut, s.URL+"/api/2", "application/json", `{"a":1}`).body; got != `{"a":1}` {
		t.Errorf("the handler read %q", got)
	}

	s.WaitFor(t, "café")
	s.WantLog(t, "café", "POST /order name=Ada L&a=@", "POST /cv cv=a.txt (5 bytes)", "DELETE /api/1?hard=1", `PUT /api/2 {"a":1}`)
}

func TestGateAnswersOnlyOnRelease(t *testing.T) {
	s := site.New(t, map[string]string{"/slow.json": "1"})
	gate := s.Hold("/slow.json")
	answers := make(chan answer)
	go func() { answers <- send(http.MethodPost, s.URL+"/slow.json", "", "") }()

	gate.Wait(t)
	s.WantLog(t, "POST /slow.json")
	s.SetPage("/slow.json", "2")
	gate.Release()
	if got := (<-answers).body; got != "2" {
		t.Errorf("got %q, want the page as it was on release", got)
	}
}

func TestClosedGateDoesNotOutliveItsTest(t *testing.T) {
	answers := make(chan answer, 1)
	t.Run("holder", func(t *testing.T) {
		s := site.New(t, map[string]string{"/": "never"})
		gate := s.Hold("/")
		go func() { answers <- get(s.URL) }()
		gate.Wait(t)
	})
	if got := <-answers; got.status != 0 {
		t.Errorf("the held request was answered: %+v", got)
	}
}

func TestFolderIsKeptToItsOrigin(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "index.html"), []byte("app"), 0o600); err != nil {
		t.Fatal(err)
	}
	s := site.New(t, nil)
	s.ServeFolder("/app/", dir)
	got := get(s.URL + "/app/")
	if got.body != "app" || !strings.HasPrefix(got.header.Get("Content-Security-Policy"), "default-src 'self'") {
		t.Errorf("got %+v", got)
	}
}
