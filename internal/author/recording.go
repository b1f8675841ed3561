package author

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"webworks/internal/action"
	"webworks/schema"
)

// Recording is the actions that have passed, as the steps of a task. The zero value is empty.
type Recording struct {
	// Vars are the task's defaults, and Viewport, if set, the size at which it is to run.
	Vars     map[string]string
	Viewport *schema.Viewport

	steps []schema.Step
	// setup is how many of the steps sign in.
	setup int
	// sideEffects are the ids of the steps that had one.
	sideEffects []string
	// passwords are those that were typed as plain text.
	passwords []string
	// placeAlone are the ids of the steps whose target has nothing but its place.
	placeAlone []string
	omitted    []omission
}

// omission is an action that reached the page and did not pass.
type omission struct {
	identity, what string
	// after is how many steps came before it.
	after int
}

// Taken is how an action went.
type Taken struct {
	Result schema.StepResult
	Data   *schema.Datum
	// Password says that the step's value went into a password field.
	Password bool
	// After is the page that the action left.
	After View
}

// Len returns how many steps there are.
func (r *Recording) Len() int { return len(r.steps) }

// SideEffects returns the ids of the steps that had a side effect.
func (r *Recording) SideEffects() []string { return r.sideEffects }

// Add keeps an action as a step, unless it did not pass or only showed the page to the caller.
func (r *Recording) Add(ctx context.Context, p Page, a *Prepared, taken Taken) error {
	traits := action.Of(a.given.Action)
	if taken.Result.Status != schema.Passed || traits.OnlyLooks && traits.GivesFile && a.given.SaveAs == "" {
		return nil
	}
	// The action may have waited for its target.
	if !a.found && taken.After.SameDocument(a.before) {
		if err := p.findTarget(ctx, a); err != nil {
			return err
		}
	}
	saved := a.step
	if taken.Password && len(saved.Refs()) == 0 {
		saved.Value = schema.Value{r.PasswordReference(saved.Value.Text())}
	}
	if saved.ID == "" || r.hasStep(saved.ID) {
		saved.ID = r.newID(saved.Action, p.Masker.Mask(cmp.Or(a.name, saved.Target.Key)))
	}
	if saved.Verify == nil {
		var err error
		if saved.Verify, err = p.drawVerify(ctx, saved, a.before, taken); err != nil {
			return err
		}
	}
	if taken.Result.SideEffect != "" {
		r.sideEffects = append(r.sideEffects, saved.ID)
	}
	if a.placeAlone {
		r.placeAlone = append(r.placeAlone, saved.ID)
	}
	if r.lastOmitted(a) {
		r.omitted = r.omitted[:len(r.omitted)-1]
	}
	r.steps = append(r.steps, saved)
	return nil
}

// Keep adds a step that is complete but for its id, which it takes from the name of the step's target.
func (r *Recording) Keep(s schema.Step, name string, placeAlone bool) (id string) {
	s.ID = r.newID(s.Action, name)
	if s.SideEffect != "" {
		r.sideEffects = append(r.sideEffects, s.ID)
	}
	if placeAlone {
		r.placeAlone = append(r.placeAlone, s.ID)
	}
	r.steps = append(r.steps, s)
	return s.ID
}

// EndSetup makes the steps so far the task's setup.
func (r *Recording) EndSetup() { r.setup = len(r.steps) }

// Omit notes an action that reached the page and did not pass. It is not saved as a step, but later ones may depend on it.
func (r *Recording) Omit(p Page, a *Prepared) {
	if action.Of(a.given.Action).OnlyLooks || r.lastOmitted(a) {
		return
	}
	what := string(a.given.Action)
	if name := cmp.Or(a.name, strings.Join(a.given.Target.Selectors, " "), a.given.Target.URL); name != "" {
		what += fmt.Sprintf(" %q", p.Masker.Mask(name))
	}
	r.omitted = append(r.omitted, omission{identity(a.given), what, len(r.steps)})
}

// lastOmitted reports whether the action is the last that was omitted, and no step has come since.
func (r *Recording) lastOmitted(a *Prepared) bool {
	if len(r.omitted) == 0 {
		return false
	}
	last := r.omitted[len(r.omitted)-1]
	return last.identity == identity(a.given) && last.after == len(r.steps)
}

// warnings say where the steps may not do what the actions did.
func (r *Recording) warnings() (all []string) {
	for _, o := range r.omitted {
		place := "before the first step"
		if o.after > 0 {
			place = "after step " + r.steps[o.after-1].ID
		}
		all = append(all, fmt.Sprintf("%s reached the page %s, but did not pass and is left out; "+
			"if later steps need it, add it with a verify", o.what, place))
	}
	for _, id := range r.placeAlone {
		all = append(all, fmt.Sprintf("step %s: only its place tells the target from others, "+
			"so it may come to mean another element; write a selector for it", id))
	}
	return all
}

// PasswordReference returns the variable that stands for a typed password; the same one gets the same name.
func (r *Recording) PasswordReference(password string) string {
	if !slices.Contains(r.passwords, password) {
		r.passwords = append(r.passwords, password)
	}
	if i := slices.Index(r.passwords, password); i > 0 {
		return fmt.Sprintf("${env:PASSWORD_%d}", i+1)
	}
	return "${env:PASSWORD}"
}

func (r *Recording) hasStep(id string) bool {
	return slices.ContainsFunc(r.steps, func(other schema.Step) bool { return other.ID == id })
}

var notInID = regexp.MustCompile(`[^\pL\pN]+`)

func (r *Recording) newID(does schema.Action, name string) string {
	words := strings.Fields(notInID.ReplaceAllString(strings.ToLower(steady(name)), " "))
	base := strings.Join(append([]string{string(does)}, words[:min(len(words), 4)]...), "-")
	id := base
	for n := 2; r.hasStep(id); n++ {
		id = fmt.Sprint(base, "-", n)
	}
	return id
}
