package gitea

import (
	"archive/zip"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
)

// Task is the flow's task file. Its variable "site" is a Server's URL.
//
//go:embed gitea.task.json
var Task string

// Names that the task uses.
const (
	TaskFile         = "gitea.task.json"
	PasswordVariable = "GITEA_PASSWORD"
	// MergeStep and DeleteStep ask for confirmation.
	MergeStep  = "merge"
	DeleteStep = "delete"
)

const (
	repositoryPath = "/" + User + "/kettle"
	deletePath     = repositoryPath + "/settings"
	attachmentName = "boil.log"
	attachment     = "09:00 on\n09:04 100 °C\n09:09 still on\n"
	archiveName    = "kettle.zip"
	readme         = "# Kettle\n\nSwitches off at 100 °C.\n"
)

// WriteTask puts the task, and the file that it attaches, in a working directory.
func WriteTask(dir string) error {
	return errors.Join(
		os.WriteFile(filepath.Join(dir, TaskFile), []byte(Task), 0o644),
		os.WriteFile(filepath.Join(dir, attachmentName), []byte(attachment), 0o644),
	)
}

// Judge returns nil where the whole task was carried out from the working directory dir, and each
// of its writes was sent once. The repository is judged as it was just before its deletion.
func (s *Server) Judge(ctx context.Context, dir string) error {
	want := &Repository{
		Description: "Firmware for a kettle",
		Private:     true,
		Readme:      readme,
		Issues: []Issue{{
			Title: "It never switches off", Body: "The log is attached.",
			Labels: []string{"bug"}, Attachments: map[string]string{attachmentName: attachment},
		}},
		Pulls: []Pull{{Title: "Say when it switches off", Merged: true}},
	}
	s.mu.Lock()
	got := s.last
	s.mu.Unlock()
	if !reflect.DeepEqual(got, want) {
		return fmt.Errorf("before its deletion the repository was %+v, want %+v", got, want)
	}
	if _, err := s.Repository(ctx); !errors.Is(err, ErrNotFound) {
		return errors.Join(errors.New("the repository was not deleted"), err)
	}
	return errors.Join(s.judgeWrites(), judgeArchive(filepath.Join(dir, archiveName)))
}

func (s *Server) judgeWrites() error {
	writes := s.Writes()
	for _, path := range []string{
		"/repo/create", repositoryPath + "/issues/attachments", repositoryPath + "/issues/new", repositoryPath + "/_edit/",
		repositoryPath + "/compare/", repositoryPath + "/pulls/2/merge", deletePath,
	} {
		if n := len(slices.DeleteFunc(slices.Clone(writes), func(w string) bool { return !strings.HasPrefix(w, path) })); n != 1 {
			return fmt.Errorf("%d writes went to %s, want 1; all of them: %q", n, path, writes)
		}
	}
	return nil
}

func judgeArchive(path string) error {
	archive, err := zip.OpenReader(path)
	if err != nil {
		return err
	}
	defer func() { _ = archive.Close() }()
	got, err := fs.ReadFile(archive, "kettle/README.md")
	if err == nil && string(got) != readme {
		err = fmt.Errorf("the archive's README.md is %q, want %q", got, readme)
	}
	return err
}
