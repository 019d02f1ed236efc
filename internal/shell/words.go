package shell

import "strings"

// IsFlag reports whether a word of a command is a flag.
func IsFlag(word string) bool { return len(word) > 1 && word[0] == '-' }

// FlagName returns a flag or an assignment without its value.
func FlagName(word string) string {
	name, _, _ := strings.Cut(word, "=")
	return name
}

// isName reports whether word could be a subcommand, and so is not a value.
func isName(word string) bool {
	const letters = "abcdefghijklmnopqrstuvwxyz"
	const longest = 24
	startsWithLetter := word != "" && strings.Contains(letters, word[:1])
	return startsWithLetter && len(word) <= longest && strings.Trim(word, letters+"-:_23") == ""
}
