package toolchain

import "sync"

// Linters is what we know of an ecosystem's linters.
type Linters struct {
	// Silencers stand in code that tells a linter to pass over it.
	Silencers []string
	Formats   []*LintFormat
}

// Silencers returns those of every ecosystem.
var Silencers = sync.OnceValue(func() (all []string) {
	for _, e := range ecosystems() {
		all = append(all, e.Linters.Silencers...)
	}
	return all
})
