package gitstore

import (
	"context"
	"os"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/local"
)

// The ref is settled when its unshared commits hold nothing that is to stay in
// this clone. A [Change] keeps it so. It has to be settled anew when something
// else has written to it, such as an earlier release or a person, or when the settings change.

// A settlement remembers the last commit known to be settled, so that no command has to look again.
type settlement struct {
	Tip      string
	Remote   string
	Fetched  bool // the remote's ref is known
	Excerpts bool
	// Scrubbing is set from before history is replaced until no reflog holds the old one.
	Scrubbing bool
}

const settlementFile, settlementVersion = "settled", 1

func (s *Store) lastSettlement() settlement {
	last, _ := local.Load[settlement](local.Of(s.repo), settlementFile, settlementVersion)
	return last
}

func (s *Store) settlementAt(tip string) settlement {
	excerpts, _ := s.SharesExcerpts() // a change that depends on it fails
	return settlement{Tip: tip, Remote: s.Remote(), Fetched: s.hasFetched(), Excerpts: excerpts}
}

func (s *Store) hasFetched() bool {
	remote, _ := s.resolve(s.tracking(s.ref))
	return remote != ""
}

func (s *Store) isSettled(tip string) bool {
	return tip == "" || s.lastSettlement() == s.settlementAt(tip)
}

// noteSettled may fail, which costs another look.
func (s *Store) noteSettled(tip string) {
	_ = local.Of(s.repo).Save(settlementFile, settlementVersion, s.settlementAt(tip))
}

// unsettle is for when commits that were shared no longer are.
func (s *Store) unsettle() {
	if !s.lastSettlement().Scrubbing {
		_ = os.Remove(local.Of(s.repo).Path(settlementFile))
	}
}

// trySettling leaves a failure to the next writer or push, which tries again and says why.
func (s *Store) trySettling(ctx context.Context) {
	tip, err := s.resolve(s.ref)
	if err != nil || s.standIn != "" || s.isSettled(tip) {
		return
	}
	if _, err := s.Tip(); err == nil {
		_ = s.exclusively(ctx, func() error { _, err := s.settled(ctx); return err })
	}
}

// settled is [Store.current], once the ref is settled.
func (s *Store) settled(ctx context.Context) (*Catalog, error) {
	catalog, err := s.current(ctx)
	if err != nil || s.isSettled(catalog.Tip) {
		return catalog, err
	}
	base, err := catalog.surelyUnsharedSince(ctx)
	if err != nil {
		return nil, err
	}
	if err := newChange(ctx, catalog).settle(base); err != nil {
		return nil, err
	}
	return s.current(ctx)
}

// surelyUnsharedSince is like [Catalog.unsharedSince], for rewriting that nobody asked
// for. With no remote's ref to go by, the ref may itself be the one that a team shares,
// or a copy of it. Then a bare repository's commits stay, and so do other people's,
// unless the reflog shows that nothing came from elsewhere.
func (c *Catalog) surelyUnsharedSince(ctx context.Context) (string, error) {
	base, err := c.unsharedSince(ctx)
	if err != nil || c.store.hasFetched() {
		return base, err
	}
	if c.store.repo.Top == "" {
		return c.Tip, nil
	}
	steps, _ := c.store.steps(ctx, c.store.ref) // without a reflog, the authors decide
	if len(steps) > 0 && !slices.ContainsFunc(steps, func(st step) bool { return !st.wrote() }) {
		return base, nil
	}
	out, err := c.store.repo.Run(ctx, append([]string{"log", "--first-parent", "--no-show-signature", "--no-mailmap", "--format=%H %ae"}, between(base, c.Tip)...)...)
	for line := range strings.Lines(out) {
		commit, author, _ := strings.Cut(strings.TrimSpace(line), " ")
		if !c.store.isUser(author) && author != anonymous {
			return commit, nil
		}
	}
	return base, err
}

// settleToSend takes nothing on trust, and brings the records' names up to date.
// The error is errRefMoved if that moved the ref. The caller holds the lock.
func (s *Store) settleToSend(ctx context.Context) error {
	catalog, err := s.current(ctx)
	if err != nil || catalog.Tip == "" {
		return err
	}
	change := newChange(ctx, catalog)
	if err := change.NameWhatWasPushed(); err != nil {
		return err
	}
	base, err := catalog.unsharedSince(ctx)
	if err != nil {
		return err
	}
	if err := change.settle(base); err != nil {
		return err
	}
	if tip, err := s.resolve(s.ref); err != nil || tip == catalog.Tip {
		return err
	}
	return errRefMoved
}

// settle commits the change, with whatever else the commits after base need to be settled.
func (c *Change) settle(base string) error {
	c.Message = "Kept back what stays in this clone"
	if !c.Empty() {
		c.Message = "Named the branches and files that were pushed"
	}
	if err := c.refitRecords(base); err != nil {
		return err
	}
	c.takesBack = true
	if err := c.commit(base); err != nil {
		return err
	}
	tip, err := c.store.resolve(c.store.ref)
	if err == nil && tip == c.Tip {
		err = c.store.endScrubbing(c.ctx, tip)
	}
	return err
}

// refitRecords puts again each record of which an unshared commit holds excerpts or names that it should not.
func (c *Change) refitRecords(base string) error {
	commits, err := c.store.history(c.ctx, base, c.Tip)
	if err != nil || len(commits) == 0 {
		return err
	}
	excerpts, err := c.store.SharesExcerpts()
	if err != nil {
		return err
	}
	sc := newScene(c.ctx, c.Catalog)
	shared := sc.at(base)
	for _, commit := range commits {
		for _, change := range commit.changes {
			id := sc.owner(change.path, change.to)
			if !readable(c.sessions[id]) || c.forgotten[id] {
				continue
			}
			var fit *format.Session
			if files := shared.state(id).files; readable(files) {
				fit = files[0].Session
			}
			version := load(sc, state{files: []file{sc.describe(change.path, change.to)}}, c.decodeRecord)
			if version == nil {
				continue
			}
			saysTooMuch := version.HasExcerpts() && !excerpts
			if saysTooMuch || !c.unknownNames(version, fit).Empty() {
				sc.check(c.refit(id, version, fit))
			}
		}
	}
	return sc.err
}

// refit replaces a session's record, and all its unshared versions, of which this is the latest that does not fit.
func (c *Change) refit(id format.ID, version, fit *format.Session) error {
	record, err := c.Session(c.sessions[id][0].Session.Name)
	if err != nil {
		return err
	}
	if err := c.withholdExcerpts(version); err != nil {
		return err
	}
	c.forgotten[id] = true
	_, err = c.putSession(record, fit)
	return err
}

func (c *Catalog) decodeRecord(_ string, data []byte) (*format.Session, error) {
	return c.store.decoded.decode(data)
}

// moveScrubbed is [Store.move], to a commit that scrub has written.
func (s *Store) moveScrubbed(ctx context.Context, from, to, why string) error {
	if err := local.Of(s.repo).Save(settlementFile, settlementVersion, settlement{Scrubbing: true}); err != nil {
		return err
	}
	if err := s.move(ctx, from, to, why); err != nil {
		return err
	}
	return s.endScrubbing(ctx, to)
}

// endScrubbing finishes a scrub, or one that was killed, and notes that the ref is settled.
func (s *Store) endScrubbing(ctx context.Context, tip string) error {
	if s.lastSettlement().Scrubbing {
		if err := s.expireReflogs(ctx); err != nil {
			return err
		}
	}
	s.noteSettled(tip)
	return nil
}
