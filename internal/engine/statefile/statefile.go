// Package statefile keeps a run's public state file up to date, and reads one that another tool has left.
package statefile

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"webworks/checkpoint"
	"webworks/internal/journal"
	"webworks/internal/secret"
	"webworks/internal/workdir"
	"webworks/schema"
)

// File is the state file of one run.
type File struct {
	// Path is empty where the run writes none, and then the methods do nothing.
	Path string

	task     *schema.Task
	progress *journal.Progress
	masker   *secret.Masker
	// needsFolder says that the file is in the default folder, which has yet to be made.
	needsFolder bool
	// written is set while a write is under way.
	written chan error
}

// New returns the state file of a task whose settings are filled in.
func New(dir string, task *schema.Task, s journal.Settings, progress *journal.Progress, m *secret.Masker) *File {
	f := &File{task: task, progress: progress, masker: m}
	named := cmp.Or(s.StateFile, task.Resume.StateFile)
	if task.Resume.Enabled && (named != "" || !s.Unattended) {
		f.Path = workdir.Resolve(dir, cmp.Or(named, schema.DefaultStateFile))
		f.needsFolder = f.Path == workdir.Resolve(dir, schema.DefaultStateFile)
	}
	return f
}

// Write is Start, and then Wait.
func (f *File) Write(status schema.Status, url string) error {
	if err := f.Start(status, url); err != nil {
		return err
	}
	return f.Wait()
}

// Start begins a write, so that the next step can look for its target while the file system works.
// url is the page's, if there is one.
func (f *File) Start(status schema.Status, url string) error {
	if err := f.Wait(); err != nil || f.Path == "" {
		return err
	}
	if f.needsFolder {
		if err := workdir.MakeIgnored(filepath.Dir(f.Path), 0o755); err != nil {
			return err
		}
		f.needsFolder = false
	}
	s := checkpoint.StateFile{
		TaskID:              f.task.TaskID,
		Status:              status,
		LastCompletedStepID: f.progress.LastCompleted,
		CurrentURL:          f.masker.Mask(cmp.Or(url, f.progress.URL(), f.task.StartURL)),
		UpdatedAt:           time.Now().UTC().Format("2006-01-02T15:04:05.000Z"),
	}
	if status == schema.StatusDone {
		s.EvidenceSummary = evidenceSummary(f.progress)
	}
	written := make(chan error, 1)
	f.written = written
	go func() { written <- s.Write(f.Path) }()
	return nil
}

// Wait returns how the write that is under way, if any, has ended.
func (f *File) Wait() error {
	if f == nil || f.written == nil {
		return nil
	}
	err := <-f.written
	f.written = nil
	return err
}

func evidenceSummary(p *journal.Progress) string {
	steps, checks := 0, 0
	for _, done := range p.Steps {
		if done.Result.Status == schema.Passed && done.Parent == "" {
			steps++
		}
		checks += len(done.Result.Evidence)
	}
	return fmt.Sprintf("%d of %d steps passed, on %d checks. The evidence is in %s",
		steps, len(p.Call.Plan), checks, workdir.Bundle(p.Begin.RunID))
}

// CatchUp finishes the file of a run that was killed just after its checkpoint said done.
func (f *File) CatchUp() error {
	s, err := checkpoint.ReadStateFile(f.Path)
	if s == nil || s.TaskID != f.task.TaskID || s.Status == schema.StatusDone {
		return err
	}
	return f.Write(schema.StatusDone, "")
}

// Wish is what a command asks of the run.
type Wish struct {
	// Resume goes on, Afresh starts anew, and a plain exec is neither.
	Resume, Afresh bool
	// HasVars says that the command gives variables, of which a state file tells nothing.
	HasVars bool
}

// Adoptable returns the file's contents where the run should go on from them: another tool wrote them, or their
// checkpoint is gone. Our own unfinished checkpoint comes before any. A file that is in the way is set aside.
func (f *File) Adoptable(wish Wish, warn func(format string, arguments ...any)) (*checkpoint.StateFile, error) {
	if f.Path == "" {
		return nil, nil
	}
	begun := f.progress.Begun()
	s, err := checkpoint.ReadStateFile(f.Path)
	if _, damaged := errors.AsType[*checkpoint.DamagedError](err); damaged && (begun || wish.Afresh) {
		warn("the state file was damaged, and is kept as %s.damaged", f.Path)
		return nil, os.Rename(f.Path, f.Path+".damaged")
	}
	if s == nil || err != nil {
		return nil, err
	}
	foreign := s.Format == 0
	switch {
	case s.TaskID != f.task.TaskID:
		if wish.Resume && !begun {
			warn("the state file is that of another task, %s", s.TaskID)
		}
		if foreign && s.Status != schema.StatusDone {
			// The state file is that task's only checkpoint.
			kept := fmt.Sprintf("%s.%s", f.Path, journal.Hash(s.TaskID)[:8])
			warn("the unfinished state file of task %s is kept as %s; resume it with --state-file", s.TaskID, kept)
			return nil, os.Rename(f.Path, kept)
		}
	case begun && !f.progress.Finished() || wish.Afresh:
	case foreign && s.Status != schema.StatusDone || wish.Resume && !begun && (foreign || !wish.HasVars):
		return s, nil
	}
	return nil, nil
}
