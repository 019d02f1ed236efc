package insight

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/extract/transcript"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/text"
	"github.com/git-knowledge/git-knowledge/mine/internal/condense"
	"github.com/git-knowledge/git-knowledge/mine/internal/gate"
)

// sessionAnswer is the shape that `extract` prints, with quotes as evidence.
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

	Sightings []*Sighting
	Withdrawn []format.Observation // of claims that an earlier run took from the session
	Read      Coverage             // this run's pieces, added to those before
}

// pieceTokens is as much as a model reads closely.
const pieceTokens = 16000

// Session reads the wanted events of a session, in as many pieces as it takes.
// earlier is what a model has observed in it before. After an error the account
// holds what was read until then.
func (r *Reader) Session(ctx context.Context, s *transcript.Session, read Coverage, wanted func(*transcript.Event) bool, earlier []format.ID) (*Account, error) {
	p := &sessionPass{Reader: r, Account: &Account{Read: read}, witness: gate.NewWitness(s), earlier: earlier, sizer: sizer{tokens: min(pieceTokens, r.room(r.session))}}
	var queue []*condense.Transcript
	for from, to := range read.gaps(s, wanted) {
		queue = append(queue, condense.New(s, from, to).Pieces(p.tokens)...)
	}
	for len(queue) > 0 {
		// A request that proved too large makes the later ones smaller too.
		queue = slices.Concat(queue[0].Pieces(p.tokens), queue[1:])
		piece := queue[0]
		err := p.read(ctx, piece)
		again := p.shrink(err, piece.Tokens())
		if again {
			continue
		}
		if err != nil {
			return p.Account, err
		}
		p.Read.add(piece.From, piece.To)
		queue = queue[1:]
	}
	return p.Account, nil
}

type sessionPass struct {
	*Reader
	*Account
	witness *gate.Witness
	earlier []format.ID
	sizer
}

func (p *sessionPass) gave(known *gate.Statement) bool {
	return slices.Contains(p.earlier, known.ID) || slices.ContainsFunc(p.Sightings, func(s *Sighting) bool { return s.ID == known.ID })
}

func (p *sessionPass) read(ctx context.Context, piece *condense.Transcript) error {
	if piece.Empty() {
		return nil
	}
	s := piece.Session
	heading := fmt.Sprintf("A session in %s with the model %s: events %d to %d of %d so far.", s.Agent,
		tidy(s, cmp.Or(s.Model, "unknown"), maxLabel), piece.From+1, piece.From+len(piece.Entries()), len(s.Events))
	answer, known, err := send[sessionAnswer](ctx, p.Reader, s.Name(), p.session, heading, "<transcript>\n"+piece.String()+"\n</transcript>", p.gave)
	if err != nil {
		return err
	}
	source := newSource(p.witness, piece)
	p.Agent = cmp.Or(p.Agent, tidy(s, answer.Meta.Agent, maxLabel))
	p.Task = cmp.Or(p.Task, tidy(s, answer.Meta.Task, maxQuote))
	if outcome := strings.ToLower(answer.Meta.Outcome); slices.Contains([]string{"success", "partial", "failure", "unknown"}, outcome) {
		p.Outcome = outcome
	}
	for _, w := range answer.Withdrawn {
		k := known.find(w.ID)
		q := source.locate(w.Evidence)
		own := k != nil && p.gave(k)
		proved := q != nil && q.Role != gate.ByOutput
		if own && proved {
			p.withdraw(k, source.at(q))
		}
	}
	for _, item := range answer.Knowledge[:min(len(answer.Knowledge), mostClaims)] {
		c := claim{links: item.links, content: item.Fact.Fact, kind: kindOf(string(item.Category)), global: strings.EqualFold(item.Repo, "global"),
			confidence: item.Confidence, citations: []citation{{source, item.Evidence}}}
		if sighting := p.believe(c); sighting != nil {
			p.note(sighting, tidy(s, item.Repo, maxLabel))
			if (item.Lasting == nil || *item.Lasting) && sighting.lasts() {
				p.Sightings = p.Known.file(p.Sightings, sighting, c.links, known)
			}
		}
	}
	for _, link := range answer.Relations[:min(len(answer.Relations), mostClaims)] {
		if q := source.locate(link.Evidence); q != nil {
			p.Relations = append(p.Relations, transcript.Relation{From: tidy(s, link.From, maxQuote), Relation: tidy(s, link.Relation, maxLabel),
				To: tidy(s, link.To, maxQuote), Evidence: q.Text})
		}
	}
	return nil
}

// note adds a sighting to the facts, under one of the five categories of `extract`.
func (p *sessionPass) note(s *Sighting, repo string) {
	kind := cmp.Or(map[format.Kind]format.Kind{format.Convention: format.Pattern, format.AntiPattern: format.Pitfall}[s.Kind], s.Kind)
	if !slices.ContainsFunc(p.Facts, func(f transcript.Fact) bool { return f.Fact == s.Content }) {
		p.Facts = append(p.Facts, transcript.Fact{Fact: s.Content, Category: kind, Repo: repo, Confidence: s.Confidence, Evidence: s.Evidence[0].Quote})
	}
}

func (p *sessionPass) withdraw(k *gate.Statement, at string) {
	p.Dropped[gate.Withdrawn]++
	p.Facts = slices.DeleteFunc(p.Facts, func(f transcript.Fact) bool { return f.Fact == k.Content })
	unstored := slices.Contains(p.Known.fresh, k) && slices.ContainsFunc(p.Sightings, func(s *Sighting) bool { return s.Content == k.Content })
	p.Sightings = slices.DeleteFunc(p.Sightings, func(s *Sighting) bool { return s.ID == k.ID })
	if slices.Contains(p.earlier, k.ID) {
		p.Withdrawn = append(p.Withdrawn, format.Observation{ID: k.ID, At: at, Failed: true, By: format.ByModel})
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
