// Package cue tells what a sentence does, such as explain or take back, by the
// phrases that people and agents use for it. [Of] is the entry point; [OfLesson]
// also tells whether it will last. It knows English, German, Russian, Chinese and
// Japanese, and a person's rules in French and Spanish. A language
// is a file, and a word in languages and in lessonLanguages.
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
type Cue uint64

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
	Concedes                   // the speaker grants that the other is right
	Objects                    // the speaker tells the other that they are wrong
	Denies                     // it says no
	Supposes                   // it says what may be, or what happens as a rule, and not what was done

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

var phrases = sync.OnceValue(func() *keywords.Set[phrase] { return phrasesOf(languages()) })

func phrasesOf(all []language) *keywords.Set[phrase] {
	set := new(keywords.Set[phrase])
	for _, l := range all {
		for cue, list := range l {
			for written := range strings.SplitSeq(list, "|") {
				written, opens := strings.CutPrefix(strings.TrimSpace(written), "^")
				written, stem := strings.CutSuffix(written, "*")
				set.Add(written, phrase{cue, opens, stem})
				if strings.Contains(written, "'") {
					set.Add(strings.ReplaceAll(written, "'", "’"), phrase{cue, opens, stem})
				}
			}
		}
	}
	return set
}

// Of returns the cues of a sentence.
func Of(sentence string) (cues Cue) {
	for p := range in(phrases(), sentence) {
		cues |= p.cues
	}
	return cues
}

// Cut cuts a clause around its first phrase with one of the cues. It finds none
// that follows a phrase with one of the cues in unless, such as a denial.
func Cut(clause string, cues, unless Cue) (before, after string, found bool) {
	for p := range in(phrases(), clause) {
		if p.cues.Has(cues) {
			return clause[:p.start], clause[p.end:], true
		}
		if p.cues.Has(unless) {
			break
		}
	}
	return "", "", false
}

// A place is where one or more phrases start.
type place struct {
	start, end int
	cues       Cue
}

// in yields the places of a sentence's phrases, in order.
func in(set *keywords.Set[phrase], sentence string) iter.Seq[place] {
	return func(yield func(place) bool) {
		s := lower(sentence)
		opening := strings.IndexFunc(s, unicode.IsLetter)
		var at place
		for match := range set.In(s) {
			p, before, found, after := match.Value, s[:match.Start], s[match.Start:match.End], s[match.End:]
			misplaced := p.opens && match.Start != opening
			inWord := joined(before, found) || !p.stem && joined(found, after)
			if misplaced || inWord {
				continue
			}
			if match.Start != at.start {
				if at.cues != 0 && !yield(at) {
					return
				}
				at = place{start: match.Start}
			}
			at.cues |= p.cue
			at.end = max(at.end, len(s)-len(restOfWord(found, after)))
		}
		if at.cues != 0 {
			yield(at)
		}
	}
}

// restOfWord returns what follows the word that found ends in.
func restOfWord(found, after string) string {
	if !joined(found, after) {
		return after
	}
	return strings.TrimLeftFunc(after, unicode.IsLetter)
}

// lower is [strings.ToLower] for the letters that keep their size, so that offsets hold.
func lower(s string) string {
	if !utf8.ValidString(s) {
		s = strings.ToValidUTF8(s, "")
	}
	lowered := []byte(s)
	for i, r := range s {
		if 'A' <= r && r <= 'Z' {
			lowered[i] += 'a' - 'A'
		} else if r >= utf8.RuneSelf && utf8.RuneLen(unicode.ToLower(r)) == utf8.RuneLen(r) {
			utf8.EncodeRune(lowered[i:], unicode.ToLower(r))
		}
	}
	return string(lowered)
}

// joined reports whether a word runs on from one text into the next. In scripts without spaces none does.
func joined(left, right string) bool {
	last, _ := utf8.DecodeLastRuneInString(left)
	first, _ := utf8.DecodeRuneInString(right)
	return spaced(last) && spaced(first)
}

// spaced reports whether r is of a script that has spaces between words.
func spaced(r rune) bool {
	if r < utf8.RuneSelf {
		return r == '_' || unicode.IsLetter(r)
	}
	return unicode.In(r, unicode.Latin, unicode.Cyrillic)
}
