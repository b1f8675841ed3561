package product

import (
	"bytes"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

// These limits only end a test that has already failed; no passing test waits for them.
const (
	commandLimit = 2 * time.Minute
	exitLimit    = 15 * time.Second
)

// Output is how a command ended.
type Output struct {
	// Exit is the exit status, or minus the signal's number where a signal killed the command.
	Exit   int
	Stdout string
	Stderr string

	t    testing.TB
	args []string
}

// Command is a command that runs in the background, in a process group of its own.
type Command struct {
	t              testing.TB
	cmd            *exec.Cmd
	stdout, stderr bytes.Buffer
	done           chan struct{}
	err            error
}

// Run runs a command to its end.
func (p *Product) Run(args ...string) Output {
	p.t.Helper()
	return p.Start(args...).Wait()
}

// JSON runs a command with --json and returns its result.
func (p *Product) JSON(args ...string) Result {
	p.t.Helper()
	return p.Run(append(slices.Clone(args), "--json")...).Result()
}

// Start starts a command. If it still runs when the test ends, it is killed.
func (p *Product) Start(args ...string) *Command {
	p.t.Helper()
	c := &Command{t: p.t, cmd: exec.Command(p.binary, args...), done: make(chan struct{})}
	c.cmd.Dir = p.Dir
	c.cmd.Env = append(slices.Clone(p.env), "PWD="+p.Dir)
	c.cmd.Stdin = strings.NewReader(p.stdin)
	c.cmd.Stdout, c.cmd.Stderr = &c.stdout, &c.stderr
	c.cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	c.cmd.WaitDelay = exitLimit
	if err := c.cmd.Start(); err != nil {
		p.t.Fatal(err)
	}
	go func() {
		c.err = c.cmd.Wait()
		close(c.done)
	}()
	p.t.Cleanup(c.kill)
	return c
}

// Signal signals the command's process group, as a terminal does, unless the command has ended.
func (c *Command) Signal(signal syscall.Signal) {
	select {
	case <-c.done:
	default:
		_ = syscall.Kill(-c.cmd.Process.Pid, signal)
	}
}

// Wait waits for the command's end.
func (c *Command) Wait() Output {
	c.t.Helper()
	select {
	case <-c.done:
	case <-time.After(commandLimit):
		c.kill()
		c.t.Fatalf("still running after %s: %s", commandLimit, c.output())
	}
	var exit *exec.ExitError
	if errors.Is(c.err, exec.ErrWaitDelay) {
		c.t.Fatalf("another process kept the streams open: %s", c.output())
	} else if c.err != nil && !errors.As(c.err, &exit) {
		c.t.Fatalf("%v: %s", c.err, c.output())
	}
	return c.output()
}

func (c *Command) kill() {
	c.Signal(syscall.SIGKILL)
	<-c.done
}

func (c *Command) output() Output {
	exit := c.cmd.ProcessState.ExitCode()
	if status, ok := c.cmd.ProcessState.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		exit = -int(status.Signal())
	}
	return Output{Exit: exit, Stdout: c.stdout.String(), Stderr: c.stderr.String(), t: c.t, args: c.cmd.Args[1:]}
}

// WantExit ends the test unless the command had this exit status.
func (o Output) WantExit(status int) Output {
	o.t.Helper()
	if o.Exit != status {
		o.t.Fatalf("want exit %d from %s", status, o)
	}
	return o
}

// String gives the command and all that it printed, for a failure's message.
func (o Output) String() string {
	return fmt.Sprintf("webworks %s\nexit: %d\nstdout: %s\nstderr: %s", strings.Join(o.args, " "), o.Exit, o.Stdout, o.Stderr)
}
