package words

import (
	"strings"

	"github.com/git-knowledge/git-knowledge/internal/text"
)

// germanEndings turn into a form that the English stemmer treats as it does the rest of the word's family.
// The first that fits is taken. A German stemmer will not do: it would join listen with list, and server with serve.
var germanEndings = []struct {
	ending, becomes string
	shortest        int // of what stays
}{
	{"ionen", "ion", 3}, {"een", "een", 0}, {"en", "e", 4},
	{"ierung", "iere", 3}, {"erung", "er", 3}, {"ung", "e", 4},
	{"ern", "er", 3}, {"eln", "el", 3},
	// Of a verb's -t, only what English stems do not end in.
	{"iert", "iere", 3}, {"chert", "cher", 2}, {"dert", "der", 2}, {"cht", "che", 3}, {"hrt", "hre", 2}, {"rrt", "rre", 2},
	{"llt", "lle", 2}, {"gt", "ge", 3}, {"zt", "ze", 3},
}

// notGerman are English stems that would otherwise fall in with another word.
var notGerman = text.Words("concern extern golden harden intern listen modern pattern")

// verbPrefixes stand before the ge of a participle: gesperrt, ausgeführt.
var verbPrefixes = []string{"", "ab", "an", "auf", "aus", "durch", "ein", "fest", "her", "hinzu", "hoch", "um", "vor", "zu", "zuruck"}

// withoutGermanAffixes returns the term of an English stem. As it sees only the stem, it never parts two forms of an English word.
func withoutGermanAffixes(stem string) string {
	// Endings pile up, as in Änder-ung-en and gesperr-t-en.
	stem = withoutEnding(stem, "en")
	if verb, ok := verbOfParticiple(stem); ok {
		stem = englishStem(verb)
	}
	return withoutEnding(stem, "")
}

// withoutEnding takes off one German ending, if the stem ends in last.
func withoutEnding(stem, last string) string {
	if !strings.HasSuffix(stem, last) {
		return stem
	}
	for _, e := range germanEndings {
		rest, ok := strings.CutSuffix(stem, e.ending)
		if ok && len(rest) >= e.shortest && !notGerman[stem] {
			return englishStem(rest + e.becomes)
		}
	}
	return stem
}

func verbOfParticiple(stem string) (verb string, ok bool) {
	const shortest = 3
	body, ok := strings.CutSuffix(stem, "t")
	// Generate and generiert only look the part.
	if !ok || strings.HasPrefix(stem, "gene") {
		return "", false
	}
	for _, prefix := range verbPrefixes {
		rest, prefixed := strings.CutPrefix(body, prefix)
		root, marked := strings.CutPrefix(rest, "ge")
		if !prefixed || !marked || len(root) < shortest {
			continue
		}
		if strings.HasSuffix(root, "er") {
			return prefix + root, true
		}
		return prefix + strings.TrimSuffix(root, "e") + "e", true
	}
	return "", false
}

// participleBeginnings returns how a participle may begin whose verb begins so.
func participleBeginnings(verb string) (all []string) {
	for _, prefix := range verbPrefixes {
		if root, ok := strings.CutPrefix(verb, prefix); ok {
			all = append(all, prefix+"ge"+root)
		}
	}
	return all
}
