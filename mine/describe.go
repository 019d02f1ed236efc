package mine

import (
	"cmp"
	"context"

	"github.com/git-knowledge/git-knowledge/extract/transcript"
	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/internal/model"
)

// Description is a model's account of a session. Its evidence is quotes.
type Description struct {
	transcript.Description
	Dropped int `json:"dropped,omitempty"` // claims that the transcript did not prove
}

// Describe has the repository's model read a whole session, and returns all that
// it proves, lasting or not. Nothing is stored, but the tokens count as used.
// Cancelling ctx ends the call.
func Describe(ctx context.Context, store *gitstore.Store, s *transcript.Session) (d Description, err error) {
	if store.Repo().Config(model.ProviderKey) == "" {
		return d, model.Off()
	}
	r := newRun(store, Options{})
	unlock, err := r.dir.Lock(ctx, modelLock)
	if err != nil {
		return d, err
	}
	defer unlock()
	m, err := r.newModelRun()
	if err != nil {
		return d, err
	}
	account, err := m.reader.Describe(ctx, s)
	m.countDropped()
	d = Description{Description: s.Describe(), Dropped: m.Dropped}
	// What the log itself records is not taken from the model.
	if s.Model == "" {
		d.Meta.Agent = cmp.Or(account.Agent, d.Meta.Agent)
	}
	d.Meta.Task = cmp.Or(account.Task, d.Meta.Task)
	d.Meta.Outcome = cmp.Or(account.Outcome, d.Meta.Outcome)
	d.Meta.FactCount = len(account.Facts)
	d.Knowledge = append([]transcript.Fact{}, account.Facts...)
	d.Relations = append([]transcript.Relation{}, account.Relations...)
	return d, err
}
