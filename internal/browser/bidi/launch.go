package bidi

import (
	"bufio"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/coder/websocket"

	"webworks/internal/browser"
)

const startLimit = time.Minute

//go:embed user.prefs
var fixedPreferences string

// Start launches Firefox with a temporary profile under scratch.
func Start(ctx context.Context, launch browser.Launch, scratch string) (browser.Browser, error) {
	if browser.SnapOf(launch.Path) != "" {
		return nil, browser.NoSnap
	}
	ctx, cancel := context.WithTimeoutCause(ctx, startLimit, fmt.Errorf("it did not answer within %s", startLimit))
	defer cancel()
	folder, err := os.MkdirTemp(scratch, "webworks-")
	if err != nil {
		return nil, fmt.Errorf("cannot make the browser's temporary profile: %w", err)
	}
	p := &process{folder: folder}
	b, err := p.start(ctx, launch)
	if err != nil {
		p.kill()
		return nil, fmt.Errorf("the browser %s did not start: %w. Check it with `webworks doctor`", launch.Path, err)
	}
	return b, nil
}

// process is a running Firefox and its files.
type process struct {
	folder string
	// Firefox outlives its client. So a watchdog in its process group kills that once our end of its input closes.
	firefox, watchdog *exec.Cmd
}

func (p *process) start(ctx context.Context, launch browser.Launch) (*firefox, error) {
	said, err := p.spawn(launch)
	if err != nil {
		return nil, err
	}
	address, err := awaitAddress(ctx, said)
	if err != nil {
		return nil, err
	}
	direct := &http.Client{Transport: &http.Transport{}}
	//nolint:bodyclose // The library closes it.
	socket, _, err := websocket.Dial(ctx, address+"/session", &websocket.DialOptions{HTTPClient: direct})
	if err != nil {
		return nil, err
	}
	socket.SetReadLimit(-1)
	b := newBrowser(socket, p)
	if err := b.start(ctx); err != nil {
		b.Close()
		return nil, err
	}
	return b, nil
}

func (p *process) preferences(launch browser.Launch) []byte {
	// A browser with no window has a clipboard of its own, which pages may read.
	const varying = `user_pref("dom.events.testing.asyncClipboard", %t);
user_pref("browser.download.dir", %q);
`
	return fmt.Appendf([]byte(fixedPreferences), varying, launch.Headless, p.folder)
}

// spawn returns what Firefox prints.
func (p *process) spawn(launch browser.Launch) (io.ReadCloser, error) {
	profile := filepath.Join(p.folder, "profile")
	if err := os.Mkdir(profile, 0o700); err != nil {
		return nil, err
	}
	if err := os.WriteFile(filepath.Join(profile, "user.js"), p.preferences(launch), 0o600); err != nil {
		return nil, err
	}
	cmd := exec.Command(launch.Path, "--remote-debugging-port=0", "--no-remote", "--profile", profile)
	cmd.Env = append(os.Environ(),
		"MOZ_REMOTE_SETTINGS_DEVTOOLS=1", // Without it, Remote Settings ignores the server that the preferences name.
		"MOZ_CRASHREPORTER_DISABLE=1", "TMPDIR="+p.folder, "XDG_CONFIG_HOME="+p.folder,
	)
	cmd.Env = append(cmd.Env, strings.FieldsFunc(launch.Display, func(r rune) bool { return r == '\n' })...)
	if launch.Headless {
		cmd.Args = append(cmd.Args, "--headless")
	}
	if launch.NoSandbox {
		cmd.Env = append(cmd.Env, "MOZ_DISABLE_CONTENT_SANDBOX=1")
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	said, err := cmd.StderrPipe()
	if err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	p.firefox = cmd

	p.watchdog = exec.Command("/bin/sh", "-c", "read -r _; kill -KILL 0")
	p.watchdog.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: cmd.Process.Pid}
	if _, err := p.watchdog.StdinPipe(); err != nil {
		return nil, err
	}
	return said, p.watchdog.Start()
}

// awaitAddress returns the address at which Firefox says that it listens, and discards all that it says later.
func awaitAddress(ctx context.Context, said io.ReadCloser) (string, error) {
	defer context.AfterFunc(ctx, func() { _ = said.Close() })()
	var last string
	for lines := bufio.NewScanner(said); lines.Scan(); {
		last = lines.Text()
		if address, found := strings.CutPrefix(last, "WebDriver BiDi listening on "); found {
			go func() { _, _ = io.Copy(io.Discard, said) }()
			return address, nil
		}
	}
	if ctx.Err() != nil {
		return "", context.Cause(ctx)
	}
	if last == "" {
		return "", errors.New("it exited")
	}
	return "", fmt.Errorf("it exited, and its last output was: %.1200s", last)
}

// kill ends the process group, and removes the files.
func (p *process) kill() {
	if p.firefox != nil {
		_ = syscall.Kill(-p.firefox.Process.Pid, syscall.SIGKILL)
		_ = p.firefox.Wait()
		p.firefox = nil
	}
	if p.watchdog != nil {
		_ = p.watchdog.Wait()
	}
	// A process that was just killed may still be finishing a write.
	for tries := 20; tries > 0 && os.RemoveAll(p.folder) != nil; tries-- {
		time.Sleep(10 * time.Millisecond)
	}
}
