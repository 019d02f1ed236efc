package toolchain

import "sync"

// Linters is what we know of an ecosystem's linters.
type Linters struct {
	// Unfinished rules fire on an edit that is half made, or on layout that a
	// formatter mends. They say nothing about how to write code in a project.
	Unfinished Words
	// Silencers stand in code that tells a linter to pass over it.
	Silencers []string
	LineRules []LineRule
	Formats   []*LintFormat
}

// LineRule is a rule that one line breaks whatever stands around it.
type LineRule struct {
	Names  Words
	Expr   string // matches such a line
	Sample string // one that the linter objects to
}

// IsUnfinished reports whether a rule, or a whole linter, is among the Unfinished of [Linters].
var IsUnfinished = union(func(e *Ecosystem) Words { return e.Linters.Unfinished })

// Silencers returns those of every ecosystem.
var Silencers = sync.OnceValue(func() (all []string) {
	for _, e := range ecosystems() {
		all = append(all, e.Linters.Silencers...)
	}
	return all
})

// LinePattern returns a regular expression for the lines that break a rule, or
// "" if it takes more than a line to tell.
func LinePattern(rule string) string {
	for _, e := range ecosystems() {
		for _, r := range e.Linters.LineRules {
			if r.Names.Has(rule) {
				return r.Expr
			}
		}
	}
	return ""
}
