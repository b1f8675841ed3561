package live

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/renameio/v2"

	"webworks/internal/browser"
	"webworks/internal/secret"
	"webworks/internal/step"
	"webworks/schema"
)

// PageState is where a session stands. Cookies are named only, since their values are credentials.
type PageState struct {
	URL    string     `json:"url"`
	Tabs   []TabState `json:"tabs"`
	Frames []string   `json:"frames"`
	// Dialog is the one that the last action met. None stays open.
	Dialog  string        `json:"dialog"`
	Storage StorageDigest `json:"storage"`
}

// TabState is one tab, at the index that switch_tab takes.
type TabState struct {
	URL     string `json:"url"`
	Title   string `json:"title"`
	Current bool   `json:"current"`
}

// StorageDigest is the start of what the site has stored.
type StorageDigest struct {
	Cookies []string          `json:"cookies"`
	Local   map[string]string `json:"local"`
	Session map[string]string `json:"session"`
}

func (s *session) path(file string) string {
	if filepath.IsAbs(file) {
		return file
	}
	return filepath.Join(s.dir, file)
}

// checkFile applies a confined session's bounds to a file that a command names.
func (s *session) checkFile(file string) error {
	if file == "" {
		return nil
	}
	if _, err := s.run.Expand(schema.Step{SaveAs: schema.Escape(file)}, nil); err != nil {
		return invalid("%s", strings.TrimPrefix(err.Error(), "its save_as: "))
	}
	return nil
}

func (s *session) state(ctx context.Context, c Command) (reply *Reply, err error) {
	reply = &Reply{Path: c.File}
	err = s.look(ctx, func(ctx context.Context, page *step.Page) error {
		if c.Restore {
			return s.restoreState(ctx, page, c)
		}
		stored, err := page.Context.State(ctx)
		if err != nil {
			return err
		}
		if c.File != "" {
			return s.saveState(stored, c.File)
		}
		reply.State, err = s.pageState(ctx, page, stored)
		return err
	})
	return reply, err
}

func (s *session) pageState(ctx context.Context, page *step.Page, stored browser.State) (*PageState, error) {
	current, err := page.Context.Tab()
	if err != nil {
		return nil, err
	}
	mask := s.masker.Mask
	state := &PageState{URL: mask(current.URL()), Frames: []string{}, Storage: StorageDigest{[]string{}, map[string]string{}, map[string]string{}}}
	for _, tab := range page.Context.Tabs() {
		title, err := tab.Title(ctx)
		if err != nil {
			return nil, err
		}
		state.Tabs = append(state.Tabs, TabState{mask(tab.URL()), mask(title), tab == current})
	}
	for _, url := range current.FrameURLs() {
		state.Frames = append(state.Frames, shorten(mask(url), 200))
	}
	if s.last != nil && s.last.Step != nil {
		if i := slices.IndexFunc(s.last.Step.Evidence, func(e schema.Evidence) bool { return e.Check == "dialog" }); i >= 0 {
			state.Dialog = s.last.Step.Evidence[i].Observed
		}
	}
	for _, cookie := range stored.Cookies {
		state.Storage.Cookies = append(state.Storage.Cookies, mask(cookie.Name))
	}
	digest := func(into map[string]string, items []browser.Item) {
		for _, item := range items[:min(len(items), maxListed)] {
			into[mask(item.Name)] = shorten(mask(item.Value), 80)
		}
	}
	for _, origin := range stored.Origins {
		digest(state.Storage.Local, origin.LocalStorage)
		digest(state.Storage.Session, origin.SessionStorage)
	}
	return state, nil
}

// saveState writes a storage-state file, with any secret sealed.
func (s *session) saveState(state browser.State, file string) error {
	data, err := json.MarshalIndent(secret.MapTexts(state, s.masker.Seal), "", " ")
	if err == nil {
		err = writeFile(s.path(file), data, 0o600)
	}
	if err != nil {
		return fmt.Errorf("cannot save the state: %w", err)
	}
	return nil
}

func writeFile(path string, data []byte, mode os.FileMode) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return renameio.WriteFile(path, append(data, '\n'), mode, renameio.WithTempDir(filepath.Dir(path)), renameio.WithStaticPermissions(mode))
}

func (s *session) restoreState(ctx context.Context, page *step.Page, c Command) error {
	var state browser.State
	data, err := os.ReadFile(s.path(c.File))
	if err == nil {
		err = json.Unmarshal(data, &state)
	}
	if err != nil || state.Cookies == nil && state.Origins == nil {
		return invalid("%s is no storage state that can be read. Write one with `%s`", c.File, s.command("state --save FILE"))
	}
	tab, err := page.Context.Tab()
	if err != nil {
		return err
	}
	// The page may be the answer to a side effect, so the session goes back to where it began.
	start, err := s.run.Expand(schema.Step{Action: schema.ActNavigate, Target: schema.Target{URL: s.task.StartURL}}, nil)
	if doc := tab.Document(); len(s.recorded) == 0 || s.last != nil && s.last.Step != nil && s.last.Step.Action == schema.ActNavigate {
		start.Target.URL = doc.URL
	}
	if err == nil {
		err = page.Context.Restore(ctx, secret.MapTexts(state, func(text string) string {
			text, _ = s.masker.Unseal(text) // What stays sealed is merely a wrong value.
			return text
		}))
	}
	if err != nil {
		return err
	}
	if report, err := page.Look(ctx, start); err != nil {
		return err
	} else if report.Failure != nil {
		return fmt.Errorf("the state was restored, but %s. Run `%s`", report.Failure.Message, s.command("act navigate URL"))
	}
	if len(s.recorded) == 0 {
		s.task.Session.StorageState = c.File
	}
	s.seen, err = s.view(ctx, page, c.Mechanism)
	return err
}
