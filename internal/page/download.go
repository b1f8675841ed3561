package page

import (
	"strings"

	"webworks/internal/browser"
)

// Download is a file that the browser saves.
type Download struct {
	URL, Name string
	// Path is where it lies once it has finished, in the browser's temporary folder.
	Path             string
	Finished, Failed bool
	// Unreachable is set where it failed on its way from the browser's own disk.
	Unreachable error
}

func (c *Context) onDownloadStarted(e browser.DownloadStarted) {
	f := c.frames[e.Frame]
	if f == nil {
		return
	}
	t := f.tab
	defer c.notify()
	if f == t.main {
		t.loading = nil
		// A tab that was opened for the download alone has nothing to show.
		if !t.used && t.opener != nil && c.current == t {
			c.current = t.opener
		}
	}
	if !strings.HasPrefix(e.URL, "data:") && !c.options.Gate.Allows(e.URL) {
		c.step.seen.Blocked = e.URL
		e.Cancel()
		return
	}
	d := &Download{URL: e.URL, Name: e.Name}
	c.downloads[e.ID] = d
	c.step.downloads = append(c.step.downloads, d)
	c.step.respond("a download")
}

func (c *Context) onDownloadEnded(e browser.DownloadEnded) {
	if d := c.downloads[e.ID]; d != nil {
		d.Finished, d.Failed = e.Path != "", e.Path == ""
		d.Path, d.Unreachable = e.Path, e.Unreachable
		delete(c.downloads, e.ID)
		c.notify()
	}
}

// saveInstead turns a document that is not a web page into a download, where the browser would show it.
func saveInstead(e browser.ResponsePaused) {
	kind := strings.ToLower(e.Header.Get("Content-Type"))
	if e.Status/100 != 2 || kind == "" || strings.Contains(kind, "html") {
		e.Control.Continue(nil)
		return
	}
	disposition := "attachment"
	if _, parameters, found := strings.Cut(e.Header.Get("Content-Disposition"), ";"); found {
		disposition += ";" + parameters
	}
	e.Header.Set("Content-Disposition", disposition)
	e.Control.Continue(e.Header)
}
