package share

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/archive"
	"github.com/git-knowledge/git-knowledge/internal/hint"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// Options configure [Push].
type Options struct {
	gitstore.ShareOptions
	Earlier  bool     // the person lets all of this clone's conversations go
	Sessions []string // or these, by prefixes of their ids
	Forgets  bool     // a session's rejection has just been shared
}

// Pushed says what [Push] sent, or would send.
type Pushed struct {
	Ref       string    `json:"ref"`
	Commit    string    `json:"commit"` // "" if nothing was sent
	Sent      []Offer   `json:"sent"`
	Withdrawn []string  `json:"withdrawn"`
	HeldBack  []Problem `json:"held_back"`
	Earlier   int       `json:"earlier"` // conversations that go only when a person says so
}

// Empty reports whether the remote's conversations stay as they are.
func (p *Pushed) Empty() bool { return len(p.Sent)+len(p.Withdrawn) == 0 }

// Check refuses options that cannot be followed, so that a command can stop before it sends anything.
func Check(ctx context.Context, store *gitstore.Store, opts Options) error {
	on, err := store.Repo().ConfigBool(archive.ShareKey, false)
	if err != nil || !opts.Earlier && len(opts.Sessions) == 0 {
		return err
	}
	if !on {
		return hint.With(errors.New("conversations are not shared from this clone"),
			"anyone who can fetch from %s could read them; if that is right, run `git config %s true`", store.Remote(), archive.ShareKey)
	}
	c, err := cloneOf(ctx, store)
	if err == nil {
		_, err = c.named(opts)
	}
	return err
}

// Push sends the conversations that may be shared and that the remote lacks, in one commit.
// It withdraws those of forgotten and skipped sessions even if no others are shared.
func Push(ctx context.Context, store *gitstore.Store, opts Options) (*Pushed, error) {
	p := &pusher{opts: opts, offers: map[string]*Offer{}}
	p.start(store)
	var err error
	p.on, err = store.Repo().ConfigBool(archive.ShareKey, false)
	if err != nil || !p.on && !hasLedger(store) && !opts.Forgets {
		return p.result, err
	}
	if p.clone, err = cloneOf(ctx, store); err != nil {
		return p.result, err
	}
	if err := p.withRemote(ctx, func(annex *gitstore.Annex, remote listing) error { return p.push(ctx, annex, remote) }); err != nil {
		p.result.Sent, p.result.Withdrawn = []Offer{}, []string{}
		return p.result, err
	}
	return p.result, nil
}

// A pusher makes the attempts of one push.
type pusher struct {
	clone
	opts   Options
	on     bool
	offers map[string]*Offer // as earlier attempts made them

	// Of this attempt.
	annex   *gitstore.Annex
	remote  listing
	changes map[string]string // the blob of each path that is to change; "" deletes it
	result  *Pushed
}

func (p *pusher) start(store *gitstore.Store) {
	p.changes = map[string]string{}
	p.result = &Pushed{Ref: store.AnnexRef(), Sent: []Offer{}, Withdrawn: []string{}, HeldBack: []Problem{}}
}

func (p *pusher) push(ctx context.Context, annex *gitstore.Annex, remote listing) (err error) {
	p.start(p.store)
	p.annex, p.remote = annex, remote
	if !p.on && remote.commit == "" {
		return nil
	}
	if err := p.withdraw(ctx); err != nil {
		return err
	}
	filter := p.ledger.Filter
	if p.on {
		filter, err = p.offer(ctx)
	}
	if err != nil || p.opts.DryRun {
		return err
	}
	if len(p.changes) > 0 {
		// Should we be killed once they have arrived, the withdrawals are still known as ours to undo.
		if err := p.ledger.save(p.archive); err != nil {
			return err
		}
		if p.result.Commit, err = annex.Send(ctx, remote.commit, "Share "+p.result.Summary(), p.changes, p.opts.ShareOptions); err != nil {
			return err
		}
	}
	for _, o := range p.result.Sent {
		p.ledger.Sent[o.Session] = sent{Blob: o.blob, Stamp: o.stamp}
	}
	maps.DeleteFunc(p.ledger.Withdrawn, func(session string, _ bool) bool { return !p.isWithdrawn(session) })
	p.ledger.Filter = filter
	return p.ledger.save(p.archive)
}

// Summary counts the changes, as in "2 conversations and 1 withdrawal".
func (p *Pushed) Summary() string { return summary(len(p.Sent), len(p.Withdrawn)) }

// Summary is like [Pushed.Summary].
func (p *Pulled) Summary() string { return summary(len(p.Received), len(p.Withdrawn)) }

func summary(conversations, withdrawals int) string {
	var parts []string
	if conversations > 0 || withdrawals == 0 {
		parts = append(parts, text.Count(conversations, "conversation"))
	}
	if withdrawals > 0 {
		parts = append(parts, "the withdrawal of "+text.Count(withdrawals, "conversation"))
	}
	return strings.Join(parts, " and ")
}

// isWithdrawn reports whether a session is so once the changes are made.
func (p *pusher) isWithdrawn(session string) bool {
	if blob, changes := p.changes[pathOf(session, withdrawalEnding)]; changes {
		return blob != ""
	}
	return p.remote.withdrawn[session]
}

// withdraw replaces the conversations of forgotten sessions, whoever sent them, and lifts
// the withdrawal of each that this clone had forgotten and has again.
func (p *pusher) withdraw(ctx context.Context) error {
	roots := p.roots()
	for session := range p.remote.withdrawn {
		switch {
		case p.rejected(session):
			p.ledger.Withdrawn[session] = true
		case p.ledger.Withdrawn[session] && p.catalog.Has(format.SessionID(session)):
			p.changes[pathOf(session, withdrawalEnding)] = ""
		}
	}
	for session := range p.remote.conversations {
		if p.rejected(session) {
			p.ledger.Withdrawn[session] = true
		} else if !p.skipped(session, roots[session]) {
			continue
		}
		p.result.Withdrawn = append(p.result.Withdrawn, session)
	}
	slices.Sort(p.result.Withdrawn)
	if len(p.result.Withdrawn) == 0 {
		return nil
	}
	blobs, err := p.annex.Write(ctx, []byte("This conversation was withdrawn.\n"))
	if err != nil {
		return err
	}
	for _, session := range p.result.Withdrawn {
		p.changes[pathOf(session, conversationEnding)] = ""
		p.changes[pathOf(session, withdrawalEnding)] = blobs[0]
	}
	return nil
}
