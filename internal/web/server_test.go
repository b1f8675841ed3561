package web_test

import (
	"io"
	"net"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"webworks/internal/web"
)

const token = "let me; in"

// call sends a request with the token, unless a header of NAME: VALUE says otherwise.
func call(t *testing.T, client *http.Client, method, address, body string, headers ...string) (status int, answer string) {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), method, address, strings.NewReader(body))
	if err != nil {
		t.Fatal(err)
	}
	request.Header.Set("Authorization", "Bearer "+token)
	for _, header := range headers {
		if name, value, _ := strings.Cut(header, ": "); name == "Host" {
			request.Host = value
		} else {
			request.Header.Set(name, value)
		}
	}
	response, err := client.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = response.Body.Close() }()
	content, _ := io.ReadAll(response.Body)
	return response.StatusCode, string(content)
}

// serveCases serves a folder with one case, beside a folder that is not served.
func serveCases(t *testing.T) (server *httptest.Server, top string) {
	t.Helper()
	top = t.TempDir()
	for _, name := range []string{"served/shop/scripts/order.py", "private/scripts/order.py", "private/picture.png"} {
		path := filepath.Join(top, name)
		if os.MkdirAll(filepath.Dir(path), 0o700) != nil || os.WriteFile(path, []byte("# "+name), 0o600) != nil {
			t.Fatal("cannot write", path)
		}
	}
	root, err := os.OpenRoot(filepath.Join(top, "served"))
	if err == nil {
		err = root.Symlink("../private", "linked")
	}
	if err != nil {
		t.Fatal(err)
	}
	server = httptest.NewServer(web.NewHandler(web.Config{Root: root, Token: token}))
	t.Cleanup(func() {
		server.Close()
		_ = root.Close()
	})
	return server, top
}

func TestScriptRoutes(t *testing.T) {
	server, _ := serveCases(t)
	for _, c := range [][4]string{
		{"GET", "", "", `[{"name":"order","content":"# served/shop/scripts/order.py","solidified":false}]`},
		{"POST", "/order/solidify", "", `"solidified":true`},
		{"GET", "/order", "", `"solidified":true`},
		{"PUT", "/order", `{"content": "pass\n"}`, `"solidified":false`},
		{"GET", "/order", "", `{"name":"order","content":"pass\n","solidified":false}`},
	} {
		if status, got := call(t, server.Client(), c[0], server.URL+"/api/cases/shop/scripts"+c[1], c[2]); status != 200 || !strings.Contains(got, c[3]) {
			t.Errorf("%s %s: %d %s, want %s", c[0], c[1], status, got, c[3])
		}
	}
}

func TestRefusalsChangeNothing(t *testing.T) {
	server, top := serveCases(t)
	_, port, _ := net.SplitHostPort(server.Listener.Addr().String())
	const script, edit = "/api/cases/shop/scripts/order", `{"content": "edited"}`
	large := `{"content": "` + strings.Repeat("x", 1<<20) + `"}`
	for _, c := range []struct {
		status                     int
		method, path, body, header string
	}{
		{401, "PUT", script, edit, "Authorization: "},
		{401, "PUT", script, edit, "Authorization: Bearer wrong"},
		{401, "PUT", script, edit, "Authorization: Basic " + token},
		{401, "PUT", script + "?token=let+me%3B+in", edit, "Authorization: "},
		{401, "GET", "/?token=", "", "Authorization: "},
		{401, "GET", "/nowhere", "", "Authorization: "},
		{403, "PUT", script, edit, "Host: shop.test:" + port},
		{403, "PUT", script, edit, "Host: localhost.shop.test:" + port},
		{403, "PUT", script, edit, "Origin: http://shop.test"},
		{403, "PUT", script, edit, "Origin: http://127.0.0.1:1"},
		{403, "GET", script, "", "Origin: null"},
		{403, "POST", script + "/solidify", "", "Sec-Fetch-Site: same-site"},
		{413, "PUT", script, large, ""},
		{413, "POST", script + "/solidify", large, ""},
		{400, "PUT", script, `{}`, ""},
		{400, "PUT", script, `{"content": 1}`, ""},
		{400, "PUT", script, edit + "x", ""},
		{400, "PUT", script, "{\"content\": \"\xff\"}", ""},
		{400, "PUT", "/api/cases/..%2Fprivate/scripts/order", edit, ""},
		{400, "PUT", "/api/cases/shop/scripts/..%2F..%2F..%2Fprivate%2Fscripts%2Forder", edit, ""},
		{400, "GET", "/runs/x/screenshots/..%2F..%2F..%2F..%2F..%2Fprivate%2Fpicture.png", "", ""},
		{404, "PUT", "/api/cases/linked/scripts/order", edit, ""},
		{404, "GET", "/api/cases/none/scripts", "", ""},
		{404, "PUT", "/api/cases/shop/scripts/none", edit, ""},
		{404, "POST", "/api/runs/none/confirm", `{"question": "none.1"}`, ""},
		{405, "DELETE", script, "", ""},
	} {
		headers := strings.FieldsFunc(c.header, func(r rune) bool { return r == '\n' })
		if status, got := call(t, server.Client(), c.method, server.URL+c.path, c.body, headers...); status != c.status {
			t.Errorf("%s %s with %q: %d %s, want %d", c.method, c.path, c.header, status, got, c.status)
		}
	}
	for _, folder := range []string{"served/shop/scripts", "private/scripts"} {
		entries, _ := os.ReadDir(filepath.Join(top, folder))
		if content, _ := os.ReadFile(filepath.Join(top, folder, "order.py")); len(entries) != 1 || string(content) != "# "+folder+"/order.py" {
			t.Errorf("%s has changed: %v, %q", folder, entries, content)
		}
	}
}

func TestTheLinkSetsACookie(t *testing.T) {
	server, _ := serveCases(t)
	client := server.Client()
	client.Jar, _ = cookiejar.New(nil)
	for _, path := range []string{"/?token=let+me%3B+in", "/api/cases/shop/scripts"} {
		if status, got := call(t, client, "GET", server.URL+path, "", "Authorization: "); status != 200 || strings.Contains(got, token) {
			t.Errorf("%s: %d %.200s", path, status, got)
		}
	}
}
