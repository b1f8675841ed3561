package cli

import (
	"context"

	"webworks/internal/cli/shell"
	"webworks/internal/host"
	"webworks/internal/notify"
	"webworks/internal/report"
	"webworks/runner"
	"webworks/schema"
)

// launcher gives runs to the host, and follows them to their results. Batches are in rows.go.
type launcher struct {
	out    *shell.Printer
	dir    string
	tasks  shell.TaskReader
	person asker
	hook   notify.Hook
}

// run has the host carry out a request, or the row of that name, and prints its progress and its result.
// At a terminal it asks what a program would answer with another command.
func (l launcher) run(ctx context.Context, request runner.Request, row string, detach bool) error {
	run, err := folderOf(l.dir, l.tasks).Open(ctx, request, row)
	if err != nil {
		return asProblems(err)
	}
	defer run.Close()
	if detach && run.Watched() {
		return shell.Usage("--detach cannot be used with a watched task, since this command must write its result file. Leave it out")
	}
	request = run.Request
	client, err := host.For(l.dir)
	if err != nil {
		return err
	}
	client.Hook = l.hook
	events := progress(l.out, request.Task)
	for {
		result, err := client.Run(ctx, request, detach, events)
		if err != nil {
			return err
		}
		if !l.person.ask(ctx, result, &request) {
			_ = run.Finish(ctx, result) // It is among the result's warnings.
			result.Warnings = append(result.Warnings, l.post(ctx, notify.OfRun(request.Path, result))...)
			l.out.Finish(result, request.Task.Output)
			return nil
		}
	}
}

func progress(out *shell.Printer, task *schema.Task) func(runner.Event) {
	if out.JSON {
		return nil
	}
	progress, understood := report.NewProgress(out.Err, task.ResponseQuality), false
	return func(e runner.Event) {
		switch {
		case e.Understanding != nil && !understood:
			progress.Understanding(*e.Understanding)
			understood = true
		case e.Step != nil:
			progress.Step(*e.Step, e.Next)
		case e.Note != "":
			progress.Note(e.Note)
		}
	}
}
