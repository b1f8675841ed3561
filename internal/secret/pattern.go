package secret

import (
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// minEncoded is the size from which a secret's base64 and hex are masked. Shorter ones would be
// found by chance in every token.
const minEncoded = 6

// A pattern is one form of a secret, a symbol for each character.
type pattern struct {
	id      int
	secret  entry
	form    recipe
	symbols []symbol
	// base64 patterns hold six bits a symbol, and start align bytes into a group of three.
	base64 bool
	align  int
	// minCut is how many symbols before an ellipsis give the secret away.
	minCut int
}

// A symbol is a case-folded character, or the bits of a base64 digit that the secret decides.
// The first and last digit share their bits with the secret's neighbours.
type symbol struct {
	value, mask rune
}

func (p *pattern) accepts(i int, r rune) bool {
	s := p.symbols[i]
	if !p.base64 {
		return fold(r) == s.value
	}
	bits := sextet(r)
	return bits >= 0 && bits&s.mask == s.value
}

// skips reports whether r may stand before symbol i: more white space, or base64's line breaks.
func (p *pattern) skips(i int, r rune) bool {
	if p.base64 {
		return r == '\n' || r == '\r'
	}
	return p.symbols[i-1].value == ' ' && unicode.IsSpace(r)
}

func fold(r rune) rune {
	if unicode.IsSpace(r) {
		return ' '
	}
	return unicode.ToLower(unicode.ToUpper(r))
}

func sextet(r rune) rune {
	switch r {
	case '+', '-':
		return 62
	case '/', '_':
		return 63
	}
	return rune(strings.IndexRune(alphanumeric, r))
}

func textSymbols(text string) []symbol {
	var symbols []symbol
	for text = collapse(text); text != ""; {
		r, size := decodeRune(text)
		symbols, text = append(symbols, symbol{value: fold(r)}), text[size:]
	}
	return symbols
}

func base64Symbols(text string, align int) []symbol {
	zeros, ones := base64Within(text, align, 0, 0), base64Within(text, align, 0xff, 0xff)
	symbols := make([]symbol, len(zeros))
	for i := range symbols {
		value := sextet(rune(zeros[i]))
		symbols[i] = symbol{value, 63 &^ (value ^ sextet(rune(ones[i])))}
	}
	return symbols
}

// base64Step is the recipe step for a match whose edge digits are first and last. It keeps the
// neighbours' bits of those digits, and none of the secret's.
func (p *pattern) base64Step(first, last rune) string {
	head, tail := p.symbols[0].mask, p.symbols[len(p.symbols)-1].mask
	before := (sextet(first) &^ head) / (head + 1)
	after := (sextet(last) &^ tail) * 256 / (64 - tail)
	return "base64-" + strconv.Itoa(p.align<<16|int(before)<<8|int(after))
}

// An index holds the patterns of all secrets.
type index struct {
	patterns []*pattern
	// starting lists the patterns that may start with each ASCII character and, last, with any other.
	starting [utf8.RuneSelf + 1][]*pattern
	// recipes remembers what describe has found, by description.
	recipes sync.Map
}

func newIndex(entries []entry) *index {
	x := &index{}
	for _, e := range entries {
		for _, form := range []recipe{nil, {"upper"}, {"joined"}, {"unplus"}} {
			x.add(&pattern{secret: e, form: form, symbols: textSymbols(form.apply(e.value)), minCut: 4})
		}
		if e.size < minEncoded {
			continue
		}
		x.add(&pattern{secret: e, form: recipe{"hex"}, symbols: textSymbols(recipe{"hex"}.apply(e.value)), minCut: 8})
		for _, form := range []recipe{nil, {"json"}, {"uri"}, {"form"}, {"latin1"}} {
			for align := range 3 {
				x.add(&pattern{secret: e, form: form, symbols: base64Symbols(form.apply(e.value), align), base64: true, align: align, minCut: 6})
			}
		}
	}
	return x
}

func (x *index) add(p *pattern) {
	same := func(q *pattern) bool { return p.secret.value == q.secret.value && slices.Equal(p.symbols, q.symbols) }
	if len(p.symbols) == 0 || slices.ContainsFunc(x.patterns, same) {
		return
	}
	p.id, x.patterns = len(x.patterns), append(x.patterns, p)
	for r := range x.starting {
		if r == utf8.RuneSelf && !p.base64 || p.accepts(0, rune(r)) {
			x.starting[r] = append(x.starting[r], p)
		}
	}
}
