package share

import (
	"context"
	"maps"
	"slices"

	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/internal/archive"
)

// Status counts conversations, as of the last push and pull.
type Status struct {
	On       bool      `json:"on"` // by knowledge.conversations
	Ref      string    `json:"ref"`
	Sent     int       `json:"sent"`
	Unsent   int       `json:"unsent"`  // go with the next push, whole or in their latest state
	Earlier  int       `json:"earlier"` // go only when a person says so
	Received int       `json:"received"`
	Refused  []Problem `json:"refused"` // on the remote, and not fit to be received
	Error    string    `json:"error,omitempty"`
}

// StatusOf does not reach the remote.
func StatusOf(ctx context.Context, store *gitstore.Store) Status {
	s := Status{Ref: store.AnnexRef(), Refused: []Problem{}}
	if err := s.count(ctx, store); err != nil {
		s.Error = err.Error()
	}
	return s
}

func (s *Status) count(ctx context.Context, store *gitstore.Store) (err error) {
	s.On, err = store.Repo().ConfigBool(archive.ShareKey, false)
	if err != nil || !s.On && !hasLedger(store) {
		return err
	}
	c, chosen, err := offline(ctx, store)
	if err != nil {
		return err
	}
	received, err := c.archive.Received()
	s.Received = len(slices.DeleteFunc(received, c.rejected))
	for _, session := range slices.Sorted(maps.Keys(c.ledger.Refused)) {
		s.Refused = append(s.Refused, Problem{session, c.ledger.Refused[session].Reason})
	}
	for session, was := range c.ledger.Sent {
		if !was.Other && !c.rejected(session) && !c.archive.KeptOut(session) {
			s.Sent++
		}
	}
	if s.On {
		s.Earlier, s.Unsent = len(chosen.earlier), len(c.unsent(chosen))
	}
	return err
}

func offline(ctx context.Context, store *gitstore.Store) (c clone, chosen choice, err error) {
	if c, err = cloneOf(ctx, store); err != nil {
		return c, chosen, err
	}
	if c.ledger, err = readLedger(store); err != nil {
		return c, chosen, err
	}
	chosen, err = c.choose(nil)
	return c, chosen, err
}

func (c *clone) unsent(chosen choice) []string {
	return slices.DeleteFunc(chosen.cleared, func(session string) bool { return !c.changed(session) })
}

// Faults returns the conversations that the next push would hold back. It does not reach the remote.
func Faults(ctx context.Context, store *gitstore.Store) (faults []Problem, err error) {
	on, err := store.Repo().ConfigBool(archive.ShareKey, false)
	if !on {
		return nil, err
	}
	c, chosen, err := offline(ctx, store)
	if err != nil {
		return nil, err
	}
	f, err := c.filter(ctx)
	if err != nil {
		return nil, err
	}
	for _, session := range c.unsent(chosen) {
		if o := c.prepare(session, f, nil, false); o.fault != "" && o.Session != "" { // the archive's own check names a damaged file
			faults = append(faults, Problem{session, o.fault})
		}
	}
	return faults, nil
}

// WasShared reports whether this clone has sent or received a session's conversation.
func WasShared(store *gitstore.Store, session string) bool {
	l, err := readLedger(store)
	return err == nil && (l.Sent[session].Blob != "" || l.Received[session] != "")
}
