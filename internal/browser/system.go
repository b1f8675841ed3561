package browser

import (
	"fmt"
	"io"
	"os"
	"regexp"
	"runtime"
	"strings"
)

// installCommands are by the ID of a distribution, as in its os-release file.
var installCommands = map[string]string{
	"debian":    "sudo apt-get install chromium chromium-headless-shell",
	"ubuntu":    "sudo snap install chromium; where there is no snapd, as in a container, Google Chrome's .deb",
	"linuxmint": "sudo apt-get install chromium",
	"fedora":    "sudo dnf install chromium",
	"rhel":      "sudo dnf install chromium, from EPEL",
	"suse":      "sudo zypper install chromium",
	"arch":      "sudo pacman -S chromium",
	"alpine":    "sudo apk add chromium",
}

func installCommand() string {
	if runtime.GOOS == "darwin" {
		return "brew install --cask google-chrome"
	}
	release, _ := os.ReadFile("/etc/os-release") // Without it, the advice is general.
	return installCommandFor(string(release))
}

// installCommandFor goes by the distribution of an os-release file, or else by the nearest one that it is like.
func installCommandFor(release string) string {
	fields := map[string]string{}
	for line := range strings.Lines(release) {
		name, value, _ := strings.Cut(line, "=")
		fields[name] = strings.Trim(value, "\"'\n")
	}
	for id := range strings.FieldsSeq(fields["ID"] + " " + fields["ID_LIKE"]) {
		if command := installCommands[id]; command != "" {
			return command
		}
	}
	return "most systems call the package chromium"
}

// SandboxError returns ErrSandbox for the browser at path, with what to do about it on this machine.
func SandboxError(path string) error {
	restricted, _ := os.ReadFile("/proc/sys/kernel/apparmor_restrict_unprivileged_userns") // Most kernels lack it.
	return sandboxError(path, strings.TrimSpace(string(restricted)) == "1")
}

func sandboxError(path string, byAppArmor bool) error {
	if !byAppArmor {
		return fmt.Errorf("%w. In a container, set WEBWORKS_NO_SANDBOX=1", ErrSandbox)
	}
	return fmt.Errorf("%w: it needs user namespaces, which AppArmor refuses to %s. Use Chromium's snap or Google "+
		"Chrome's .deb, which AppArmor allows; or give this browser a profile with the rule `userns,` in "+
		"/etc/apparmor.d; or, as in a container, set WEBWORKS_NO_SANDBOX=1", ErrSandbox, path)
}

var snapCommand = regexp.MustCompile(`/snap/bin/([a-z0-9-]+)`)

// SnapOf returns the name of the snap that a program starts, or "". The program may be the snap's own command, a link
// to that, or a script that runs it, as Ubuntu's chromium-browser is.
func SnapOf(path string) string {
	target, _ := os.Readlink(path) // Most programs are not links.
	if match := snapCommand.FindStringSubmatch(path + "\n" + target + "\n" + scriptAt(path)); match != nil {
		return match[1]
	}
	return ""
}

// scriptAt returns the start of a program that is a script, or "".
func scriptAt(path string) string {
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer func() { _ = file.Close() }()
	start, _ := io.ReadAll(io.LimitReader(file, 16<<10)) // Starting the program reports what is wrong with it.
	if !strings.HasPrefix(string(start), "#!") {
		return ""
	}
	return string(start)
}
