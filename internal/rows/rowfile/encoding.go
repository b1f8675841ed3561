package rowfile

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

// decode returns a file as UTF-8 with LF line ends.
func (r *reader) decode(data []byte) (string, bool) {
	if bytes.HasPrefix(data, []byte("PK\x03\x04")) || bytes.HasPrefix(data, []byte("\xd0\xcf\x11\xe0")) {
		r.report(1, "this is a spreadsheet's own file, or an archive. Save the sheet as CSV")
		return "", false
	}
	wide := wideEncoding(data)
	if wide != nil {
		data, _ = wide.NewDecoder().Bytes(data) // Damage comes out as U+FFFD, never as an error.
	}
	// Old Windows tools end a file with Control-Z.
	text := strings.TrimRight(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(data)), "\x1a\x00")
	damage := strings.IndexByte(text, 0)
	switch {
	case damage >= 0:
	case wide != nil:
		damage = strings.IndexRune(text, utf8.RuneError)
	case !utf8.ValidString(text):
		if damage = notWestern(text); damage < 0 {
			text, _ = charmap.Windows1252.NewDecoder().String(text) // Every byte has a reading.
		}
	}
	if damage >= 0 {
		r.report(1+strings.Count(text[:damage], "\n"), "the text here is damaged, or is not UTF-8, UTF-16 or Windows-1252. Save the file as CSV in UTF-8")
		return "", false
	}
	// Files that were joined have a byte-order mark at each seam.
	return strings.ReplaceAll(strings.TrimLeft(text, "\ufeff"), "\n\ufeff", "\n"), true
}

// wideEncoding recognises UTF-16 and UTF-32 by their mark, or by where the zero bytes of ASCII characters fall.
func wideEncoding(data []byte) encoding.Encoding {
	var zeros [2]int
	start := string(data[:min(len(data), 1024)])
	for i := range len(start) {
		if start[i] == 0 {
			zeros[i%2]++
		}
	}
	switch {
	case strings.HasPrefix(start, "\xff\xfe\x00\x00"):
		return utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM)
	case strings.HasPrefix(start, "\x00\x00\xfe\xff"):
		return utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM)
	case strings.HasPrefix(start, "\xff\xfe"), zeros[1] > len(start)/8+4*zeros[0] && !strings.HasPrefix(start, "\xfe\xff"):
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case strings.HasPrefix(start, "\xfe\xff"), zeros[0] > len(start)/8+4*zeros[1]:
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	}
	return nil
}

// notWestern returns the first place that speaks against Windows-1252, or -1. Its accents stand among
// ASCII letters: whole words of high bytes are another script, and any UTF-8 means a mixed file.
func notWestern(text string) int {
	run := 0
	for i := range len(text) {
		if text[i] < utf8.RuneSelf {
			run = 0
			continue
		}
		_, size := utf8.DecodeRuneInString(text[i:])
		if run++; run > 3 || size > 1 || charmap.Windows1252.DecodeByte(text[i]) == utf8.RuneError {
			return i
		}
	}
	return -1
}
