package runner

import (
	"fmt"
	"iter"

	"webworks/schema"
)

const (
	setupParent = "setup"
	// startKey stands for the opening of start_url, which is no step of the task.
	startKey = "start_url"
)

// unit is one turn of a step: the step itself, or its turn for one item of an each.
type unit struct {
	key  string
	step schema.Step
	// each, item and prefix are set inside an each; prefix begins the keys of the item's steps.
	each   *schema.Step
	item   schema.Datum
	prefix string
	// opens marks the turn of an each that comes before its items.
	opens bool
	setup bool
}

func setupKey(id string) string { return "setup:" + id }

func (u unit) parent() string {
	switch {
	case u.setup:
		return setupParent
	case u.each != nil:
		return u.each.ID + "[]"
	case u.opens:
		return u.step.ID + "[]"
	}
	return ""
}

// units yields the task's turns in order. The items of an each are known only once the step that
// extracts them has run, so it must be ranged over as the run goes.
func (in *invocation) units() iter.Seq[unit] {
	return func(yield func(unit) bool) {
		for i := range in.task.Steps {
			s := &in.task.Steps[i]
			if s.Action == schema.ActEach && !in.eachUnits(s, yield) {
				return
			}
			if !yield(unit{key: s.ID, step: *s}) {
				return
			}
		}
	}
}

func (in *invocation) eachUnits(each *schema.Step, yield func(unit) bool) bool {
	if !yield(unit{key: each.ID + "[]", step: *each, opens: true}) {
		return false
	}
	if opened := in.log.steps[each.ID+"[]"]; opened == nil || opened.Result.Status != schema.Passed {
		return true
	}
	for prefix, item := range in.items(each) {
		for _, s := range each.Steps {
			if !yield(unit{key: prefix + s.ID, step: s, each: each, item: item, prefix: prefix}) {
				return false
			}
		}
	}
	return true
}

// items yields the items of an each, with the prefix of their steps' keys. Two items of one name stay two.
func (in *invocation) items(each *schema.Step) iter.Seq2[string, schema.Datum] {
	return func(yield func(string, schema.Datum) bool) {
		seen, taken := map[string]int{}, map[string]bool{}
		for i, item := range in.itemsOf(each) {
			name := fmt.Sprint(i)
			if field, has := item.Get(each.Key); has && each.Key != "" {
				name = in.session.masker.Mask(field.String())
			}
			// A numbered name may be another item's own.
			for base := name; taken[name]; name = fmt.Sprint(base, " #", seen[base]+1) {
				seen[base]++
			}
			taken[name] = true
			if !yield(fmt.Sprintf("%s[%s].", each.ID, name), item) {
				return
			}
		}
	}
}

func (in *invocation) itemsOf(each *schema.Step) []schema.Datum {
	source := in.log.steps[each.Over]
	switch {
	case source == nil || source.Data == nil:
		return nil
	case source.Data.List != nil:
		return source.Data.List
	}
	return []schema.Datum{*source.Data}
}

// joinItems returns an each's data: each item's record, joined by what its steps extracted.
func (in *invocation) joinItems(each *schema.Step) schema.Datum {
	records := []schema.Datum{}
	for prefix, item := range in.items(each) {
		record := item
		if record.Record == nil {
			record = schema.Datum{}.With("item", record)
		}
		for _, s := range each.Steps {
			done := in.log.steps[prefix+s.ID]
			switch s.Action {
			case schema.ActDownload:
				record = record.With(s.ID, in.fileOf(unit{step: s, each: each, item: item, prefix: prefix}, done))
			case schema.ActExtract:
				record = join(record, s, done)
			}
		}
		records = append(records, record)
	}
	return schema.Datum{List: records}
}

// fileOf returns where an item's download is, also where it was skipped for being there already.
func (in *invocation) fileOf(u unit, done *stepEntry) schema.Datum {
	if done != nil && done.Result.File != nil {
		return schema.Datum{Text: &done.Result.File.Path}
	}
	if s, err := in.expand(u); err == nil && s.IfExists == "skip" && unreadable(resolve(in.dir(), s.SaveAs)) == "" {
		return schema.Datum{Text: &s.SaveAs}
	}
	return schema.Datum{}
}

// join adds a step's find to an item's record. The fields of a single record become the item's own,
// unless one has a name that is taken.
func join(record schema.Datum, s schema.Step, done *stepEntry) schema.Datum {
	var found schema.Datum
	var fields []schema.Member
	if done != nil && done.Data != nil {
		found = *done.Data
	}
	switch {
	case len(s.Target.Fields) > 0 && len(found.List) == 1 && found.List[0].Record != nil:
		fields = found.List[0].Record
	case len(s.Target.Fields) > 0 && found.List == nil:
		// An item whose step was skipped has the same columns as the others.
		for _, field := range s.Target.Fields {
			fields = append(fields, schema.Member{Name: field.Name})
		}
	default:
		return record.With(s.ID, found)
	}
	for _, field := range fields {
		if _, taken := record.Get(field.Name); taken {
			field.Name = s.ID + "." + field.Name
		}
		record = record.With(field.Name, field.Value)
	}
	return record
}

// nextUnit returns the first turn that has not ended.
func (in *invocation) nextUnit() (unit, bool) {
	for u := range in.units() {
		if in.log.steps[u.key] == nil {
			return u, true
		}
	}
	return unit{}, false
}

// following returns the steps that come after a unit's in its own list.
func (in *invocation) following(u unit) []schema.Step {
	list := in.task.Steps
	if u.setup {
		list = in.task.Setup
	} else if u.each != nil {
		list = u.each.Steps
	}
	// Steps run in order, so the search goes on from the last one found.
	for n := range list {
		if i := (in.cursor + n) % len(list); list[i].ID == u.step.ID {
			in.cursor = i
			return list[i+1:]
		}
	}
	return nil
}
