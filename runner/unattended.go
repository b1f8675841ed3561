package runner

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// FrontEndFolder makes a folder among the run data, for a front end's own records, and returns its path.
func FrontEndFolder(dir, name string) (string, error) {
	path := filepath.Join(dir, DataFolder, name)
	if err := makeDataFolder(filepath.Join(dir, DataFolder), 0o700); err != nil {
		return "", err
	}
	return path, os.MkdirAll(path, 0o700)
}

// Identity returns a file name that stands for the request's task and variables, and the start of it
// that stands for the task alone.
func (r Request) Identity() (whole, task string) { return r.ownKey(), taskPrefix(r.Task.TaskID) }

// ForgetLogin removes the login that runs have shared under Settings.Login.
func ForgetLogin(dir, name string) error {
	if err := os.Remove(loginFile(dir, name)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// PasswordVariables returns the task's variables that hold a password: by their names, by their
// fields' selectors, or by what the run under the request's Key has seen of those fields.
func PasswordVariables(dir string, request Request) (names []string) {
	typed := map[string]bool{}
	if p, _ := peek(dir, request.Key); p != nil { // With no run, the task alone must tell.
		for _, done := range p.steps {
			typed[done.Result.ID] = typed[done.Result.ID] || done.Password
		}
	}
	for _, ref := range request.Task.Refs() {
		if ref.Kind == "var" && (passwordName.MatchString(ref.Name) || ref.Path == "session.http_auth.password") {
			names = append(names, ref.Name)
		}
	}
	for _, s := range request.Task.AllSteps() {
		for _, ref := range s.Refs() {
			if ref.Kind == "var" && (typed[s.ID] || looksLikePassword(s) || s.Sensitive) {
				names = append(names, ref.Name)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
