package author

import (
	"cmp"
	"context"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"webworks/internal/action"
	"webworks/internal/step"
	"webworks/schema"
)

// drawVerify returns the surest sign of what an action changed that holds now and should hold at the next run.
// It is nil where there is none.
func (p Page) drawVerify(ctx context.Context, saved schema.Step, before View, taken Taken) (*schema.Verify, error) {
	if v := ownEvidence(saved, before, taken); v != nil || action.Of(saved.Action).GivesData {
		return v, nil
	}
	return changeEvidence(saved, before, taken.After, func(sign *schema.Verify) (bool, error) {
		return p.Holds(ctx, &step.Job{}, sign)
	})
}

// changeEvidence returns a condition on how two views differ, with the surest sign that passes a test.
func changeEvidence(
	saved schema.Step, before, now View, test func(*schema.Verify) (bool, error),
) (*schema.Verify, error) {
	address := addressCheck(before.URL, now.URL)
	for _, sign := range signs(before, now, saved) {
		holds, err := test(sign)
		if err != nil {
			return nil, err
		}
		if holds {
			sign.URLContains, sign.URLMatches = address.URLContains, address.URLMatches
			return escaped(sign), nil
		}
	}
	if *address != (schema.Verify{}) {
		return escaped(address), nil
	}
	chooses := action.Of(saved.Action).Control == action.Choice
	if chooses && len(saved.Value) == 1 && showsChoice(now, saved.Value.Text()) {
		return &schema.Verify{ElementValue: new(saved.Value.Text())}, nil
	}
	return nil, nil
}

// ownEvidence returns a condition on the action's own control, file or data, where it has left one.
func ownEvidence(saved schema.Step, before View, taken Taken) *schema.Verify {
	traits, evidence := action.Of(saved.Action), taken.Result.Evidence
	onControl := len(evidence) > 0 && taken.After.SameDocument(before)
	switch {
	case traits.Control == action.Toggle && onControl && evidence[0].Check == "checked":
		return &schema.Verify{ElementChecked: new(saved.Action == schema.ActCheck)}
	case traits.Control == action.Field && !traits.Submits && onControl && evidence[0].Observed == evidence[0].Expected:
		return &schema.Verify{ElementValue: new(saved.Value.Text())}
	case saved.Action == schema.ActDownload && taken.Result.File != nil:
		return &schema.Verify{Download: &schema.DownloadCheck{Extension: taken.Result.File.Extension}}
	case traits.GivesData && taken.Data != nil && taken.Data.List != nil:
		return &schema.Verify{MinResults: new(min(1, len(taken.Data.List)))}
	}
	return nil
}

func showsChoice(now View, label string) bool {
	return slices.ContainsFunc(now.Lines, func(line step.Line) bool {
		return line.Role == "combobox" && line.Value == label
	})
}

func escaped(v *schema.Verify) *schema.Verify {
	texts := []*string{v.URLContains, v.URLMatches, v.TextContains, v.TextAbsent, v.ElementVisible, v.ElementHidden}
	for _, text := range texts {
		if text != nil {
			*text = schema.Escape(*text)
		}
	}
	return v
}

// addressCheck describes the new address by its path, with anything in place of a volatile segment.
func addressCheck(before, now string) *schema.Verify {
	was, wasErr := url.Parse(before)
	is, err := url.Parse(now)
	if err != nil || wasErr != nil {
		return &schema.Verify{}
	}
	route := func(u *url.URL) string {
		if strings.HasPrefix(u.Fragment, "/") {
			return u.EscapedPath() + "#" + strings.SplitN(u.EscapedFragment(), "?", 2)[0]
		}
		return u.EscapedPath()
	}
	path := route(is)
	if path == route(was) || len(path) <= 1 || strings.Contains(path, "*") || strings.Contains(path, "%2A") {
		return &schema.Verify{}
	}
	if !volatile.MatchString(path) && !strings.Contains(route(was), path) {
		return &schema.Verify{URLContains: &path}
	}
	segments := strings.Split(path, "/")
	for i, segment := range segments {
		segments[i] = regexp.QuoteMeta(segment)
		if volatile.MatchString(segment) {
			segments[i] = "[^/]+"
		}
	}
	return &schema.Verify{URLMatches: new(strings.Join(segments, "/") + "([?#]|$)")}
}

// signRank says, by role, how sure a sign a new line is. The surest is announced, and any other role is unranked.
var signRank = map[string]int{
	"alert": announced, "status": announced,
	"dialog": 2, "alertdialog": 2, "heading": 3, "button": 5, "textbox": 5, "text": 6,
}

const (
	announced = 1
	unranked  = 7
	// maxSign is the most bytes of a line that a condition quotes.
	maxSign = 60
)

// signs returns conditions on what came, surest first, and then on what went. Each was false before the action.
func signs(before, now View, saved schema.Step) (all []*schema.Verify) {
	wording := func(v View) string {
		var b strings.Builder
		for _, line := range v.Lines {
			b.WriteString(strings.ToLower(line.Name) + "\n")
		}
		return b.String()
	}
	came := ranked(now.Lines, wording(before), saved)
	for _, line := range came[:min(len(came), 3)] {
		controlOrDialog := line.Interactive || strings.Contains(line.Role, "dialog")
		if line.Role == "text" || line.Role == "generic" || !controlOrDialog {
			all = append(all, &schema.Verify{TextContains: &line.Name})
		} else {
			all = append(all, &schema.Verify{ElementVisible: new(byRole(line.Role, line.Name))})
		}
	}
	if went := ranked(before.Lines, wording(now), saved); len(went) > 0 && now.SameDocument(before) {
		all = append(all, &schema.Verify{TextAbsent: &went[0].Name})
	}
	return all
}

// ranked returns the lines, cut to their steady part, whose wording the other view lacks.
func ranked(lines []step.Line, other string, saved schema.Step) (fresh []step.Line) {
	traits, rank := action.Of(saved.Action), map[string]int{}
	announcedBelow := -1
	known := map[string]bool{}
	for name := range strings.SplitSeq(other, "\n") {
		known[name] = true
	}
	for _, line := range lines {
		if line.Depth <= announcedBelow {
			announcedBelow = -1
		}
		if signRank[line.Role] == announced {
			announcedBelow = line.Depth
		}
		// Most lines are in both views, and cutting one is slow.
		if known[strings.ToLower(line.Name)] {
			continue
		}
		line.Name = quotable(line.Name)
		suggestion := line.Role == "option" && traits.TypesText && !traits.Submits
		if line.Name == "" || suggestion || strings.Contains(other, strings.ToLower(line.Name)) {
			continue
		}
		r := cmp.Or(signRank[line.Role], unranked)
		if announcedBelow >= 0 || !line.Interactive && outcomeWords.MatchString(line.Name) {
			r = announced
		}
		// A tip or a ticker changes with no action. A poll may also bring the outcome.
		if line.Timed && !outcomeWords.MatchString(line.Name) {
			continue
		}
		if _, listed := rank[line.Name]; !listed {
			rank[line.Name], fresh = r, append(fresh, line)
		}
	}
	slices.SortStableFunc(fresh, func(a, b step.Line) int { return rank[a.Name] - rank[b.Name] })
	return fresh
}

// quotable returns the part of a text that should be the same at the next run, or nothing where too little is.
func quotable(text string) string {
	text, _, _ = strings.Cut(steady(text), "***")
	text = strings.TrimSpace(text)
	if len(text) > maxSign {
		text = strings.ToValidUTF8(text[:max(strings.LastIndex(text[:maxSign], " "), maxSign/2)], "")
	}
	if len(text) < 4 || timeWords.MatchString(text) {
		return ""
	}
	return text
}

// outcomeWords mark a message that a page shows without announcing it.
var outcomeWords = regexp.MustCompile(`(?i)\b(success\w*|thank you|(has|have) been|` +
	`was (saved|sent|added|created|deleted|removed|updated|placed))\b`)

var failureWords = regexp.MustCompile(`(?i)\b(could ?n[o'’]t|failed to|unable to|went wrong|try again|an error|` +
	`not (been )?(saved|sent|added|created|deleted|updated|placed))\b`)

// AgainstFailure turns a sign that tells of a failure, such as "Could not save", into a check that it does not show.
// For any other sign it returns nil.
func AgainstFailure(sign *schema.Verify) *schema.Verify {
	if sign == nil || sign.TextContains == nil || !failureWords.MatchString(*sign.TextContains) {
		return nil
	}
	return &schema.Verify{TextAbsent: sign.TextContains}
}

var timeWords = regexp.MustCompile(`(?i)\b(ago|now|today|yesterday|loading|seconds?|minutes?|hours?|` +
	`morning|afternoon|evening|(mon|tues|wednes|thurs|fri|satur|sun)day)\b`)
