package diagnose

import (
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/internal/text"
	"github.com/git-knowledge/git-knowledge/internal/toolchain"
)

var onlyPath = text.Pattern(`^\S+\.\w{1,6}$`)

// Diagnostics returns what linters reported in output.
func Diagnostics(output string) []toolchain.Diagnostic {
	var found []toolchain.Diagnostic
	place := toolchain.Place{Lines: slices.Collect(lines(output))}
	for i, line := range place.Lines {
		place.At = i
		if d, ok := diagnosticAt(place); ok {
			found = append(found, d)
		} else if !strings.Contains(line, " ") && onlyPath().MatchString(line) {
			place.File = line
		}
	}
	return found
}

func diagnosticAt(place toolchain.Place) (toolchain.Diagnostic, bool) {
	for _, format := range toolchain.LintFormats() {
		if d, ok := format.Read(place); ok {
			return d, true
		}
	}
	return toolchain.Diagnostic{}, false
}

// Silences reports whether some code tells a linter to pass over it.
func Silences(code string) bool { return text.ContainsAny(code, toolchain.Silencers()...) }
