package words

import (
	"iter"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// An Analyzer turns texts into words, and allocates nothing for those that it
// remembers. The zero value is ready. It is not safe for concurrent use.
type Analyzer struct {
	chunks map[string][]token
	stems  map[string]string
	held   int // chunks and terms, together
}

const (
	// mostHeld keeps an Analyzer to about 10 MB.
	mostHeld = 1 << 18
	// longestHeld leaves out chunks that are unlikely to recur.
	longestHeld = 512
)

// A token is a word and where it lies.
type token struct {
	Word
	start, end int
}

// Words yields the words of a text, in order.
func (a *Analyzer) Words(text string) iter.Seq[Word] {
	return func(yield func(Word) bool) { a.each(text, yield) }
}

func (a *Analyzer) each(text string, yield func(Word) bool) {
	for start, end, _ := nextChunk(text, 0); start < end; start, end, _ = nextChunk(text, end) {
		tokens := a.tokens(text[start:end])
		for i := range tokens {
			if !yield(tokens[i].Word) {
				return
			}
		}
	}
}

// tokens returns the words of a chunk.
func (a *Analyzer) tokens(chunk string) []token {
	if tokens, ok := a.chunks[chunk]; ok {
		return tokens
	}
	if a.chunks == nil || a.held >= mostHeld {
		*a = Analyzer{chunks: map[string][]token{}, stems: map[string]string{}}
	}
	// Terms are cut from the chunk, and must not keep the whole text alive.
	chunk = strings.Clone(chunk)
	tokens := a.analyze(chunk)
	if len(chunk) <= longestHeld {
		a.chunks[chunk] = tokens
	}
	a.held++
	for _, t := range tokens {
		a.held += len(t.Whole) + len(t.Parts)
	}
	return tokens
}

func (a *Analyzer) analyze(chunk string) (tokens []token) {
	if isASCII(chunk) {
		return a.appendSpaced(nil, chunk, 0)
	}
	normal := norm.NFKC.String(chunk)
	for start := 0; start < len(normal); {
		first, _ := utf8.DecodeRuneInString(normal[start:])
		cjk := scriptOf(first) != spaced
		run := leading(normal[start:], func(r rune) bool { return (scriptOf(r) != spaced) == cjk })
		if cjk {
			tokens = appendCJK(tokens, run, start)
		} else {
			tokens = a.appendSpaced(tokens, run, start)
		}
		start += len(run)
	}
	if normal != chunk {
		placeIn(chunk, tokens)
	}
	return tokens
}

// leading returns the start of s, as far as its runes satisfy f.
func leading(s string, f func(rune) bool) string {
	return s[:len(s)-len(strings.TrimLeftFunc(s, f))]
}

// stem is [Stem] for a folded word, remembered: identifiers share their pieces, and stemmers are slow.
func (a *Analyzer) stem(word string) string {
	term, ok := a.stems[word]
	if !ok {
		term = stem(word)
		a.stems[word] = term
	}
	return term
}
