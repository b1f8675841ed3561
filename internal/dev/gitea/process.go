package gitea

import (
	_ "embed"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
)

//go:embed app.ini
var settings string

const (
	logName = "gitea.log"
	// Gitea refuses to run as root, which lends it to this user and group.
	nobody = 65534
)

type process struct {
	pid   int
	ended chan struct{}
}

func spawn(dir, url string) (*process, error) {
	binary, config := filepath.Join(dir, "gitea"), filepath.Join(dir, "app.ini")
	text := strings.NewReplacer("${dir}", dir, "${url}", url).Replace(settings)
	if err := errors.Join(install(binary), os.WriteFile(config, []byte(text), 0o600)); err != nil {
		return nil, err
	}
	log, err := os.Create(filepath.Join(dir, logName))
	if err != nil {
		return nil, err
	}
	defer func() { _ = log.Close() }()

	cmd := exec.Command(binary, "web", "--config", config)
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, log, log
	cmd.Env = []string{"HOME=" + dir, "PATH=" + os.Getenv("PATH")}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if os.Geteuid() == 0 {
		cmd.SysProcAttr.Credential = &syscall.Credential{Uid: nobody, Gid: nobody}
		if err := errors.Join(os.Chown(dir, nobody, nobody), os.Chown(config, nobody, nobody)); err != nil {
			return nil, err
		}
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	p := &process{pid: cmd.Process.Pid, ended: make(chan struct{})}
	go func() {
		_ = cmd.Wait()
		close(p.ended)
	}()
	return p, nil
}

// kill ends Gitea, and any git that it is running.
func (p *process) kill() {
	select {
	case <-p.ended:
	default:
		_ = syscall.Kill(-p.pid, syscall.SIGKILL)
		<-p.ended
	}
}

// install puts the pinned Gitea at path, since another user cannot enter the cache where it lives.
func install(path string) error {
	goMod, err := exec.Command("go", "env", "GOMOD").Output()
	if err != nil {
		return fmt.Errorf("finding the repository with go env GOMOD: %w", err)
	}
	pinned, err := filepath.EvalSymlinks(filepath.Join(filepath.Dir(strings.TrimSpace(string(goMod))), ".tools", "gitea"))
	if err != nil {
		return errors.New("it is not installed; in the repository's root, run: ./task apps")
	}
	if os.Link(pinned, path) == nil {
		return nil
	}
	// A file that this process had open for writing could not be run while one of its forks holds it.
	if said, err := exec.Command("cp", pinned, path).CombinedOutput(); err != nil {
		return fmt.Errorf("copying it: %w: %s", err, said)
	}
	return nil
}
