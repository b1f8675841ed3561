package plan

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"webworks/internal/action"
	"webworks/schema"
)

// Values are what a plan takes from outside the task and its progress.
type Values struct {
	// Variable fills in ${var:…}, and Secret ${env:…}, ${totp:…} and ${ask:…}.
	Variable, Secret schema.Lookup
	// Mask keeps secrets out of keys.
	Mask func(string) string
	// Start is when the run began, which expressions take for now.
	Start time.Time
	// HasFile reports whether a save_as names a file that can be read.
	HasFile func(path string) bool
}

// fromPage reports whether a reference stands for text that a page supplied.
func fromPage(ref schema.Ref) bool { return ref.Kind == "data" || ref.Kind == "item" }

// Lookup returns what fills in the references of a unit's texts.
func (p *Plan) Lookup(u Unit) schema.Lookup { return p.lookup(u, p.values.Secret) }

func (p *Plan) lookup(u Unit, secrets schema.Lookup) schema.Lookup {
	return func(ref schema.Ref) (string, error) {
		d, err := p.value(u, ref, secrets)
		switch isNull := d.Text == nil && d.List == nil && d.Record == nil; {
		case err != nil:
			return "", err
		case isNull && ref.Kind == "expr":
			return "", errNull
		case isNull:
			return "", fmt.Errorf("%s has no value: the page had no such field", ref)
		case ref.InQuery && p.versionAt(u) >= "1.3":
			return strings.ReplaceAll(url.QueryEscape(d.String()), "+", "%20"), nil
		}
		return d.String(), nil
	}
}

// versionAt returns the version of the file that a unit's step is written in.
func (p *Plan) versionAt(u Unit) string {
	if call := u.scope.call(); call != nil {
		return cmp.Or(call.container.Step.Version, p.version)
	}
	return p.version
}

// Value returns what a reference stands for, with its type.
func (p *Plan) Value(u Unit, ref schema.Ref) (schema.Datum, error) {
	return p.value(u, ref, p.values.Secret)
}

func (p *Plan) value(u Unit, ref schema.Ref, secrets schema.Lookup) (d schema.Datum, err error) {
	var text string
	switch ref.Kind {
	case "expr":
		d, _, err = p.evaluate(u, ref.Name, nil)
		return d, err
	case "data":
		return valueAt(p.dataFor(u), ref.Name, ref)
	case "item":
		return valueAt(schema.Datum{}.With("item", u.item()), strings.TrimSuffix("item."+ref.Name, "."), ref)
	case "var":
		text, err = p.variable(u, ref, secrets)
	default:
		text, err = secrets(ref)
	}
	return schema.Datum{Text: &text}, err
}

// variable returns the value that the innermost call has given, as that call sees it, or else the run's.
func (p *Plan) variable(u Unit, ref schema.Ref, secrets schema.Lookup) (string, error) {
	for call := u.scope.call(); call != nil; call = call.container.scope.call() {
		if written, given := call.container.Step.Vars[ref.Name]; given {
			return schema.Expand(written, p.lookup(*call.container, secrets))
		}
	}
	return p.values.Variable(ref)
}

func valueAt(data schema.Datum, path string, ref schema.Ref) (schema.Datum, error) {
	d, err := data.Lookup(path)
	if err != nil {
		return d, fmt.Errorf("%s has no value: %w", ref, err)
	}
	return d, nil
}

// item returns the item of the innermost each.
func (u Unit) item() schema.Datum {
	for s := range u.scopes() {
		if s.item != nil {
			return s.item.value
		}
	}
	return schema.Datum{}
}

// dataFor returns, by step id, the data that a unit can refer to: that of its own rounds, and of its file.
func (p *Plan) dataFor(u Unit) (data schema.Datum) {
	// The look before a round of a repeat sees what the last one found.
	if u.Role == Begin && u.Step.Action == schema.ActRepeat && u.scope.round > 0 {
		data.Record = p.dataIn(p.round(*u.scope.container, u.scope.round-1))
	}
	for s := range u.scopes() {
		if s != p.task && s != p.setup {
			data.Record = append(data.Record, p.dataIn(s)...)
		}
		if s == u.scope.call() {
			return data
		}
	}
	data.Record = slices.Concat(data.Record, p.dataIn(p.task), p.dataIn(p.setup))
	return data
}

func (p *Plan) dataIn(s *scope) (members []schema.Member) {
	for u := range p.ownUnits(s) {
		if done := p.progress.Ended(u.Path()); done != nil && done.Data != nil {
			members = append(members, schema.Member{Name: s.localID(u.Step.ID), Value: *done.Data})
		}
	}
	return members
}

// own returns the part of a unit's step that is the unit's to fill in. The look before a round is its If.
func (u Unit) own() schema.Step {
	s := u.Step
	bare := schema.Step{ID: s.ID, Action: s.Action, Target: s.Target, TimeoutMS: s.TimeoutMS}
	switch {
	case u.Role == Enter:
		bare.If = s.If
	case u.Role == Begin:
		bare.If = cmp.Or(s.While, s.Until)
	case u.Role == Leave:
		bare.Verify = s.Verify
	case u.Role == End:
	case s.Action == schema.ActCompute || s.Action == schema.ActEvaluate:
		// Their references keep their types, and do not become part of a text.
		s.Value = nil
		return s
	default:
		return s
	}
	return bare
}

// Expand fills in a unit's step. A relative address resolves against the first of bases that can serve as one.
func (p *Plan) Expand(u Unit, bases ...string) (schema.Step, error) {
	s, err := u.own().Expand(p.Lookup(u))
	if err != nil {
		return s, err
	}
	traits := action.Of(s.Action)
	err = errors.Join(p.bind(u, s.If, false), p.bind(u, s.RefusedIf, false), p.bind(u, s.Verify, traits.GivesData))
	if err == nil && s.Action == schema.ActEvaluate {
		s.Value, err = p.script(u)
	}
	if err == nil {
		s.SaveAs, err = p.saveAs(u)
	}
	if err == nil && s.Target.URL != "" && traits.OpensURL {
		s.Target.URL, err = resolveAddress(u.Step, s.Target.URL, bases)
	}
	return s, err
}

// ExpandVerify fills in a condition, which may be nil, as a unit sees it.
func (p *Plan) ExpandVerify(u Unit, v *schema.Verify) (*schema.Verify, error) {
	v, err := v.Expand(p.Lookup(u))
	if err != nil {
		return nil, err
	}
	return v, p.bind(u, v, false)
}

// ExpandLookup fills in the lookup of a unit that has one, as Expand does a step that opens its address.
func (p *Plan) ExpandLookup(u Unit, bases ...string) (*schema.EffectLookup, error) {
	l := *u.Step.Lookup
	u.Step = schema.Step{Action: schema.ActNavigate, Target: schema.Target{URL: l.URL}, Verify: l.Verify}
	filled, err := p.Expand(u, bases...)
	l.URL, l.Verify = filled.Target.URL, filled.Verify
	return &l, err
}

func resolveAddress(written schema.Step, filled string, bases []string) (string, error) {
	address, err := url.Parse(strings.TrimSpace(filled))
	if err != nil {
		return filled, nil //nolint:nilerr // The browser is more forgiving, and has the last word.
	}
	// An address that a page supplied must not open this machine's files, or run as a script.
	allowed := slices.Contains([]string{"", "http", "https"}, address.Scheme) ||
		strings.HasPrefix(written.Target.URL, address.Scheme+":") || !slices.ContainsFunc(written.Refs(), fromPage)
	if address.Scheme == "javascript" || !allowed {
		return filled, fmt.Errorf("%s is not a web address, and was not opened", filled)
	}
	for _, text := range bases {
		if base, err := url.Parse(text); err == nil && base.IsAbs() && base.Opaque == "" && !address.IsAbs() {
			return base.ResolveReference(address).String(), nil
		}
	}
	return filled, nil
}

// saveAs fills in a unit's save_as, in which page text cannot choose the folder.
func (p *Plan) saveAs(u Unit) (string, error) {
	return schema.Expand(u.Step.SaveAs, func(ref schema.Ref) (string, error) {
		text, err := p.Lookup(u)(ref)
		switch {
		case err != nil || !slices.ContainsFunc(u.Step.RefsIn(ref.String()), fromPage):
			return text, err
		case text == "":
			return "", errors.New("it is empty, and names no file")
		}
		return asFileName(text), nil
	})
}

// asFileName escapes what would make a text more than one name. Two texts never get the same one.
func asFileName(text string) string {
	var name strings.Builder
	for i, c := range []byte(text) {
		if c < ' ' || c == '/' || c == '\\' || c == '%' || c == '.' && i == 0 {
			fmt.Fprintf(&name, "%%%02X", c)
		} else {
			name.WriteByte(c)
		}
	}
	return name.String()
}
