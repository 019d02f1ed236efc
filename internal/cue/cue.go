// Package cue tells what a sentence does, such as explain or take back, by the
// phrases that people and agents use for it. [Of] is the entry point. It knows
// English, German, Russian, Chinese and Japanese; a language is a file and a
// line in languages.
package cue

import (
	"iter"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/git-knowledge/git-knowledge/internal/keywords"
)

// Cue is a set of things that a sentence does.
type Cue uint32

// The cues.
const (
	Explains   Cue = 1 << iota // it gives a cause or a reason
	Contrasts                  // it sets one thing against another, as a finding often does
	Introduces                 // as a heading, it opens the reasons for a change
	Intends                    // it only announces a next step
	Narrates                   // it says what the speaker is doing
	Reverses                   // it says that something was taken out, replaced or put back
	Undoes                     // it orders that, as a request or a commit's subject does
	Retracts                   // the speaker admits to having been wrong
	Objects                    // the speaker tells the other that they are wrong
	Negates                    // it denies or supposes, so that a reversal in it may not have happened

	Offers   // it offers more than was asked for, as a courtesy
	Omits    // the speaker did not do something, or could not verify it
	Defers   // it names work that is still to be done
	Directs  // it lays down how to work, beyond the task in hand
	Forbids  // it rules a way out, or puts another in its place
	Persists // it says only that a fault is still there
	Excuses  // it says that a fault is not of this work
)

// Has reports whether c holds any of the cues.
func (c Cue) Has(cues Cue) bool { return c&cues != 0 }

// A language has phrases for each cue, in lower case, with "|" between. A phrase
// matches whole words, unless it ends in "*". One that starts with "^" must open the text.
type language map[Cue]string

func languages() []language { return []language{english(), german(), russian(), chinese(), japanese()} }

type phrase struct {
	cue         Cue
	opens, stem bool
}

var phrases = sync.OnceValue(func() *keywords.Set[phrase] {
	set := new(keywords.Set[phrase])
	for _, l := range languages() {
		for cue, list := range l {
			for written := range strings.SplitSeq(list, "|") {
				written, opens := strings.CutPrefix(strings.TrimSpace(written), "^")
				written, stem := strings.CutSuffix(written, "*")
				set.Add(written, phrase{cue, opens, stem})
			}
		}
	}
	return set
})

// Of returns the cues of a sentence.
func Of(sentence string) (cues Cue) {
	for c := range in(sentence) {
		cues |= c
	}
	return cues
}

// Affirms reports whether a clause has one of the cues, with nothing before it that denies or supposes.
func Affirms(clause string, cues Cue) bool {
	denied := false
	for c := range in(clause) {
		if c.Has(cues) && !denied {
			return true
		}
		denied = denied || c.Has(Negates)
	}
	return false
}

// in yields the cues of a sentence's phrases, in order. Those that start at one place come together.
func in(sentence string) iter.Seq[Cue] {
	return func(yield func(Cue) bool) {
		s := strings.ReplaceAll(strings.ToLower(sentence), "’", "'")
		s = strings.TrimLeftFunc(s, func(r rune) bool { return !unicode.IsLetter(r) })
		at, cues := 0, Cue(0)
		for match := range phrases().In(s) {
			p, before, found, after := match.Value, s[:match.Start], s[match.Start:match.End], s[match.End:]
			misplaced := p.opens && before != ""
			inWord := joined(before, found) || !p.stem && joined(found, after)
			if misplaced || inWord {
				continue
			}
			if match.Start != at {
				if !yield(cues) {
					return
				}
				at, cues = match.Start, 0
			}
			cues |= p.cue
		}
		yield(cues)
	}
}

// joined reports whether a word runs on from one text into the next. In scripts without spaces none does.
func joined(left, right string) bool {
	last, _ := utf8.DecodeLastRuneInString(left)
	first, _ := utf8.DecodeRuneInString(right)
	spaced := func(r rune) bool { return r == '_' || unicode.In(r, unicode.Latin, unicode.Cyrillic) }
	return spaced(last) && spaced(first)
}
