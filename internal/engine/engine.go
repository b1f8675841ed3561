// Package engine takes the units of a run, and ends every command in the same way. A task's plan is one source of
// units, and a live session another. It returns values and events, and never prints or exits.
//
// What it holds has three lifetimes. A session, with its tab, secrets and ledger, lasts while its run waits. A run
// is a session with its journal and settings, for as long as one caller has it. The types that do the work (pages,
// steps, attempts, jobs) last for one command, and wire.go shows what each is given.
package engine

import (
	"context"
	"sync"
	"time"

	"webworks/checkpoint"
	"webworks/internal/browser"
	"webworks/internal/httpcache"
	"webworks/internal/page"
	"webworks/internal/runs"
	"webworks/internal/step"
	"webworks/internal/workdir"
)

// A run whose caller has just died is interrupted well within this time.
const takeoverWait = time.Second

// Config says where an Engine works.
type Config struct {
	// Dir is the absolute path that relative ones resolve against.
	Dir string
	// Store keeps the checkpoints; nil means files under Dir.
	Store checkpoint.Store
	// ItemStore keeps the records of the items that each task has done once; nil means files under Dir.
	ItemStore checkpoint.Store
	// StartBrowser starts a browser, or attaches to one.
	StartBrowser func(context.Context, browser.Launch) (*page.Browser, error)
	// CloseBlocked closes the tab of a run that blocks.
	CloseBlocked bool
	// OnIdle, if set, is called when a waiting run's tab was closed and no other waits.
	OnIdle func()
}

// Engine runs tasks and live sessions, any number at a time, and keeps the tabs of blocked runs for their resume.
type Engine struct {
	config   Config
	browsers browsers
	owners   owners
	waiting  waiting
}

// New returns an Engine, which starts a browser when a run first needs one.
func New(config Config) *Engine {
	if config.Store == nil {
		config.Store = workdir.Checkpoints(config.Dir)
	}
	if config.ItemStore == nil {
		config.ItemStore = workdir.DoneItems(config.Dir)
	}
	e := &Engine{config: config}
	e.owners.byKey, e.waiting.onIdle = map[string]*owner{}, config.OnIdle
	e.browsers = browsers{
		start:   config.StartBrowser,
		cache:   httpcache.New(),
		running: map[browser.Launch]*page.Browser{},
		onEnd:   func(b *page.Browser) { e.waiting.dismiss(func(s *session) bool { return s.tab.browser == b }) },
	}
	return e
}

// Waiting returns how many runs have a tab that waits for their resume.
func (e *Engine) Waiting() int { return e.waiting.count() }

// Sweep closes the tabs of runs that another process has gone on with.
func (e *Engine) Sweep() {
	e.waiting.dismiss(func(s *session) bool {
		p, err := runs.Peek(e.config.Dir, s.key)
		return err == nil && !s.follows(p)
	})
}

// Close ends the browsers. Blocked runs are rebuilt when they are resumed.
func (e *Engine) Close() { e.browsers.close() }

// browsers holds one running browser for each way of launching one.
type browsers struct {
	start func(context.Context, browser.Launch) (*page.Browser, error)
	onEnd func(*page.Browser)
	// cache has the assets that unattended runs share.
	cache  *httpcache.Cache
	spares spares

	mu      sync.Mutex
	running map[browser.Launch]*page.Browser
}

func (all *browsers) get(ctx context.Context, launch browser.Launch) (*page.Browser, error) {
	all.mu.Lock()
	defer all.mu.Unlock()
	old := all.running[launch]
	if old != nil && old.Alive() {
		return old, nil
	}
	b, err := all.start(ctx, launch)
	if err != nil {
		return nil, err
	}
	if old != nil {
		old.Close()
	}
	all.running[launch] = b
	go func() {
		<-b.Done()
		all.onEnd(b)
	}()
	return b, nil
}

func (all *browsers) openPage(ctx context.Context, kind pageKind, rules step.Rules) (*step.Page, error) {
	options := page.Options{Width: kind.width, Height: kind.height, Access: kind.access}
	if kind.site != "" {
		options.Cache = all.cache.View(pageKind{access: kind.access, site: kind.site})
	}
	return step.Open(ctx, kind.browser, options, rules)
}

func (all *browsers) close() {
	all.mu.Lock()
	defer all.mu.Unlock()
	for launch, b := range all.running {
		b.Close()
		delete(all.running, launch)
	}
}

// owners holds the command that has each run.
type owners struct {
	mu    sync.Mutex
	byKey map[string]*owner
}

type owner struct {
	ctx  context.Context
	done chan struct{}
}

// claim makes the caller the run's owner, after waiting for one whose own caller has gone.
func (all *owners) claim(ctx context.Context, key string) (release func(), err error) {
	own := &owner{ctx, make(chan struct{})}
	for other := all.enter(key, own); other != nil; other = all.enter(key, own) {
		select {
		case <-other.done:
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		case <-time.After(takeoverWait):
			if other.ctx.Err() == nil {
				return nil, checkpoint.ErrBusy
			}
		}
	}
	return func() {
		all.mu.Lock()
		defer all.mu.Unlock()
		delete(all.byKey, key)
		close(own.done)
	}, nil
}

// enter makes own the owner of a run that has none, and else returns the one that it has.
func (all *owners) enter(key string, own *owner) (other *owner) {
	all.mu.Lock()
	defer all.mu.Unlock()
	other = all.byKey[key]
	if other == nil {
		all.byKey[key] = own
	}
	return other
}
