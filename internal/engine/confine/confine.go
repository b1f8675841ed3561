// Package confine keeps a task that its caller did not write to the working directory, the web, and the environment
// variables that it has been allowed.
package confine

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"webworks/internal/action"
	"webworks/internal/engine/block"
	"webworks/internal/journal"
	"webworks/internal/request"
	"webworks/internal/safety"
	"webworks/internal/workdir"
	"webworks/schema"
)

// wholeWeb is the allowlist that allows every http and https address, and nothing else.
var wholeWeb = []string{"*"}

var errScript = errors.New("this task may not run scripts. " +
	"If you trust it, restart the watcher, MCP server or worker with --allow-script")

// field is a text of a task, and its JSON path.
type field struct{ path, text string }

func settingFiles(task *schema.Task) []field {
	return []field{
		{"session.storage_state", task.Session.StorageState}, {"session.trust_cert", task.Session.TrustCert},
		{"resume.state_file", task.Resume.StateFile}, {"output.save_to", task.Output.SaveTo},
	}
}

func stepFiles(s schema.Step) []field {
	files := []field{{"save_as", s.SaveAs}}
	if action.Of(s.Action).Control == action.File {
		for _, path := range s.Value {
			files = append(files, field{"value", path})
		}
	}
	return files
}

// Check finds what is out of bounds and known before the run. The rest is checked as it is filled in.
func Check(c *journal.Confinement, dir string, task *schema.Task, variable schema.Lookup) (problems []schema.Problem) {
	files, addresses := settingFiles(task), []field{{"start_url", task.StartURL}}
	for at, s := range task.AllSteps() {
		if s.Action == schema.ActEvaluate && !c.Script {
			problems = append(problems, task.Problem(at+".action", errScript.Error()))
		}
		for _, file := range stepFiles(s) {
			if path, err := schema.Expand(file.text, s.Scoped(variable)); err == nil {
				files = append(files, field{at + "." + file.path, schema.Escape(path)})
			}
		}
		address, err := schema.Expand(s.Target.URL, s.Scoped(variable))
		if err == nil && action.Of(s.Action).OpensURL {
			addresses = append(addresses, field{at + ".target.url", schema.Escape(address)})
		}
	}
	for _, file := range files {
		if path, err := schema.Expand(file.text, variable); err == nil {
			if err := inBounds(dir, path, ""); err != nil {
				problems = append(problems, task.Problem(file.path, err.Error()))
			}
		}
	}
	for _, written := range addresses {
		address, err := schema.Expand(written.text, variable)
		end := strings.IndexAny(address, ":/?#")
		absolute := end > 0 && address[end] == ':'
		if err == nil && absolute && !safety.NewAllowlist(wholeWeb).Allows(address) {
			problems = append(problems, task.Problem(written.path, "this task may open only http and https addresses"))
		}
	}
	return problems
}

// Settings checks a task's settings once they are filled in, and has the browser refuse all but the web.
func Settings(dir string, task *schema.Task, stateFile string) error {
	for _, file := range append(settingFiles(task), field{"resume.state_file", stateFile}) {
		if err := inBounds(dir, file.text, ""); err != nil {
			return request.Invalid{task.Problem(file.path, err.Error())}
		}
	}
	if len(task.AllowedDomains) == 0 {
		task.AllowedDomains = wholeWeb
	}
	return nil
}

// Reader returns what reads the files that a confined task calls.
func Reader(dir string) func(path string) ([]byte, error) {
	return func(path string) ([]byte, error) {
		if err := inBounds(dir, path, ""); err != nil {
			return nil, err
		}
		return workdir.ReadTask(workdir.Resolve(dir, path))
	}
}

// Step checks a step that has been filled in.
func Step(c *journal.Confinement, dir, runID string, s schema.Step) error {
	if s.Action == schema.ActEvaluate && !c.Script {
		return errScript
	}
	for _, file := range stepFiles(s) {
		if err := inBounds(dir, file.text, workdir.Bundle(runID)); err != nil {
			return fmt.Errorf("its %s: %w", file.path, err)
		}
	}
	return nil
}

// Secrets blocks a task that names environment variables which it may not use.
func Secrets(c *journal.Confinement, task *schema.Task) error {
	allowed := func(name string) bool { return slices.Contains(c.Env, name) }
	withheld := slices.DeleteFunc(request.SecretNames(task), allowed)
	if len(withheld) == 0 {
		return nil
	}
	return &block.Block{
		Category: schema.MissingCredentials,
		Cause: fmt.Sprintf("The task needs %s from the environment, "+
			"and gets only the variables that --allow-env names.", block.List(withheld)),
		Advice: fmt.Sprintf("If you trust it, restart the watcher, MCP server or worker with --allow-env %s.",
			strings.Join(withheld, " --allow-env ")),
	}
}

// inBounds says why a confined task may not use a path. own is the run's folder, which it may use.
// The error does not repeat the path, which may hold a secret.
func inBounds(dir, path, own string) error {
	if path == "" {
		return nil
	}
	target, err := followLinks(workdir.Resolve(dir, path))
	// After a link, ".." leads to one place for the system and to another for filepath.Clean.
	climbs := filepath.IsAbs(path) && slices.Contains(strings.Split(path, "/"), "..")
	under := func(folder string) bool {
		folder, err := followLinks(filepath.Join(dir, folder))
		relative, unrelated := filepath.Rel(strings.ToLower(folder), strings.ToLower(target))
		return err == nil && unrelated == nil && filepath.IsLocal(relative)
	}
	root, _ := followLinks(dir)
	relative, _ := filepath.Rel(root, target)
	switch {
	case err != nil || climbs || !filepath.IsLocal(relative):
		return fmt.Errorf("this task may use only files under %s, and the path does not lead there. "+
			"Name a file in that folder", dir)
	case under(workdir.DataFolder) && (own == "" || !under(own)): // Some file systems ignore the letter case.
		return fmt.Errorf("this task may not use the checkpoints and logins in %s. Name another folder",
			workdir.DataFolder)
	}
	return nil
}

// followLinks resolves the part of a path that exists. It fails at a link that leads nowhere.
func followLinks(path string) (string, error) {
	path = filepath.Clean(path)
	if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) || path == filepath.Dir(path) {
		return filepath.EvalSymlinks(path)
	}
	folder, err := followLinks(filepath.Dir(path))
	return filepath.Join(folder, filepath.Base(path)), err
}
