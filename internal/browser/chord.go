package browser

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Chord is a key with its modifiers, such as Control+A.
type Chord struct {
	held []Key
	key  Key
}

var keyAliases = map[string]string{
	"ctrl": "control", "cmd": "meta", "command": "meta", "option": "alt", "esc": "escape", "del": "delete",
	"return": "enter", "numpadenter": "enter", "\n": "enter", "\r": "enter", "\t": "tab",
	"space": " ", "spacebar": " ", "plus": "+",
	"left": "arrowleft", "up": "arrowup", "right": "arrowright", "down": "arrowdown",
}

func lookUpKey(written string) (Key, bool) {
	name := strings.ToLower(written)
	if name == "controlormeta" || name == "mod" {
		name = "control"
		if runtime.GOOS == "darwin" {
			name = "meta"
		}
	}
	if alias, found := keyAliases[name]; found {
		name, written = alias, alias
	}
	if short, found := strings.CutPrefix(name, "key"); found && len(short) == 1 {
		written = short
	} else if short, found := strings.CutPrefix(name, "digit"); found && len(short) == 1 {
		written = short
	}
	if utf8.RuneCountInString(written) == 1 {
		return characterKey([]rune(written)[0]), true
	}
	k, found := namedKeys[name]
	return k, found
}

// ParseChord reads a key such as "Enter", "a" or "Control+Shift+K".
func ParseChord(written string) (Chord, error) {
	names := strings.Split(written, "+")
	if strings.HasSuffix(written, "+") && len(names) >= 2 && names[len(names)-2] == "" {
		names = append(names[:len(names)-2], "+")
	}
	var c Chord
	for i, name := range names {
		if trimmed := strings.TrimSpace(name); trimmed != "" {
			name = trimmed
		}
		last := i == len(names)-1
		// Control+A means the key that is marked A, with no Shift.
		if last && i > 0 && len(name) == 1 {
			name = strings.ToLower(name)
		}
		k, known := lookUpKey(name)
		switch {
		case !known:
			return c, fmt.Errorf(
				"%q is not a key. Write one character, or a name such as Enter, Tab, Escape, ArrowDown or Control+A", name)
		case last:
			c.key = k
			if shifted, found := shiftedKeys[k.Text]; found && c.Shifted() {
				c.key = shifted
			}
		case k.modifiers == 0 || k.Text != "":
			return c, fmt.Errorf("%q cannot be held down. The modifiers are Control, Shift, Alt and Meta", name)
		default:
			c.held = append(c.held, k)
		}
	}
	return c, nil
}

// Key returns the name of the chord's last key, such as "Enter" or " ".
func (c Chord) Key() string { return c.key.Name }

// Shifted reports whether Shift is held.
func (c Chord) Shifted() bool {
	return slices.ContainsFunc(c.held, func(k Key) bool { return k.modifiers == Shift })
}

// Input returns what presses the chord's keys, and then lets go of them, the last one first.
func (c Chord) Input() []Input {
	h := holdOf(c.held)
	stroke := []Input{KeyDown{c.key, h.Modifiers | c.key.modifiers}, KeyUp{c.key, h.Modifiers}}
	return slices.Concat(h.Press, stroke, h.Release)
}

// Hold is what keeps modifier keys down around other input. The zero value holds none.
type Hold struct {
	Press, Release []Input
	Modifiers      Modifiers
}

// ParseHold reads the names of modifier keys, such as Shift.
func ParseHold(names []string) (Hold, error) {
	names = slices.Compact(slices.Sorted(slices.Values(names)))
	c, err := ParseChord(strings.Join(append(names, "Space"), "+"))
	return holdOf(c.held), err
}

func holdOf(keys []Key) (h Hold) {
	for _, k := range keys {
		h.Release = slices.Insert(h.Release, 0, Input(KeyUp{k, h.Modifiers}))
		h.Modifiers |= k.modifiers
		h.Press = append(h.Press, KeyDown{k, h.Modifiers})
	}
	return h
}

// Typing returns a key for each character. A line break, a tab and what no single key can write is inserted as text,
// so that it never sends a form or leaves the field.
func Typing(text string) []Input {
	var input []Input
	for _, r := range text {
		if r > 0xffff || !unicode.IsGraphic(r) {
			input = append(input, InsertText{string(r)})
			continue
		}
		k := characterKey(r)
		input = append(input, KeyDown{k, k.modifiers}, KeyUp{k, k.modifiers})
	}
	return input
}
