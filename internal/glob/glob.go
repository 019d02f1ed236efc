// Package glob matches a finding's globs, which are written as in .gitignore.
package glob

import (
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/gitignore"
)

// Covers reports whether the globs take in a file. No globs take in every file,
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
