package insight

import (
	"slices"
	"strings"
	"sync"

	"github.com/git-knowledge/git-knowledge/extract/transcript"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/archive"
	"github.com/git-knowledge/git-knowledge/internal/text"
	"github.com/git-knowledge/git-knowledge/mine/internal/condense"
	"github.com/git-knowledge/git-knowledge/mine/internal/gate"
)

// A source is the part of a session that the model was shown.
type source struct {
	*gate.Witness
	shown   string
	entries []condense.Entry // the whole texts that it was taken from
	terms   func() gate.Terms
}

func newSource(w *gate.Witness, entries []condense.Entry, shown string) *source {
	return &source{w, shown, entries, sync.OnceValue(func() gate.Terms { return gate.TermsOf(shown) })}
}

// examine says what speaks against taking a quote as proof. A name that the
// session lacks is no invention if the model had it from elsewhere.
func (s *source) examine(said *gate.Statement, kind format.Kind, q *gate.Quote, elsewhere func(name string) bool) gate.Doubt {
	const leastShare = 0.25 // of a claim's words, in what the model read
	// The person may write in another language than the claim, and the agent's reply then shows what they meant.
	if q.Role == gate.ByUser {
		q.Within += "\n" + s.replyTo(q.Event)
	}
	doubt := s.Examine(said, kind, q)
	if doubt == gate.Invented {
		loose := *said
		loose.Names = nil
		for _, name := range said.Names {
			loose.Names = append(loose.Names, slices.DeleteFunc(partsOfName(name), elsewhere)...)
		}
		doubt = s.Examine(&loose, kind, q)
	}
	translated := q.Role == gate.ByUser && said.Terms.Share(gate.TermsOf(q.Within)) >= leastShare
	if doubt != gate.Invented && !translated && said.Terms.Share(s.terms()) < leastShare {
		return gate.Unrelated
	}
	return doubt
}

// expression is the punctuation of code, as opposed to that of a command or a path.
var expression = text.Pattern(`[(){}\[\]=,"']|: `)

// partsOfName returns the identifiers of a piece of code, which a model seldom
// copies to the letter. A command or a path is one name, as a part of it proves nothing.
func partsOfName(name string) []string {
	if !expression().MatchString(name) {
		return []string{name}
	}
	parts := expression().Split(name, -1)
	for i := range parts {
		parts[i] = strings.Trim(parts[i], " .")
	}
	return slices.DeleteFunc(parts, func(part string) bool { return part == "" })
}

// replyTo returns what the agent said between a prompt and the next.
func (s *source) replyTo(event int) string {
	var reply strings.Builder
	for _, e := range s.Events[event+1:] {
		if e.Kind == transcript.Prompt && e.Thread == "" {
			break
		}
		if e.Kind == transcript.Reply && e.Thread == "" {
			reply.WriteString(e.Text + "\n")
		}
	}
	return reply.String()
}

// at returns the log's id for the place of a quote.
func (s *source) at(q *gate.Quote) string { return tidy(s.Session, s.Events[q.Event].At, maxQuote) }

// ownLabel is what we put before a line, and a model may copy with it.
var ownLabel = text.Pattern(`^\s*(?:(?:USER|AGENT|PLAN|COMMIT|CHOICE):|(?:(?:FAILED|PASSED)[\w ]*)?\$)`)

// locate returns where a quote is, or nil.
func (s *source) locate(cited string) *gate.Quote {
	cited = ownLabel().ReplaceAllString(cited, "")
	if q := s.find(cited); q != nil {
		return q
	}
	for _, part := range faithfulParts(cited) {
		// What was shown is far shorter than the texts behind it.
		if _, _, shown := gate.Find(s.shown, part); !shown {
			continue
		}
		if q := s.find(part); q != nil {
			return q
		}
	}
	return nil
}

// faithfulParts returns what may be exact of a quote that left words out or changed one:
// its pieces between ellipses, and its starts and ends that are half of it or more. The longest come first.
func faithfulParts(cited string) []string {
	const shortest, longest = 30, 600 // bytes
	cited = text.Clip(strings.TrimSpace(cited), longest)
	parts := strings.Split(strings.ReplaceAll(cited, "...", "…"), "…")
	for i, r := range cited {
		if r == ' ' && 2*i >= len(cited) {
			parts = append(parts, cited[:i])
		} else if r == ' ' {
			parts = append(parts, cited[i+1:])
		}
	}
	parts = slices.DeleteFunc(parts, func(part string) bool { return len(part) < shortest })
	slices.SortStableFunc(parts, func(a, b string) int { return len(b) - len(a) })
	return parts
}

// find returns where some words are, or nil. Of several places it takes a person's words, or else the last.
func (s *source) find(words string) (found *gate.Quote) {
	for _, entry := range s.entries {
		within := entry.Said + "\n" + entry.Output
		start, end, holds := gate.Find(within, words)
		if !holds || found != nil && found.Role == gate.ByUser {
			continue
		}
		saidBy := s.roleOf(entry)
		if end > len(entry.Said) { // a command and its output are two texts, so only one is kept
			saidBy = gate.ByOutput
			start = max(start, len(entry.Said)+1)
		}
		found = &gate.Quote{Text: text.Clip(quoted(within, start, end), maxQuote), Event: entry.Index, Role: saidBy, Within: within}
	}
	return found
}

func (s *source) roleOf(entry condense.Entry) gate.Role {
	switch e := &s.Events[entry.Index]; {
	case entry.Role == archive.Prompt, entry.Role == "" && e.Kind == transcript.Prompt && !e.Relayed:
		return gate.ByUser
	case entry.Role == "" && e.IsCall():
		return gate.ByAction
	}
	return gate.ByAgent
}

// quoted returns a part of a text, with the backticks and quotation marks at its ends that folding left out.
func quoted(within string, start, end int) string {
	start = len(strings.TrimRight(within[:start], "`\"'"))
	end = len(within) - len(strings.TrimLeft(within[end:], "`\"'"))
	return strings.TrimSpace(within[start:end])
}
