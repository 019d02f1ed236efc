package diagnose

import (
	"iter"
	"slices"
	"sync"

	"github.com/git-knowledge/git-knowledge/internal/keywords"
	"github.com/git-knowledge/git-knowledge/internal/toolchain"
)

// A sieve tells which of several meanings a line has. It finds the words of
// all their patterns in one pass, and so suits every line of a long output.
type sieve struct {
	words    keywords.Set[int] // the position of each word's pattern
	patterns toolchain.Patterns
	meanings []toolchain.Meaning // of each pattern
}

// sieveFor returns a sieve that is made on first use. [toolchain.AboutCode] cannot be among the meanings.
func sieveFor(meanings ...toolchain.Meaning) func() *sieve {
	return sync.OnceValue(func() *sieve {
		s := new(sieve)
		for _, meaning := range meanings {
			for _, p := range meaning.Patterns() {
				s.words.Add(p.Word, len(s.patterns))
				s.patterns, s.meanings = append(s.patterns, p), append(s.meanings, meaning)
			}
		}
		return s
	})
}

// in yields the meanings of a line, in the sieve's order, each with what [toolchain.Meaning.Match] returns.
func (s *sieve) in(line string) iter.Seq2[toolchain.Meaning, []string] {
	return func(yield func(toolchain.Meaning, []string) bool) {
		var cued []int
		for word := range s.words.In(line) {
			cued = append(cued, word.Value)
		}
		slices.Sort(cued)
		found := -1 // the last pattern that matched
		for _, n := range slices.Compact(cued) {
			if found >= 0 && s.meanings[n] == s.meanings[found] {
				continue
			}
			if match := s.patterns[n].Match(line); match != nil {
				found = n
				if !yield(s.meanings[n], match) {
					return
				}
			}
		}
	}
}
