package share

import (
	"bytes"
	"context"
	"errors"
	"maps"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/archive"
	"github.com/git-knowledge/git-knowledge/internal/local"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// An Offer is one of this clone's conversations as it leaves.
type Offer struct {
	archive.Header
	Bytes int            `json:"bytes"`
	Turns []archive.Turn `json:"turns,omitempty"` // only in a dry run

	stamp local.Stamp // of the file that it was made from
	data  []byte      // until it has a blob
	blob  string
	fault string // why it cannot go
}

// offer adds to the changes the conversations that may go, and returns the id of the filter that they passed.
func (p *pusher) offer(ctx context.Context) (format.ID, error) {
	const batch = 64 // conversations in memory at once
	named, err := p.named(p.opts)
	if err != nil {
		return "", err
	}
	chosen, err := p.chooseAndNote(named)
	if err != nil {
		return "", err
	}
	p.result.Earlier = len(chosen.earlier)
	f, err := p.filter(ctx)
	if err != nil {
		return "", err
	}
	var due []string
	for _, session := range chosen.cleared {
		switch was := p.ledger.Sent[session]; {
		case p.isWithdrawn(session) && !named[session]:
			p.result.HeldBack = append(p.result.HeldBack, Problem{session, "another clone has withdrawn it; --session sends it all the same"})
		case f.id != p.ledger.Filter || was.Blob != p.remote.conversations[session] || p.changed(session):
			due = append(due, session)
		}
	}
	for sessions := range slices.Chunk(due, batch) {
		if err := p.offerAll(ctx, sessions, f); err != nil {
			return "", err
		}
	}
	return f.id, nil
}

// chooseAndNote remembers a person's word, so that it also holds for what those sessions say later.
func (p *pusher) chooseAndNote(named text.Set) (choice, error) {
	given := maps.Clone(named)
	if p.opts.Earlier {
		before, err := p.choose(named)
		if err != nil {
			return before, err
		}
		for _, session := range before.earlier {
			given[session] = true
		}
	}
	if len(given) > 0 && !p.opts.DryRun {
		err := p.ledger.save(p.archive) // first, as it takes back the leave given for another remote
		for session := range given {
			if err == nil {
				err = p.archive.Clear(session, archive.ByPerson)
			}
		}
		if err != nil {
			return choice{}, err
		}
	}
	return p.choose(given)
}

// changed reports whether a session's file differs from the one that was last sent, if any was.
func (c *clone) changed(session string) bool {
	stamp, err := local.StampOf(c.archive.Path(session))
	return err != nil || stamp != c.ledger.Sent[session].Stamp
}

func (p *pusher) offerAll(ctx context.Context, sessions []string, f *filter) error {
	offers := make([]*Offer, len(sessions))
	theirs := make([][]byte, len(sessions))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	var err error
	for i, session := range sessions {
		if blob := p.remote.conversations[session]; blob != "" && err == nil {
			theirs[i], err = p.annex.Read(blob, archive.MaxShared)
		}
		if offers[i] = p.offers[session]; offers[i] == nil || !p.annex.Has(offers[i].blob) {
			group.Go(func() error { offers[i] = p.prepare(session, f, theirs[i], p.opts.DryRun); return nil })
		}
	}
	_ = group.Wait() // an offer carries its own fault
	if err != nil {
		return err
	}
	var going []*Offer
	for i, o := range offers {
		blob := p.remote.conversations[sessions[i]]
		switch same := blob != "" && (o.blob == blob || o.data != nil && bytes.Equal(o.data, theirs[i])); {
		case o.fault != "":
			p.result.HeldBack = append(p.result.HeldBack, Problem{sessions[i], o.fault})
		case o.Excerpt:
		case same || p.givesWay(o, theirs[i]):
			p.ledger.Sent[o.Session] = sent{Blob: blob, Stamp: o.stamp, Other: !same}
		default:
			going = append(going, o)
		}
	}
	return p.add(ctx, going)
}

// prepare filters and scans a conversation. The scan is spared for one that the remote has as it is.
func (c *clone) prepare(session string, f *filter, theirs []byte, withTurns bool) *Offer {
	o := new(Offer)
	o.stamp, _ = local.StampOf(c.archive.Path(session)) // before the reading, which says why it fails
	conversation, err := c.archive.ReadOwn(session)
	if err != nil || conversation == nil {
		o.fault = "its file cannot be read whole; see `git knowledge fsck`"
		return o
	}
	name, email := c.store.Author()
	conversation.Author = name
	if o.Header = conversation.Header; o.Excerpt { // it is from a record, perhaps another person's
		return o
	}
	f.apply(conversation)
	if o.data, err = archive.Offer(conversation, name, email); err != nil {
		o.fault = err.Error()
	} else if !bytes.Equal(o.data, theirs) {
		if place := secretIn(conversation); place != "" {
			o.fault = place + " holds what looks like a secret"
		}
	}
	o.Bytes = len(o.data)
	if withTurns {
		o.Turns = conversation.Turns
	}
	return o
}

// givesWay reports whether the remote's file of a session is to stay, as two clones may
// both have its log. One person's later state wins; of two people, the first to send it.
func (p *pusher) givesWay(o *Offer, theirs []byte) bool {
	header, author, err := archive.Offered(theirs)
	if err != nil {
		return errors.Is(err, archive.ErrNewer)
	}
	_, email := p.store.Author()
	was, known := p.ledger.Sent[o.Session]
	sentHere := known && !was.Other
	switch {
	case sentHere && was.Blob == p.remote.conversations[o.Session]:
		return false
	case !strings.EqualFold(author, email):
		return !sentHere
	}
	return !o.Ended.After(header.Ended)
}

// add puts offers among the changes.
func (p *pusher) add(ctx context.Context, offers []*Offer) error {
	var unwritten []*Offer
	var contents [][]byte
	for _, o := range offers {
		if o.blob == "" && !p.opts.DryRun {
			unwritten, contents = append(unwritten, o), append(contents, o.data)
		}
		o.data = nil
	}
	blobs, err := p.annex.Write(ctx, contents...)
	if err != nil {
		return err
	}
	for i, o := range unwritten {
		o.blob = blobs[i]
		p.offers[o.Session] = o
	}
	for _, o := range offers {
		p.changes[pathOf(o.Session, conversationEnding)] = o.blob
		if p.remote.withdrawn[o.Session] {
			p.changes[pathOf(o.Session, withdrawalEnding)] = ""
		}
		p.result.Sent = append(p.result.Sent, *o)
	}
	return nil
}
