// Package nearest finds the valid name that a mistyped one was meant to be.
package nearest

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
	"golang.org/x/text/width"
)

// maxListed is how many names a message may list.
const maxListed = 32

var separators = strings.NewReplacer("_", "", "-", "", " ", "")

// Fold drops letter case, width and separators, so that double_click and doubleClick are equal.
func Fold(name string) string { return separators.Replace(strings.ToLower(width.Fold.String(name))) }

// Name returns the name that is closest to written, unless none is close.
func Name(written string, names []string) (string, bool) {
	if len(written) > 100 {
		return "", false
	}
	written = Fold(written)
	length := utf8.RuneCountInString(written)
	best, bestCost := "", 0
	for _, name := range names {
		folded := Fold(name)
		cost := levenshtein.ComputeDistance(written, folded)
		limit := max(min(2, length-1), length/3)
		// A name cut short, or with something added, is a better guess than a distant one.
		if len(written) >= 3 && len(folded) >= 3 && (strings.Contains(folded, written) || strings.HasPrefix(written, folded)) {
			cost, limit = min(cost, 3), 3
		}
		if cost <= limit && (best == "" || cost < bestCost) {
			best, bestCost = name, cost
		}
	}
	return best, best != ""
}

// Hint returns the end of a message about an unknown name: the nearest one, or else a short list of them all.
func Hint(written string, names []string) string {
	if name, ok := Name(written, names); ok {
		return fmt.Sprintf("; did you mean %q?", name)
	}
	if len(names) == 0 || len(names) > maxListed {
		return ""
	}
	return "; use one of: " + strings.Join(names, ", ")
}
