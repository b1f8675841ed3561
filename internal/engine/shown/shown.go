// Package shown tells what a run's page shows at this moment.
package shown

import (
	"context"
	"net/url"
	"strings"
	"time"

	"webworks/internal/page"
	"webworks/internal/step"
)

const (
	// ReadLimit bounds the reading of a page's storage or picture.
	ReadLimit = 5 * time.Second
	// LookLimit bounds a look that a run can do without.
	LookLimit = 2 * time.Second
)

// Document identifies one loaded document of one tab.
type Document struct {
	tab    *page.Tab
	serial int
}

// Current returns the document of the page's tab.
func Current(p *step.Page) Document {
	tab := p.Context.LastTab()
	if tab == nil {
		return Document{}
	}
	return Document{tab, tab.Document().Serial}
}

// Entry identifies a document at one entry of its tab's history. A page that rewrites its address stays at its entry.
type Entry struct {
	document Document
	earlier  string
}

// CurrentEntry returns the zero Entry, which matches no page, where the tab does not answer.
func CurrentEntry(ctx context.Context, p *step.Page) Entry {
	d := Current(p)
	if d.tab == nil {
		return Entry{}
	}
	earlier, err := d.tab.Earlier(ctx)
	if err != nil {
		return Entry{}
	}
	return Entry{d, strings.Join(earlier, " ")}
}

// URL is empty where there is no page, or its tab is gone.
func URL(p *step.Page) string {
	if p == nil {
		return ""
	}
	tab, err := p.Context.Tab()
	if err != nil {
		return ""
	}
	return tab.URL()
}

// Wall returns what kind of sign-in the page asks for, if it answers at all.
func Wall(ctx context.Context, p *step.Page) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, LookLimit)
	defer cancel()
	return p.Wall(ctx)
}

// SameAddress compares two addresses without their fragments, but for one that is an application's route.
func SameAddress(a, b string) bool { return step.SameURL(withoutFragment(a), withoutFragment(b)) }

func withoutFragment(address string) string {
	u, err := url.Parse(address)
	if err != nil || strings.HasPrefix(u.Fragment, "/") || strings.HasPrefix(u.Fragment, "!") {
		return address
	}
	u.Fragment, u.RawFragment = "", ""
	return u.String()
}
