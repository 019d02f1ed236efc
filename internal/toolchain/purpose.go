package toolchain

import "sync"

// Purpose is what a command is run for. The empty Purpose is unknown.
type Purpose string

// The purposes.
const (
	Test      Purpose = "test"
	Lint      Purpose = "lint"
	LintFix   Purpose = "lint-fix"
	Format    Purpose = "format"
	Typecheck Purpose = "typecheck"
	Build     Purpose = "build"
	Configure Purpose = "configure"
	Generate  Purpose = "generate"
	Check     Purpose = "check"
	Bench     Purpose = "benchmark"
	Release   Purpose = "release"
	Migrate   Purpose = "migrate"
)

// Checks reports whether success of such a command says that the code is sound.
func (p Purpose) Checks() bool {
	switch p {
	case Test, Lint, Typecheck, Build, Check:
		return true
	}
	return false
}

// PurposeOf returns the purpose that one word in the name of a task or subcommand suggests.
func PurposeOf(word string) Purpose { return wordPurposes()[word] }

var wordPurposes = sync.OnceValue(func() map[string]Purpose {
	table := map[string]Purpose{}
	for _, e := range ecosystems() {
		for purpose, words := range e.Names.Purposes {
			for _, word := range words.list() {
				table[word] = purpose
			}
		}
	}
	return table
})
