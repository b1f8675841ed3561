package rows

import (
	"cmp"
	"io"
	"path/filepath"
	"slices"
	"strconv"

	"webworks/internal/engine/confine"
	"webworks/internal/report"
	"webworks/runner"
	"webworks/schema"
)

// WriteTable prints the table of results in the task's output format.
func (b *Batch) WriteTable(w io.Writer, terminal bool) error {
	format := b.tableFormat(schema.FormatTable)
	return b.table(format != schema.FormatTable).Write(w, format, terminal)
}

// tableFormat keeps the task's format where that can hold a table.
func (b *Batch) tableFormat(otherwise schema.Format) schema.Format {
	format := b.request.Task.Output.Format
	if format == schema.FormatSummary || format == schema.FormatChecklist || format == "" {
		return otherwise
	}
	return format
}

// save writes the table to output.save_to, or else beside the register, and returns its path.
func (b *Batch) save() (path string, err error) {
	format := b.tableFormat(cmp.Or(report.FormatOf(b.request.Task.Output.SaveTo), schema.FormatCSV))
	if !b.ownFiles() {
		path, err = schema.Expand(b.request.Task.Output.SaveTo, func(ref schema.Ref) (string, error) {
			return cmp.Or(b.request.Vars[ref.Name], b.request.Task.Vars[ref.Name]), nil
		})
	}
	if err == nil && b.request.Confine != nil {
		err = confine.Settings(b.dir, &schema.Task{Output: schema.Output{SaveTo: path}}, "")
	}
	switch {
	case err != nil:
		return "", err
	case path == "":
		path, format = filepath.Join(runner.DataFolder, "rows", b.name, "results.csv"), schema.FormatCSV
	case b.resolve(path) == b.file:
		return "", Invalid{b.request.Task.Problem("output.save_to", "the results would replace the file of rows. Name another file")}
	}
	return path, b.table(true).Save(b.resolve(path), format)
}

// table is the batch as one result, with a step for each row and the table as its data. A row that
// extracted a list has a line for each item. whole adds what is too long for a terminal.
func (b *Batch) table(whole bool) report.Sheet {
	shown := b.shownColumns()
	steps := func(yield func(schema.StepResult) bool) {
		for _, r := range b.rows {
			if !yield(b.stepOf(r)) {
				return
			}
		}
	}
	records := func(yield func(schema.Datum) bool) {
		for _, r := range b.rows {
			for _, line := range b.linesOf(r, shown, whole) {
				if !yield(line) {
					return
				}
			}
		}
	}
	return report.Sheet{TaskID: b.request.Task.TaskID, Outcome: b.summarise().Outcome, Steps: steps, Name: "rows", Records: records}
}

func (b *Batch) stepOf(r *row) schema.StepResult {
	step := schema.StepResult{ID: r.name(), Status: schema.Pending}
	switch need := b.needOf(r); {
	case need != nil:
		step.Status, step.Category, step.Message = schema.Failed, need.Category, need.Question
	case r.outcome == schema.Done:
		step.Status = schema.Passed
	case r.outcome == schema.Declined:
		step.Status = schema.Skipped
	}
	return step
}

func (b *Batch) linesOf(r *row, columns []string, whole bool) []schema.Datum {
	need := cmp.Or(b.needOf(r), &Need{})
	if r.edited() {
		need.Question = "The row has changed since it was done, and was not run again."
	}
	line := texts("row", r.name(), "line", strconv.Itoa(r.Line), "outcome", cmp.Or(string(r.outcome), "PENDING"), "blocker", string(need.Category))
	if whole {
		line = append(line, texts("question", need.Question, "next", need.Next, "bundle", r.bundle)...)
	}
	for _, name := range columns {
		value, _ := r.Value(name)
		line = beside(line, "var.", texts(name, value))
	}
	return withRecords(line, r.records)
}

// Lines returns a row's lines in a table: its own names and values, beside each record that it extracted.
func Lines(records []schema.Datum, namesAndValues ...string) []schema.Datum {
	return withRecords(texts(namesAndValues...), records)
}

func withRecords(line []schema.Member, records []schema.Datum) (lines []schema.Datum) {
	for _, record := range records {
		lines = append(lines, schema.Datum{Record: beside(line, "data.", record.Record)})
	}
	if len(records) == 0 {
		lines = append(lines, schema.Datum{Record: line})
	}
	return lines
}

// shownColumns leaves out those that hold passwords.
func (b *Batch) shownColumns() []string {
	shown := slices.Clone(b.columns)
	for i, r := range b.rows {
		if i == 0 || r.outcome != "" {
			hidden := runner.PasswordVariables(b.dir, b.requestFor(r))
			shown = slices.DeleteFunc(shown, func(name string) bool { return slices.Contains(hidden, name) })
		}
	}
	return shown
}

func texts(namesAndValues ...string) (members []schema.Member) {
	for pair := range slices.Chunk(namesAndValues, 2) {
		members = append(members, schema.Member{Name: pair[0], Value: schema.Datum{Text: &pair[1]}})
	}
	return members
}

// beside returns a longer line, in which a name that is taken has got the prefix.
func beside(line []schema.Member, prefix string, more []schema.Member) []schema.Member {
	line = slices.Clone(line)
	for _, m := range more {
		if slices.ContainsFunc(line, func(other schema.Member) bool { return other.Name == m.Name }) {
			m.Name = prefix + m.Name
		}
		line = append(line, m)
	}
	return line
}
