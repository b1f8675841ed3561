package access

import (
	"fmt"
	"slices"
	"strings"
	"time"
	_ "time/tzdata" // A container may have no time zones of its own.
	"unicode"

	"golang.org/x/text/language"

	"webworks/internal/browser"
	"webworks/schema"
)

// emulation reads what sites are to learn of the user. A browser would pass over a value that it does not know.
func (s Sources) emulation(e *browser.Emulation) (problems []schema.Problem) {
	session := s.Task.Session
	e.Timezone, e.UserAgent, e.Permissions = session.Timezone, session.UserAgent, s.permissions()
	if place := session.Geolocation; place != nil {
		e.Located, e.Latitude, e.Longitude = true, place.Latitude, place.Longitude
		if !strings.Contains(e.Permissions, "geolocation") {
			s.Warn(`no site gets session.geolocation, since session.permissions lacks "geolocation"`)
		}
	}
	wrong := func(field, format, value string) {
		problems = append(problems, s.problem("session."+field, fmt.Sprintf(format, value))...)
	}
	if tag, err := language.Raw.Parse(session.Locale); err == nil {
		e.Locale = tag.String()
	} else if session.Locale != "" {
		wrong("locale", "%.80q is not a locale; write one like de-DE", session.Locale)
	}
	if _, err := time.LoadLocation(e.Timezone); err != nil || e.Timezone == "Local" {
		wrong("timezone", "%.80q is not a time zone; write one like Europe/Berlin", e.Timezone)
	}
	if strings.ContainsFunc(e.UserAgent, unicode.IsControl) {
		wrong("user_agent", "%.80q cannot be sent as a header; write it on one line", e.UserAgent)
	}
	return problems
}

// permissions lets sites write to the clipboard, as they may for a person. They may read it unasked only where it is
// the browser's own: with a window, it holds whatever the user last copied.
func (s Sources) permissions() string {
	names := []string{"clipboard-write"}
	s.Warn = func(string, ...any) {} // Launch says why a run is headless.
	if s.CDP == "" && s.headless() {
		names = append(names, "clipboard-read")
	}
	if listed := s.Task.Session.Permissions; listed != nil {
		names = append(names, *listed...)
	}
	slices.Sort(names)
	return strings.Join(slices.Compact(names), " ")
}
