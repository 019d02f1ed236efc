package share

import (
	"cmp"
	"strings"

	"github.com/git-knowledge/git-knowledge/internal/notebook"
	"github.com/git-knowledge/git-knowledge/internal/text"
	"github.com/git-knowledge/git-knowledge/internal/words"
)

// privateNotes recognises what agents have in their own memory, and no person has kept.
// An agent often tells what it has noted, or acts on it in nearly the same words.
type privateNotes struct {
	sizes   []int            // the number of terms in each sentence of a note
	holders map[string][]int // the sentences that have a term
}

// private stands where a sentence of a note was.
const private = "[PRIVATE]"

// fewestTerms is the least that two sentences must share for one to repeat the other.
const fewestTerms = 3

func privateNotesOf(book *notebook.Book, folders []notebook.Folder) privateNotes {
	p := privateNotes{holders: map[string][]int{}}
	var kept strings.Builder
	for _, n := range book.Notes {
		if n.State == notebook.Kept && n.Original == "" {
			kept.WriteString(n.Content + "\n")
		} else {
			p.add(cmp.Or(n.Original, n.Content), privateNotes{})
		}
	}
	// What became no note, such as what is known of the person, is only in the writes and the files.
	public := privateNotes{holders: map[string][]int{}}
	public.add(kept.String(), privateNotes{})
	for _, w := range book.Writes {
		p.add(w.New, public)
	}
	for _, folder := range folders {
		for _, file := range folder.Files {
			p.add(file.Text, public)
		}
	}
	return p
}

func (p *privateNotes) add(note string, except privateNotes) {
	for sentence := range text.Sentences(note) {
		terms := termsOf(sentence)
		if len(terms) < fewestTerms || except.repeated(terms) {
			continue
		}
		for term := range terms {
			p.holders[term] = append(p.holders[term], len(p.sizes))
		}
		p.sizes = append(p.sizes, len(terms))
	}
}

func termsOf(sentence string) text.Set {
	terms := text.Set{}
	for _, word := range words.Of(sentence) {
		terms[word.Key()] = true
	}
	return terms
}

// repeated reports whether a sentence has most of a note's sentence, or is all but a piece of one.
// A long sentence has a few terms of some note by chance.
func (p *privateNotes) repeated(terms text.Set) bool {
	const mostOfNote, mostOfSentence, aGoodPart, beyondChance = 0.6, 0.8, 0.3, 5
	shared := map[int]int{}
	for term := range terms {
		for _, holder := range p.holders[term] {
			shared[holder]++
		}
	}
	for holder, n := range shared {
		ofNote, ofSentence := float64(n)/float64(p.sizes[holder]), float64(n)/float64(len(terms))
		telling := n >= beyondChance || n >= fewestTerms && ofSentence >= aGoodPart
		if telling && ofNote >= mostOfNote || n > fewestTerms && ofSentence >= mostOfSentence {
			return true
		}
	}
	return false
}

// withhold returns s without the sentences that repeat a note.
func (p *privateNotes) withhold(s string) string {
	if len(p.sizes) == 0 || !strings.Contains(s, " ") && len(s) == len([]rune(s)) { // a path or a name is no sentence
		return s
	}
	var out strings.Builder
	for sentence := range text.Sentences(s) {
		if p.repeated(termsOf(sentence)) {
			sentence = private + sentence[len(strings.TrimRight(sentence, " \t\n")):]
		}
		out.WriteString(sentence)
	}
	return out.String()
}
