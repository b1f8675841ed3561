package live

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"

	"webworks/internal/author"
	"webworks/internal/secret"
	"webworks/internal/storage"
	"webworks/schema"
)

var stateVerb = Verb{
	Name: "state", For: CommandLine | MCP, request: &State{},
	Usage:       "print the URL, tabs, frames, dialog and storage",
	Description: "The URL, tabs, frames, dialog and storage.",
	Parameters: []Parameter{
		{Name: "save", Kind: Text,
			Usage:       "write the cookies and storage to `FILE`",
			Description: "Write the cookies and storage to this file"},
		{Name: "restore", Kind: Text,
			Usage: "take the cookies and storage from `FILE`", Description: "Take them from this file"},
	},
}

// State returns the PageState, or moves the cookies and storage to or from a file.
type State struct{ Save, Restore string }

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

func (r *State) check(FrontEnd) error {
	if r.Save != "" && r.Restore != "" {
		return errors.New("give one of save and restore")
	}
	return nil
}

func (r *State) run(ctx context.Context, s *session) (*Reply, error) {
	reply := &Reply{Path: cmp.Or(r.Save, r.Restore)}
	path, err := s.path(reply.Path)
	if err != nil {
		return nil, err
	}
	return reply, s.look(ctx, func(ctx context.Context, p author.Page) error {
		if r.Restore != "" {
			return r.restore(ctx, s, p, path)
		}
		stored, err := p.Context.State(ctx)
		if err != nil {
			return err
		}
		if r.Save != "" {
			return saveState(secret.MapTexts(stored, p.Masker.Seal), path)
		}
		reply.State, err = pageState(ctx, s, p, stored)
		return err
	})
}

func pageState(ctx context.Context, s *session, p author.Page, stored storage.State) (*PageState, error) {
	current, err := p.Context.Tab()
	if err != nil {
		return nil, err
	}
	mask := s.masker.Mask
	state := &PageState{
		URL:     mask(current.URL()),
		Frames:  []string{},
		Storage: StorageDigest{[]string{}, map[string]string{}, map[string]string{}},
	}
	for _, tab := range p.Context.Tabs() {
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
		evidence := s.last.Step.Evidence
		if i := slices.IndexFunc(evidence, func(e schema.Evidence) bool { return e.Check == "dialog" }); i >= 0 {
			state.Dialog = evidence[i].Observed
		}
	}
	for _, cookie := range stored.Cookies {
		state.Storage.Cookies = append(state.Storage.Cookies, mask(cookie.Name))
	}
	digest := func(into map[string]string, items []storage.Item) {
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

// saveState writes a storage-state file.
func saveState(state storage.State, path string) error {
	data, err := json.MarshalIndent(state, "", " ")
	if err == nil {
		err = writeFile(path, append(data, '\n'), 0o600)
	}
	if err != nil {
		return fmt.Errorf("cannot save the state: %w", err)
	}
	return nil
}

func (r *State) restore(ctx context.Context, s *session, p author.Page, path string) error {
	var state storage.State
	data, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(data, &state)
	}
	if err != nil || state.Cookies == nil && state.Origins == nil {
		return invalid("%s cannot be read as a storage state. Write one with `%s`",
			r.Restore, s.command("state --save FILE"))
	}
	tab, err := p.Context.Tab()
	if err != nil {
		return err
	}
	// The page may be the answer to a side effect, so the session goes back to where it began.
	start := schema.Step{Action: schema.ActNavigate, Target: schema.Target{URL: s.task.StartURL}}
	start, err = s.run.Expand(start, nil)
	navigated := s.last != nil && s.last.Step != nil && s.last.Step.Action == schema.ActNavigate
	if s.recording.Len() == 0 || navigated {
		start.Target.URL = tab.Document().URL
	}
	if err == nil {
		err = p.Context.Restore(ctx, secret.MapTexts(state, func(text string) string {
			text, _ = s.masker.Unseal(text) // What stays sealed is merely a wrong value.
			return text
		}))
	}
	if err != nil {
		return err
	}
	if report, err := p.Look(ctx, start); err != nil {
		return err
	} else if report.Failure != nil {
		return fmt.Errorf("the state was restored, but %s. Run `%s`",
			report.Failure.Message, s.command("act navigate URL"))
	}
	if s.recording.Len() == 0 {
		s.task.Session.StorageState = r.Restore
	}
	s.seen, err = s.view(ctx, p)
	return err
}
