// Package replay measures search on a repository's own history: it learns from
// the earlier sessions and queries with the later ones. It stores nothing.
package replay

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/git-knowledge/git-knowledge/extract/transcript"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/index"
	"github.com/git-knowledge/git-knowledge/internal/hint"
	"github.com/git-knowledge/git-knowledge/internal/redact"
	"github.com/git-knowledge/git-knowledge/internal/tally"
	"github.com/git-knowledge/git-knowledge/internal/text"
	"github.com/git-knowledge/git-knowledge/mine"
)

// Row is one query and its top result.
type Row struct {
	Session  string    `json:"session"`
	Turn     string    `json:"turn"` // "3" for a request, "3#1" for the first failure in it
	Score    float64   `json:"score"`
	Zone     string    `json:"zone"` // hit, grey or miss
	ID       format.ID `json:"id,omitempty"`
	Type     string    `json:"type,omitempty"`
	Top      string    `json:"top,omitempty"`
	Query    string    `json:"query"`
	Relevant *bool     `json:"relevant"` // nil if there is no result, or nothing to judge by

	repeated, fixed bool // of a failure: it was met before, and its fix was the top hit
}

const learnPercent = 70

// Run replays the sessions. Labels, if not nil, judge relevance in place of
// what each turn went on to do.
func Run(ctx context.Context, sessions []*transcript.Session, retriever index.Retriever, labels Labels) ([]Row, Verdict, error) {
	if len(sessions) < 2 {
		return nil, Verdict{}, hint.With(fmt.Errorf("%s is too few to replay", text.Count(len(sessions), "session")),
			"name a folder that holds at least two, or come back after more work")
	}
	slices.SortFunc(sessions, func(a, b *transcript.Session) int {
		return cmp.Or(a.Start.Compare(b.Start), cmp.Compare(a.Name(), b.Name()))
	})
	split := max(1, len(sessions)*learnPercent/100)
	p, err := pastOf(sessions[:split], sessions[split])
	if err != nil {
		return nil, Verdict{}, err
	}
	defer p.index.Close()
	rows := []Row{}
	for _, s := range sessions[split:] {
		if rows, err = p.query(ctx, s, retriever, rows); err != nil {
			return nil, Verdict{}, err
		}
	}
	if labels != nil {
		err = labels.apply(rows)
	}
	return rows, judge(rows, split, len(sessions)-split), err
}

// past is all that was known when the first later session began.
type past struct {
	index *index.Index
	seen  *tally.Tally
	turns map[string][]activity // by session
}

func pastOf(earlier []*transcript.Session, next *transcript.Session) (p past, err error) {
	p.turns = map[string][]activity{}
	for _, s := range earlier {
		// A session that was still running has a future of its own.
		if late := slices.IndexFunc(s.Events, func(e transcript.Event) bool { return e.Time.After(next.Events[0].Time) }); late >= 0 {
			s.Events = s.Events[:late]
		}
		for _, turn := range s.Turns() {
			p.turns[s.Name()] = append(p.turns[s.Name()], activityOf(s, turn))
		}
	}
	learned := mine.Learn(earlier)
	p.seen = learned.Seen
	p.index, err = index.Of(learned.Findings, learned.Records, learned.Conversations...)
	return p, err
}

func (p past) query(ctx context.Context, s *transcript.Session, retriever index.Retriever, rows []Row) ([]Row, error) {
	ask := func(turn, query string, failed bool, relevant func(index.Result) *bool) (*index.Result, error) {
		const longest, shown = 400, 120
		query = text.Clip(text.OneLine(redact.String(s.Redact(s.Relative(redact.Start(query, longest))))), longest)
		results, err := p.index.Search(ctx, index.Query{Text: query, Retriever: retriever, Unasked: true, Failed: failed})
		row := Row{Session: s.Name(), Turn: turn, Zone: "miss", Query: text.Clip(query, shown)}
		if err != nil || len(results) == 0 {
			rows = append(rows, row)
			return nil, err
		}
		// The top result is what an agent would be told, or else what came nearest.
		top := results[max(0, slices.IndexFunc(results, func(r index.Result) bool { return r.Zone == index.Hit }))]
		row.Score = top.Score
		row.Zone = string(top.Zone)
		row.ID = top.ID
		row.Type = top.Type
		row.Top = text.Clip(top.Content, shown)
		row.Relevant = relevant(top)
		rows = append(rows, row)
		return &top, nil
	}
	failures := mine.Failures(s)
	observed := mine.Observations(s)
	for n, turn := range s.Turns() {
		did := activityOf(s, turn)
		number := strconv.Itoa(n + 1)
		for _, o := range observed {
			did.observed[o.ID] = did.calls[o.At]
		}
		if turn.Prompt != "" {
			if _, err := ask(number, turn.Request(), false, func(top index.Result) *bool { return p.relevant(top, did) }); err != nil {
				return nil, err
			}
		}
		count := 0
		for _, f := range failures {
			if !did.calls[f.At] {
				continue
			}
			count++
			top, err := ask(fmt.Sprintf("%s#%d", number, count), f.Line, true, func(top index.Result) *bool {
				if top.Finding != nil {
					return new(slices.Contains(f.Claims, top.ID))
				}
				if top.Episode != nil {
					return new(slices.ContainsFunc(top.Episode.Claims, func(id format.ID) bool { return slices.Contains(f.Claims, id) }))
				}
				return p.relevant(top, did)
			})
			if err != nil {
				return nil, err
			}
			row := &rows[len(rows)-1]
			row.repeated = slices.ContainsFunc(f.Claims, func(id format.ID) bool { return p.seen.Support(id) > 0 })
			hasFix := top != nil && offersCure(top)
			helps := hasFix && top.Zone == index.Hit && *row.Relevant
			row.fixed = row.repeated && helps
		}
	}
	return rows, nil
}

func offersCure(r *index.Result) bool {
	if r.Finding != nil {
		return r.Fix != ""
	}
	return r.Episode != nil && len(r.Episode.Worked) > 0
}
