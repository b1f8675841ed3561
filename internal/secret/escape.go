package secret

import (
	"html"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// maxLayers is how many encodings may lie on top of each other, as in JSON in a URL in a URL.
const maxLayers = 3

// A reading is one character that the text at some position may stand for, and where it then ends.
// "%41" reads as a percent sign and as an A: a secret may hold either, so neither is preferred.
type reading struct {
	r   rune
	end int
}

func opensEscape(r rune) bool { return r == '%' || r == '\\' || r == '&' || r == '+' }

// decodeRune takes a byte that is not UTF-8 as Latin-1.
func decodeRune(text string) (rune, int) {
	r, size := utf8.DecodeRuneInString(text)
	if r == utf8.RuneError && size == 1 {
		r = rune(text[0])
	}
	return r, size
}

// A reader reads a text through a number of layers of encoding.
type reader struct {
	text   string
	layers int
	recent *recent
}

// recent remembers the last positions' readings, by layers. Without it, a run of backslashes is
// read again for each way of pairing them.
type recent [maxLayers][16]struct {
	at       int
	readings []reading
}

// read appends every reading at a position.
func (d reader) read(out []reading, at int) []reading {
	if at >= len(d.text) {
		return out
	}
	r, size := decodeRune(d.text[at:])
	if d.layers == 0 || !opensEscape(r) {
		return append(out, reading{r, at + size})
	}
	slots := &d.recent[d.layers-1]
	slot := &slots[at%len(slots)]
	if slot.at != at || slot.readings == nil {
		slot.at, slot.readings = at, d.unescape(append(slot.readings[:0], reading{r, at + size}))
	}
	return append(out, slot.readings...)
}

// unescape adds to a lone opening character the readings of the escapes that it opens.
func (d reader) unescape(out []reading) []reading {
	r := out[0].r
	// An escape that took n layers to read has its own characters under those n layers.
	for layers, from := 0, 0; layers < d.layers && from < len(out); layers++ {
		inner, to := reader{d.text, layers, d.recent}, len(out)
		for i := from; i < to; i++ {
			out = inner.escape(out, out[i])
		}
		// A later layer may leave the opening character alone and encode the rest, as in \&quot;.
		if layers == 0 && (r == '\\' || r == '&') && d.layers > 1 {
			out = reader{d.text, d.layers - 1, d.recent}.escape(out, out[0])
		}
		out, from = distinct(out), to
	}
	return out
}

func distinct(readings []reading) []reading {
	kept := readings[:0]
	for _, r := range readings {
		if !slices.Contains(kept, r) {
			kept = append(kept, r)
		}
	}
	return kept
}

func (d reader) escape(out []reading, opener reading) []reading {
	switch opener.r {
	case '+':
		return append(out, reading{' ', opener.end})
	case '%':
		return d.percent(out, opener.end)
	case '\\':
		return d.backslash(out, opener.end)
	case '&':
		return d.entity(out, opener.end)
	}
	return out
}

// run reads up to limit characters of a set.
func (d reader) run(at, limit int, set string) (string, int) {
	var got []byte
	var buffer [8]reading
	for len(got) < limit && at < len(d.text) {
		next := reading{rune(d.text[at]), at + 1}
		if opensEscape(next.r) {
			for _, r := range d.read(buffer[:0], at) {
				if r.end >= next.end && strings.ContainsRune(set, r.r) {
					next = r
				}
			}
		}
		if !strings.ContainsRune(set, next.r) {
			break
		}
		got, at = append(got, byte(next.r)), next.end
	}
	return string(got), at
}

const (
	hexDigits    = "0123456789abcdefABCDEF"
	alphanumeric = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"
)

// hex reads exactly n digits.
func (d reader) hex(at, n int) (reading, bool) {
	digits, end := d.run(at, n, hexDigits)
	if len(digits) != n {
		return reading{}, false
	}
	value, err := strconv.ParseInt(digits, 16, 32)
	return reading{rune(value), end}, err == nil
}

// percent reads %E9 as Latin-1, %C3%A9 as UTF-8, and JavaScript's old %u00E9.
func (d reader) percent(out []reading, at int) []reading {
	unit, ok := d.hex(at, 2)
	if !ok {
		if u, end := d.run(at, 1, "u"); u != "" {
			return d.utf16(out, end, '%')
		}
		return out
	}
	out = append(out, unit)
	bytes := []byte{byte(unit.r)}
	for !utf8.FullRune(bytes) {
		if unit, ok = d.continuation(unit.end); !ok {
			return out
		}
		bytes = append(bytes, byte(unit.r))
	}
	if r, size := utf8.DecodeRune(bytes); size > 1 {
		out = append(out, reading{r, unit.end})
	}
	return out
}

func (d reader) continuation(at int) (reading, bool) {
	for _, sign := range d.read(nil, at) {
		if unit, ok := d.hex(sign.end, 2); ok && sign.r == '%' && !utf8.RuneStart(byte(unit.r)) {
			return unit, true
		}
	}
	return reading{}, false
}

// utf16 reads four digits, and the escape that follows where they are half a pair.
func (d reader) utf16(out []reading, at int, opener rune) []reading {
	high, ok := d.hex(at, 4)
	if !ok {
		return out
	}
	if !utf16.IsSurrogate(high.r) {
		return append(out, high)
	}
	for _, sign := range d.read(nil, high.end) {
		u, end := d.run(sign.end, 1, "uU")
		if low, ok := d.hex(end, 4); ok && sign.r == opener && u != "" {
			out = append(out, reading{utf16.DecodeRune(high.r, low.r), low.end})
		}
	}
	return out
}

func (d reader) backslash(out []reading, at int) []reading {
	var buffer [8]reading
	for _, next := range d.read(buffer[:0], at) {
		switch i := strings.IndexRune("abfnrtv", next.r); {
		case i >= 0:
			out = append(out, reading{rune("\a\b\f\n\r\t\v"[i]), next.end})
		case next.r == 'x' || next.r == 'X':
			if unit, ok := d.hex(next.end, 2); ok {
				out = append(out, unit)
			}
		case next.r == 'u' || next.r == 'U':
			out = d.codePoint(d.utf16(out, next.end, '\\'), next.end)
		case !unicode.IsLetter(next.r) && !unicode.IsDigit(next.r):
			out = append(out, next)
		}
	}
	return out
}

// codePoint reads the long forms, \u{1F511} and \U0001F511.
func (d reader) codePoint(out []reading, at int) []reading {
	if unit, ok := d.hex(at, 8); ok {
		return append(out, unit)
	}
	open, at := d.run(at, 1, "{")
	digits, at := d.run(at, 6, hexDigits)
	closed, at := d.run(at, 1, "}")
	if open == "" || closed == "" {
		return out
	}
	if value, err := strconv.ParseInt(digits, 16, 32); err == nil {
		out = append(out, reading{rune(value), at})
	}
	return out
}

func (d reader) entity(out []reading, at int) []reading {
	const longestName = 32
	name, at := d.run(at, longestName, "#"+alphanumeric)
	if len(name) < 2 {
		return out
	}
	semicolon, at := d.run(at, 1, ";")
	decoded := html.UnescapeString("&" + name + semicolon)
	if r, size := utf8.DecodeRuneInString(decoded); size == len(decoded) {
		out = append(out, reading{r, at})
	}
	return out
}
