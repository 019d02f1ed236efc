package words

import (
	"strings"
	"sync"

	"github.com/blugelabs/bluge/analysis"
	"github.com/blugelabs/bluge/analysis/lang/de"
	"github.com/blugelabs/bluge/analysis/lang/es"
	"github.com/blugelabs/bluge/analysis/lang/fr"
	"github.com/blugelabs/bluge/analysis/lang/ru"

	"github.com/git-knowledge/git-knowledge/internal/text"
)

// stopWords carry nothing. "no" and "not" are not among them.
var stopWords = text.Words(`a an the and or but if then so of to in on at by for from with into as is are was were be been being am do
	does did doing have has had having it its itself this that these those i me my we us our ours you your yours he him his she her they them
	their how what which where when who whom whose why can could should would will shall may might please s t there here up just also any
	some about whether`)

// languages is a set of the languages, other than English, that are written in Latin letters.
type languages uint8

const (
	german languages = 1 << iota
	french
	spanish
)

// latinStopWords gives the languages in which a folded word is a stop word.
// Bluge's lists were made for prose, and lack most of what frames a question.
var latinStopWords = sync.OnceValue(func() map[string]languages {
	all := make(map[string]languages, 800)
	// English text needs these lists too, so they go straight into one map.
	add := func(language languages, list []byte, more string) {
		for line := range strings.Lines(string(list) + more) {
			line, _, _ = strings.Cut(line, "|")
			for word := range strings.FieldsSeq(line) {
				all[fold(word)] |= language
			}
		}
	}
	add(german, de.StopWordsBytes, `beim bitte darf dass denn eigentlich gibt kannst mal muessen müssen sollen sollten unser unsere unserem unseren
		unserer wann warum wem wen wer weshalb wieso wieviel wofür woher wohin womit worden wozu wurde wurden`)
	add(french, fr.StopWordsBytes, `combien comment dois doit devons elles être faire faut où peut peux pourquoi pouvons quand quoi`)
	add(spanish, es.StopWordsBytes, `cuáles cuanto debe debemos debo hace hacer podemos puede puedo`)
	return all
})

var russianStopWords = sync.OnceValue(func() analysis.TokenMap {
	list := ru.StopWords()
	list.LoadLine(`вообще должен должна должны именно какие каким каких какое каком какую либо мной могу можем нам нами наш наша наше нашей
		нашем наши наших нужен нужна нужно нужны образом откуда подскажи подскажите пожалуйста почему сколько следует это этим этих`)
	return list
})

var (
	// telling are on those lists, yet change what a sentence says. Ändern folds to andern.
	telling = text.Words(`andere andern kein keine keinem keinen keiner keines nicht ohne pas sans sin estado estados
		без всегда не нельзя нет никогда перед после`)
	// alsoEnglish are on those lists, and are words or names in English or in a shell too.
	alsoEnglish = text.Words(`ante aura bin comment con contra del den die dir era hat hay ins man mit
		mon par pour sea ses son todo todos ton war`)
	// shortStopWords are the few of one or two letters that are nobody's variable, command or abbreviation.
	shortStopWords = text.Words("au et il im je ob ou wo zu")
)

// isForeignStopWord reports whether a folded word carries nothing in its own language, and is none in English.
func isForeignStopWord(word string) bool {
	if isCyrillic(word) {
		return russianStopWords()[word] && !telling[word]
	}
	return stopWordIn(word) != 0 && !mayBeEnglish(word)
}

func stopWordIn(word string) languages {
	if in := latinStopWords()[word]; in != 0 && !telling[word] {
		return in
	}
	return 0
}

func mayBeEnglish(word string) bool {
	mayBeName := len(word) <= 2 && !shortStopWords[word]
	return stopWords[word] || alsoEnglish[word] || mayBeName
}

// isForeignStopPhrase reports whether a folded word is made of stop words and hyphens, as что-то and peut-on are.
func isForeignStopPhrase(word string) bool {
	if !strings.Contains(word, "-") {
		return false
	}
	foreign := false
	for piece := range strings.SplitSeq(word, "-") {
		if isForeignStopWord(piece) {
			foreign = true
		} else if stopWordIn(piece) == 0 {
			return false
		}
	}
	return foreign
}
