package checkout

import (
	"slices"
	"strings"
	"sync"

	"github.com/git-knowledge/git-knowledge/internal/text"
	"github.com/git-knowledge/git-knowledge/internal/words"
)

// A claim is what a text says, without its wording.
type claim struct {
	terms    []string   // in order, each once
	asserted text.Set   // those outside the reach of a negation
	denied   text.Set   // those that a negation stands right before
	names    [][]string // its identifiers, paths, flags and numbers, each with the terms that stand for it whole
	wholes   text.Set   // all such terms
}

var (
	negations = sync.OnceValue(func() text.Set {
		return words.Set("not no never nothing avoid without instead rather forbidden prohibited nicht nie niemals kein keine keinen не нельзя никогда 不要 禁止")
	})
	// fillers are in any advice, whatever it is about.
	fillers = sync.OnceValue(func() text.Set {
		return words.Set(`always must need make sure ensure than because since all each every only use keep store put run call get go remember note important
			now forward going future project repo repository codebase user maintainer want prefer like via through rule way thing new one more very don doesn isn can't won't`)
	})
	contraction = strings.NewReplacer("n't", " not", "n’t", " not", "N'T", " not")
	// clauseEnd ends the reach of a negation.
	clauseEnd = text.Pattern(`[,;.!?](?:\s|$)|\s[-–—]+\s|[—()，。；]|\s(?:but|because|since|so|unless)\s`)
)

func claimOf(s string) claim {
	c := claim{asserted: text.Set{}, denied: text.Set{}, wholes: text.Set{}}
	seen := text.Set{}
	for _, clause := range clauseEnd().Split(contraction.Replace(s), -1) {
		negated, next := false, false
		for _, word := range words.Of(clause) {
			for _, term := range termsOf(word) {
				switch {
				case negations()[term]:
					negated, next = true, true
					continue
				case fillers()[term]:
					continue
				case next:
					c.denied[term], next = true, false
				case !negated:
					c.asserted[term] = true
				}
				if !seen[term] {
					c.terms, seen[term] = append(c.terms, term), true
				}
			}
			c.addName(word)
		}
	}
	return c
}

// termsOf takes a word by its parts, so that "hand-edit" is "edit by hand", and a path is much like its file's name.
func termsOf(word words.Word) []string {
	if len(word.Parts) == 0 {
		return word.Whole[:1]
	}
	return word.Parts
}

func (c *claim) addName(word words.Word) {
	whole := append([]string{word.Key()}, word.Whole...)
	for _, term := range whole {
		c.wholes[term] = true
	}
	if strings.HasPrefix(whole[0], "-") || strings.ContainsAny(whole[0], "_/.0123456789") {
		c.names = append(c.names, whole)
	}
}

// opposes reports whether one claim denies what the other asserts.
func (c claim) opposes(other claim) bool { return c.refutes(other) || other.refutes(c) }

func (c claim) refutes(other claim) bool {
	for term := range c.denied {
		// "Use pnpm to install, and never install with npm" both asserts and denies a term.
		bothWays := other.denied[term] || c.asserted[term] && len(other.denied) > 0
		if other.asserted[term] && !bothWays {
			return true
		}
	}
	return false
}

// within returns how many of the claim's terms another has.
func (c claim) within(other claim) (n int) {
	for _, term := range c.terms {
		if other.has(term) {
			n++
		}
	}
	return n
}

func (c claim) has(term string) bool { return slices.Contains(c.terms, term) }

// saidBy reports whether another claim leaves this one nothing to add.
func (c claim) saidBy(other claim) bool {
	const fewestTerms = 2
	shared := c.within(other)
	if shared < fewestTerms || 10*shared < 7*len(c.terms) || c.opposes(other) {
		return false
	}
	for _, name := range c.names {
		if !slices.ContainsFunc(name, func(term string) bool { return other.wholes[term] }) {
			return false
		}
	}
	// A few words are all in many a long text by chance.
	byChance := len(c.terms) <= 3 && len(other.terms) > 4*len(c.terms)
	return !byChance && !c.swaps(other)
}

// swaps reports whether the claims differ by one term in one place, which is
// as likely another choice as a synonym: "deploy on Mondays", "deploy on Fridays".
func (c claim) swaps(other claim) bool {
	if c.within(other) != len(c.terms)-1 {
		return false
	}
	at := slices.IndexFunc(c.terms, func(term string) bool { return !other.has(term) })
	neighbour := func(terms []string, i int) string {
		if i < 0 || i >= len(terms) {
			return ""
		}
		return terms[i]
	}
	for i, term := range other.terms {
		sameBefore, sameAfter := neighbour(other.terms, i-1) == neighbour(c.terms, at-1), neighbour(other.terms, i+1) == neighbour(c.terms, at+1)
		atEdge := at == 0 && sameAfter || at == len(c.terms)-1 && sameBefore
		if !c.has(term) && (sameBefore && sameAfter || atEdge) {
			return true
		}
	}
	return false
}
