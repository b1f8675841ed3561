// Package safety decides which controls are side effects, which addresses a run may reach, and
// whether an edit has weakened a task's goal.
package safety

import (
	"slices"
	"strings"

	"webworks/schema"
)

// shortName is the most words of a name in which a verb counts wherever it stands. A longer name
// may be a headline, so the verb must stand where a command's does.
const shortName = 6

var gravestFirst = []schema.Class{schema.Purchase, schema.Delete, schema.Merge, schema.Push, schema.Send, schema.Submit}

// Classify returns the most serious class that a control's accessible name stands for, or "" for a neutral name.
func Classify(name string) schema.Class {
	if classes := Classes(name); len(classes) > 0 {
		return classes[0]
	}
	return ""
}

// Classes returns every class that a control's accessible name stands for, the most serious first.
// A control waits where any of them needs a confirmation: a waiver for "send" does not cover "Send payment".
func Classes(name string) []schema.Class {
	s := newSentence(name)
	return Gravest(s.find("", s.commands))
}

// NeedsConfirmation reports whether the policy makes a side effect of this class wait.
func NeedsConfirmation(p schema.Policy, c schema.Class) bool {
	if c == schema.Send && p.AutoSendAllowed {
		return false
	}
	return slices.Contains(p.RequireConfirmationFor, c)
}

// A sentence is a name with what the word list says of each word.
type sentence struct {
	words []word
	// roles holds the kinds of the phrases, other than classes, that cover each word.
	roles [][]string
	// leading marks the words that open a clause, or that have only words of the kind "lead" before them in it.
	leading   []bool
	short     bool
	titleCase bool
}

func newSentence(name string) *sentence {
	s := &sentence{words: split(name)}
	s.roles = make([][]string, len(s.words))
	halfWords, capitals := 0, 0
	for i, w := range s.words {
		s.markRoles(i)
		s.leading = append(s.leading, w.opens || s.is(i-1, "join") || s.is(i-1, "lead") && s.leading[i-1])
		switch {
		case w.dense:
			halfWords++
		case w.text[0] > '9': // The digits of a price do not make a name long.
			halfWords += 2
		}
		if w.capital {
			capitals++
		}
	}
	s.short = halfWords <= 2*shortName
	s.titleCase = 2*capitals > len(s.words)
	return s
}

func (s *sentence) markRoles(start int) {
	for _, p := range lexicon()[s.words[start].text] {
		end := start + len(p.words)
		if end > len(s.words) || !slices.EqualFunc(p.words, s.words[start:end], func(a, b word) bool { return a.text == b.text }) {
			continue
		}
		// In "Don't, delete it" the comma keeps the words from forming a phrase.
		if slices.ContainsFunc(s.words[start+1:end], func(w word) bool { return w.opens }) {
			continue
		}
		for i := start; i < end; i++ {
			s.roles[i] = append(s.roles[i], p.kind)
		}
	}
}

func (s *sentence) is(i int, role string) bool {
	return i >= 0 && i < len(s.words) && slices.Contains(s.roles[i], role)
}

func (s *sentence) has(role string) bool {
	return slices.ContainsFunc(s.roles, func(roles []string) bool { return slices.Contains(roles, role) })
}

// find returns the class of each phrase that counts where it stands. Beside the classes' own phrases,
// it takes those whose kind is a class after this prefix.
func (s *sentence) find(prefix string, counts func(p phrase, start, end int) bool) (classes []schema.Class) {
	for i, w := range s.words {
		for _, p := range lexicon()[w.text] {
			class := schema.Class(strings.TrimPrefix(p.kind, prefix))
			if !slices.Contains(gravestFirst, class) {
				continue
			}
			if end := s.match(p, i); end > 0 && counts(p, i, end) {
				classes = append(classes, class)
			}
		}
	}
	return classes
}

// match returns where the phrase ends if it starts at word i, else 0.
func (s *sentence) match(p phrase, i int) int {
	if s.is(i, "neutral") {
		return 0
	}
	for _, w := range p.words {
		for s.is(i, "gap") && s.words[i].text != w.text {
			i++
		}
		if i == len(s.words) || s.words[i].text != w.text {
			return 0
		}
		i++
	}
	return i
}

// commands reports whether a phrase, found between two words, is used as a command.
func (s *sentence) commands(p phrase, start, end int) bool {
	noun := s.is(end, "noun") && !s.words[end].opens
	switch p.mark {
	case '!':
		return true
	case '=':
		return start == 0 && end == len(s.words)
	case '^':
		return s.leading[start] && !noun
	case '~':
		if noun {
			return false
		}
	}
	// A lone capital shows where a row's text ends and its button's begins.
	joined := s.words[start].capital && (!s.titleCase || end == len(s.words))
	return s.short || s.leading[start] || joined || p.final && s.closes(end)
}

// closes reports whether a clause ends before word i.
func (s *sentence) closes(i int) bool {
	for s.is(i, "trail") {
		i++
	}
	return i == len(s.words) || s.words[i].opens || s.is(i, "join")
}
