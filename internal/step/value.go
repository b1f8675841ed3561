package step

import (
	"regexp"
	"strconv"
	"strings"
	"unicode"
)

var (
	plainNumber = regexp.MustCompile(`^-?\d+(\.\d+)?$`)
	// shownAmount is a number as a mask shows it: a sign, groups of thousands, and up to two decimals.
	shownAmount = regexp.MustCompile(`^[^\d-]*(-?)[^\d]*?(\d{1,3}(?:[.,' \x{a0}\x{202f}]\d{3})+|\d+)(?:[.,](\d{1,2}))?\D*$`)
)

// holdsValue reports whether a field that shows got has taken want. A mask's own punctuation and
// letter case are fine; a lost character is not, nor is a number that has become another.
func holdsValue(want, got string) bool {
	if collapse(want) == collapse(got) {
		return true
	}
	if m := shownAmount.FindStringSubmatch(got); m != nil && plainNumber.MatchString(want) && (m[3] != "" || m[1] != "" || strings.Contains(want, ".")) {
		wanted, _ := strconv.ParseFloat(want, 64) // Both are numbers by their patterns.
		shown, _ := strconv.ParseFloat(m[1]+keep(m[2], unicode.IsDigit)+"."+m[3]+"0", 64)
		return wanted == shown
	}
	want, got = strings.ToLower(collapse(want)), strings.ToLower(got)
	if keep(want, isContent) != keep(got, isContent) || want == "" && strings.ContainsFunc(got, isContent) {
		return false
	}
	// A mask may put its own separators in place of those that were typed, but only between digits.
	if !strings.ContainsFunc(want, unicode.IsLetter) && keep(got, isContent) != got {
		want = want[:min(1, len(want))] + keep(want[min(1, len(want)):], func(r rune) bool { return !strings.ContainsRune("-/.() ", r) })
		want = strings.TrimPrefix(want, "(")
	} else if strings.ContainsFunc(want, unicode.IsDigit) && !strings.ContainsFunc(want, unicode.IsLetter) {
		want = strings.ReplaceAll(want, " ", "")
	}
	return isSubsequence(want, got)
}

func isContent(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsNumber(r) || unicode.IsMark(r) || unicode.Is(unicode.So, r)
}

func keep(text string, which func(rune) bool) string {
	return strings.Map(func(r rune) rune {
		if which(r) {
			return r
		}
		return -1
	}, text)
}

func isSubsequence(part, whole string) bool {
	for _, r := range part {
		_, rest, found := strings.Cut(whole, string(r))
		if !found {
			return false
		}
		whole = rest
	}
	return true
}
