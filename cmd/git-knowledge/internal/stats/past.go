package stats

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/index"
	"github.com/git-knowledge/git-knowledge/internal/archive"
)

// past is every session that is known here, and every failure that one met.
type past struct {
	sessions map[string]*session
	meetings []*meeting // in order of time
	findings map[format.ID]*index.Finding
	keptOnly bool // agents are told only what a person stands behind
}

type session struct {
	source   string // its root, or itself
	started  time.Time
	archived bool // its episodes are known
	meetings []*meeting
}

// A meeting is one episode of a failure. Of a session that is not in the archive only the time is known.
type meeting struct {
	archive.Episode
	session *session
	key     key
}

// A key is the same for the meetings of one failure: its finding, or else its program and chief sign.
type key struct {
	finding       format.ID
	program, sign string
}

func gather(ctx context.Context, store *gitstore.Store, ix *index.Index, findings []*index.Finding, progress func(done, total int)) (*past, error) {
	p := newPast(findings)
	p.keptOnly = errors.Is(index.MayTell(store, nil), index.ErrKeptOnly)
	done := 0
	err := ix.Episodes(ctx, func(h archive.Header, episodes []archive.Episode, total int) {
		p.addConversation(h, episodes)
		done++
		progress(done, total)
	})
	if err != nil {
		return nil, err
	}
	catalog, err := store.Catalog(ctx)
	if err != nil {
		return nil, err
	}
	for _, record := range catalog.Sessions() {
		p.addRecord(record)
	}
	return p, p.link(func(line string) (format.ID, error) { return ix.Answering(ctx, line) })
}

func newPast(findings []*index.Finding) *past {
	p := &past{sessions: map[string]*session{}, findings: map[format.ID]*index.Finding{}}
	for _, f := range findings {
		p.findings[f.ID] = f
	}
	return p
}

func (p *past) addConversation(h archive.Header, episodes []archive.Episode) {
	s := &session{source: h.Session, started: h.Started, archived: !h.Excerpt}
	p.sessions[h.Session] = s
	for _, e := range episodes {
		if e.Ending != archive.InProgress {
			p.add(&meeting{e, s, key{program: cmp.Or(e.Tool, e.Command), sign: e.Signs[0].Shape}})
		}
	}
}

func (p *past) addRecord(record *format.Session) {
	s := cmp.Or(p.sessions[record.Name], &session{started: record.Started})
	s.source, p.sessions[record.Name] = record.Source(), s
	for _, o := range record.Observed {
		if f := p.findings[o.ID]; !s.archived && !o.Failed && f != nil && f.Trigger != "" {
			p.add(&meeting{archive.Episode{Time: record.Started}, s, key{finding: f.ID}})
		}
	}
}

func (p *past) add(m *meeting) {
	p.meetings, m.session.meetings = append(p.meetings, m), append(m.session.meetings, m)
}

// link files the meetings of a failure under its finding: one that any of them
// became, or else one that answers its error.
func (p *past) link(answering func(line string) (format.ID, error)) error {
	slices.SortStableFunc(p.meetings, func(a, b *meeting) int { return a.Time.Compare(b.Time) })
	found, times := map[key]format.ID{}, map[key]int{}
	for _, m := range p.meetings {
		times[m.key]++
		if at := slices.IndexFunc(m.Claims, func(id format.ID) bool { return p.findings[id] != nil }); at >= 0 {
			found[m.key] = m.Claims[at]
		}
	}
	for _, m := range p.meetings {
		if _, known := found[m.key]; !known && m.key.finding == "" && times[m.key] > 1 {
			var err error
			if found[m.key], err = answering(m.Error); err != nil {
				return err
			}
		}
		if id := found[m.key]; p.findings[id] != nil {
			m.key = key{finding: id}
		}
	}
	return nil
}

// slip reports whether an agent only mishandled its own tool for files, which says nothing of the project.
func (m *meeting) slip() bool { return m.key.finding == "" && m.Tool == "" && m.Path != "" }
