package words

import (
	"strings"
	"sync"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
	"golang.org/x/text/unicode/norm"
)

// irregularForms are English words that the stemmer leaves apart, each group led by its plain form.
const irregularForms = `add added adding, become became, begin began begun, break broke broken, bring brought, build built,
	catch caught, check checker, child children, choose chose chosen, come came, draw drew drawn, fall fell fallen,
	forget forgot forgotten, format formatter, freeze froze frozen, get got gotten, give gave given, grow grew grown,
	hang hung, hide hid hidden, hold held, id ids, index indices, keep kept, know knew known, lint linter linters,
	lose lost, make made, mean meant, not cannot cant didnt doesnt dont isnt wont, override overrode overridden,
	overwrite overwrote overwritten, pay paid, pr prs, rebuild rebuilt, rerun reran, rewrite rewrote rewritten,
	run ran runner, say said, send sent, show shown, sleep slept, spend spent, stick stuck, take took taken, tell told,
	think thought, throw threw thrown, try tried tries trying, undo undid undone, write wrote written`

// irregular gives the term of each irregular form.
var irregular = sync.OnceValue(func() map[string]string {
	terms := map[string]string{}
	for group := range strings.SplitSeq(irregularForms, ",") {
		forms := strings.Fields(group)
		term := englishStem(forms[0])
		for _, form := range forms[1:] {
			terms[form] = term
		}
	}
	return terms
})

// Stem returns the term of a plain word.
func Stem(word string) string { return stem(fold(norm.NFKC.String(word))) }

// stem returns the term of a folded word. [beginnings] must know every way in which it changes one.
func stem(word string) string {
	if term, ok := irregular()[word]; ok {
		return term
	}
	if isCyrillic(word) {
		return russianRoot(russianStem(word))
	}
	return withoutGermanAffixes(englishStem(word))
}

// englishStem also serves for the plurals of French, Spanish and Portuguese.
func englishStem(word string) string {
	// No ending that the stemmer knows ends in a digit, which spares it numbers and many hashes.
	if len(word) <= 3 || word[len(word)-1] <= '9' {
		return word
	}
	env := snowballstem.NewEnv(word)
	english.Stem(env)
	return env.Current()
}

// beginnings returns strings, one of which begins any folded word or piece that has the term.
func beginnings(term string) []string {
	term = strings.TrimLeftFunc(term, func(r rune) bool { return !IsLetter(r) })
	if term == "" {
		return []string{""}
	}
	// Stemming cuts endings off, and puts back only these letters: using is use, dying is die, possibility is possibl.
	kept := term[:max(1, len(strings.TrimRight(term, "eily")))]
	all := append(participleBeginnings(kept), kept)
	for form, its := range irregular() {
		if its == term {
			all = append(all, form)
		}
	}
	return all
}
