package shell

import (
	"encoding/json"
	"fmt"
	"io"
	"os"

	"golang.org/x/term"

	"webworks/internal/report"
	"webworks/schema"
)

// Finish prints a result, and takes the exit status from it.
func (p *Program) Finish(result *schema.Result, output schema.Output) {
	p.Exit = ExitStatus(p.Ctx, result.Outcome)
	if err := p.print(result, output); err != nil {
		fmt.Fprintln(p.Err, "webworks: cannot print the result:", err)
		p.Exit = max(p.Exit, 1)
	}
}

func (p *Program) print(result *schema.Result, output schema.Output) error {
	if p.JSON {
		return report.JSON(p.Out, result)
	}
	for _, problem := range result.Problems {
		if problem.File == "" {
			fmt.Fprint(p.Err, "webworks: ")
		}
		fmt.Fprintln(p.Err, report.Text(problem.String()))
	}
	if result.Error != "" {
		fmt.Fprintln(p.Err, "webworks:", report.Text(result.Error))
	}
	if result.RunID == "" && result.Blocker == nil || result.Outcome == schema.Error {
		return nil
	}
	if output.Format == "" || result.Outcome == schema.Running {
		output = schema.Output{Format: schema.FormatSummary}
	}
	if result.Blocker != nil && output.Format != schema.FormatSummary {
		report.Blocker(p.Err, result.Blocker)
	}
	return report.Write(p.Out, output, result, IsTerminal(p.Out))
}

// Answer prints what a command other than a run has to say: the object with --json, else the text.
func (p *Program) Answer(object map[string]any, text string) error {
	if !p.JSON {
		_, err := io.WriteString(p.Out, text)
		return err
	}
	if object["outcome"] == nil {
		object["outcome"] = schema.Done
	}
	encoder := json.NewEncoder(p.Out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(object)
}

// IsTerminal reports whether a person is at the stream.
func IsTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && file != nil && term.IsTerminal(int(file.Fd()))
}
