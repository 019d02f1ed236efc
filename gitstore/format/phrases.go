package format

import (
	"strings"

	"github.com/git-knowledge/git-knowledge/internal/text"
)

// Phrases recognises rejected claims in a text, by their sketches: a prompt or
// an answer may well say the same as a finding that was forgotten.
type Phrases struct {
	Runs   map[int]map[string]bool // of words, by their number
	Claims map[string]bool         // those too short for a run, which count only as a whole sentence
}

// Add takes the runs that tell a claim: any two thirds of it, but at least four words, or all.
func (p *Phrases) Add(claim Sketch) {
	words := claim.Words()
	if len(words) == 0 {
		return
	}
	if p.Runs == nil {
		p.Runs = map[int]map[string]bool{}
	}
	n := min(len(words), max(4, (2*len(words)+2)/3))
	if p.Runs[n] == nil {
		p.Runs[n] = map[string]bool{}
	}
	for i := 0; i+n <= len(words); i++ {
		p.Runs[n][strings.Join(words[i:i+n], "")] = true
	}
}

// AddStrictly is like [Phrases.Add], but a claim of a word or two, which is in
// many a text by chance, counts only as a whole sentence.
func (p *Phrases) AddStrictly(claim Sketch) {
	const fewestWords = 3
	switch words := claim.Words(); {
	case len(words) >= fewestWords:
		p.Add(claim)
	case len(words) == 0:
	case p.Claims == nil:
		p.Claims = map[string]bool{strings.Join(words, ""): true}
	default:
		p.Claims[strings.Join(words, "")] = true
	}
}

// Empty reports whether no text can hold any of the phrases.
func (p *Phrases) Empty() bool { return len(p.Runs)+len(p.Claims) == 0 }

// In reports whether s holds any of the phrases.
func (p *Phrases) In(s string) bool { return p.Withhold(s) != s }

// Withheld stands where a sentence with a rejected claim's words was.
const Withheld = "[FORGOTTEN]"

// Withhold returns s without the sentences that hold any part of a phrase.
func (p *Phrases) Withhold(s string) string {
	if p.Empty() {
		return s
	}
	var sentences, hashes []string
	var owners []int // for each hash, its sentence
	marked := map[int]bool{}
	for sentence := range text.Sentences(s) {
		words := NewSketch(sentence).Words()
		if p.Claims[strings.Join(words, "")] {
			marked[len(sentences)] = true
		}
		for _, word := range words {
			hashes = append(hashes, word)
			owners = append(owners, len(sentences))
		}
		sentences = append(sentences, sentence)
	}
	all := strings.Join(hashes, "")
	for n, runs := range p.Runs {
		for i := 0; i+n <= len(hashes); i++ {
			if width := len(hashes[0]); runs[all[i*width:(i+n)*width]] {
				for _, owner := range owners[i : i+n] {
					marked[owner] = true
				}
			}
		}
	}
	for i := range marked {
		sentences[i] = Withheld + sentences[i][len(strings.TrimRight(sentences[i], " \t\n")):]
	}
	return strings.Join(sentences, "")
}
