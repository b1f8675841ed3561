package runner

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"webworks/internal/secret"
	"webworks/internal/step"
	"webworks/schema"
)

var (
	errNotYet = errors.New("it is not known before the run")
	// passwordName marks a variable or a field as a password before the page can say so.
	passwordName = regexp.MustCompile(`(?i)pass(word|wort|wd|phrase)|\bpwd?\b`)
)

// missingSecret is an ${ask:…} that has not been answered.
type missingSecret struct{ name string }

func (m missingSecret) Error() string { return "${ask:" + m.name + "} has not been given" }

func secretNames(task *schema.Task) (names []string) {
	for _, ref := range task.Refs() {
		if (ref.Kind == "env" || ref.Kind == "totp") && !slices.Contains(names, ref.Name) {
			names = append(names, ref.Name)
		}
	}
	return names
}

func (r Request) variable(name string) (string, bool) {
	if value, given := r.Vars[name]; given {
		return value, true
	}
	value, set := r.Task.Vars[name]
	return value, set
}

// Variable is the schema.Lookup of what is known before a run: it fails for all but a variable that is set.
func (r Request) Variable(ref schema.Ref) (string, error) {
	if value, set := r.variable(ref.Name); set && ref.Kind == "var" {
		return value, nil
	}
	return "", errNotYet
}

// lookUp returns what fills in the references of a unit's texts.
func (in *invocation) lookUp(u unit) schema.Lookup {
	s := in.session
	return func(ref schema.Ref) (string, error) {
		switch ref.Kind {
		case "env":
			return s.secrets[ref.Name], nil
		case "totp":
			code, err := secret.TOTP(s.secrets[ref.Name], time.Now())
			s.masker.Add("code of "+ref.Name, code)
			return code, err
		case "ask":
			if answer, given := s.asked[ref.Name]; given {
				return answer, nil
			}
			return "", missingSecret{ref.Name}
		case "data", "item":
			return in.lookUpData(u, ref)
		}
		return in.request.Variable(ref)
	}
}

func (in *invocation) lookUpData(u unit, ref schema.Ref) (string, error) {
	data, name := schema.Datum{Record: []schema.Member{{Name: "item", Value: u.item}}}, strings.TrimSuffix("item."+ref.Name, ".")
	if ref.Kind == "data" {
		data, name = in.dataFor(u), ref.Name
	}
	d, err := data.Lookup(name)
	if err == nil && d.Text == nil && d.List == nil && d.Record == nil {
		err = errors.New("the page had no such field")
	}
	if err != nil {
		return "", fmt.Errorf("%s has no value: %w", ref, err)
	}
	return d.String(), nil
}

// dataFor returns the extractions that a unit can refer to: the run's, and its own item's.
func (in *invocation) dataFor(u unit) schema.Datum {
	var data schema.Datum
	add := func(steps []schema.Step, keyOf func(id string) string) {
		for _, s := range steps {
			if e := in.log.steps[keyOf(s.ID)]; e != nil && e.Data != nil {
				data.Record = append(data.Record, schema.Member{Name: s.ID, Value: *e.Data})
			}
		}
	}
	if u.each != nil {
		add(u.each.Steps, func(id string) string { return u.prefix + id })
	}
	add(in.task.Steps, func(id string) string { return id })
	add(in.task.Setup, setupKey)
	return data
}

// expand fills in a unit's step, and resolves its address against the page.
func (in *invocation) expand(u unit) (schema.Step, error) {
	s, err := u.step.Expand(in.lookUp(u))
	if err == nil {
		err = in.settleFiles(u, &s)
	}
	if err != nil || s.Target.URL == "" || s.Action != schema.ActNavigate && s.Action != schema.ActDownload {
		return s, err
	}
	address, err := url.Parse(strings.TrimSpace(s.Target.URL))
	if err != nil {
		return s, nil // The browser is more forgiving, and has the last word.
	}
	base, err := url.Parse(in.session.url())
	if err != nil || base.Opaque != "" || base.Scheme == "" {
		base, err = url.Parse(in.task.StartURL)
	}
	if err == nil && !address.IsAbs() {
		s.Target.URL = base.ResolveReference(address).String()
	}
	// An address that a page supplied must not open this machine's files, or run as a script.
	fromPage := slices.ContainsFunc(u.step.Refs(), func(r schema.Ref) bool { return r.Kind == "data" || r.Kind == "item" })
	web := slices.Contains([]string{"", "http", "https"}, address.Scheme) || strings.HasPrefix(u.step.Target.URL, address.Scheme+":")
	if address.Scheme == "javascript" || fromPage && !web {
		return s, fmt.Errorf("%s is no web address, and was not opened", s.Target.URL)
	}
	return s, nil
}

func holdsSecret(s schema.Step) bool {
	return slices.ContainsFunc(s.Refs(), func(r schema.Ref) bool {
		return (r.Kind == "env" || r.Kind == "totp" || r.Kind == "ask") && strings.HasPrefix(r.Path, "value")
	})
}

func typesText(s schema.Step) bool {
	return s.Action == schema.ActType || s.Action == schema.ActFill || s.Action == schema.ActSearch
}

func looksLikePassword(s schema.Step) bool {
	return typesText(s) && slices.ContainsFunc(s.Target.Selectors, passwordName.MatchString)
}

// learnSecrets tells the masker all that is known before the browser starts. typed says which steps
// have turned out to fill a password field.
func (in *invocation) learnSecrets(typed map[string]bool) {
	s := in.session
	maps.Copy(s.secrets, in.request.Secrets)
	for _, name := range slices.Sorted(maps.Keys(s.secrets)) {
		s.masker.Add(name, s.secrets[name])
	}
	for _, one := range in.task.AllSteps() {
		s.masker.KeepKeys(one.ID)
		for _, field := range one.Target.Fields {
			s.masker.KeepKeys(field.Name)
		}
		if typed[one.ID] {
			if value, err := schema.Expand(one.Value.Text(), in.request.Variable); err == nil {
				s.masker.Add(step.PasswordName(one.ID), value)
			}
		}
	}
	for name, value := range in.request.Vars {
		if passwordName.MatchString(name) {
			s.masker.Add("variable "+name, value)
		}
	}
	if auth := in.task.Session.HTTPAuth; auth != nil && !strings.Contains(auth.Password, "${") {
		s.masker.Add("password of http_auth", auth.Password)
	}
}

// hashOf identifies a value without keeping it.
func hashOf(value any) string {
	data, _ := json.Marshal(value) // Only plain data is hashed.
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:8])
}

// stepHash changes with what a step does, its variables included, and not with its notes or its patience.
func (in *invocation) stepHash(s schema.Step) string {
	s.Notes, s.TimeoutMS, s.Steps = "", 0, nil
	var values []string
	for _, ref := range s.Refs() {
		if value, err := in.request.Variable(ref); err == nil && !passwordName.MatchString(ref.Name) {
			values = append(values, value)
		}
	}
	return hashOf([]any{s, values})
}

// taskPrefix begins the key of each of a task's runs. Any id makes a safe file name.
func taskPrefix(taskID string) string {
	readable := strings.Map(func(r rune) rune {
		if r >= 'a' && r <= 'z' || r >= '0' && r <= '9' {
			return r
		}
		return '_'
	}, strings.ToLower(taskID))
	return readable[:min(len(readable), 40)] + "-" + hashOf(taskID)[:10] + "-"
}

// ownKey names the checkpoint of the request's task and variables.
func (r Request) ownKey() string {
	vars := map[string]string{}
	for name, value := range r.Vars {
		if preset, has := r.Task.Vars[name]; (!has || preset != value) && !passwordName.MatchString(name) {
			vars[name] = value
		}
	}
	return taskPrefix(r.Task.TaskID) + hashOf(vars)
}
