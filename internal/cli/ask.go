package cli

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/term"

	"webworks/internal/cli/shell"
	"webworks/internal/report"
	"webworks/runner"
	"webworks/schema"
)

// asker asks the person at the terminal, where there is one.
type asker struct {
	stdin  *os.File
	stderr io.Writer
	// disabled is set by --json, whose reader is a program.
	disabled bool
}

// ask puts a draft, or the need for a secret, to the person at the terminal. Where they answer, it
// makes the request one that goes on, and reports true.
func (a asker) ask(ctx context.Context, result *schema.Result, request *runner.Request) bool {
	b := result.Blocker
	if b == nil || a.disabled || !shell.IsTerminal(a.stdin) || !shell.IsTerminal(a.stderr) || ctx.Err() != nil {
		return false
	}
	answer := ""
	switch {
	case result.Outcome == schema.NeedsConfirmation:
		shown := *b
		shown.Next = ""
		report.Blocker(a.stderr, &shown)
		if reply := strings.ToLower(a.prompt(ctx, "Send it? [y/N] ", false)); reply != "y" && reply != "yes" {
			return false
		}
		request.Confirm = append(request.Confirm, b.StepID)
	case result.Outcome == schema.NeedsMentor && b.Category == schema.MissingCredentials &&
		report.RemedyOf(b).Kind == schema.RemedyGiveValue:
		if answer = a.prompt(ctx, report.Text(b.Question)+" Type it: ", true); answer == "" {
			return false
		}
	default:
		return false
	}
	request.Resume, request.Answer, request.Restart, request.ByUser = true, answer, false, false
	request.Run = result.RunID
	return true
}

// prompt returns the line that is typed, or nothing after a signal.
func (a asker) prompt(ctx context.Context, question string, hidden bool) string {
	fmt.Fprint(a.stderr, question)
	terminal := int(a.stdin.Fd())
	if state, err := term.GetState(terminal); err == nil {
		defer func() { _ = term.Restore(terminal, state) }()
	}
	typed := make(chan string, 1)
	go func() {
		if hidden {
			line, _ := term.ReadPassword(terminal) // A failed read counts as no answer.
			typed <- string(line)
			return
		}
		line, _ := bufio.NewReader(a.stdin).ReadString('\n') // As above.
		typed <- line
	}()
	select {
	case line := <-typed:
		if hidden {
			fmt.Fprintln(a.stderr)
		}
		return strings.TrimSpace(line)
	case <-ctx.Done():
		fmt.Fprintln(a.stderr)
		return ""
	}
}
