// Package temporal runs Temporal's development server on loopback. `./task apps` installs it.
package temporal

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"
)

// This only ends a start that has already failed.
const startLimit = 2 * time.Minute

// Server is a development server on a database file.
type Server struct {
	// Address is HOST:PORT; empty, Start picks a free port.
	Address  string
	Database string
	// Settings are dynamic configuration values, as NAME=JSON.
	Settings []string

	cmd   *exec.Cmd
	ended chan struct{}
}

func program() (string, error) {
	module, err := exec.Command("go", "env", "GOMOD").Output()
	path := filepath.Join(filepath.Dir(strings.TrimSpace(string(module))), ".tools", "temporal")
	if _, missing := os.Stat(path); err != nil || missing != nil {
		return "", errors.New("the Temporal server is not installed. Run ./task apps")
	}
	return path, nil
}

// Start returns once the server answers. After Kill, it goes on from the same database.
func (s *Server) Start(ctx context.Context) error {
	path, err := program()
	if err != nil {
		return err
	}
	if s.Address == "" {
		if s.Address, err = freeAddress(); err != nil {
			return err
		}
	}
	host, port, _ := net.SplitHostPort(s.Address)
	args := []string{"server", "start-dev", "--headless", "--ip", host, "--port", port, "--db-filename", s.Database, "--log-level", "error"}
	// The check would ask an outside host.
	for _, setting := range append(s.Settings, "frontend.enableServerVersionCheck=false") {
		args = append(args, "--dynamic-config-value", setting)
	}
	var log bytes.Buffer
	s.cmd, s.ended = exec.Command(path, args...), make(chan struct{})
	s.cmd.Stdout, s.cmd.Stderr = &log, &log
	// A terminal's Ctrl-C must not end it before its workers.
	s.cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := s.cmd.Start(); err != nil {
		return err
	}
	go func(cmd *exec.Cmd, ended chan struct{}) {
		_ = cmd.Wait() // It ends only by being killed.
		close(ended)
	}(s.cmd, s.ended)

	ctx, cancel := context.WithTimeout(ctx, startLimit)
	defer cancel()
	for {
		if _, err := s.Command(ctx, "workflow", "count"); err == nil {
			return nil
		}
		select {
		case <-s.ended:
			return fmt.Errorf("the Temporal server did not start: %s", &log)
		case <-ctx.Done():
			s.Kill()
			return context.Cause(ctx)
		case <-time.After(200 * time.Millisecond):
		}
	}
}

func freeAddress() (string, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	return listener.Addr().String(), listener.Close()
}

// Command runs Temporal's command line against the server.
func (s *Server) Command(ctx context.Context, args ...string) ([]byte, error) {
	return exec.CommandContext(ctx, s.cmd.Path, append(args, "--address", s.Address, "--disable-config-file", "--disable-config-env")...).Output()
}

// Kill ends the server as a power cut would.
func (s *Server) Kill() {
	_ = s.cmd.Process.Kill() // It may have ended.
	<-s.ended
}

// Variables returns what leads a client to the server.
func (s *Server) Variables() []string {
	return []string{"TEMPORAL_ADDRESS=" + s.Address, "TEMPORAL_CONFIG_FILE=" + os.DevNull}
}
