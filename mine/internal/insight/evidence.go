package insight

import (
	"strings"
	"sync"

	"github.com/git-knowledge/git-knowledge/extract/transcript"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/text"
	"github.com/git-knowledge/git-knowledge/mine/internal/condense"
	"github.com/git-knowledge/git-knowledge/mine/internal/gate"
)

// A source is the part of a session that the model was shown.
type source struct {
	*gate.Witness
	entries []condense.Entry
	terms   func() gate.Terms
}

func newSource(w *gate.Witness, t *condense.Transcript) *source {
	return &source{w, t.Entries(), sync.OnceValue(func() gate.Terms { return gate.TermsOf(t.String()) })}
}

// examine finds a quote, and says what speaks against taking it as proof.
func (s *source) examine(said *gate.Statement, kind format.Kind, cited string) (*gate.Quote, gate.Doubt) {
	const leastShare = 0.25 // of a claim's words, in what the model read
	q := s.locate(cited)
	if q == nil {
		return nil, gate.NoQuote
	}
	doubt := s.Examine(said, kind, q)
	if doubt != gate.Invented && said.Terms.Share(s.terms()) < leastShare {
		return q, gate.Unrelated
	}
	return q, doubt
}

// at returns the log's id for the place of a quote.
func (s *source) at(q *gate.Quote) string { return tidy(s.Session, s.Events[q.Event].At, maxQuote) }

// locate returns where a quote is, or nil. Of several places it takes a person's words, or else the last.
func (s *source) locate(cited string) (found *gate.Quote) {
	for _, label := range []string{"USER:", "AGENT:", "PLAN:", "FAILED $", "$"} {
		cited = strings.TrimPrefix(strings.TrimSpace(cited), label)
	}
	for _, entry := range s.entries {
		e := &s.Events[entry.Index]
		saidBy := gate.ByAction
		if e.Kind == transcript.Prompt && !e.Relayed {
			saidBy = gate.ByUser
		} else if !e.IsCall() {
			saidBy = gate.ByAgent
		}
		within := entry.Said + "\n" + entry.Output
		start, end, holds := gate.Find(within, cited)
		if !holds || found != nil && found.Role == gate.ByUser {
			continue
		}
		if end > len(entry.Said) { // a command and its output are two texts, so only one is kept
			saidBy = gate.ByOutput
			start = max(start, len(entry.Said)+1)
		}
		// Take in the backticks and quotation marks that folding left out.
		start = len(strings.TrimRight(within[:start], "`\"'"))
		end = len(within) - len(strings.TrimLeft(within[end:], "`\"'"))
		found = &gate.Quote{
			Text:   text.Clip(strings.TrimSpace(within[start:end]), maxQuote),
			Event:  entry.Index,
			Role:   saidBy,
			Within: within,
		}
	}
	return found
}
