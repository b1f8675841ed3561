package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"webworks/schema"
)

// shortText is the most characters of a quoted text on a line that has several.
const shortText = 80

// claims says what a passed check shows. A %s stands for the expected text, or else the observed.
var claims = map[string]string{
	"url_contains":    "the URL contains %s",
	"url_equals":      "the URL is %s",
	"url_matches":     "the URL matches %s",
	"title_contains":  "the title contains %s",
	"text_contains":   "the page shows %s",
	"text_absent":     "the page does not show %s",
	"element_visible": "%s is visible",
	"element_hidden":  "%s is hidden",
	"element_present": "%s is present",
	"element_value":   "the value is %s",
	"element_text":    "the text is %s",
	"element_checked": "the checked state is %s",
	"element_enabled": "the enabled state is %s",
	"attribute":       "the attribute is as expected",
	"element_count":   "the number of matches is as expected",
	"min_results":     "there are enough results",
	"download":        "the download is as expected",
	"response":        "the expected response arrived",
	"not":             "the negated condition does not hold",
	"document":        "the document arrived",
	"delivered":       "the input was delivered",
	"response_seen":   "the page responded",
	"value":           "the field holds %s",
	"selected":        "%s is selected",
	"checked":         "the checked state is %s",
	"focused":         "the element has the focus",
	"hovered":         "the pointer is over the element",
	"position":        "the position is as expected",
	"extracted":       "the data was extracted",
	"file":            "the file is complete",
	"files":           "the input holds %s",
	"key":             "the key was delivered",
	"url":             "the URL is %s",
	"target":          "the target was found",
	"dialog":          "the dialog was answered",
	"pause":           "the pause ended",
	"caller":          "the caller says that it was done",
}

// unquoted are the checks of a boolean, or of a selector, which has quotes of its own.
var unquoted = []string{"element_visible", "element_hidden", "element_present", "element_checked", "element_enabled", "checked"}

// describe puts one check into a clause.
func describe(e schema.Evidence, limit int) string {
	claim, known := claims[e.Check]
	switch {
	case !e.Passed:
		return e.Check + " failed" + comparison(e, limit)
	case !known:
		return e.Check + " holds"
	}
	subject := cmp.Or(e.Expected, e.Observed)
	if slices.Contains(unquoted, e.Check) {
		return fmt.Sprintf(claim, cut(subject, limit))
	}
	return strings.Replace(claim, "%s", quote(subject, limit), 1)
}

// terse is describe without grammar.
func terse(e schema.Evidence, limit int) string {
	if e.Passed {
		return e.Check + " ok"
	}
	return describe(e, limit)
}

func comparison(e schema.Evidence, limit int) string {
	var parts []string
	if e.Expected != "" {
		parts = append(parts, "expected "+quote(e.Expected, limit))
	}
	if e.Observed != "" {
		parts = append(parts, "observed "+quote(e.Observed, limit))
	}
	if parts == nil {
		return ""
	}
	return " (" + strings.Join(parts, ", ") + ")"
}

func quote(s string, limit int) string { return `"` + cut(s, limit) + `"` }

func failures(evidence []schema.Evidence) string {
	var parts []string
	for _, e := range evidence {
		if !e.Passed {
			parts = append(parts, describe(e, shortText))
		}
	}
	return strings.Join(parts, "; ")
}

// detail says why a step did not pass, or which file it left.
func detail(s schema.StepResult) string {
	switch {
	case s.Status == schema.Failed:
		return cmp.Or(s.Message, failures(s.Evidence), string(s.Category))
	case s.Status == schema.Skipped:
		return cmp.Or(s.Message, "skipped")
	case s.Status == schema.Pending:
		return cmp.Or(s.Message, "not run")
	case s.File != nil:
		return fmt.Sprintf("%s (%s)", s.File.Path, count(int(s.File.Size), "byte"))
	}
	return ""
}

func criterionDetail(c schema.CriterionResult) string {
	switch c.Status {
	case schema.Passed:
		return ""
	case schema.Failed:
		return cmp.Or(failures(c.Evidence), "failed")
	}
	return "not checked"
}
