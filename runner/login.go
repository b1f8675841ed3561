package runner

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
	"webworks/internal/browser"
	"webworks/internal/secret"
)

// loginFormat is the version of stored logins, which are otherwise Playwright's storage state.
const loginFormat = 1

type storedLogin struct {
	Version int `json:"version"`
	browser.State
}

// loginPath is empty where the run shares no login.
func (in *invocation) loginPath() string {
	name := cmp.Or(in.task.Session.Name, in.request.Login)
	if name == "" {
		return ""
	}
	return loginFile(in.runner.config.Dir, name)
}

func loginFile(dir, name string) string {
	return filepath.Join(dir, DataFolder, "logins", strings.TrimSuffix(taskPrefix(name), "-")+".json")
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
		return login, fmt.Errorf("%s is no storage state, with cookies and origins. Write it anew, or remove it", path)
	}
	if i := slices.IndexFunc(login.Cookies, func(c browser.Cookie) bool { return c.Domain == "" }); i >= 0 {
		return login, fmt.Errorf("the cookie %q in %s names no domain. Give it one", login.Cookies[i].Name, path)
	}
	return login, nil
}

// restoreLogin gives a new context the task's storage state, and then its stored login.
func (in *invocation) restoreLogin(ctx context.Context) error {
	if path := in.task.Session.StorageState; path != "" {
		given, err := readLogin(resolve(in.dir(), path))
		if err != nil {
			return invalid{in.request.Task.Problem("session.storage_state", err.Error())}
		}
		if err := in.session.page.Context.Restore(ctx, given.State); err != nil {
			return err
		}
	}
	_, err := in.loadLogin(ctx)
	return err
}

func (in *invocation) sharedLogin() (browser.State, error) {
	login, err := readLogin(in.loginPath())
	if errors.Is(err, fs.ErrNotExist) {
		return browser.State{}, nil
	}
	return secret.MapTexts(login.State, unsealText(in.session.masker)), err
}

// loadLogin brings in the stored login, and reports whether that differs from the one that the session has.
func (in *invocation) loadLogin(ctx context.Context) (bool, error) {
	if in.loginPath() == "" {
		return false, nil
	}
	s := in.session
	state, err := in.sharedLogin()
	if err != nil || hashOf(state) == hashOf(s.login) {
		return false, err
	}
	s.login = state
	return true, s.page.Context.Restore(ctx, state)
}

// lockLogin waits for its turn with the shared login.
func (in *invocation) lockLogin(ctx context.Context) (unlock func(), err error) {
	path := in.loginPath()
	if path == "" {
		return func() {}, nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, fmt.Errorf("cannot store the login: %w", err)
	}
	lock := flock.New(path+".lock", flock.SetPermissions(0o600))
	if _, err := lock.TryLockContext(ctx, 20*time.Millisecond); err != nil {
		return nil, cmp.Or(context.Cause(ctx), err)
	}
	return func() { _ = lock.Close() }, nil
}

// saveLogin is storeLogin for a caller that does not hold the lock.
func (in *invocation) saveLogin(ctx context.Context) error {
	unlock, err := in.lockLogin(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	return in.storeLogin(ctx)
}

// storeLogin stores what this run has changed of the shared login. Another run may have signed in
// since, and must not get an expired cookie back.
func (in *invocation) storeLogin(ctx context.Context) error {
	path, s := in.loginPath(), in.session
	if path == "" {
		return nil
	}
	now, err := s.page.Context.State(ctx)
	if err != nil {
		return err
	}
	stored, err := in.sharedLogin()
	if err != nil {
		return err
	}
	merged := browser.State{
		Cookies: mergeChanges(stored.Cookies, s.login.Cookies, now.Cookies, browser.Cookie.Identity),
		Origins: mergeChanges(stored.Origins, s.login.Origins, now.Origins, func(o browser.Origin) string { return o.Origin }),
	}
	if s.login = now; hashOf(merged) == hashOf(stored) {
		return nil
	}
	data, err := json.Marshal(storedLogin{loginFormat, secret.MapTexts(merged, s.masker.Seal)})
	if err == nil {
		err = renameio.WriteFile(path, data, 0o600, renameio.WithTempDir(filepath.Dir(path)))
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
		was[identity(item)] = hashOf(item)
	}
	for _, item := range after {
		if is[identity(item)] = true; was[identity(item)] != hashOf(item) {
			merged[identity(item)] = item
		}
	}
	items := []T{}
	for id, item := range merged {
		if is[id] || was[id] != hashOf(item) {
			items = append(items, item)
		}
	}
	slices.SortFunc(items, func(a, b T) int { return strings.Compare(identity(a), identity(b)) })
	return items
}
