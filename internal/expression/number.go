package expression

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// maxDigits is how many decimal digits a float64 always keeps.
const maxDigits = 15

var (
	// The marks that stand only between groups of digits become a space, and each dash a minus.
	plainMarks = strings.NewReplacer("\u00a0", " ", "\u202f", " ", "\u2009", " ", "'", " ", "’", " ", "−", "-", "–", "-")

	// scales are the words that would multiply the number before them.
	scales = strings.Fields("k K M B T bn mn Mio Mrd Tsd thousand million billion Million Billion 万 億 亿")

	groupedDigits = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(\d*|[1-9]\d{0,2}( \d{3})+|[1-9]\d?( \d{2})+ \d{3})$`)
	})
)

// readNumber reads the one number in a text, which may have a currency or a unit. It never guesses.
func readNumber(text string) (any, error) {
	plain, err := plainDecimal(plainMarks.Replace(text))
	if err != nil {
		return nil, fmt.Errorf("number cannot read %.80q: %w", text, err)
	}
	if whole, err := strconv.Atoi(plain); err == nil {
		return whole, nil
	}
	if digits := strings.Trim(strings.Replace(plain, ".", "", 1), "-0"); len(digits) > maxDigits {
		return nil, fmt.Errorf("number cannot read %.80q: it has more than %d digits", text, maxDigits)
	}
	return strconv.ParseFloat(plain, 64)
}

func plainDecimal(text string) (string, error) {
	const digits = "0123456789"
	first, last := strings.IndexAny(text, digits), strings.LastIndexAny(text, digits)
	if first < 0 {
		return "", errors.New("it has no digits")
	}
	// A mark begins the number in $.50, and ends the currency in Rs.50.
	if first > 0 && strings.ContainsAny(text[first-1:first], ".,") && !endsInLetter(text[:first-1]) {
		first--
	}
	before, body, after := text[:first], text[first:last+1], strings.TrimSpace(text[last+1:])
	unit, _, _ := strings.Cut(after, " ")
	switch {
	case strings.Trim(body, digits+"., ") != "":
		return "", errors.New("it has more than one number; cut one out with match")
	case slices.Contains(scales, strings.TrimRight(unit, ".€$£)")):
		return "", fmt.Errorf("%s may be a multiplier, such as thousand or million; cut the number out with match", unit)
	}
	sign, err := signOf(before, after)
	if err != nil {
		return "", err
	}
	whole, fraction, err := splitDecimal(body)
	if fraction = strings.TrimRight(fraction, "0"); fraction != "" {
		fraction = "." + fraction
	}
	return sign + "0" + whole + fraction, err
}

// signOf reads a minus before or after the number, or the brackets of accounting.
func signOf(before, after string) (string, error) {
	word, rest, hasMinus := strings.Cut(before, "-")
	switch {
	case hasMinus && (endsInLetter(word) || strings.HasPrefix(rest, " ") && strings.TrimSpace(word) != ""):
		return "", errors.New("it is not clear whether its dash is a minus sign; cut the number out with match")
	case hasMinus, after == "-", strings.HasPrefix(after, "- "):
		return "-", nil
	case !strings.Contains(before, "(") || !strings.Contains(after, ")"):
		return "", nil
	case strings.ContainsFunc(strings.SplitN(before, "(", 2)[0], unicode.IsLetter):
		return "", errors.New("it is not clear whether its brackets make it negative; cut the number out with match")
	}
	return "-", nil
}

// splitDecimal returns the digits before and after the decimal mark.
func splitDecimal(body string) (whole, fraction string, err error) {
	whole = body
	if at := strings.LastIndexAny(body, ".,"); at >= 0 && strings.Count(body, body[at:at+1]) == 1 {
		whole, fraction = body[:at], body[at+1:]
	}
	if len(fraction) == 3 && len(whole) >= 1 && len(whole) <= 3 && whole[0] != '0' {
		return "", "", errors.New("its separator may mark decimals or thousands; say which with replace")
	}
	mixed := strings.Contains(whole, ".") && strings.Contains(whole, ",")
	whole = strings.NewReplacer(".", " ", ",", " ").Replace(whole)
	if mixed || !groupedDigits().MatchString(whole) || strings.Contains(fraction, " ") {
		return "", "", errors.New("its digits are not grouped as those of one number")
	}
	return strings.ReplaceAll(whole, " ", ""), fraction, nil
}

func endsInLetter(text string) bool {
	last, _ := utf8.DecodeLastRuneInString(text)
	return unicode.IsLetter(last)
}
