// Package promote turns one exchange of a private conversation into a finding
// that a person may share. [Draft] words it, and [Offers] names the exchanges
// that searches keep returning.
package promote

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/git-knowledge/git-knowledge/cmd/git-knowledge/internal/recall"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/index"
	"github.com/git-knowledge/git-knowledge/internal/archive"
	"github.com/git-knowledge/git-knowledge/internal/cue"
	"github.com/git-knowledge/git-knowledge/internal/hint"
	"github.com/git-knowledge/git-knowledge/internal/text"
	"github.com/git-knowledge/git-knowledge/internal/words"
)

const (
	longestQuestion = 130 // which leaves most of a finding to the answer
	longestQuote    = 200
)

// gap stands in a passage where sentences were left out.
const gap = " … "

// Draft returns an exchange as a finding: a question, the sentences that answer
// it, and where they were said. Without a question, that is a sentence of the request.
func Draft(ctx context.Context, ix *index.Index, e *recall.Exchange, question string) (*format.Finding, error) {
	question = text.OneLine(question)
	messages := slices.Clone(e.Messages)
	for i, m := range messages {
		messages[i].Text = statements(m)
	}
	answer, err := ix.Answer(ctx, messages, question, format.MaxContent)
	if err != nil {
		return nil, err
	}
	if answer == "" {
		return nil, hint.With(fmt.Errorf("turn %d of session %s has no answer", e.Turn, e.Session),
			"`git knowledge show %s` lists its turns; or give the text yourself", recall.Short(e.Session))
	}
	asked := question
	var quotes []string
	if question == "" {
		asked = questionIn((&archive.Turn{Messages: messages}).Request(), answer)
		quotes = append(quotes, text.Clip(asked, longestQuestion))
	}
	opening := openingFor(asked)
	room := format.MaxContent - utf8.RuneCountInString(opening)
	if utf8.RuneCountInString(answer) > room {
		shorter, err := ix.Answer(ctx, messages, question, room)
		if err != nil {
			return nil, err
		}
		answer = cmp.Or(shorter, text.Clip(answer, room))
	}
	f := &format.Finding{Content: opening + answer, Kind: format.Fact, Scope: format.Project, Confidence: 0.9, Miner: format.PersonMiner}
	f.ID = f.ClaimID()
	f.Paths = namedIn(answer, slices.Concat(e.Edited, e.Read))
	for _, quote := range append(quotes, strings.Split(answer, gap)...) {
		if quote != "" {
			f.Evidence = append(f.Evidence, Citing(e, quote))
		}
	}
	return f, nil
}

// statements returns a message without what was forgotten, and without an agent's
// offers and announcements, which mean nothing outside the conversation.
func statements(m archive.Message) string {
	var kept strings.Builder
	for sentence := range text.Sentences(strings.ReplaceAll(m.Text, format.Withheld, "")) {
		said := strings.TrimSpace(sentence)
		cues := cue.Of(said)
		inPassing := isQuestion(said) || cues.Has(cue.Offers|cue.Intends) && !cues.Has(cue.Explains)
		if inPassing && (m.Role == archive.Remark || m.Role == archive.Answer) {
			sentence = "\n"
		}
		kept.WriteString(sentence)
	}
	return kept.String()
}

// Citing returns evidence that points to an exchange.
func Citing(e *recall.Exchange, quote string) format.Evidence {
	return format.Evidence{Session: e.Session, At: fmt.Sprint("turn-", e.Turn), Quote: text.Clip(quote, longestQuote)}
}

// questionIn returns the sentence of a request that an answer is most about, or
// "" if it is about none. The others may be on anything, and stay private.
func questionIn(request, answer string) (question string) {
	answered := words.Set(answer)
	most := 1 // one word in common is chance, unless it is in a question
	for n, sentence := range slices.Collect(text.Sentences(request)) {
		sentence = strings.TrimLeft(text.OneLine(text.Unmarked(sentence)), "#-* ")
		const opening = 5 // sentences; after them, an order or a pasted line is a detail
		if n >= opening && !isQuestion(sentence) {
			continue
		}
		shared := 0
		for term := range words.Set(sentence) {
			if answered[term] {
				shared++
			}
		}
		if isQuestion(sentence) {
			shared = 2*shared + 1
		}
		onlyQuestion := isQuestion(sentence) && strings.TrimSpace(request) == sentence
		if shared > most || onlyQuestion {
			question, most = sentence, shared
		}
	}
	return question
}

func isQuestion(sentence string) bool {
	return strings.HasSuffix(sentence, "?") || strings.HasSuffix(sentence, "？")
}

// openingFor returns what was asked as the start of a finding. Anything but a
// question is quoted, so that no agent takes an old request for its own.
func openingFor(asked string) string {
	switch asked = text.Clip(asked, longestQuestion); {
	case asked == "":
		return ""
	case isQuestion(asked):
		return asked + " "
	}
	return "On “" + strings.TrimRight(asked, ".:") + "”: "
}

// namedIn returns the files whose names a text holds.
func namedIn(content string, files []string) []string {
	named := slices.DeleteFunc(slices.Clone(files), func(file string) bool {
		name := path.Base(file)
		alike := func(other string) bool { return other != file && path.Base(other) == name }
		byName := path.Ext(name) != "" && strings.Contains(content, name) && !slices.ContainsFunc(files, alike)
		byPath := name != file && strings.Contains(content, file)
		return !byName && !byPath
	})
	return slices.Compact(slices.Sorted(slices.Values(named)))
}

// Reworded returns a person's edit of a draft without what they took out of the
// statement, which its quotes and paths would otherwise give away.
func Reworded(draft, edited *format.Finding) *format.Finding {
	f := *edited
	kept := words.Set(f.Content)
	f.Evidence = slices.Clone(f.Evidence)
	for i, e := range f.Evidence {
		for term := range words.Set(e.Quote) {
			if !kept[term] && slices.Contains(draft.Evidence, e) && f.Content != draft.Content {
				f.Evidence[i].Quote = ""
			}
		}
	}
	f.Evidence = slices.Compact(f.Evidence)
	stillNamed := namedIn(f.Content, draft.Paths)
	f.Paths = slices.DeleteFunc(slices.Clone(f.Paths), func(file string) bool {
		return slices.Contains(draft.Paths, file) && !slices.Contains(stillNamed, file)
	})
	return &f
}
