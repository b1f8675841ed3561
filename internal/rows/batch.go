// Package rows runs one task for each row of a file. Each row is a run of its own, whose checkpoint
// keeps it from being entered twice.
package rows

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"webworks/internal/request"
	"webworks/internal/rows/rowfile"
	"webworks/runner"
	"webworks/schema"
)

// longList is the most items of a list in a summary.
const longList = 20

// GCPercent suits a command that holds all rows and leaves the work to the host: it can afford to collect early.
const GCPercent = 40

// ErrBusy means that another command is running the task's rows.
var ErrBusy = errors.New("another command is running this task's rows. Wait for it to end")

// Invalid is what is wrong with a row file, or with the task for its rows.
type Invalid = request.Invalid

// Options say which rows to run, and how fast.
type Options struct {
	// File is the row file, and Key the column that names its rows, if any.
	File, Key string
	// Sheet names the sheet of a workbook, where more than one could be meant.
	Sheet string
	// Changed runs a done row again where its values are no longer those that it ran with. It needs a Key.
	Changed bool
	// Drafts lets the batch go on however many rows wait for a confirmation.
	Drafts bool
	// Jobs is how many rows run at once. Limit, unless 0, is the most that this command runs.
	Jobs, Limit int
	// Rate, unless 0, is the most rows that begin in a minute.
	Rate float64
}

// Batch is a task and the rows of one file.
type Batch struct {
	dir     string
	request runner.Request
	options Options
	// name stands for the task and the variables that all rows share. file is the absolute path.
	name, folder, file string
	lock               *flock.Flock
	register           *register
	// columns are the variables that rows may set, in the order in which the task uses them.
	columns []string
	rows    []*row
	// changed keeps the batch from running, and stopped says why it ended early.
	changed  *schema.Blocker
	stopped  string
	warnings []string
}

// Open reads the rows, finds how far each has got, and checks those that are still to do.
func Open(ctx context.Context, dir string, request runner.Request, options Options) (b *Batch, err error) {
	name, _ := request.Identity()
	b = &Batch{dir: dir, request: request, options: options, name: name}
	if err := b.read(); err != nil {
		return nil, err
	}
	if err := b.claim(ctx); err != nil {
		return nil, err
	}
	if err := b.prepare(); err != nil {
		return nil, errors.Join(err, b.Close())
	}
	return b, nil
}

// Close lets other commands at the batch.
func (b *Batch) Close() error { return b.lock.Close() }

func (b *Batch) read() error {
	task, want := b.request.Task, rowfile.Want{Key: b.options.Key, Sheet: b.options.Sheet}
	for _, ref := range task.Refs() {
		if _, given := b.request.Vars[ref.Name]; ref.Kind != "var" || given || slices.Contains(b.columns, ref.Name) {
			continue
		}
		b.columns = append(b.columns, ref.Name)
		if _, preset := task.Vars[ref.Name]; preset {
			want.Optional = append(want.Optional, ref.Name)
		} else {
			want.Required = append(want.Required, ref.Name)
		}
	}
	b.file = b.resolve(b.options.File)
	rows, problems := rowfile.ReadFile(b.options.File, b.file, want)
	if len(problems) > 0 {
		return Invalid(problems)
	}
	for _, one := range rows {
		b.rows = append(b.rows, &row{Row: one})
	}
	b.columns = slices.DeleteFunc(b.columns, func(name string) bool {
		return !slices.ContainsFunc(rows, func(r rowfile.Row) bool { _, has := r.Value(name); return has })
	})
	// With a default for every variable, a misspelt header would enter the defaults once for each row.
	if len(rows) > 0 && len(b.columns) == 0 && len(want.Optional) > 0 {
		return Invalid{{File: b.options.File, Line: 1, Column: 1, Message: "no column is named for a variable of the task: " + some(want.Optional)}}
	}
	return nil
}

// ownFiles reports whether output.save_to names a file for each row, and not the table. So does one
// that holds a secret, which only a run fills in.
func (b *Batch) ownFiles() bool {
	own := false
	_, _ = schema.Expand(b.request.Task.Output.SaveTo, func(ref schema.Ref) (string, error) { // The text has been parsed before.
		own = own || ref.Kind != "var" || slices.Contains(b.columns, ref.Name)
		return "", nil
	})
	return own
}

func (b *Batch) resolve(path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(b.dir, path)
}

func (b *Batch) claim(ctx context.Context) (err error) {
	if b.folder, err = runner.FrontEndFolder(b.dir, filepath.Join("rows", b.name)); err != nil {
		return err
	}
	// A command that was just killed releases its lock well within this time.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
	defer cancel()
	b.lock = flock.New(filepath.Join(b.folder, "lock"), flock.SetPermissions(0o600))
	if _, err = b.lock.TryLockContext(ctx, 20*time.Millisecond); errors.Is(err, context.DeadlineExceeded) {
		return ErrBusy
	}
	return err
}

// load reads the register, ties the rows to it, and returns the entries of rows that are not in the file.
func (b *Batch) load() (left []*entry, err error) {
	if b.register, err = readRegister(b.folder); err != nil {
		return nil, err
	}
	left = b.identify()
	for _, r := range b.rows {
		if r.entry != nil {
			r.take(b.status(r.entry), b.request.Task.Output)
		}
	}
	return left, nil
}

func (b *Batch) prepare() error {
	left, err := b.load()
	if err != nil {
		return err
	}
	vanished := b.vanished(left)
	if len(vanished) > 0 && !b.request.ByUser {
		b.changed = b.changedBlocker(vanished)
		return nil
	}
	for _, e := range vanished {
		e.File = ""
	}
	for _, e := range left {
		e.Removed = e.Removed || e.File == b.file && e.Sheet == b.sheet()
	}
	b.enrol()
	if b.options.Changed {
		if err := b.reopenChanged(); err != nil {
			return err
		}
	}
	if b.request.Again {
		b.repeat()
	}
	if err := b.check(); err != nil {
		return err
	}
	if err := b.register.write(b.folder); err != nil {
		return err
	}
	// Before anything is sent, it is known that the table can be written.
	_, err = b.save()
	return err
}

// check is the runner's local pass for each row. A fault that all rows have is the task's, and is named once.
func (b *Batch) check() error {
	var found []schema.Problem
	lines, checked := map[schema.Problem][]int{}, 0
	for _, r := range b.rows {
		if r.over() {
			continue
		}
		checked++
		for _, problem := range runner.Check(b.dir, b.requestFor(r)) {
			if lines[problem] = append(lines[problem], r.Line); len(lines[problem]) == 1 {
				found = append(found, problem)
			}
		}
	}
	for i, problem := range found {
		if at := lines[problem]; len(at) < checked {
			found[i] = schema.Problem{File: b.options.File, Line: at[0], Column: 1, Path: problem.Path, Message: problem.Message}
		}
	}
	if len(found) > 0 {
		return Invalid(found)
	}
	return nil
}
