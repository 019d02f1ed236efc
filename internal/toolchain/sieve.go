package toolchain

import (
	"iter"
	"slices"
	"sync"

	"github.com/git-knowledge/git-knowledge/internal/keywords"
)

// A Sieve tells which of several meanings a line has. It finds the words of
// all their patterns in one pass, and so suits every line of a long output.
type Sieve struct {
	words    keywords.Set[int] // the position of each word's pattern
	patterns Patterns
	meanings []Meaning // of each pattern
}

// SieveFor returns a sieve that is made on first use. [AboutCode] cannot be among the meanings.
func SieveFor(meanings ...Meaning) func() *Sieve {
	return sync.OnceValue(func() *Sieve {
		s := new(Sieve)
		for _, meaning := range meanings {
			for _, p := range meaning.Patterns() {
				s.words.Add(p.Word, len(s.patterns))
				s.patterns, s.meanings = append(s.patterns, p), append(s.meanings, meaning)
			}
		}
		return s
	})
}

// In yields the meanings of a line, in the sieve's order, each with what [Meaning.Match] returns.
func (s *Sieve) In(line string) iter.Seq2[Meaning, []string] {
	return func(yield func(Meaning, []string) bool) {
		var cued []int
		for word := range s.words.In(line) {
			cued = append(cued, word.Value)
		}
		slices.Sort(cued)
		found := meanings // none yet
		for _, n := range slices.Compact(cued) {
			if s.meanings[n] == found {
				continue
			}
			if match := s.patterns[n].Match(line); match != nil {
				found = s.meanings[n]
				if !yield(found, match) {
					return
				}
			}
		}
	}
}
