package format

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/internal/text"
)

// Sketch stands for the wording of a claim without holding its text, so that a
// rewording can be recognised after the finding is gone. It is the content of
// the claim's marker. The zero Sketch resembles nothing.
type Sketch string

const sketchTag = "sketch1"

// filler words do not change what a statement claims.
var filler = text.Words("a an the is are was be been it its this that these those to of in on for at by with and so as " +
	"please always should must need needs have has do does you we our your here make sure just also remember")

// negations all count as the word "not".
var negations = text.Words("no not never don't dont doesn't didn't can't cannot won't isn't aren't shouldn't mustn't avoid without")

// openers start a clause that means the same at either end of a statement.
var openers = text.Words("after at before during for if in on to unless until when whenever while with without")

// NewSketch returns the sketch of a statement: a short hash of each word that
// matters, in order. Statements with one [ContentID] have one sketch, so two
// people never write different bytes to one marker.
func NewSketch(content string) Sketch { return sketchOf(words(content)) }

// Sketches returns the sketches of all the ways to say a statement: as it
// stands, and with a clause moved from one end to the other, as in "Before
// pushing, lint" and "Lint before pushing".
func Sketches(content string) []Sketch {
	all := words(content)
	clause, _, _ := strings.Cut(strings.Join(strings.Fields(content), " "), ", ")
	comma := len(words(clause))
	sketches := []Sketch{sketchOf(all)}
	for i := 1; i < len(all); i++ {
		if openers[all[i]] || openers[all[0]] && i == comma {
			sketches = append(sketches, sketchOf(slices.Concat(all[i:], all[:i])))
		}
	}
	return sketches
}

func sketchOf(words []string) Sketch {
	sketch := append(make([]byte, 0, 256), sketchTag...)
	for i, word := range words {
		switch {
		case negations[word]:
			word = "not"
		case filler[word] && (i > 0 || !openers[word]):
			continue
		case isPlain(word):
			word = stem(word)
		}
		sum := sha256.Sum256([]byte("word\x00" + word))
		sketch = hex.AppendEncode(append(sketch, ' '), sum[:2])
	}
	return Sketch(append(sketch, '\n'))
}

// stem is deliberately crude: it is part of the format and may never change.
func stem(word string) string {
	for _, suffix := range []string{"ing", "ed", "s", "e"} {
		if base, ok := strings.CutSuffix(word, suffix); ok && len(base) >= 2 {
			word = base
		}
	}
	if n := len(word); n > 2 && word[n-1] == word[n-2] {
		word = word[:n-1]
	}
	return word
}

// Resembles reports whether s is of the same claim as any of the others: the
// same words in the same order, ignoring filler and inflection. A negation, or
// any other flag, path or name, makes a different claim, and so does swapping
// two names.
func (s Sketch) Resembles(others ...Sketch) bool {
	words := s.words()
	return words != "" && slices.ContainsFunc(others, func(other Sketch) bool { return other.words() == words })
}

// Bare returns what is the same for all sketches that resemble each other, or "" for one that resembles none.
func (s Sketch) Bare() Sketch { return Sketch(s.words()) }

// Words returns the hash of each word that matters, in order.
func (s Sketch) Words() []string { return strings.Fields(s.words()) }

// Valid reports whether s may be the content of a marker.
func (s Sketch) Valid() bool {
	content := strings.TrimSpace(string(s))
	blank := content == "" || content == sketchTag
	hashes := s.words() != "" && isHex(strings.ReplaceAll(s.words(), " ", ""))
	return blank || hashes
}

func (s Sketch) words() string {
	if words, ok := strings.CutPrefix(strings.TrimSpace(string(s)), sketchTag+" "); ok {
		return words
	}
	return ""
}
