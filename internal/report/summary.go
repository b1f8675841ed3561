package report

import (
	"fmt"
	"strings"

	"webworks/schema"
)

// summary shows a result to a person. On a terminal, long lists are cut.
func summary(names []string, r *schema.Result, terminal bool) string {
	var p page
	p.headline(r)
	for _, s := range r.Steps {
		if s.Status == schema.Failed || s.File != nil {
			p.item(s.Status, s.ID, detail(s))
		}
	}
	p.criteria(r.Criteria)
	if len(names) == 0 {
		p.labelled("Final URL", r.FinalURL)
	}
	for _, u := range r.Pages {
		p.explored(u)
	}
	p.data(members(names, r), terminal)
	p.labelled("Screenshot", r.Screenshot)
	p.labelled("DOM snapshot", r.DOMSnapshot)
	p.labelled("Bundle", r.Bundle)
	p.warnings(r.Warnings)
	if r.Blocker != nil {
		p.line("")
		p.blocker(r.Blocker)
	}
	return p.String()
}

// checklist shows every step and criterion with a box.
func checklist(names []string, r *schema.Result, terminal bool) string {
	var p page
	p.headline(r)
	for _, s := range r.Steps {
		p.item(s.Status, fmt.Sprintf("%s (%s)", s.ID, s.Action), detail(s))
	}
	p.criteria(r.Criteria)
	p.data(members(names, r), terminal)
	p.warnings(r.Warnings)
	return p.String()
}

func (p *page) headline(r *schema.Result) {
	headline := string(r.Outcome)
	if r.TaskID != "" {
		headline += ": " + r.TaskID
	}
	if n := tally(r.Steps); len(r.Steps) > 0 {
		headline += fmt.Sprintf(", %d of %s passed", n[schema.Passed], count(len(r.Steps), "step"))
		for _, status := range []schema.Status{schema.Failed, schema.Skipped, schema.Pending} {
			if n[status] > 0 {
				headline += fmt.Sprintf(", %d %s", n[status], status)
			}
		}
	}
	p.line("%s", headline)
	p.labelled("Error", r.Error)
	for _, problem := range r.Problems {
		p.line("%s", problem.String())
	}
}

func (p *page) labelled(label, value string) {
	if value != "" {
		p.line("%s: %s", label, value)
	}
}

func (p *page) item(status schema.Status, name, why string) {
	box := " "
	if status == schema.Passed {
		box = "x"
	}
	if status == schema.Failed {
		why = "FAILED: " + why
	}
	if why != "" {
		name += ": " + why
	}
	p.line("- [%s] %s", box, name)
}

func (p *page) criteria(all []schema.CriterionResult) {
	if len(all) > 0 {
		p.line("Criteria:")
	}
	for _, c := range all {
		p.item(c.Status, c.Text, criterionDetail(c))
	}
}

func (p *page) warnings(all []string) {
	for _, warning := range all {
		p.labelled("Warning", warning)
	}
}

func (p *page) explored(u schema.Understanding) {
	p.line("Page: %s at %s (%s)", quote(u.Title, longText), u.URL, u.PageType)
	p.offers(u)
}

func (p *page) offers(u schema.Understanding) {
	for _, part := range []struct {
		name  string
		items []string
	}{{"headings", u.Headings}, {"nav", u.Nav}, {"actions", u.Actions}, {"fields", u.Fields}} {
		listed := strings.Join(part.items, ", ")
		if n := u.More[part.name]; n > 0 {
			listed += fmt.Sprintf(" and %d more", n)
		}
		p.labelled("  "+part.name, listed)
	}
}

// data is indented, so that a page's text cannot pass for a line of ours.
func (p *page) data(all []schema.Member, terminal bool) {
	if len(all) > 0 {
		p.line("Data:")
	}
	for _, m := range all {
		items := m.Value.List
		if items == nil {
			p.line("  %s: %s", m.Name, inline(m.Value))
			continue
		}
		p.line("  %s: %s", m.Name, count(len(items), "item"))
		if terminal {
			items = items[:min(len(items), longList)]
		}
		for _, item := range items {
			p.line("    - %s", inline(item))
		}
		p.more("    ", len(m.Value.List)-len(items))
	}
}

func inline(d schema.Datum) string {
	if isNull(d) {
		return "null"
	}
	if len(d.Record) == 0 {
		return d.String()
	}
	var parts []string
	for _, m := range d.Record {
		parts = append(parts, m.Name+": "+inline(m.Value))
	}
	return strings.Join(parts, "; ")
}
