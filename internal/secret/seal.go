package secret

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// A token is ⟦NAME|step|step⟧, with NAME#1 for the name's second value. ⟦⟧ is a literal ⟦, so
// that a page cannot write a token and have a secret put in its place.
const (
	tokenOpen  = "⟦"
	tokenClose = "⟧"
)

// MissingError says that a sealed text needs a secret that is not known.
type MissingError struct {
	Name string
}

func (e *MissingError) Error() string {
	return fmt.Sprintf("the saved run needs the secret %s: give it as before, and resume", e.Name)
}

// Seal replaces each secret by a token that names it and the encodings that it went through.
// A spelling that no recipe describes becomes the Placeholder, and is lost.
//
// Tokens that this Masker's Unseal left in place stay as they are. A nil Masker cannot remember
// those, so it leaves every well-formed token.
func (m *Masker) Seal(text string) string {
	var b strings.Builder
	done := 0
	for at := 0; ; {
		i := strings.Index(text[at:], tokenOpen)
		if i < 0 {
			break
		}
		at += i
		if token := tokenAt(text[at:]); token != "" && m.left(token) {
			b.WriteString(m.sealPlain(text[done:at]) + token)
			done = at + len(token)
		}
		at += len(tokenOpen)
	}
	if done == 0 {
		return m.sealPlain(text)
	}
	return b.String() + m.sealPlain(text[done:])
}

func (m *Masker) sealPlain(text string) string {
	x := m.compiled()
	if x == nil {
		return escapeTokens(text)
	}
	var b strings.Builder
	done := 0
	for matches := x.find(text); len(matches) > 0; {
		first, n := matches[0], 1
		for n < len(matches) && matches[n].start == first.start && matches[n].end == first.end {
			n++
		}
		if first.end > done {
			b.WriteString(escapeTokens(text[done:max(done, first.start)]))
			b.WriteString(x.token(matches[:n], text, done))
			done = first.end
		}
		matches = matches[n:]
	}
	return b.String() + escapeTokens(text[done:])
}

// token seals the part after done of a text that several patterns may have matched.
func (x *index) token(matches []match, text string, done int) string {
	// Of two secrets that differ only in case, the one that is spelled so comes first.
	if i := slices.IndexFunc(matches, func(m match) bool { return m.pattern.secret.value == text[m.start:m.end] }); i >= 0 {
		matches = matches[i:]
	}
	for _, found := range matches {
		steps, ok := x.describe(found, text[found.start:found.end])
		if !ok {
			continue
		}
		name := url.PathEscape(found.pattern.secret.name) + "#" + strconv.Itoa(found.pattern.secret.nth)
		if found.pattern.secret.name != "" {
			name = strings.TrimSuffix(name, "#0")
		}
		parts := slices.Concat([]string{name}, steps)
		if found.start < done {
			parts = append(parts, "last-"+strconv.Itoa(found.end-done))
		}
		return tokenOpen + strings.Join(parts, "|") + tokenClose
	}
	return Placeholder
}

func escapeTokens(text string) string {
	return strings.ReplaceAll(text, tokenOpen, tokenOpen+tokenClose)
}

// tokenAt returns the token that starts a text, if it is well formed.
func tokenAt(text string) string {
	rest := strings.TrimLeft(text[len(tokenOpen):], alphanumeric+"-_.~$&+:=@%#|")
	if !strings.HasPrefix(rest, tokenClose) {
		return ""
	}
	return text[:len(text)-len(rest)+len(tokenClose)]
}

// Unseal returns the text that was sealed. A token whose secret is not known stays in place, and
// the first such gives a *MissingError.
func (m *Masker) Unseal(text string) (string, error) {
	var b strings.Builder
	var firstErr error
	for {
		i := strings.Index(text, tokenOpen)
		if i < 0 {
			return b.String() + text, firstErr
		}
		b.WriteString(text[:i])
		token := cmp.Or(tokenAt(text[i:]), tokenOpen)
		value, err := m.resolve(token)
		if err != nil {
			value, firstErr = token, cmp.Or(firstErr, err)
			m.leave(token)
		}
		b.WriteString(value)
		text = text[i+len(token):]
	}
}

func (m *Masker) resolve(token string) (string, error) {
	body := strings.TrimSuffix(token[len(tokenOpen):], tokenClose)
	if body == "" {
		return tokenOpen, nil
	}
	parts := strings.Split(body, "|")
	name, nth, _ := strings.Cut(parts[0], "#")
	if plain, err := url.PathUnescape(name); err == nil {
		name = plain
	}
	value, ok := m.value(name, cmp.Or(nth, "0"))
	if !ok {
		return "", &MissingError{name}
	}
	for _, step := range parts[1:] {
		if value, ok = applyStep(step, value); !ok {
			return "", fmt.Errorf("the saved run spells the secret %s as %q, which this version cannot read: resume with the version that saved it", name, step)
		}
	}
	return value, nil
}

func (m *Masker) value(name, nth string) (string, bool) {
	if m == nil {
		return "", false
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, e := range m.entries {
		if e.name == name && strconv.Itoa(e.nth) == nth {
			return e.value, true
		}
	}
	return "", false
}

func (m *Masker) leave(token string) {
	if m == nil {
		return
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.unresolved == nil {
		m.unresolved = map[string]bool{}
	}
	m.unresolved[token] = true
}

func (m *Masker) left(token string) bool {
	if m == nil {
		return token != tokenOpen+tokenClose
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.unresolved[token]
}

// Redact returns a sealed text as Mask would have left it, for a reader that has no secrets.
func Redact(sealed string) string {
	var b strings.Builder
	for {
		before, after, found := strings.Cut(sealed, tokenOpen)
		if b.WriteString(before); !found {
			return b.String()
		}
		token := tokenAt(tokenOpen + after)
		if token == "" || token == tokenOpen+tokenClose {
			b.WriteString(tokenOpen)
		} else {
			b.WriteString(Placeholder)
		}
		sealed = after[max(0, len(token)-len(tokenOpen)):]
	}
}
