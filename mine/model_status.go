package mine

import (
	"context"
	"time"

	"github.com/git-knowledge/git-knowledge/extract"

	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/internal/hint"
	"github.com/git-knowledge/git-knowledge/internal/model"
	"github.com/git-knowledge/git-knowledge/mine/internal/insight"
)

// ModelStatus is how a repository's model is doing.
type ModelStatus struct {
	Provider string    `json:"provider"`
	Name     string    `json:"name"`
	Since    time.Time `json:"since,omitzero"` // from when hooks send sessions
	Budget   int       `json:"budget"`
	Tokens   int       `json:"tokens"`  // used today
	Calls    int       `json:"calls"`   // made today
	Pending  int       `json:"pending"` // mined sessions whose moments it has not read
	Skimmed  int       `json:"skimmed"` // those of which it has read the moments, and not all the rest
	Failures int       `json:"failures"`
	Resume   time.Time `json:"resume,omitzero"` // before which hooks make no call
	Error    string    `json:"error,omitempty"` // in the settings, or of the latest call
	Hint     string    `json:"hint,omitempty"`
}

// ModelUsage returns nil if no model is set. It calls nothing and writes nothing.
func ModelUsage(ctx context.Context, store *gitstore.Store) *ModelStatus {
	status := &ModelStatus{Provider: store.Repo().Config(model.ProviderKey)}
	if status.Provider == "" {
		return nil
	}
	m, err := newRun(store, Options{}).newModelRun()
	if err != nil {
		status.Error = err.Error()
		status.Hint = hint.Of(err)
		return status
	}
	use := m.meter.Use
	status.Name = m.Name
	status.Budget = m.config.Budget
	status.Since = turnedOn(ctx, store.Repo(), m.config, false)
	status.Tokens = use.Tokens
	status.Calls = use.Calls
	status.Failures = use.Failures
	status.Error = use.Error
	status.Hint = use.Hint
	if m.meter.Resting() {
		status.Resume = use.Resume
	}
	status.Pending, status.Skimmed = m.countPending(ctx)
	return status
}

// countPending returns 0 where the ref or the logs cannot be read, which status reports in their place.
func (m *modelRun) countPending(ctx context.Context) (pending, skimmed int) {
	catalog, err := m.store.Catalog(ctx)
	if err != nil {
		return 0, 0
	}
	for _, record := range catalog.Sessions() {
		m.records[record.Name] = record
	}
	files, _ := extract.ProjectOf(ctx, m.store.Repo()).Files(nil)
	families := loadLogs(m.store.Repo(), true).families(files, false)
	for _, f := range families {
		pending += len(m.queue.pending(f, Backlog, insight.Skimmed, m.records))
	}
	return pending, m.countSkimmed(families)
}
