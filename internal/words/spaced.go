package words

import (
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/internal/text"
)

// longestTerm leaves out hashes and encoded data.
const longestTerm = 120

var (
	// elided stand before an apostrophe: l'index, qu'il, let's.
	elided = text.Words("c d j l m n qu s t let")
	// contracted stand after one: we're, it'll.
	contracted = text.Words("d ll m re s ve")
)

// appendSpaced appends the words of a run, found at an offset, in a script that has spaces between words.
func (a *Analyzer) appendSpaced(tokens []token, run string, at int) []token {
	for first := true; run != ""; first = false {
		head, rest := cutAtApostrophe(run)
		switch {
		case isNegated(head, rest):
			// In didn't, can't and won't, only the negation tells anything.
			rest = rest[len("t"):]
			tokens = append(tokens, token{Word{Parts: []string{"not"}}, at, at + len(run) - len(rest)})
		case rest != "" && elided[fold(head)]:
		case !first && contracted[fold(strings.TrimRight(head, joiners))]:
		default:
			tokens = a.appendWord(tokens, head, at)
		}
		at += len(run) - len(rest)
		run = rest
	}
	return tokens
}

// isNegated reports whether an apostrophe between head and rest is that of n't.
func isNegated(head, rest string) bool {
	after := leading(rest, IsLetter)
	return (after == "t" || after == "T") && strings.HasSuffix(fold(head), "n")
}

func cutAtApostrophe(run string) (head, rest string) {
	head, rest, _ = strings.Cut(run, "'")
	if i := strings.Index(head, "’"); i >= 0 {
		return run[:i], run[i+len("’"):]
	}
	return head, rest
}

// appendWord appends a plain word, an identifier, a path or a flag, unless it has no terms.
func (a *Analyzer) appendWord(tokens []token, raw string, at int) []token {
	trimmed := strings.TrimLeft(raw, "./:@_")
	at += len(raw) - len(trimmed)
	trimmed = strings.TrimRight(trimmed, "./:-_")
	if len(trimmed) > longestTerm {
		return tokens
	}
	var room [8]string
	var w Word
	switch pieces := split(room[:0], trimmed); {
	case len(pieces) == 0:
	case len(pieces) == 1 && trimmed[0] != '-':
		w = a.plainWord(fold(pieces[0]))
	default:
		w = a.joinedWord(trimmed, pieces)
	}
	if len(w.Whole)+len(w.Parts) == 0 {
		return tokens
	}
	return append(tokens, token{w, at, at + len(trimmed)})
}

func (a *Analyzer) plainWord(word string) Word {
	switch {
	case stopWords[word] || isForeignStopWord(word):
		return Word{}
	case isCyrillic(word):
		return russianWord(word)
	}
	return Word{Parts: []string{a.stem(word)}}
}

func (a *Analyzer) joinedWord(raw string, pieces []string) Word {
	whole := fold(raw)
	if isForeignStopPhrase(whole) {
		return Word{}
	}
	terms := append(make([]string, 0, len(pieces)+2), whole)
	if name := fileName(raw); name != "" {
		terms = append(terms, fold(name))
	}
	wholes := len(terms)
	for _, piece := range pieces {
		piece = fold(piece)
		if !stopWords[piece] {
			terms = append(terms, a.stem(piece))
		}
	}
	return Word{Whole: slices.Clip(terms[:wholes]), Parts: slices.Clip(terms[wholes:])}
}

// fileName returns the end of a path without a line number, if that is more than a plain word.
func fileName(path string) string {
	last := path[strings.LastIndexByte(path, '/')+1:]
	name, _, _ := strings.Cut(last, ":")
	if name == path {
		return ""
	}
	var room [8]string
	if strings.Contains(name, ".") || len(split(room[:0], last)) > 1 {
		return name
	}
	return ""
}

// split appends the pieces of a word, cut at punctuation and at changes of case: parseHTTPConfig, foo_bar, os.ReadFile.
func split(pieces []string, word string) []string {
	for piece := range strings.FieldsFuncSeq(word, func(r rune) bool { return !IsLetter(r) }) {
		upper := func(i int) bool { return 'A' <= piece[i] && piece[i] <= 'Z' }
		lower := func(i int) bool { return i < len(piece) && 'a' <= piece[i] && piece[i] <= 'z' }
		start := 0
		for i := 1; i < len(piece); i++ {
			if !upper(i) {
				continue
			}
			followsAcronym := upper(i-1) && lower(i+1) && lower(i+2)
			if lower(i-1) || followsAcronym {
				pieces = append(pieces, piece[start:i])
				start = i
			}
		}
		pieces = append(pieces, piece[start:])
	}
	return pieces
}
