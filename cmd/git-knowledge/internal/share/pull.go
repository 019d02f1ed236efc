package share

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/internal/archive"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// Pulled says what [Pull] did.
type Pulled struct {
	Received  []string  `json:"received"`  // the sessions that are new here, or go further
	Withdrawn []string  `json:"withdrawn"` // those that were received before, and are now deleted
	Refused   []Problem `json:"refused"`
	Left      int       `json:"left"` // for the next pull, as this one had reached its limit
}

// mostPulled bounds the bytes that one pull writes. A small fetch can stand for far more.
const mostPulled = 2 << 30

// Pull makes the archive's received conversations those that the remote holds, but for
// forgotten sessions and this clone's own. If the remote has no such ref, they stay.
func Pull(ctx context.Context, store *gitstore.Store) (*Pulled, error) {
	p := &Pulled{Received: []string{}, Withdrawn: []string{}, Refused: []Problem{}}
	keeps, err := store.Repo().ConfigBool(archive.KeepKey, true)
	if err != nil {
		return p, err
	}
	if !hasLedger(store) { // then nothing is written, unless there is something to receive
		if !keeps {
			return p, nil
		}
		if tip, err := store.AnnexTip(ctx); err != nil || tip == "" {
			return p, err
		}
	}
	c, err := cloneOf(ctx, store)
	if err != nil {
		return p, err
	}
	return p, c.withRemote(ctx, func(annex *gitstore.Annex, remote listing) error {
		held, err := c.dropWithdrawn(remote, p)
		if err == nil && keeps {
			err = c.receive(annex, remote, held, p)
		}
		return errors.Join(err, c.ledger.save(c.archive))
	})
}

// dropWithdrawn returns the received sessions that stay, and are sound.
func (c *clone) dropWithdrawn(remote listing, p *Pulled) (held map[string]bool, err error) {
	names, err := c.archive.Received()
	if err != nil {
		return nil, err
	}
	held = make(map[string]bool, len(names))
	for _, session := range names {
		if gone := remote.commit != "" && remote.conversations[session] == ""; !gone && !c.rejected(session) {
			held[session] = true
			continue
		}
		if err := c.archive.RemoveReceived(session); err != nil {
			return nil, err
		}
		p.Withdrawn = append(p.Withdrawn, session)
	}
	for _, session := range c.archive.Suspects() {
		delete(held, session)
	}
	maps.DeleteFunc(c.ledger.Received, func(session, _ string) bool { return !held[session] })
	maps.DeleteFunc(c.ledger.Refused, func(session string, _ refusal) bool { return remote.conversations[session] == "" })
	return held, nil
}

func (c *clone) receive(annex *gitstore.Annex, remote listing, held map[string]bool, p *Pulled) error {
	var due []string
	for session, blob := range remote.conversations {
		if !held[session] || c.ledger.Received[session] != blob {
			due = append(due, session)
		}
	}
	slices.Sort(due)
	own, err := c.archive.Own()
	if err != nil {
		return err
	}
	size := 0
	for _, session := range due {
		_, owned := slices.BinarySearch(own, session)
		if c.rejected(session) || owned && c.hasWhole(session) {
			continue
		}
		if size > mostPulled {
			p.Left++
			continue
		}
		blob := remote.conversations[session]
		data, err := annex.Read(blob, archive.MaxShared)
		if err != nil {
			return err
		}
		size += len(data)
		if err := c.accept(session, blob, data, p); err != nil {
			return err
		}
	}
	return nil
}

// hasWhole reports whether this clone's own file of a session is more than an excerpt.
func (c *clone) hasWhole(session string) bool {
	if _, sent := c.ledger.Sent[session]; sent {
		return true
	}
	own, _ := c.archive.ReadOwn(session) // a damaged one is written again from its log
	return own == nil || !own.Excerpt
}

// accept stores a file from the remote, or notes why it cannot. That is told once,
// and tried each time, as a later release may read it.
func (c *clone) accept(session, blob string, data []byte, p *Pulled) error {
	conversation, err := archive.Accept(data, session, time.Now())
	if data == nil {
		err = archive.ErrTooLarge
	}
	if err != nil {
		r := refusal{blob, text.OneLine(err.Error())}
		if c.ledger.Refused[session] != r {
			p.Refused = append(p.Refused, Problem{session, r.Reason})
		}
		c.ledger.Refused[session] = r
		return nil
	}
	if err := c.archive.Receive(conversation); err != nil {
		return err
	}
	delete(c.ledger.Refused, session)
	c.ledger.Received[session] = blob
	p.Received = append(p.Received, session)
	return nil
}
