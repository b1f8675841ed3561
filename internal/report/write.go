package report

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/google/renameio/v2/maybe"

	"webworks/schema"
)

// Write prints a result in out.Format. Only the summary includes the blocker. terminal says that
// a person is reading: tables get lines and wrap, and a summary's long lists are cut.
func Write(w io.Writer, out schema.Output, r *schema.Result, terminal bool) error {
	var report string
	switch out.Format {
	case schema.FormatJSON:
		if len(out.Fields) == 0 {
			return FullJSON(w, r)
		}
		return writeJSON(w, pick(out.Fields, r), "  ")
	case schema.FormatCSV:
		return writeCSV(w, oneGrid(tabular(out.Fields, r)), Text)
	case schema.FormatJUnit:
		return writeJUnit(w, r)
	case schema.FormatTable:
		report = tables(tabular(out.Fields, r), terminal)
	case schema.FormatChecklist:
		report = checklist(out.Fields, r, terminal)
	case schema.FormatSummary, "":
		report = summary(out.Fields, r, terminal)
	default:
		return fmt.Errorf("unknown output format %q: use summary, json, table, checklist, csv or junit", out.Format)
	}
	_, err := io.WriteString(w, report)
	return err
}

var formatByExtension = map[string]schema.Format{".json": schema.FormatJSON, ".csv": schema.FormatCSV, ".xml": schema.FormatJUnit}

// FormatOf returns the format that a file's extension names, or "".
func FormatOf(path string) schema.Format {
	return formatByExtension[strings.ToLower(filepath.Ext(path))]
}

// Save writes a result to out.SaveTo, if that is set, making its folders. A reader sees the old
// file or the new one, never a part.
func Save(out schema.Output, r *schema.Result) error {
	asGrid := func() grid { return oneGrid(tabular(out.Fields, r)) }
	return save(out, asGrid, func(w io.Writer, out schema.Output) error { return Write(w, out, r, false) })
}

// save takes the data as a grid for a spreadsheet, and leaves any other format to write.
func save(out schema.Output, asGrid func() grid, write func(io.Writer, schema.Output) error) error {
	if out.SaveTo == "" {
		return nil
	}
	// The extension overrides summary, which is also the format of a task that names none.
	if format := FormatOf(out.SaveTo); format != "" && (out.Format == schema.FormatSummary || out.Format == "") {
		out.Format = format
	}
	var b bytes.Buffer
	var err error
	switch {
	case strings.EqualFold(filepath.Ext(out.SaveTo), ".xlsx"):
		if err = writeWorkbook(&b, asGrid()); err != nil {
			err = fmt.Errorf("cannot save the result to %s: %w; save it as .csv or .json", out.SaveTo, err)
		}
	case out.Format == schema.FormatCSV:
		err = writeCSV(&b, asGrid(), lines)
	default:
		err = write(&b, out)
	}
	if err != nil {
		return err
	}
	if err := replace(out.SaveTo, b.Bytes()); err != nil {
		return fmt.Errorf("cannot save the result to %s: %w; check output.save_to, the folder's permissions and the free space", out.SaveTo, err)
	}
	return nil
}

func replace(path string, content []byte) error {
	// A rename would put a plain file in the place of a link, a pipe or a device such as /dev/null.
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return os.WriteFile(path, content, 0o666)
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return maybe.WriteFile(path, content, 0o666)
}
