package format

import "strings"

// Sketch stands for the wording of a claim without holding its text, so that a
// rewording can be recognised after the finding is gone. It is the content of
// the claim's marker. The zero Sketch resembles nothing.
type Sketch string

const sketchTag = "sketch1"

// filler words do not change what a statement claims.
const filler = " a an the is are was be been it its this that these those to of in on for at by with and so as " +
	"please always should must need needs have has do does you we our your here make sure just also remember "

// negations all count as the word "not".
const negations = " no not never don't dont doesn't didn't can't cannot won't isn't aren't shouldn't mustn't avoid without "

// openers start a clause that means the same at either end of a statement.
const openers = " after at before during for if in on to unless until when whenever while with without "

// mainClauseFirst returns the words of "Before pushing, lint" as "lint before pushing".
func mainClauseFirst(content string) []string {
	clause, main, _ := strings.Cut(strings.Join(strings.Fields(content), " "), ", ")
	if first := words(clause); len(first) > 0 && strings.Contains(openers, " "+first[0]+" ") {
		return append(words(main), first...)
	}
	return words(content)
}

// NewSketch returns the sketch of a statement: a short hash of each word that
// matters, in order.
func NewSketch(content string) Sketch {
	hashes := []string{sketchTag}
	for _, word := range mainClauseFirst(content) {
		switch {
		case strings.Contains(negations, " "+word+" "):
			word = "not"
		case strings.Contains(filler, " "+word+" "):
			continue
		case strings.Trim(word, "abcdefghijklmnopqrstuvwxyz") == "":
			word = stem(word)
		}
		hashes = append(hashes, string(hash("word", word)[:4]))
	}
	return Sketch(strings.Join(hashes, " ") + "\n")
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

// Resembles reports whether two sketches are of one claim: the same words in
// the same order, ignoring filler, inflection and where an opening clause
// stands. A negation, or any other flag, path or name, makes a different claim,
// and so does swapping two names.
func (s Sketch) Resembles(other Sketch) bool {
	text := strings.TrimSpace(string(s))
	return strings.HasPrefix(text, sketchTag+" ") && text == strings.TrimSpace(string(other))
}
