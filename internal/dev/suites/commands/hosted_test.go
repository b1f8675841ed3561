package commands_test

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"webworks/internal/browser"
	"webworks/internal/dev/fixtures/hosted"
	"webworks/internal/dev/fixtures/product"
	"webworks/internal/dev/fixtures/site"
	"webworks/internal/report"
	"webworks/schema"
)

const hostedKey = "k3y-0f-the-pr0vider"

// behindRelay returns a relay to the browser, and its host and port.
func behindRelay(t *testing.T, b running) (*hosted.Relay, string) {
	relay := &hosted.Relay{Browser: b.socket, Key: hostedKey}
	server := httptest.NewServer(relay)
	t.Cleanup(server.Close)
	return relay, server.Listener.Addr().String()
}

// eachFile gives visit the content of every file under a folder.
func eachFile(folder string, visit func(path, content string)) {
	_ = filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			content, _ := os.ReadFile(path) // One that has gone holds nothing.
			visit(path, string(content))
		}
		return nil
	})
}

func TestAHostedBrowsersKeyIsNeverShownOrKept(t *testing.T) {
	t.Parallel()
	s := site.New(t, map[string]string{"/": `<form method=post action=/order><button>Order</button></form>`, "/order": "Thanks"})
	p := product.New(t)
	relay, host := behindRelay(t, runningBrowser(t))
	p.Write("t.json", task(s.URL, `{"id": "order", "action": "click", "target": {"selector": "text=Order"}}`))
	run := func(exit int, args ...string) string {
		t.Helper()
		out := p.Run(args...).WantExit(exit)
		if strings.Contains(out.Stdout+out.Stderr, hostedKey) {
			t.Errorf("the key was printed: %s", out)
		}
		return out.Stdout + out.Stderr
	}

	wantText(t, run(2, "exec", "t.json", "--cdp", "ws://host:port?token="+hostedKey), "not an address")
	wantText(t, run(1, "exec", "t.json", "--cdp", "ws://"+host+"?token=not-"+hostedKey), "401", "Check the key")
	wantText(t, run(4, "exec", "t.json", "--cdp", "ws://"+host+"?token="+hostedKey), "--cdp 'ws://"+host+"?…'")
	wantText(t, run(2, "resume", "--confirm", "order"), "were not kept", "resume --cdp")
	s.WantLog(t)
	run(0, "resume", "--confirm", "order", "--cdp", "ws://me:"+hostedKey+"@"+host+"/v1/chrome")
	s.WantLog(t, "POST /order")

	run(4, "exec", "t.json", "--again", "--cdp", "ws://"+host+"/?token="+hostedKey)
	run(7, "resume", "--decline")
	run(0, "open", s.URL, "--cdp", "ws://"+host+"/?token="+hostedKey)
	run(0, "close")
	eachFile(p.Dir, func(path, content string) {
		if strings.Contains(content, hostedKey) {
			t.Errorf("%s holds the key", path)
		}
	})
	if relay.Pongs.Load() == 0 {
		t.Error("no ping was answered")
	}
}

// carryFiles runs a task that uploads a file through an input and by a drop, and downloads two.
func carryFiles(t *testing.T, p *product.Product, flags ...string) {
	t.Helper()
	content := make([]byte, 1_300_000)
	_, _ = rand.NewChaCha8([32]byte{}).Read(content) // It never fails.
	s := site.New(t, map[string]string{"/files": "", "/": `<input type=file id=pick onchange="send(this.files[0])">
		<div id=zone ondragover="event.preventDefault()" ondrop="event.preventDefault(); send(event.dataTransfer.files[0])">Drop here</div>
		<a id=get href=/report.bin>Report</a> <a id=made download=made.txt>Made</a><script>
		made.href = URL.createObjectURL(new Blob(["made here"]));
		const send = (body) => fetch("/files?name=" + body.name, {method: "POST", body}).then(() => document.title += "!")</script>`})
	s.Handle("/report.bin", func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(content) })
	p.Write("my données.bin", string(content))
	p.Write("note.txt", "dropped")
	p.Write("t.json", task(s.URL, `
		{"id": "pick", "action": "upload", "target": {"selector": "id=pick"}, "value": "my données.bin"},
		{"id": "drop", "action": "upload", "target": {"selector": "id=zone"}, "value": "note.txt"},
		{"id": "get", "action": "download", "target": {"selector": "id=get"}, "save_as": "report.bin"},
		{"id": "made", "action": "download", "target": {"selector": "id=made"}, "save_as": "made.txt"}`))
	p.JSON(append([]string{"exec", "t.json"}, flags...)...).WantDone()

	digest := func(content string) string { return fmt.Sprintf("%.4x", sha256.Sum256([]byte(content))) }
	got := digest(p.Read("report.bin")) + ", " + p.Read("made.txt")
	for _, r := range s.Requests("/files") {
		got += ", " + r.Query.Get("name") + " " + digest(r.Body)
	}
	if want := fmt.Sprintf("%[1]s, made here, my données.bin %[1]s, note.txt %s", digest(string(content)), digest("dropped")); got != want {
		t.Errorf("the files are %s, want %s", got, want)
	}
}

func TestFilesReachAHostedBrowsersDisk(t *testing.T) {
	t.Parallel()
	p := product.New(t)
	b := runningBrowser(t, hosted.OwnDisk(t)...)
	_, host := behindRelay(t, b)
	carryFiles(t, p, "--cdp", "ws://"+host+"?token="+hostedKey)
	wantNothingLeft(t, p)

	folders, _ := filepath.Glob(fmt.Sprintf("/proc/%d/root/tmp/webworks-*", b.pid))
	if len(folders) != 1 {
		t.Fatalf("the browser's disk has the folders %q", folders)
	}
	eachFile(folders[0], func(path, content string) {
		if content != "" {
			t.Errorf("%s was left with %d bytes", path, len(content))
		}
	})
}

// withBrowser returns webworks with a script for its browser.
func withBrowser(t *testing.T, p *product.Product, script string) *product.Product {
	path := filepath.Join(t.TempDir(), "browser")
	// A shell writes it, since a file that this process had open could be busy in one of its children.
	write := exec.Command("sh", "-c", `printf '#!/bin/sh\n%s\n' "$1" >"$2" && chmod +x "$2"`, "sh", script, path)
	if err := write.Run(); err != nil {
		t.Fatal(err)
	}
	return p.WithEnv("WEBWORKS_BROWSER=" + path)
}

// confined returns a script that runs the browser with a /tmp of its own.
func confined(t *testing.T) (script string) {
	path, err := browser.Find(os.Getenv("WEBWORKS_BROWSER"), true)
	if err != nil {
		t.Fatal(err)
	}
	for _, word := range append(hosted.OwnDisk(t), "env", "TMPDIR=/tmp", path, "--no-sandbox") {
		script += report.ShellWord(word) + " "
	}
	return "exec " + script + `"$@"`
}

func TestALaunchedBrowserWithADiskOfItsOwn(t *testing.T) {
	t.Parallel()
	p := withBrowser(t, product.New(t), confined(t))
	wantText(t, p.Run("doctor").WantExit(0).Stdout, "ok   download")
}

func TestASnapKeepsItsFilesWhereWeSeeThem(t *testing.T) {
	t.Parallel()
	p, script := product.New(t), confined(t)
	home, err := os.MkdirTemp("/var/tmp", "home") //nolint:usetesting // It must lie outside /tmp.
	if err != nil {
		t.Skip(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(home) })
	const seesPreferences = `ls "$HOME"/snap/chromium/common/*/*/*/profile/Default/Preferences >/dev/null || exit`
	p = withBrowser(t, p, "# In place of /snap/bin/chromium\n"+seesPreferences+"\n"+script).WithEnv("HOME=" + home)
	carryFiles(t, p)
	wantNothingLeft(t, p)
	eachFile(filepath.Join(home, "snap"), func(path, _ string) { t.Errorf("%s was left behind", path) })
}

func TestDoctorFindsARefusedSandbox(t *testing.T) {
	t.Parallel()
	if os.Geteuid() == 0 {
		t.Skip("root's browser has no sandbox")
	}
	p := withBrowser(t, product.New(t), `echo "FATAL: No usable sandbox!" >&2; seq 1000 >&2`).WithEnv("WEBWORKS_NO_SANDBOX=")
	wantText(t, p.Run("doctor").WantExit(1).Stdout, "FAIL sandbox", "WEBWORKS_NO_SANDBOX=1")
}

func TestFullChromiumStartsUnderALongTMPDIR(t *testing.T) {
	t.Parallel()
	p := product.New(t)
	full, err := browser.Find("", false)
	if err != nil {
		t.Skip(err)
	}
	p.TempDir = filepath.Join(p.TempDir, strings.Repeat("long", 30))
	p.Write("t.json", task(site.New(t, map[string]string{"/": "<h1>Lamp</h1>"}).URL, read))
	if err := os.Mkdir(p.TempDir, 0o700); err != nil {
		t.Fatal(err)
	}
	p.WithEnv("TMPDIR="+p.TempDir, "WEBWORKS_BROWSER="+full).JSON("exec", "t.json").WantOutcome(schema.Done, 0)
	wantNothingLeft(t, p)
}
