// Package django runs a fresh Django admin on loopback, and reads its database. It has the account
// "admin", and 230 users in the group Customers and 120 in Interns. `./task apps` installs Django.
package django

import (
	"cmp"
	_ "embed"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Password is that of the account "admin".
const Password = "battery-staple-4X"

//go:embed project.py
var project []byte

// Server is a running admin. It ends with its test.
type Server struct {
	// URL is the origin; the admin is under /admin/.
	URL string

	t   testing.TB
	dir string
}

// User is a row of the database.
type User struct {
	Name, Email string
	Staff       bool
	// Hash is md5$SALT$DIGEST, and Groups is names with commas between them.
	Hash, Groups string
}

// Start starts an admin with a database of its own.
func Start(t testing.TB) *Server {
	t.Helper()
	s := &Server{t: t, dir: t.TempDir()}
	s.check(os.WriteFile(filepath.Join(s.dir, "project.py"), project, 0o600))
	log, err := os.Create(filepath.Join(s.dir, "log"))
	s.check(err)
	cmd := s.command("serve", Password)
	cmd.Stderr = log
	input, err := cmd.StdinPipe()
	s.check(err)
	output, err := cmd.StdoutPipe()
	s.check(err)
	s.check(cmd.Start())
	t.Cleanup(func() {
		_ = input.Close()
		_ = cmd.Wait()
		_ = log.Close()
	})
	var port int
	if _, err := fmt.Fscanln(output, &port); err != nil {
		said, _ := os.ReadFile(log.Name())
		t.Fatalf("Django did not start; in the repository's root, run: ./task apps\n%s", said)
	}
	s.URL = fmt.Sprint("http://127.0.0.1:", port)
	return s
}

// Users returns the users in the database, by name.
func (s *Server) Users() (users []User) {
	s.t.Helper()
	text, err := s.command("users").Output()
	s.check(err)
	s.check(json.Unmarshal(text, &users))
	return users
}

// command names the system's Python, since one that comes first on PATH would not have its packages.
func (s *Server) command(args ...string) *exec.Cmd {
	cmd := exec.Command(cmp.Or(os.Getenv("DJANGO_PYTHON"), "/usr/bin/python3"), append([]string{"project.py"}, args...)...)
	cmd.Dir = s.dir
	return cmd
}

func (s *Server) check(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatalf("running Django, which ./task apps installs: %v", err)
	}
}
