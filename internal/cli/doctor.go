package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/urfave/cli/v2"
	"golang.org/x/sys/unix"

	"webworks/internal/browser"
	"webworks/internal/cli/shell"
	"webworks/internal/host"
	"webworks/internal/page"
	"webworks/internal/report"
	"webworks/runner"
	"webworks/schema"
)

// finding is one of doctor's checks.
type finding struct {
	Name   string `json:"name"`
	OK     bool   `json:"ok"`
	Detail string `json:"detail"`
}

func found(name, detail string, err error) finding {
	if err != nil {
		return finding{name, false, err.Error()}
	}
	return finding{name, true, detail}
}

func doctorCommand(out *shell.Printer, dir string) *cli.Command {
	return &cli.Command{
		Name:      "doctor",
		Usage:     "check that this machine can run tasks",
		UsageText: "webworks doctor",
		Before:    shell.NoArguments,
		Action:    func(c *cli.Context) error { return doctor(c, out, dir) },
	}
}

func doctor(c *cli.Context, out *shell.Printer, dir string) error {
	machine := runner.ThisMachine()
	findings := append(checkBrowser(c.Context, machine), checkWindow(machine))
	err := unix.Access(dir, unix.W_OK)
	if err != nil {
		err = fmt.Errorf("%s cannot be written: %w. Run webworks from a folder of your own", dir, err)
	}
	findings = append(findings, found("folder", "run data goes to "+runner.DataFolder+" here", err))
	_, err = host.For(dir)
	findings = append(findings, found("socket", "a private folder for the host's socket exists", err))

	outcome := schema.Done
	object := map[string]any{"checks": findings}
	var text strings.Builder
	for _, f := range findings {
		mark := "ok"
		if !f.OK && outcome == schema.Done {
			object["error"] = f.Detail
		}
		if !f.OK {
			mark, outcome = "FAIL", schema.Error
		}
		fmt.Fprintf(&text, "%-5s%-9s%s\n", mark, f.Name, report.Text(f.Detail))
	}
	out.ExitAs(outcome)
	object["outcome"] = outcome
	return out.Answer(object, text.String())
}

// checkBrowser starts the browser, and has it download a file.
func checkBrowser(ctx context.Context, machine runner.Machine) []finding {
	sandbox := found("sandbox", sandboxUse(machine), nil)
	path, err := browser.Find(machine.Browser, true)
	if err != nil {
		return []finding{found("browser", "", err), sandbox}
	}
	began := time.Now()
	b, err := page.Start(ctx, browser.Launch{Path: path, Headless: true, NoSandbox: machine.NoSandbox}, "")
	if errors.Is(err, browser.ErrSandbox) {
		sandbox = found("sandbox", "", browser.ErrSandbox)
	}
	if err != nil {
		return []finding{found("browser", "", err), sandbox}
	}
	defer b.Close()
	version, err := b.Version(ctx)
	started := fmt.Sprintf("%s at %s started in %d ms", version, path, time.Since(began).Milliseconds())
	if browser.IsFirefox(path) {
		started += ". It refuses some tasks, which docs/browsers.md lists"
	}
	return []finding{found("browser", started, err), sandbox, checkDownload(ctx, b)}
}

func checkDownload(ctx context.Context, b *page.Browser) finding {
	const limit = 30 * time.Second
	ctx, cancel := context.WithTimeoutCause(ctx, limit, fmt.Errorf("it did not finish within %s", limit))
	defer cancel()
	err := b.TryDownload(ctx)
	if err != nil {
		err = fmt.Errorf("a trial download failed: %w. Check that the browser may write to TMPDIR, and that there is "+
			"room; or set WEBWORKS_BROWSER to another browser", err)
	}
	return found("download", "a file that the browser saved has arrived", err)
}

func checkWindow(machine runner.Machine) finding {
	if machine.Display == "" {
		return found("window", "there is no display, so runs are headless", nil)
	}
	path, err := browser.Find(machine.Browser, false)
	if err != nil {
		return found("window", "there is a display, but no browser that can use it, so runs are headless", nil)
	}
	return found("window", "runs that are not headless use "+path, nil)
}

func sandboxUse(machine runner.Machine) string {
	switch {
	case os.Geteuid() == 0 && !browser.IsFirefox(machine.Browser):
		return "off, since the browser cannot use it as root. Run as another user to get it"
	case machine.NoSandbox:
		return "off, since WEBWORKS_NO_SANDBOX is set"
	}
	return "on"
}
