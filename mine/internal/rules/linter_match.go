package rules

import (
	"path"
	"regexp"
	"strings"

	"github.com/git-knowledge/git-knowledge/internal/toolchain"
)

// lintMatch returns a pattern for the lines that a linter complained of, and
// the files to try it on, if a pattern can say as much as the linter did.
func lintMatch(d toolchain.Diagnostic) (match string, globs []string) {
	match = toolchain.LinePattern(d.Rule)
	if g := toolchain.BannedCall.Match(d.Message); g != nil {
		match = `\b` + regexp.QuoteMeta(g[1]) + `\b`
	}
	ext := path.Ext(d.File)
	// A pattern that misses the very line complained of has the wrong name, as after an import under another.
	if match == "" || ext == "" || d.Source != "" && !regexp.MustCompile(match).MatchString(d.Source) {
		return "", nil
	}
	globs = []string{"*" + ext}
	// Linters are often told to spare tests.
	if !strings.Contains(strings.ToLower(d.File), "test") && !strings.Contains(d.File, ".spec.") {
		globs = append(globs, "!*test*", "!*.spec.*")
	}
	return match, globs
}
