// Package mend puts the targets that healing and answers have found better into the text of a task's files. It changes
// no other byte.
package mend

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"reflect"
	"slices"

	"github.com/aymanbagabas/go-udiff"
	"github.com/google/renameio/v2"
	"golang.org/x/text/encoding/charmap"

	"webworks/internal/author"
	"webworks/internal/charset"
	"webworks/internal/engine/fingerprints"
	"webworks/internal/request"
	"webworks/internal/workdir"
	"webworks/schema"
)

// Change is one step's new target.
type Change struct {
	StepID string        `json:"step_id"`
	File   string        `json:"file"`
	Line   int           `json:"line"`
	Old    schema.Target `json:"old"`
	New    schema.Target `json:"new"`

	place place
}

// place is where a target begins. A file that is called twice has two steps in one.
type place struct {
	file         string
	line, column int
}

// Mending is what can be mended in a task and the files that it calls.
type Mending struct {
	Changes []Change
	// Left are the steps that needed help, and that only a person can mend.
	Left []schema.Problem

	path string
	// before and after hold the files by path, and after only those that change.
	before, after map[string][]byte
}

// proposer returns what was proposed for a step, the latest first.
type proposer func(schema.Step) []schema.Target

// Find mends a task in memory, with what its runs in a working directory have found.
func Find(dir, path string) (*Mending, error) {
	m, task, err := load(path)
	if err != nil {
		return nil, err
	}
	proposals, err := fingerprints.ReadProposals(workdir.Fingerprints(dir, task.TaskID))
	if err != nil {
		return nil, err
	}
	return m, m.mend(task, proposals.For)
}

func load(path string) (*Mending, *schema.Task, error) {
	m := &Mending{Changes: []Change{}, path: path, before: map[string][]byte{}, after: map[string][]byte{}}
	task, err := m.task()
	return m, task, err
}

// task parses the task as it is mended so far. It reads each file from the disk once.
func (m *Mending) task() (*schema.Task, error) {
	read := func(path string) (data []byte, err error) {
		if m.before[path] == nil {
			m.before[path], err = workdir.ReadTask(path)
		}
		if mended, is := m.after[path]; is {
			return mended, nil
		}
		return m.before[path], err
	}
	data, err := read(m.path)
	if err != nil {
		return nil, request.Invalid{{File: m.path, Message: fmt.Sprintf("the task cannot be read: %v", err)}}
	}
	task, problems := schema.Load(m.path, data, read)
	if task == nil {
		return nil, request.Invalid(problems)
	}
	return task, nil
}

func (m *Mending) mend(task *schema.Task, proposed proposer) error {
	targets := map[place][]schema.Target{}
	for path, s := range task.AllSteps() {
		at := placeOf(task, path)
		targets[at] = append(targets[at], proposed(s)...)
	}
	for path, s := range task.AllSteps() {
		at := placeOf(task, path)
		if len(targets[at]) == 0 {
			continue
		}
		old := schema.Target{Selectors: s.Target.Selectors, Within: s.Target.Within, Nth: s.Target.Nth}
		switch better, why := agreed(old, targets[at]); {
		case why != "":
			message := fmt.Sprintf("step %s passed only by healing or an answer, but %s. Mend it by hand", s.ID, why)
			m.Left = append(m.Left, task.Problem(path+".target", message))
		case !reflect.DeepEqual(better, old):
			m.Changes = append(m.Changes, Change{s.ID, at.file, at.line, old, better, at})
		}
		delete(targets, at)
	}
	if err := m.edit(); err != nil {
		return err
	}
	return m.check(task)
}

func placeOf(task *schema.Task, stepPath string) place {
	at := task.Problem(stepPath+".target", "")
	return place{at.File, at.Line, at.Column}
}

// agreed returns the target that every proposal bears out, with no more selectors than the old one, or else why
// there is none.
func agreed(old schema.Target, proposals []schema.Target) (better schema.Target, why string) {
	better = schema.Target{Selectors: slices.Clone(proposals[0].Selectors), Within: proposals[0].Within}
	for _, other := range proposals {
		better.Selectors = slices.DeleteFunc(better.Selectors, func(selector string) bool {
			return other.Within != better.Within || !slices.Contains(other.Selectors, selector)
		})
	}
	switch {
	case author.HasReference(old.Selectors...):
		return better, "its selector holds a reference, which would be replaced by one run's value"
	case len(proposals[0].Selectors) == 0:
		return better, "no selector was found that would also hold for other values, and that has no secret"
	case len(better.Selectors) == 0:
		return better, "its runs or items found different elements"
	}
	better.Selectors = better.Selectors[:min(len(better.Selectors), len(old.Selectors))]
	return better, ""
}

// edit makes the changes from the end of each file, so that the places before them stay true.
func (m *Mending) edit() error {
	lastFirst := slices.SortedFunc(slices.Values(m.Changes), func(a, b Change) int {
		return cmp.Or(b.place.line-a.place.line, b.place.column-a.place.column)
	})
	for _, file := range m.Files() {
		encoding := charset.EncodingOf(m.before[file])
		text := m.text(m.before, file)
		var err error
		for _, c := range lastFirst {
			if c.File == file && err == nil {
				text, err = retarget(text, c, encoding == charmap.Windows1252)
			}
		}
		if err == nil {
			m.after[file], err = encoding.NewEncoder().Bytes([]byte(text))
		}
		if err != nil {
			return fmt.Errorf("%s cannot be mended: %w. Nothing was written. Mend it by hand", file, err)
		}
	}
	return nil
}

// text decodes one version of a file, with its byte-order mark and its line ends.
func (m *Mending) text(version map[string][]byte, file string) string {
	text, _ := charset.EncodingOf(m.before[file]).NewDecoder().Bytes(version[file]) // It has been parsed.
	return string(text)
}

// check parses the mended files, and refuses them unless they are the task with its changes and nothing else.
func (m *Mending) check(task *schema.Task) error {
	mended, err := m.task()
	if err == nil && !reflect.DeepEqual(stepsOf(mended, nil), stepsOf(task, m.Changes)) {
		err = errors.New("more than its selectors would change")
	}
	if err != nil {
		// The problem is in our edited copy, so it must not be reported as one in the user's file.
		return errors.New(m.path + " cannot be mended: " + err.Error() + ". Nothing was written. Mend it by hand")
	}
	return nil
}

// stepsOf returns the JSON of each of a task's steps, without those in it, as it is after the changes.
func stepsOf(task *schema.Task, changes []Change) (all []string) {
	for path, s := range task.AllSteps() {
		at := placeOf(task, path)
		if i := slices.IndexFunc(changes, func(c Change) bool { return c.place == at }); i >= 0 {
			s.Target.Selectors, s.Target.Within, s.Target.Nth = changes[i].New.Selectors, changes[i].New.Within, nil
		}
		s.Steps, s.Else = nil, nil
		data, _ := json.Marshal(s) // A parsed step always has a JSON form.
		all = append(all, string(data))
	}
	return all
}

// Files returns those that change.
func (m *Mending) Files() (files []string) {
	for _, c := range m.Changes {
		if !slices.Contains(files, c.File) {
			files = append(files, c.File)
		}
	}
	return files
}

// Diff returns the changes as a unified diff, in UTF-8.
func (m *Mending) Diff() (diff string) {
	for _, file := range m.Files() {
		diff += udiff.Unified(file, file, m.text(m.before, file), m.text(m.after, file))
	}
	return diff
}

// Write replaces each file whole. It keeps the file's mode, and a link to it.
func (m *Mending) Write() error {
	for _, file := range m.Files() {
		path, err := filepath.EvalSymlinks(file)
		if err == nil {
			err = renameio.WriteFile(path, m.after[file], 0o644, renameio.WithTempDir(filepath.Dir(path)))
		}
		if err != nil {
			return fmt.Errorf("cannot write %s, so it is unchanged: %w", file, err)
		}
	}
	return nil
}
