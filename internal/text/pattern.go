package text

import (
	"regexp"
	"sync"
)

// Pattern returns a regular expression that is compiled on first use. One
// compiled in a package's variable would slow the start of every command.
func Pattern(expr string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}
