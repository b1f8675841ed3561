package runner

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"webworks/internal/step"
	"webworks/schema"
	"webworks/selectors/nearest"
)

var (
	profiles = []string{string(schema.Balanced), string(schema.Deep), string(schema.Turbo)}
	captures = []string{"off", "metadata", "screenshots", "trace"}
)

// Check is the local pass, which needs no browser: flags are valid, variables are set and local files exist.
func Check(dir string, request Request) []schema.Problem {
	task := request.Task
	// Nothing is said about a file that is out of bounds, not even whether it exists.
	if problems := checkConfined(dir, request); len(problems) > 0 {
		return problems
	}
	problems := append(checkFlags(request), CheckTask(task)...)
	for _, ref := range task.Refs() {
		if _, set := request.variable(ref.Name); ref.Kind == "var" && !set {
			message := fmt.Sprintf("%s is not set. Give it with --var %s=VALUE, or a default under vars", ref, ref.Name)
			problems = append(problems, task.Problem(ref.Path, message))
		}
	}
	// A path that holds anything but a variable is known only once the run is under way.
	checkFile := func(at, written string) {
		path, err := schema.Expand(written, request.Variable)
		if err != nil || path == "" {
			return
		}
		if why := unreadable(resolve(dir, path)); why != "" {
			problems = append(problems, task.Problem(at, fmt.Sprintf("%s %s. Relative paths begin at %s", path, why, dir)))
		}
	}
	checkFile("session.storage_state", task.Session.StorageState)
	checkFile("session.trust_cert", task.Session.TrustCert)
	var saved []string
	for at, s := range task.AllSteps() {
		saved = append(saved, s.SaveAs)
		for _, path := range s.Value {
			if s.Action == schema.ActUpload && !slices.Contains(saved, path) {
				checkFile(at+".value", path)
			}
		}
	}
	return problems
}

// CheckTask finds what is wrong with a task beyond its format.
func CheckTask(task *schema.Task) (problems []schema.Problem) {
	for at, s := range task.AllSteps() {
		if s.Action == schema.ActPress && !strings.Contains(s.Target.Key, "${") {
			if err := step.CheckKey(s.Target.Key); err != nil {
				problems = append(problems, task.Problem(at+".target.key", err.Error()))
			}
		}
	}
	return problems
}

func checkFlags(request Request) (problems []schema.Problem) {
	oneOf := func(flag, value, what string, valid []string) {
		if value != "" && !slices.Contains(valid, value) {
			message := fmt.Sprintf("%q is no %s%s", value, what, nearest.Hint(value, valid))
			problems = append(problems, schema.Problem{Path: flag, Message: message})
		}
	}
	oneOf("--profile", string(request.Profile), "profile", profiles)
	oneOf("--capture", request.Capture, "capture mode", captures)
	var ids []string
	for _, s := range request.Task.AllSteps() {
		ids = append(ids, s.ID)
	}
	for _, id := range request.Confirm {
		if id != startKey {
			oneOf("--confirm", id, "step of this task", ids)
		}
	}
	return problems
}

func resolve(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

func unreadable(path string) string {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return "does not exist"
	case err == nil && info.IsDir():
		return "is a folder, not a file"
	case err != nil || unix.Access(path, unix.R_OK) != nil:
		return "cannot be read"
	}
	return ""
}

// checkWritable says why no file could be made at path. It makes nothing.
func checkWritable(what, path string) error {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return fmt.Errorf("cannot write %s: %s is a folder. Name a file", what, path)
	}
	folder := filepath.Dir(path)
	info, err := os.Stat(folder)
	for err != nil && folder != filepath.Dir(folder) {
		folder = filepath.Dir(folder)
		info, err = os.Stat(folder)
	}
	if err == nil && !info.IsDir() {
		err = errors.New("it is a file, not a folder")
	} else if err == nil {
		err = unix.Access(folder, unix.W_OK|unix.X_OK)
	}
	if err != nil {
		return fmt.Errorf("cannot write %s %s, because of %s: %w. Name another place, or change its permissions", what, path, folder, err)
	}
	return nil
}

// checkOutputs fails before anything is done whose result could not be kept.
func (in *invocation) checkOutputs() error {
	outputs := [][2]string{{"output.save_to", in.task.Output.SaveTo}, {"the state file", in.stateFilePath()}}
	for _, s := range in.task.AllSteps() {
		if path, err := schema.Expand(s.SaveAs, in.request.Variable); err == nil && !strings.HasSuffix(path, "/") {
			outputs = append(outputs, [2]string{"the save_as of step " + s.ID, path})
		}
	}
	for _, output := range outputs {
		if output[1] != "" {
			if err := checkWritable(output[0], resolve(in.dir(), output[1])); err != nil {
				return err
			}
		}
	}
	return nil
}
