package live

import (
	"context"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"webworks/internal/step"
	"webworks/schema"
	"webworks/selectors"
)

// drawVerify returns the surest sign of what an action changed that holds now and should hold at the next run.
func (s *session) drawVerify(ctx context.Context, page *step.Page, saved schema.Step, before, now view) (*schema.Verify, error) {
	evidence := s.last.Step.Evidence
	switch value := saved.Value.Text(); saved.Action {
	case schema.ActCheck, schema.ActUncheck:
		if len(evidence) > 0 && evidence[0].Check == "checked" && now.sameDocument(before) {
			return &schema.Verify{ElementChecked: new(saved.Action == schema.ActCheck)}, nil
		}
	case schema.ActType, schema.ActFill, schema.ActClear:
		if len(evidence) > 0 && evidence[0].Observed == evidence[0].Expected && now.sameDocument(before) {
			return &schema.Verify{ElementValue: &value}, nil
		}
	case schema.ActDownload:
		return &schema.Verify{Download: &schema.DownloadCheck{Extension: s.last.Step.File.Extension}}, nil
	case schema.ActExtract:
		if data := s.last.Data; data != nil && data.List != nil {
			return &schema.Verify{MinResults: new(min(1, len(data.List)))}, nil
		}
		return nil, nil
	}
	v := addressCheck(before.url, now.url)
	for _, sign := range signs(before, now, saved) {
		holds, err := page.Holds(ctx, &step.Job{}, sign)
		if err != nil {
			return nil, err
		}
		if holds {
			sign.URLContains, sign.URLMatches = v.URLContains, v.URLMatches
			return escaped(sign), nil
		}
	}
	if *v == (schema.Verify{}) {
		if saved.Action == schema.ActSelect && len(saved.Value) == 1 && showsChoice(now, saved.Value.Text()) {
			return &schema.Verify{ElementValue: new(saved.Value.Text())}, nil
		}
		return nil, nil
	}
	return escaped(v), nil
}

func showsChoice(now view, label string) bool {
	return slices.ContainsFunc(now.lines, func(line step.Line) bool { return line.Role == "combobox" && line.Value == label })
}

func escaped(v *schema.Verify) *schema.Verify {
	for _, text := range []*string{v.URLContains, v.URLMatches, v.TextContains, v.TextAbsent, v.ElementVisible, v.ElementHidden} {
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
		if segments[i] = regexp.QuoteMeta(segment); volatile.MatchString(segment) {
			segments[i] = "[^/]+"
		}
	}
	return &schema.Verify{URLMatches: new(strings.Join(segments, "/") + "([?#]|$)")}
}

var signRank = map[string]int{"alert": 1, "status": 1, "dialog": 2, "alertdialog": 2, "heading": 3, "button": 5, "textbox": 5, "text": 6}

// signs returns conditions on what came, surest first, and then on what went. Each was false before the action.
func signs(before, now view, saved schema.Step) (all []*schema.Verify) {
	wording := func(v view) string {
		var b strings.Builder
		for _, line := range v.lines {
			b.WriteString(strings.ToLower(line.Name) + "\n")
		}
		return b.String()
	}
	came := ranked(now.lines, wording(before), saved)
	for _, line := range came[:min(len(came), 3)] {
		if line.Role == "text" || line.Role == "generic" || !line.Interactive && !strings.Contains(line.Role, "dialog") {
			all = append(all, &schema.Verify{TextContains: &line.Name})
		} else {
			all = append(all, &schema.Verify{ElementVisible: new(fmt.Sprintf("role=%s[name=%s]", line.Role, selectors.Quote(line.Name)))})
		}
	}
	if went := ranked(before.lines, wording(now), saved); len(went) > 0 && now.sameDocument(before) {
		all = append(all, &schema.Verify{TextAbsent: &went[0].Name})
	}
	return all
}

// ranked returns the lines, cut to their steady part, whose wording the other view lacks.
func ranked(lines []step.Line, other string, saved schema.Step) (fresh []step.Line) {
	rank := map[string]int{}
	announced := -1
	known := map[string]bool{}
	for name := range strings.SplitSeq(other, "\n") {
		known[name] = true
	}
	for _, line := range lines {
		if line.Depth <= announced {
			announced = -1
		}
		if signRank[line.Role] == 1 {
			announced = line.Depth
		}
		whole := line.Name
		// Most lines are in both views, and cutting one is dear.
		if known[strings.ToLower(whole)] {
			continue
		}
		line.Name, _, _ = strings.Cut(steady(whole), "***")
		if line.Name = strings.TrimSpace(line.Name); len(line.Name) > maxSign {
			line.Name = strings.ToValidUTF8(line.Name[:max(strings.LastIndex(line.Name[:maxSign], " "), maxSign/2)], "")
		}
		typed := saved.Action == schema.ActType || saved.Action == schema.ActFill
		if len(line.Name) < 4 || timeWords.MatchString(line.Name) || line.Role == "option" && typed || strings.Contains(other, strings.ToLower(line.Name)) {
			continue
		}
		r := signRank[line.Role]
		if announced >= 0 || !line.Interactive && outcomeWords.MatchString(line.Name) {
			r = 1
		} else if r == 0 {
			r = 7
		}
		if _, listed := rank[line.Name]; !listed {
			rank[line.Name], fresh = r, append(fresh, line)
		}
	}
	slices.SortStableFunc(fresh, func(a, b step.Line) int { return rank[a.Name] - rank[b.Name] })
	return fresh
}

const maxSign = 60

// outcomeWords mark a message that a page shows without announcing it.
var outcomeWords = regexp.MustCompile(`(?i)\b(success\w*|thank you|(has|have) been|was (saved|sent|added|created|deleted|removed|updated|placed))\b`)

var timeWords = regexp.MustCompile(`(?i)\b(ago|now|today|yesterday|loading|seconds?|minutes?|hours?|morning|afternoon|evening|(mon|tues|wednes|thurs|fri|satur|sun)day)\b`)
