package episode

import (
	"iter"
	"slices"
	"strings"
	"unicode"

	"github.com/git-knowledge/git-knowledge/extract/transcript"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// terms are the starts of the words by which a sentence would refer to a failure, each with how surely.
type terms map[string]float64

// termsOf returns those of the failure's lines, its command and its cure. One
// that was spoken of before the failure is likelier about the task.
func (t *Timeline) termsOf(e *Episode) terms {
	const fresh, old = 1, 0.5
	said := e.said()
	if e.Run != nil {
		said += " " + strings.Join(slices.Concat(e.Run.Args[:e.Run.Tool.At+1], e.Run.Tool.Sub), " ")
	} else {
		said += " " + e.Tool
	}
	for _, s := range e.Setup {
		said += " " + s.Run.String()
	}
	if e.Run != nil && e.Pass != nil {
		said += " " + strings.Join(without(slices.Concat(e.Pass.Run.Env, e.Pass.Run.Args[:e.Pass.Run.Tool.At]), e.Run.Args), " ")
	}
	found, firstSpoken := terms{}, t.firstSpoken(e.event)
	for stem := range stems(t.Relative(said)) {
		found[stem] = fresh
		if first, spoken := firstSpoken[stem]; spoken && first < e.event {
			found[stem] = old
		}
	}
	return found
}

// firstSpoken returns the position of the first message that has each stem. It reads the events before end, at least.
func (t *Timeline) firstSpoken(end int) map[string]int {
	const longest = 4000 // bytes of a message; the rest is pasted, or a plan
	if t.spoken == nil {
		t.spoken = map[string]int{}
	}
	for ; t.heard < end; t.heard++ {
		if e := &t.Events[t.heard]; e.Kind == transcript.Prompt || e.Kind == transcript.Reply {
			for stem := range stems(e.Text[:min(len(e.Text), longest)]) {
				if _, known := t.spoken[stem]; !known {
					t.spoken[stem] = t.heard
				}
			}
		}
	}
	return t.spoken
}

// weigh adds up the terms that a sentence has.
func (ts terms) weigh(sentence string) (sum float64) {
	var counted []string
	for stem := range stems(sentence) {
		if ts[stem] > 0 && !slices.Contains(counted, stem) {
			counted, sum = append(counted, stem), sum+ts[stem]
		}
	}
	return sum
}

// saysTheSame reports whether a second sentence has few words that the first lacks.
func saysTheSame(first, second string) bool {
	known := terms{}
	for stem := range stems(first) {
		known[stem] = 1
	}
	return 3*known.weigh(second) > 2*float64(len(slices.Compact(slices.Sorted(stems(second)))))
}

// commonWords are in most failures, and in most sentences.
var commonWords = text.Words(`the and for not are was has but its any all can you now let new use run get set try out one two via per had did does
	error errors failed failure fails fatal test tests file files with from that this have been were into your when should code line lines
	command found cannot could unable type value name using exit status warning more information users home src returns return expected
	string true false null none module`)

func stems(s string) iter.Seq[string] {
	const shortest, longest = 3, 6 // bytes: two characters of a script without spaces
	return func(yield func(string) bool) {
		for word := range strings.FieldsFuncSeq(strings.ToLower(s), func(r rune) bool { return !unicode.IsLetter(r) }) {
			if len(word) >= shortest && !commonWords[word] && !yield(strings.TrimSuffix(word[:min(len(word), longest)], "s")) {
				return
			}
		}
	}
}
