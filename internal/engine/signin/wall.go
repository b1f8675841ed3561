package signin

import (
	"context"
	"fmt"
	"slices"

	"webworks/internal/action"
	"webworks/internal/engine/credentials"
	"webworks/internal/engine/shown"
	"webworks/internal/plan"
	"webworks/internal/step"
	"webworks/schema"
)

var wallNames = map[string]string{
	"password": "a sign-in",
	"code":     "a one-time code",
	"captcha":  "a CAPTCHA",
	"qr":       "a QR code to be scanned",
}

// causedByWalls are the failures that a sign-in page can explain.
var causedByWalls = []schema.Category{
	schema.SelectorNotFound, schema.LayoutDrift, schema.NotActionable,
	schema.VerificationFailed, schema.NavigationFailed, schema.NoResponse,
}

// Describe says what a wall of this kind asks for.
func (s *Signer) Describe(wall string) string {
	return fmt.Sprintf("%s asks for %s", shown.URL(s.Page), wallNames[wall])
}

// UnexpectedWall returns the kind of sign-in page that a unit has met, unless the task is filling it in.
// The failure is the unit's, or nil.
func (s *Signer) UnexpectedWall(ctx context.Context, u plan.Unit, f *step.Failure) string {
	if u.InSetup() || f != nil && (f.Hung || !slices.Contains(causedByWalls, f.Category)) {
		return ""
	}
	wall, _ := shown.Wall(ctx, s.Page) // A page that does not answer is not taken for a wall.
	if wall == "" || s.fillingIn(u, wall) {
		return ""
	}
	return wall
}

// fillingIn reports whether the steps round this one sign in themselves.
func (s *Signer) fillingIn(u plan.Unit, wall string) bool {
	if wall == "captcha" || wall == "qr" {
		return false
	}
	for _, next := range append([]schema.Step{u.Step}, u.Following()...) {
		if givesSecret(next) {
			return true
		}
		if !action.Of(next.Action).Enters {
			break
		}
	}
	// A password that was refused leads back to its form, and one that was taken may lead on to a code.
	typedPassword := func(key string) bool { return s.Progress.Steps[key].Password }
	return wall == "password" && slices.ContainsFunc(s.Progress.SinceAnchor(), typedPassword)
}

func givesSecret(s schema.Step) bool {
	return action.Of(s.Action).TypesText && credentials.InValue(s) || credentials.NamesPassword(s)
}
