package insight

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/extract/transcript"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/model"
	"github.com/git-knowledge/git-knowledge/internal/text"
	"github.com/git-knowledge/git-knowledge/mine/internal/condense"
	"github.com/git-knowledge/git-knowledge/mine/internal/gate"
)

// sessionAnswer is the shape that `extract` prints, with quotes as evidence.
// An answer about lessons has neither meta nor relations.
type sessionAnswer struct {
	Meta struct {
		Agent   string `json:"agent"`
		Task    string `json:"task"`
		Outcome string `json:"session_outcome"`
	} `json:"meta"`
	Knowledge []struct {
		transcript.Fact
		Lasting *bool `json:"lasting"`
		links
	} `json:"knowledge"`
	Withdrawn []struct {
		ID       string `json:"id"`
		Evidence string `json:"evidence"`
	} `json:"withdrawn"`
	Relations []transcript.Relation `json:"relations"`
}

func (a *sessionAnswer) Complete() bool { return a.Knowledge != nil }

// Account is what a model made of a session, as far as that is proved.
type Account struct {
	Agent, Task, Outcome string
	Facts                []transcript.Fact // lasting or not
	Relations            []transcript.Relation
}

// A pass is some calls about one session, or about the moments of several.
type pass struct {
	*Reader
	*Account
	sizer
	template  model.Request
	describes bool // it fills the account, and a fact need not last
	sightings []*Sighting
}

// A part is what one call shows of a session.
type part struct {
	reading *Reading
	*source
}

// gave reports whether a model has taken a finding from a part's session.
func (p *pass) gave(from part, known *gate.Statement) bool {
	return slices.Contains(from.reading.Earlier, known.ID) ||
		slices.ContainsFunc(p.sightings, func(s *Sighting) bool { return s.ID == known.ID && s.cites(from.Name()) })
}

func (p *pass) read(ctx context.Context, parts []part) error {
	q := question{subject: parts[0].Name(), instructed: !p.describes, own: func(known *gate.Statement) bool {
		return slices.ContainsFunc(parts, func(from part) bool { return p.gave(from, known) })
	}}
	if len(parts) > 1 {
		q.subject = text.Count(len(parts), "session")
	}
	if s := parts[0].Session; p.describes {
		q.heading = fmt.Sprintf("A session in %s with the model %s.", s.Agent, tidy(s, cmp.Or(s.Model, "unknown"), maxLabel))
	}
	for _, from := range parts {
		q.material += fmt.Sprintf("<transcript%s>\n%s\n</transcript>\n", p.attributes(from), from.shown)
	}
	answer, known, err := send[sessionAnswer](ctx, p.Reader, p.template, q)
	if err != nil {
		return err
	}
	for _, w := range answer.Withdrawn {
		for _, from := range parts {
			k, q := known.find(w.ID), from.locate(w.Evidence)
			if k != nil && p.gave(from, k) && q != nil && q.Role != gate.ByOutput {
				p.withdraw(from, k, q)
			}
		}
	}
	for _, item := range answer.Knowledge[:min(len(answer.Knowledge), mostClaims)] {
		c := claim{links: item.links, content: item.Fact.Fact, kind: kindOf(string(item.Category)), global: strings.EqualFold(item.Repo, "global"), confidence: item.Confidence}
		for _, from := range slices.Backward(parts) {
			c.citations = append(c.citations, citation{from.source, item.Evidence})
		}
		s := p.believe(c, known)
		switch {
		case s == nil:
		case p.describes:
			p.note(s, tidy(parts[0].Session, item.Repo, maxLabel))
			p.sightings = p.file(p.sightings, s, c.links, known, "") // so that a later piece can take it back
		case item.Lasting != nil && !*item.Lasting || !s.lasts():
			p.drop(s.Content, Passing)
		default:
			p.sightings = p.file(p.sightings, s, c.links, known, "")
		}
	}
	if p.describes {
		p.describe(answer, parts[0].source)
	}
	return nil
}

// attributes date a transcript, and name the files of its work that the checkout has since lost.
func (p *pass) attributes(from part) (said string) {
	const mostGone = 4
	if !from.End.IsZero() {
		said = fmt.Sprintf(" date=%q", format.DateOf(from.End))
	}
	if p.describes || p.Checkout == nil {
		return said
	}
	if gone := p.Checkout.Lacks(from.Session); len(gone) > 0 {
		said += fmt.Sprintf(" files-since-removed=%q", condense.Escape(tidy(from.Session, strings.Join(gone[:min(len(gone), mostGone)], " "), maxQuote)))
	}
	return said
}

func (p *pass) describe(answer *sessionAnswer, from *source) {
	s := from.Session
	p.Agent = cmp.Or(p.Agent, tidy(s, answer.Meta.Agent, maxLabel))
	p.Task = cmp.Or(p.Task, tidy(s, answer.Meta.Task, maxQuote))
	if outcome := strings.ToLower(answer.Meta.Outcome); slices.Contains([]string{"success", "partial", "failure", "unknown"}, outcome) {
		p.Outcome = outcome
	}
	for _, link := range answer.Relations[:min(len(answer.Relations), mostClaims)] {
		if q := from.locate(link.Evidence); q != nil {
			p.Relations = append(p.Relations, transcript.Relation{From: tidy(s, link.From, maxQuote), Relation: tidy(s, link.Relation, maxLabel),
				To: tidy(s, link.To, maxQuote), Evidence: q.Text})
		}
	}
}

// note adds a sighting to the facts, under one of the five categories of `extract`.
func (p *pass) note(s *Sighting, repo string) {
	kind := cmp.Or(map[format.Kind]format.Kind{format.Convention: format.Pattern, format.AntiPattern: format.Pitfall}[s.Kind], s.Kind)
	if !slices.ContainsFunc(p.Facts, func(f transcript.Fact) bool { return f.Fact == s.Content }) {
		p.Facts = append(p.Facts, transcript.Fact{Fact: s.Content, Category: kind, Repo: repo, Confidence: s.Confidence, Evidence: s.Evidence[0].Quote})
	}
}

func (p *pass) withdraw(from part, k *gate.Statement, q *gate.Quote) {
	p.drop(k.Content, gate.Withdrawn)
	p.Facts = slices.DeleteFunc(p.Facts, func(f transcript.Fact) bool { return f.Fact == k.Content })
	unstored := slices.Contains(p.Known.fresh, k) && slices.ContainsFunc(p.sightings, func(s *Sighting) bool { return s.Content == k.Content })
	p.sightings = slices.DeleteFunc(p.sightings, func(s *Sighting) bool { return s.ID == k.ID && s.cites(from.Name()) })
	if r := from.reading; slices.Contains(r.Earlier, k.ID) {
		r.Withdrawn = append(r.Withdrawn, format.Observation{ID: k.ID, At: from.at(q), Failed: true, By: format.ByModel})
	} else if unstored {
		p.Known.Remove(k)
	}
}

// Limits on what is taken from an answer, in characters or items.
const maxLabel, maxQuote, mostClaims = 40, 200, 30

// tidy makes a model's words fit to store or print.
func tidy(s *transcript.Session, raw string, limit int) string {
	return text.Clip(text.OneLine(condense.Clean(s, raw)), limit)
}
