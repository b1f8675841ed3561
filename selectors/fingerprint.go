package selectors

import (
	"slices"
	"strings"
	"unicode"
)

// Fingerprint is what an element is, and what stands around it. It holds no field's value.
type Fingerprint struct {
	Tag  string `json:"tag"`
	Type string `json:"type,omitempty"`
	Role string `json:"role,omitempty"`
	// Name is the accessible name, or else the text. Hint is the placeholder, or else the title.
	Name string `json:"name,omitempty"`
	Hint string `json:"hint,omitempty"`
	ID   string `json:"id,omitempty"`
	// Field is the name attribute.
	Field  string `json:"field,omitempty"`
	TestID string `json:"test_id,omitempty"`
	// Link is a hash of a link's address.
	Link    string `json:"link,omitempty"`
	Classes string `json:"classes,omitempty"`
	// Icon holds the classes and file names of the pictures inside.
	Icon string `json:"icon,omitempty"`
	// Before and After are the nearest texts, and Near the other text of the smallest element around that has any.
	Before string `json:"before,omitempty"`
	After  string `json:"after,omitempty"`
	Near   string `json:"near,omitempty"`
	// Record is the other text of the row, item or card that the element is part of.
	Record  string `json:"record,omitempty"`
	Heading string `json:"heading,omitempty"`
	// Region is the role of the landmark or dialog around.
	Region string `json:"region,omitempty"`
	// Alone says that no other control of the page read the same. It is set for an element that is to be stored.
	Alone bool `json:"alone,omitempty"`
	// Around has a line for the text of each element around. It is set for an element that is compared with a stored one.
	Around string `json:"around,omitempty"`
	// X and Y are its middle in the document.
	X int `json:"x"`
	Y int `json:"y"`
}

// Masked returns the fingerprint with each text of the page passed through mask.
func (f Fingerprint) Masked(mask func(string) string) Fingerprint {
	for _, text := range []*string{&f.Name, &f.Hint, &f.ID, &f.Field, &f.TestID, &f.Classes, &f.Icon, &f.Before, &f.After, &f.Near, &f.Record, &f.Heading, &f.Around} {
		*text = mask(*text)
	}
	return f
}

// kind is what a person can do with the element. A redesign may make a link of a button, but no checkbox of a text box.
func (f Fingerprint) kind() string {
	switch {
	case f.Type == "password" || f.Type == "file":
		return f.Type
	case slices.Contains([]string{"textbox", "searchbox", "spinbutton"}, f.Role):
		return "text"
	case f.Role == "combobox" || f.Role == "listbox":
		return "choice"
	case slices.Contains([]string{"checkbox", "switch", "menuitemcheckbox"}, f.Role):
		return "checkbox"
	case f.Role == "radio" || f.Role == "slider":
		return f.Role
	case f.Tag == "input" && f.Role != "button":
		return "text"
	}
	return "press"
}

// words is a set, in order.
type words []string

// wordsOf splits a text into lower-case words and numbers. A script with no spaces has a word for each character.
func wordsOf(text string) words {
	var all words
	var word []rune
	flush := func() {
		if len(word) > 0 {
			all, word = append(all, string(word)), word[:0]
		}
	}
	for _, r := range text {
		switch {
		case unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai):
			flush()
			all = append(all, string(r))
		case unicode.IsLetter(r) || unicode.IsNumber(r) || unicode.IsMark(r):
			word = append(word, unicode.ToLower(r))
		default:
			flush()
		}
	}
	flush()
	slices.Sort(all)
	return slices.Compact(all)
}

// partsOf splits an id or a class list, also where camelCase begins a word.
func partsOf(text string) words {
	var spaced strings.Builder
	var last rune
	for _, r := range text {
		if unicode.IsUpper(r) && unicode.IsLower(last) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(r)
		last = r
	}
	return wordsOf(spaced.String())
}

func (w words) has(word string) bool {
	_, found := slices.BinarySearch(w, word)
	return found
}

// hasStemOf reports whether the set has the word, or one that differs by its ending.
func (w words) hasStemOf(word string) bool {
	const stem = 4
	return slices.ContainsFunc(w, func(own string) bool {
		return own == word || min(len(own), len(word)) >= stem && (strings.HasPrefix(own, word) || strings.HasPrefix(word, own))
	})
}

func (w words) without(drop func(string) bool) words { return slices.DeleteFunc(slices.Clone(w), drop) }

func (w words) within(other words) bool { return len(w.without(other.has)) == 0 }

// likeness is Dice's coefficient: 1 for the same words, and 0 for none in common.
func (w words) likeness(other words) float64 {
	shared := len(w) - len(w.without(other.has))
	return 2 * float64(shared) / float64(max(1, len(w)+len(other)))
}

func hasDigit(word string) bool { return strings.ContainsFunc(word, unicode.IsDigit) }
