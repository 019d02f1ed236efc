package moment

import (
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/git-knowledge/git-knowledge/internal/archive"
	"github.com/git-knowledge/git-knowledge/internal/words"
)

// beside returns what else a message says of its lesson, as the log has it: how it showed, and what
// was done about it. Whoever meets the same fault knows its symptom, and not yet its cause.
func beside(m message, lesson Moment) (quotes []string) {
	var all []sentence
	for _, b := range blocksOf(m.Text, m.Role == archive.Commit) {
		all = append(all, b.sentences()...)
	}
	at := slices.IndexFunc(all, func(s sentence) bool { return s.raw == lesson.Quote })
	if at < 0 {
		return nil
	}
	told := func(s sentence) bool { return strings.Contains(lesson.Text, s.text) }
	chosen := all[:1] // a commit's subject
	if m.Role != archive.Commit {
		chosen = sequel(m, lesson, slices.DeleteFunc(all[at+1:], told))
	}
	for _, s := range chosen {
		if s.quotable() && !told(s) {
			quotes = append(quotes, s.raw)
		}
	}
	return quotes
}

// sequel picks from the sentences after a lesson the next of its paragraph, and the last on its subject, which tells the outcome.
func sequel(m message, lesson Moment, after []sentence) (chosen []sentence) {
	const sameSubject = 2 // terms
	if len(after) > 0 && sameParagraph(m.Text, lesson.Quote, after[0].raw) {
		chosen, after = append(chosen, after[0]), after[1:]
	}
	if m.Role == archive.Plan { // it goes on to other things
		return chosen
	}
	subject := words.Set(lesson.Text)
	for _, s := range slices.Backward(after) {
		shared := words.Set(s.text)
		maps.DeleteFunc(shared, func(term string, _ bool) bool { return !subject[term] })
		if len(shared) >= sameSubject {
			return append(chosen, s)
		}
	}
	return chosen
}

func sameParagraph(message, first, second string) bool {
	_, rest, _ := strings.Cut(message, first)
	rest, _, _ = strings.Cut(rest, "\n")
	return strings.Contains(rest, second)
}

// quotable reports whether a sentence is a statement that is short enough to be quoted whole.
func (s sentence) quotable() bool {
	const shortest, longest = 25, 200
	size := utf8.RuneCountInString(s.raw)
	return size >= shortest && size <= longest && !s.asks()
}
