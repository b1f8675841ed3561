package scripts

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// maxName leaves room, in a file name of 255 bytes, for the mark's dot and ending.
const maxName = 240

// NotFoundError says that a case or a script does not exist. A symbolic link
// that leads out of the folder counts as absent.
type NotFoundError struct {
	// Kind is "case" or "script".
	Kind string
	Name string
}

func (e *NotFoundError) Error() string { return fmt.Sprintf("there is no %s %q", e.Kind, e.Name) }

// NameError says that a text cannot be the name of a case or a script.
type NameError struct {
	// Kind is "case" or "script".
	Kind   string
	Name   string
	Reason string
}

func (e *NameError) Error() string {
	return fmt.Sprintf("%q cannot name a %s: %s", e.Name, e.Kind, e.Reason)
}

func checkName(kind, name string) error {
	var reason string
	switch {
	case name == "":
		reason = "it is empty"
	case strings.ContainsAny(name, `/\`):
		reason = "it holds a slash"
	case strings.HasPrefix(name, "."):
		reason = "it starts with a dot"
	case len(name) > maxName:
		reason = fmt.Sprintf("it is longer than %d bytes", maxName)
	case !utf8.ValidString(name) || strings.ContainsFunc(name, unicode.IsControl):
		reason = "it holds a character that cannot be shown"
	default:
		return nil
	}
	return &NameError{Kind: kind, Name: name, Reason: reason}
}
