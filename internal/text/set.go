package text

import "strings"

// Set is a set of words.
type Set map[string]bool

// Words returns the set of the words in list.
func Words(list string) Set {
	set := Set{}
	for word := range strings.FieldsSeq(list) {
		set[word] = true
	}
	return set
}
