package signin

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"github.com/google/renameio/v2"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"webworks/checkpoint"
	"webworks/internal/journal"
	"webworks/internal/secret"
	"webworks/internal/step"
	"webworks/internal/storage"
)

// loginFormat is the version of stored logins, which are otherwise Playwright's storage state.
const loginFormat = 1

type storedLogin struct {
	Version int `json:"version"`
	storage.State
}

func readLogin(path string) (login storedLogin, err error) {
	data, err := os.ReadFile(path)
	if err == nil {
		data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	}
	if err != nil {
		return login, err
	}
	switch err := json.Unmarshal(data, &login); {
	case login.Version > loginFormat:
		return login, &checkpoint.NewerError{Path: path, Version: login.Version}
	case err != nil || login.Cookies == nil && login.Origins == nil:
		return login, fmt.Errorf("%s is not a storage state with cookies and origins. Write it anew, or remove it", path)
	}
	if i := slices.IndexFunc(login.Cookies, func(c storage.Cookie) bool { return c.Domain == "" }); i >= 0 {
		return login, fmt.Errorf("the cookie %q in %s names no domain. Give it one", login.Cookies[i].Name, path)
	}
	return login, nil
}

// Login is a file of cookies and storage that runs share.
type Login struct {
	// Path is empty where the run shares none, and then the methods do nothing.
	Path   string
	Page   *step.Page
	Masker *secret.Masker
	State  *State
}

func (l Login) read() (storage.State, error) {
	login, err := readLogin(l.Path)
	if errors.Is(err, fs.ErrNotExist) {
		return storage.State{}, nil
	}
	return secret.MapTexts(login.State, func(sealed string) string {
		plain, _ := l.Masker.Unseal(sealed) // What stays sealed only fails to sign in.
		return plain
	}), err
}

// load gives the page the stored login, and reports whether that differs from the one that it has had.
func (l Login) load(ctx context.Context) (bool, error) {
	if l.Path == "" {
		return false, nil
	}
	stored, err := l.read()
	if err != nil || journal.Hash(stored) == journal.Hash(l.State.login) {
		return false, err
	}
	l.State.login = stored
	return true, l.Page.Context.Restore(ctx, stored)
}

// lock waits until no other run uses the login.
func (l Login) lock(ctx context.Context) (unlock func(), err error) {
	if l.Path == "" {
		return func() {}, nil
	}
	if err := os.MkdirAll(filepath.Dir(l.Path), 0o700); err != nil {
		return nil, fmt.Errorf("cannot store the login: %w", err)
	}
	lock := flock.New(l.Path+".lock", flock.SetPermissions(0o600))
	if _, err := lock.TryLockContext(ctx, 20*time.Millisecond); err != nil {
		return nil, cmp.Or(context.Cause(ctx), err)
	}
	return func() { _ = lock.Close() }, nil
}

// Save stores what this run has changed of the login.
func (l Login) Save(ctx context.Context) error {
	unlock, err := l.lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	return l.saveLocked(ctx)
}

// saveLocked stores only changes: another run may have signed in since, and must not get an expired cookie back.
func (l Login) saveLocked(ctx context.Context) error {
	if l.Path == "" {
		return nil
	}
	now, err := l.Page.Context.State(ctx)
	if err != nil {
		return err
	}
	stored, err := l.read()
	if err != nil {
		return err
	}
	before, originOf := l.State.login, func(o storage.Origin) string { return o.Origin }
	merged := storage.State{
		Cookies: mergeChanges(stored.Cookies, before.Cookies, now.Cookies, storage.Cookie.Identity),
		Origins: mergeChanges(stored.Origins, before.Origins, now.Origins, originOf),
	}
	l.State.login = now
	if journal.Hash(merged) == journal.Hash(stored) {
		return nil
	}
	data, err := json.Marshal(storedLogin{loginFormat, secret.MapTexts(merged, l.Masker.Seal)})
	if err == nil {
		err = renameio.WriteFile(l.Path, data, 0o600, renameio.WithTempDir(filepath.Dir(l.Path)))
	}
	if err != nil {
		return fmt.Errorf("cannot store the login: %w", err)
	}
	return nil
}

// mergeChanges applies to stored what happened between before and after. An item that another run
// has replaced since is not removed.
func mergeChanges[T any](stored, before, after []T, identity func(T) string) []T {
	merged, was, is := map[string]T{}, map[string]string{}, map[string]bool{}
	for _, item := range stored {
		merged[identity(item)] = item
	}
	for _, item := range before {
		was[identity(item)] = journal.Hash(item)
	}
	for _, item := range after {
		is[identity(item)] = true
		if was[identity(item)] != journal.Hash(item) {
			merged[identity(item)] = item
		}
	}
	items := []T{}
	for id, item := range merged {
		if is[id] || was[id] != journal.Hash(item) {
			items = append(items, item)
		}
	}
	slices.SortFunc(items, func(a, b T) int { return strings.Compare(identity(a), identity(b)) })
	return items
}
