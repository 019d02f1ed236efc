package format

import (
	"slices"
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
	sentences := slices.Collect(text.Sentences(s))
	marked := map[int]bool{}
	p.markWords(sentences, marked)
	p.markClauses(sentences, marked)
	// A claim is as plain with some of it in bold, or as a link. Bold text may span sentences.
	if text.ContainsAny(s, "**", "](") {
		var plain []string
		for _, sentence := range sentences {
			plain = append(plain, strings.ReplaceAll(text.Unmarked(sentence), "**", ""))
		}
		p.markWords(plain, marked)
		p.markClauses(plain, marked)
	}
	for i := range marked {
		sentences[i] = Withheld + sentences[i][len(strings.TrimRight(sentences[i], " \t\n")):]
	}
	return strings.Join(sentences, "")
}

// A wording is the words of several sentences, as sketched.
type wording struct {
	hashes []string
	owners []int // for each hash, its sentence
}

func (w *wording) add(hashes []string, sentence int) {
	w.hashes = append(w.hashes, hashes...)
	w.owners = append(w.owners, slices.Repeat([]int{sentence}, len(hashes))...)
}

// markWords marks the sentences that are a short claim, or hold any part of a run.
func (p *Phrases) markWords(sentences []string, marked map[int]bool) {
	// A sketch keeps a word such as "in" only at its start, and a claim may span sentences.
	var apart, joined wording
	for i, sentence := range sentences {
		words := NewSketch(sentence).Words()
		if p.Claims[strings.Join(words, "")] {
			marked[i] = true
		}
		apart.add(words, i)
		first, _, _ := strings.Cut(sentence, " ")
		onlyAtStart := len(NewSketch(first).Words()) > len(NewSketch("the "+first).Words())
		if onlyAtStart {
			words = words[1:]
		}
		joined.add(words, i)
	}
	p.markRuns(apart, marked)
	p.markRuns(joined, marked)
}

func (p *Phrases) markRuns(w wording, marked map[int]bool) {
	all := strings.Join(w.hashes, "")
	for n, runs := range p.Runs {
		for i := 0; i+n <= len(w.hashes); i++ {
			if width := len(w.hashes[0]); runs[all[i*width:(i+n)*width]] {
				for _, owner := range w.owners[i : i+n] {
					marked[owner] = true
				}
			}
		}
	}
}

// wideStops end a clause in Chinese and Japanese.
const wideStops = "。！？，、：；"

// markClauses serves languages without spaces, in which a sketch takes several
// clauses for one word. It tries each few clauses in a row as a whole claim.
func (p *Phrases) markClauses(sentences []string, marked map[int]bool) {
	const mostClauses = 6
	var clauses []string
	var owners []int
	for i, rest := range sentences {
		for strings.ContainsAny(rest, wideStops) {
			end := strings.IndexAny(rest, wideStops) + len("。")
			clauses = append(clauses, rest[:end])
			owners = append(owners, i)
			rest = rest[end:]
		}
		if len(owners) > 0 && owners[len(owners)-1] >= i-1 && strings.TrimSpace(rest) != "" {
			clauses = append(clauses, rest)
			owners = append(owners, i)
		}
	}
	for from := range clauses {
		for to := from + 1; to <= min(len(clauses), from+mostClauses); to++ {
			said := strings.Join(clauses[from:to], "")
			if p.isClaim(said) || p.isClaim(strings.TrimRight(said, wideStops)) {
				for _, owner := range owners[from:to] {
					marked[owner] = true
				}
			}
		}
	}
}

// isClaim reports whether s is all of a claim, or of a run.
func (p *Phrases) isClaim(s string) bool {
	words := NewSketch(s).Words()
	all := strings.Join(words, "")
	return p.Claims[all] || p.Runs[len(words)][all]
}
