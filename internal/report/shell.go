package report

import (
	"regexp"
	"strings"
)

var plainWord = regexp.MustCompile(`^[\w./:=@+-]+$`)

// ShellWord quotes a word of a suggested command, where a shell would otherwise change it.
func ShellWord(word string) string {
	if plainWord.MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
