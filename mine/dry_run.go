package mine

import (
	"context"

	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/model"
)

// DryRun is what a run would send to the model.
type DryRun struct {
	Model    string    `json:"model"`    // empty if none is set
	Sessions int       `json:"sessions"` // that the rules would read first
	Requests []Request `json:"requests"`
	Tokens   int       `json:"tokens"` // in the requests, estimated
	Left     int       `json:"left"`   // of today's budget, before them
	// Deferred counts the sessions that would have to wait for another day.
	Deferred int      `json:"deferred"`
	Warnings []string `json:"warnings"`
}

// Request is one call, as it would be sent.
type Request struct {
	Subject      string `json:"subject"` // a session's name or a campaign's title
	Tokens       int    `json:"tokens"`
	Instructions string `json:"instructions"`
	Text         string `json:"text"`
}

// Preview returns what [Run] would send, whether or not a model is set. It calls
// nothing and stores nothing. In a real run, later requests also list the
// findings of earlier ones, and answers use some of the budget.
func Preview(ctx context.Context, store *gitstore.Store, opts Options) (*DryRun, error) {
	r := newRun(store, opts)
	r.dry = true
	m, err := r.newModelRun()
	if err != nil {
		return nil, err
	}
	if err := r.gather(ctx); err != nil {
		return nil, err
	}
	m.dry = &DryRun{Model: m.Name, Sessions: len(r.mined), Requests: []Request{}, Left: m.meter.Left(), Warnings: r.report.Warnings}
	m.since = turnedOn(ctx, store.Repo(), m.config, false)
	err = m.do(ctx)
	m.dry.Deferred = m.Pending
	if opts.Campaign != nil && isCallError(err) {
		m.dry.Warnings = append(m.dry.Warnings, "the rest of the campaign does not fit in today's budget")
		return m.dry, nil
	}
	return m.dry, err
}

func (d *DryRun) add(subject string, req model.Request) error {
	if d.Tokens+req.Tokens()+req.MaxOutput > d.Left {
		return callError{model.ErrBudget}
	}
	d.Requests = append(d.Requests, Request{Subject: subject, Tokens: req.Tokens(), Instructions: req.System, Text: req.User})
	d.Tokens += req.Tokens()
	return nil
}

// assumeWritten adds the records that the rules would have written.
func (m *modelRun) assumeWritten(ctx context.Context, catalog *gitstore.Catalog) {
	links := m.links(ctx)
	for _, mined := range m.mined {
		record := mined.Record
		if old := m.records[record.Name]; old != nil {
			record.ModelRead = old.ModelRead
			record.Observed = old.Observed
			record.Commits = uniteCommits(record.Commits, old.Commits)
		}
		record.Commits = uniteCommits(record.Commits, links[record.Name])
		if !catalog.Rejected(format.SessionID(record.Name)) {
			m.records[record.Name] = record
		}
	}
}
