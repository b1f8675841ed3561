package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"webworks/internal/cli/shell"
	"webworks/internal/export"
	"webworks/internal/export/scripts"
	"webworks/runner"
)

func exportCommand(out *shell.Printer, tasks shell.TaskReader) *cli.Command {
	return &cli.Command{
		Name:      "export",
		Usage:     "write a task as the Python Playwright script CASE/scripts/NAME.py",
		UsageText: "webworks export CASE/NAME.json [--var NAME=VALUE]... [--force]\n\nwebworks export shop/order.json --var item=lamp",
		Flags: []cli.Flag{
			&cli.StringSliceFlag{Name: "var", Usage: "give a variable a default in the script, as `NAME=VALUE`", KeepSpace: true},
			&cli.BoolFlag{Name: "force", Usage: "overwrite a script that is solidified or edited", DisableDefaultText: true},
		},
		Action: func(c *cli.Context) error { return exportTask(c, out, tasks) },
	}
}

func exportTask(c *cli.Context, out *shell.Printer, tasks shell.TaskReader) error {
	path := c.Args().First()
	if c.NArg() != 1 || path == "-" {
		return shell.Usage("export takes one task file, beside which the script goes: webworks export CASE/NAME.json")
	}
	vars := map[string]string{}
	for _, pair := range c.StringSlice("var") {
		name, value, found := strings.Cut(pair, "=")
		if !found || name == "" {
			return shell.Problems{{Path: "--var", Message: "write a variable as NAME=VALUE"}}
		}
		vars[name] = value
	}
	written, script, err := writeScript(tasks, path, vars, c.Bool("force"))
	if err != nil {
		return err
	}
	return reportExport(out, written, script)
}

// writeScript exports a task file, and returns the script's path.
func writeScript(
	tasks shell.TaskReader, path string, vars map[string]string, force bool,
) (string, *export.Script, error) {
	task, err := tasks.Read(path)
	if err != nil {
		return "", nil, err
	}
	name := scriptName(path)
	script, bad := export.Generate(task, name, vars)
	if bad = append(runner.CheckTask(task), bad...); len(bad) > 0 {
		return "", nil, shell.Problems(bad)
	}
	var written string
	err = inCase(filepath.Dir(path), func(folder *scripts.Case) error {
		if err := mayOverwrite(folder, name); err != nil && !force {
			return err
		}
		written = folder.Path(name)
		if _, err := folder.Write(name, script.Code); err != nil {
			return fmt.Errorf("cannot write %s: %w", written, err)
		}
		return nil
	})
	return written, script, err
}

// scriptName returns the NAME of NAME.json or NAME.py.
func scriptName(path string) string {
	name := filepath.Base(path)
	if extension := filepath.Ext(name); slices.Contains([]string{".json", ".jsonc", ".py"}, strings.ToLower(extension)) {
		return strings.TrimSuffix(name, extension)
	}
	return name
}

// inCase opens a case for the work, and makes a wrong name the caller's mistake.
func inCase(dir string, work func(*scripts.Case) error) error {
	folder, err := scripts.Open(dir)
	if err == nil {
		err = work(folder)
		_ = folder.Close() // It was only read.
	}
	if missing, is := errors.AsType[*scripts.NotFoundError](err); is && missing.Kind == "case" {
		return shell.Usage("%v. A case is a folder of tasks", missing)
	} else if is {
		return shell.Usage("%v in %s. Write it with: webworks export %s", missing, filepath.Join(dir, "scripts"), commandWord(filepath.Join(dir, missing.Name+".json")))
	}
	if bad, is := errors.AsType[*scripts.NameError](err); is {
		return shell.Usage("%v. Rename the task's file", bad)
	}
	return err
}

func mayOverwrite(folder *scripts.Case, name string) error {
	old, err := folder.Read(name)
	switch _, isNew := errors.AsType[*scripts.NotFoundError](err); {
	case isNew:
		return nil
	case old.Solidified:
		return shell.Usage("%s is solidified, and was left as it is. --force overwrites it", folder.Path(name))
	case err == nil && export.Edited(old.Content):
		return shell.Usage("%s has been edited, and was left as it is. --force overwrites it", folder.Path(name))
	}
	return err
}

func reportExport(out *shell.Printer, path string, script *export.Script) error {
	command := commandWord(cmp.Or(os.Getenv("WEBWORKS_PYTHON"), "python3"))
	if export.HidesModule(scriptName(path)) {
		command += " -P"
		script.Warnings = append(script.Warnings, "the script has the name of a Python module, "+
			"and would be imported in its place unless Python runs with -P. Rename the task")
	}
	command += " " + commandWord(path)
	variables := make([]string, len(script.Variables))
	for i, v := range script.Variables {
		if variables[i] = v.Name; !v.Required {
			variables[i] += " (optional)"
		}
	}
	lines := []string{
		"Wrote " + path,
		"Variables: " + cmp.Or(strings.Join(variables, ", "), "none"),
		"Run: " + command,
		"Output: " + strings.Join(script.Outputs, ", "),
	}
	if len(script.SideEffects) > 0 {
		lines = append(lines, "Side effects run only with: WEBWORKS_CONFIRM="+commandWord(strings.Join(script.SideEffects, ",")))
	}
	return out.AnswerLines(map[string]any{
		"path": path, "command": command, "output": script.Outputs,
		"variables": append([]export.Variable{}, script.Variables...), "side_effects": append([]string{}, script.SideEffects...),
	}, lines, script.Warnings)
}

var plainCommandWord = regexp.MustCompile(`^[\w./:=@+,-]+$`)

// commandWord quotes a word for a shell.
func commandWord(word string) string {
	if plainCommandWord.MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
