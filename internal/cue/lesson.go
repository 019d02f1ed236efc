package cue

import (
	"maps"
	"slices"
	"sync"

	"github.com/git-knowledge/git-knowledge/internal/keywords"
)

// The cues by which a lesson is told from the talk around it. Only [OfLesson] gives them.
const (
	Lasts      Cue = 1 << (32 + iota) // it says of itself that it holds from now on
	Always                            // it is an order with "always" or "never"
	Habit                             // it has "always" or "never" where they may as well describe as order
	Binds                             // it says what something must or must not do
	Everywhere                        // it is about the whole project
	Passing                           // it is about this moment or this task
	Quotes                            // before a colon, it announces somebody else's words
	Points                            // it has a pronoun, whose meaning may lie outside it
	Follows                           // it carries on from the sentence before
	Speaks                            // it is about the speaker or the listener
	Hedges                            // it is a guess or a proposal
	Behaves                           // it says how something acts as a rule
	Limits                            // it says what something does not do
	Refuses                           // it says that something is not on offer, as its own error or its help would
	Fails                             // it names a fault
	Ruins                             // it names a grave one
	Reasons                           // it joins a cause to its effect
	Diagnoses                         // it announces the cause of a fault
	Chooses                           // it takes one way over another
	Insists                           // it says that a choice was made on purpose
	Changes                           // it reports an edit, as a line of a changelog does
	Checks                            // it is about the routine of testing, linting and committing
	Textbook                          // it names a language, whose ways every reader knows
	Outside                           // it names a program or a platform that the project only uses
)

// Harms is a fault of any weight.
const Harms = Fails | Ruins

func lessonLanguages() []language {
	return slices.Concat(languages(), []language{englishLessons(), germanLessons(), russianLessons(), chineseLessons(), japaneseLessons(),
		frenchLessons(), spanishLessons()})
}

// lessonPhrases is a set of its own, so that a search does not pay for building it.
var lessonPhrases = sync.OnceValue(func() *keywords.Set[phrase] { return phrasesOf(lessonLanguages()) })

// AnyOf returns a test of whether [OfLesson] gives a text any of the cues.
// It looks for their phrases alone, and so suits long texts.
func AnyOf(cues Cue) func(text string) bool {
	set := sync.OnceValue(func() *keywords.Set[phrase] {
		all := lessonLanguages()
		for _, l := range all {
			maps.DeleteFunc(l, func(cue Cue, _ string) bool { return !cue.Has(cues) })
		}
		return phrasesOf(all)
	})
	return func(text string) bool {
		for range in(set(), text) {
			return true
		}
		return false
	}
}

// OfLesson returns all the cues of a sentence.
func OfLesson(sentence string) (cues Cue) {
	for p := range in(lessonPhrases(), sentence) {
		cues |= p.cues
	}
	return cues
}

// Before returns what comes before a sentence's first phrase with one of the cues, or else all of it.
func Before(sentence string, cues Cue) (before string, found bool) {
	for p := range in(lessonPhrases(), sentence) {
		if p.cues.Has(cues) {
			return sentence[:p.start], true
		}
	}
	return sentence, false
}
