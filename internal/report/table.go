package report

import (
	"strings"

	"github.com/jedib0t/go-pretty/v6/table"
	pretty "github.com/jedib0t/go-pretty/v6/text"

	"webworks/schema"
)

// terminalColumn is the width at which a cell wraps on a terminal.
const terminalColumn = 60

// tables shows the single values in one table, and then each list in its own.
func tables(all []schema.Member, terminal bool) string {
	singles, lists := partition(all)
	var parts []string
	if len(singles) > 0 {
		g := grid{header: []string{"field", "value"}}
		for _, m := range flatten(singles) {
			g.rows = append(g.rows, []string{m.Name, m.Value.String()})
		}
		parts = append(parts, render(g, terminal))
	}
	listed := grids(lists)
	if len(listed) > 1 && aligned(listed) {
		listed = []grid{beside(listed)}
	}
	for _, g := range listed {
		title := ""
		if g.name != "" && len(all) > 1 {
			title = Text(g.name) + "\n"
		}
		parts = append(parts, title+render(g, terminal))
	}
	return strings.Join(parts, "\n")
}

// flatten gives each field of a record a line of its own.
func flatten(all []schema.Member) []schema.Member {
	var flat []schema.Member
	for _, m := range all {
		if len(m.Value.Record) == 0 {
			flat = append(flat, m)
		}
		for _, f := range m.Value.Record {
			flat = append(flat, schema.Member{Name: m.Name + "." + f.Name, Value: f.Value})
		}
	}
	return flat
}

func render(g grid, terminal bool) string {
	t, style := table.NewWriter(), table.StyleDefault
	if terminal {
		style = table.StyleLight
		var columns []table.ColumnConfig
		for i := range g.header {
			columns = append(columns, table.ColumnConfig{Number: i + 1, WidthMax: terminalColumn, WidthMaxEnforcer: pretty.WrapSoft})
		}
		t.SetColumnConfigs(columns)
	}
	style.Format.Header = pretty.FormatDefault // A header is data too, and keeps its case.
	t.SetStyle(style)
	t.AppendHeader(tableRow(g.header))
	for _, row := range g.rows {
		t.AppendRow(tableRow(row))
	}
	return t.Render() + "\n"
}

func tableRow(cells []string) table.Row {
	row := make(table.Row, len(cells))
	for i, cell := range cells {
		row[i] = Text(cell)
	}
	return row
}
