// Package words turns a text into the terms by which it is found and compared.
// [Of] is the entry point.
package words

import (
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"

	"github.com/git-knowledge/git-knowledge/internal/shell"
)

// A Word is a unit of text as a programmer sees it. An identifier, a path or a
// flag is found both whole and by its parts.
type Word struct {
	Whole []string // the word, and a path's file name; none for a plain word
	Parts []string // stemmed, without stop words
}

// Terms returns all that the word is found by, the most exact first.
func (w Word) Terms() []string { return slices.Concat(w.Whole, w.Parts) }

// stopWords carry nothing. "no" and "not" are not among them.
var stopWords = shell.Words(`a an the and or but if then so of to in on at by for from with into as is are was were be been being am do
	does did doing have has had it its this that these those i me my we us our you your he she they them their how what which where
	when who why can could should would will shall may might please s t there here up just also any some about whether`)

// longestTerm leaves out hashes and encoded data.
const longestTerm = 120

func isCJK(r rune) bool {
	return r >= 0x1100 && (unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul) || r == 'ー')
}

// IsLetter reports whether r can be part of a plain word.
func IsLetter(r rune) bool {
	if r < utf8.RuneSelf {
		return 'a' <= r|0x20 && r|0x20 <= 'z' || '0' <= r && r <= '9'
	}
	return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)
}

// Of returns the words of a text, in order.
func Of(text string) []Word {
	words := make([]Word, 0, strings.Count(text, " ")+1)
	text = strings.ReplaceAll(strings.ReplaceAll(text, "n't", " not"), "n’t", " not")
	for chunk := range strings.FieldsFuncSeq(text, func(r rune) bool { return !IsLetter(r) && !strings.ContainsRune("_-./:@", r) }) {
		for chunk != "" {
			first, _ := utf8.DecodeRuneInString(chunk)
			cjk := isCJK(first)
			end := strings.IndexFunc(chunk, func(r rune) bool { return isCJK(r) != cjk })
			if end < 0 {
				end = len(chunk)
			}
			if cjk {
				words = appendBigrams(words, []rune(chunk[:end]))
			} else if w := newWord(chunk[:end]); len(w.Whole)+len(w.Parts) > 0 {
				words = append(words, w)
			}
			chunk = chunk[end:]
		}
	}
	return words
}

// appendBigrams stands in for words in scripts that are written without spaces.
func appendBigrams(words []Word, run []rune) []Word {
	for i := 0; i == 0 || i+1 < len(run); i++ {
		pair := run[i:min(i+2, len(run))]
		w := Word{Whole: []string{string(pair)}}
		for _, r := range pair {
			w.Parts = append(w.Parts, string(r))
		}
		words = append(words, w)
	}
	return words
}

func newWord(chunk string) (w Word) {
	chunk = strings.TrimRight(strings.TrimLeft(chunk, "./:@_"), "./:-_")
	if chunk == "" || len(chunk) > longestTerm {
		return w
	}
	var room [8]string
	pieces := split(room[:0], chunk)
	for _, piece := range pieces {
		if piece = strings.ToLower(piece); !stopWords[piece] {
			w.Parts = append(w.Parts, Stem(piece))
		}
	}
	if len(pieces) > 1 || chunk[0] == '-' {
		whole := strings.ToLower(chunk)
		w.Whole = []string{whole}
		if name, _, _ := strings.Cut(whole[strings.LastIndexByte(whole, '/')+1:], ":"); name != whole && (strings.Contains(name, ".") || len(split(nil, chunk[strings.LastIndexByte(chunk, '/')+1:])) > 1) {
			w.Whole = append(w.Whole, name)
		}
	}
	return w
}

// split appends the pieces of a chunk, cut at punctuation and at changes of case: parseHTTPConfig, foo_bar, os.ReadFile.
func split(pieces []string, chunk string) []string {
	for piece := range strings.FieldsFuncSeq(chunk, func(r rune) bool { return !IsLetter(r) }) {
		start := 0
		for i := 1; i < len(piece); i++ {
			upper := func(i int) bool { return 'A' <= piece[i] && piece[i] <= 'Z' }
			lower := func(i int) bool { return i < len(piece) && 'a' <= piece[i] && piece[i] <= 'z' }
			if upper(i) && (lower(i-1) || upper(i-1) && lower(i+1) && lower(i+2)) {
				pieces, start = append(pieces, piece[start:i]), i
			}
		}
		pieces = append(pieces, piece[start:])
	}
	return pieces
}

// agentNouns are tools named for what they do, which the stemmer leaves apart.
var agentNouns = map[string]string{"linter": "lint", "linters": "lint", "formatter": "format", "checker": "check", "runner": "run", "ran": "run", "built": "build"}

// Stem returns the term of a plain word in lower case.
func Stem(term string) string {
	if verb, ok := agentNouns[term]; ok {
		return verb
	}
	if len(term) <= 3 {
		return term
	}
	stems.Lock()
	defer stems.Unlock()
	stemmed, ok := stems.of[term]
	if !ok {
		const mostKept = 1 << 16
		if stems.of == nil || len(stems.of) == mostKept {
			stems.of = map[string]string{}
		}
		term = strings.Clone(term)
		env := snowballstem.NewEnv(term)
		english.Stem(env)
		stemmed = env.Current()
		stems.of[term] = stemmed
	}
	return stemmed
}

// stems remembers the stemmer's answers, as it is slow and words recur.
var stems struct {
	sync.Mutex
	of map[string]string
}

// Set returns the terms of a text.
func Set(text string) map[string]bool {
	set := map[string]bool{}
	for _, w := range Of(text) {
		for _, term := range w.Terms() {
			set[term] = true
		}
	}
	return set
}
