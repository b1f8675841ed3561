package step

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"webworks/internal/page"
	"webworks/internal/page/script"
	"webworks/internal/step/frames"
)

// How a page can show that a write was refused.
const (
	endedAtSignIn  = "it ended at a sign-in page"
	refusedIfHolds = "the step's refused_if holds"
)

// maxQuoted bounds what a blocker quotes of a page. Texts are left out whole, since half a secret cannot be masked.
const maxQuoted = 400

// cameBackInvalid names a field that was not marked invalid when the write was sent, and is now. Unless the
// server has drawn the form anew, one that the page has emptied since does not count.
func cameBackInvalid(before page.Complaints, now []page.InvalidField, redrawn bool) string {
	for _, field := range now {
		was := slices.ContainsFunc(before.Invalid, func(old page.InvalidField) bool { return old.Label == field.Label })
		emptied := field.Empty && slices.Contains(before.Filled, field.Label)
		if !was && (redrawn || !emptied) {
			return "the form came back with " + field.Label + " marked invalid"
		}
	}
	return ""
}

// pageSays quotes the alerts that the page has raised since the step's write or, with none, its new text.
// It is empty, or begins with a semicolon.
func pageSays(ctx context.Context, a *attempt) string {
	if a.job.watch == nil {
		return ""
	}
	before := a.job.watch.Activity().BeforeWrite
	if _, err := frames.ShownTab(a.page.Context); before == nil || err != nil {
		return ""
	}
	read := func(ctx context.Context, top *page.World) (page.Complaints, error) {
		if w := a.job.input.target.World; w != nil && w.Live() {
			return script.Complaints(ctx, w)
		}
		return script.Complaints(ctx, top)
	}
	now, err := askTop(ctx, a.page, read)
	if err != nil {
		return ""
	}
	news := textsAdded(before.Alerts, now.Alerts)
	if len(news) == 0 {
		news = textsAdded(before.Lines, now.Lines)
	}
	if len(news) == 0 {
		return ""
	}
	return fmt.Sprintf("; the page says %q", strings.Join(news, " | "))
}

func textsAdded(before, now []string) (added []string) {
	known, room := map[string]bool{"": true}, maxQuoted
	for _, text := range before {
		known[text] = true
	}
	for _, text := range now {
		if !known[text] && len(text) <= room {
			known[text], room = true, room-len(text)
			added = append(added, text)
		}
	}
	return added
}
