package export

import (
	"slices"
	"strings"
	"unicode/utf8"
)

const namedKeys = `Enter Tab Space Backspace Delete Insert Escape Home End PageUp PageDown ArrowLeft ArrowUp ArrowRight
ArrowDown ContextMenu CapsLock F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 F11 F12 Shift Control Alt Meta ControlOrMeta`

var keyAliases = map[string]string{
	"ctrl": "Control", "cmd": "Meta", "command": "Meta", "option": "Alt", "mod": "ControlOrMeta", "esc": "Escape", "del": "Delete",
	"return": "Enter", "numpadenter": "Enter", "\n": "Enter", "\r": "Enter", "\t": "Tab", " ": "Space", "spacebar": "Space", "plus": "+",
	"left": "ArrowLeft", "up": "ArrowUp", "right": "ArrowRight", "down": "ArrowDown",
}

// playwrightKeys returns the keys of a chord such as "ctrl+A" as Playwright spells them.
func playwrightKeys(chord string) []string {
	keys := strings.Split(chord, "+")
	if n := len(keys); n >= 2 && keys[n-1] == "" && keys[n-2] == "" {
		keys = append(keys[:n-2], "+")
	}
	for i, key := range keys {
		if trimmed := strings.TrimSpace(key); trimmed != "" {
			key = trimmed
		}
		if alias, found := keyAliases[strings.ToLower(key)]; found {
			key = alias
		}
		for named := range strings.FieldsSeq(namedKeys) {
			if strings.EqualFold(key, named) {
				key = named
			}
		}
		// Control+A means the key that is marked A, with no Shift.
		if i > 0 && utf8.RuneCountInString(key) == 1 {
			if key = strings.ToLower(key); slices.Contains(keys[:i], "Shift") {
				key = strings.ToUpper(key)
			}
		}
		keys[i] = key
	}
	return keys
}
