package format

import (
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/gitignore"
)

// Covers reports whether globs, written as in .gitignore, take in a file. No globs take in every file,
// and globs that only exclude take in the rest.
func Covers(globs []string, file string) bool {
	covered := true
	for _, g := range globs {
		covered = covered && strings.HasPrefix(g, "!")
	}
	for _, g := range globs {
		if result := gitignore.ParsePattern(g, nil).Match(strings.Split(file, "/"), false); result != gitignore.NoMatch {
			covered = result == gitignore.Exclude
		}
	}
	return covered
}
