package plan

import (
	"fmt"
	"slices"
	"strconv"

	"webworks/internal/action"
	"webworks/internal/journal"
	"webworks/schema"
)

// each has a round for each item that an earlier step has extracted.
type each struct{}

// item is one item of an each. Its name is part of the keys of its round.
type item struct {
	name  string
	value schema.Datum
	// onceKey identifies the item in the record of done items. Unlike the name, it is equal for two items with one key.
	onceKey string
}

// enter says why there is nothing to do, if there is not. It returns a list that was computed, to be kept.
func (each) enter(p *Plan, enter Unit) (skips string, computed *schema.Datum, err error) {
	s := enter.Step
	delete(p.items, enter.Key)
	list, has := p.dataFor(enter).Get(s.Over)
	if _, sole := schema.SoleRef(s.Over); sole {
		list, err = p.typed(enter, s.Over)
		if err == nil && list.List == nil {
			err = fmt.Errorf("%s gives %.80q, which is not a list", s.Over, p.values.Mask(list.String()))
		}
		computed = &list
	} else if !has {
		return fmt.Sprintf("step %s extracted nothing", s.Over), nil, nil
	}
	for i, value := range listOf(list) {
		if s.Once && err == nil && keyOf(value, s) == "" {
			err = fmt.Errorf("item %d has no key, which \"once\" needs; set \"key\" to a field that every item has", i)
		}
	}
	return "", computed, err
}

func (each) round(p *Plan, enter Unit, n int) *scope {
	s := enter.Step
	items, known := p.items[enter.Key]
	if !known {
		list, _ := p.dataFor(enter).Get(s.Over)
		if computed := p.progress.Ended(enter.Key).Data; computed != nil {
			list = *computed
		}
		items = nameItems(listOf(list), s, p.values.Mask)
		p.items[enter.Key] = items
	}
	if n >= len(items) {
		return nil
	}
	edges := s.Once || s.OnError == schema.Continue
	return &scope{steps: s.Steps, prefix: roundPrefix(enter, items[n].name), item: &items[n], begins: edges, ends: edges}
}

func listOf(d schema.Datum) []schema.Datum {
	if d.List != nil || d.Text == nil && d.Record == nil {
		return d.List
	}
	return []schema.Datum{d}
}

// keyOf returns an item's key field. With once, a plain text is its own key.
func keyOf(value schema.Datum, each schema.Step) string {
	if each.Once && value.Text != nil {
		return *value.Text
	}
	field, _ := value.Get(each.Key)
	return field.String()
}

// nameItems names each item by its key field, or else by its place. Two items of one name stay two.
func nameItems(values []schema.Datum, each schema.Step, mask func(string) string) []item {
	items, twins, taken := make([]item, len(values)), map[string]int{}, map[string]bool{}
	for i, value := range values {
		name := strconv.Itoa(i)
		if _, has := value.Get(each.Key); has && each.Key != "" || each.Once {
			name = mask(keyOf(value, each))
		}
		items[i].value = value
		if each.Once {
			items[i].onceKey = name
		}
		// A numbered name may be another item's own.
		for base := name; taken[name]; name = fmt.Sprint(base, " #", twins[base]+1) {
			twins[base]++
		}
		taken[name], items[i].name = true, name
	}
	return items
}

// data has each item's record, joined by what its steps extracted and downloaded, and by its error.
func (each) data(p *Plan, enter Unit) schema.Datum {
	records := []schema.Datum{}
	for round := range p.rounds(enter) {
		record := round.item.value
		if record.Record == nil {
			record = schema.Datum{}.With("item", record)
		}
		record = p.joinAll(record, round)
		if end := p.ending(round); end != nil && end.Result.Status == schema.Failed {
			record = record.With("error", schema.Datum{Text: &end.Result.Message})
		}
		records = append(records, record)
	}
	return schema.Datum{List: records}
}

// joinAll adds to a record the data and the files of a round's steps.
func (p *Plan) joinAll(record schema.Datum, round *scope) schema.Datum {
	for u := range p.ownUnits(round) {
		s, done := u.Step, p.progress.Ended(u.Path())
		s.ID = round.localID(s.ID)
		switch {
		case s.Action == schema.ActDownload || s.Action == schema.ActPDF:
			record = record.With(s.ID, p.fileOf(u, done))
		case done != nil && done.Data != nil && visited(s.ID, round.steps):
			record = record.With(s.ID, *done.Data)
		case action.Of(s.Action).GivesData:
			record = join(record, s, done)
		}
	}
	return record
}

// visited reports whether an each among the steps goes over a step's data, which is then a list however short.
func visited(id string, steps []schema.Step) bool {
	reads := func(ref schema.Ref) bool { return ref.Kind == "data" && ref.Name == id }
	return slices.ContainsFunc(steps, func(s schema.Step) bool {
		return s.Over == id || slices.ContainsFunc(s.RefsIn(s.Over), reads) || visited(id, s.Steps) || visited(id, s.Else)
	})
}

// fileOf returns where an item's download is, also where it was skipped for being there already.
func (p *Plan) fileOf(u Unit, done *journal.Step) schema.Datum {
	if done != nil && done.Result.File != nil {
		return schema.Datum{Text: &done.Result.File.Path}
	}
	if path, err := p.saveAs(u); err == nil && u.Step.IfExists == "skip" && p.values.HasFile(path) {
		return schema.Datum{Text: &path}
	}
	return schema.Datum{}
}

// join adds a step's data to an item's record. The fields of a single record become the item's own,
// unless one has a name that is taken.
func join(record schema.Datum, s schema.Step, done *journal.Step) schema.Datum {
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
