package gitstore

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/git-knowledge/git-knowledge/internal/hint"
	"github.com/git-knowledge/git-knowledge/internal/local"
)

const maxAttempts = 10

// Update calls edit with the current state of the ref and commits what it
// changed; an empty change makes no commit. The ref moves only from the commit
// that edit saw. If another writer moved it first, edit is called again.
func (s *Store) Update(ctx context.Context, edit func(*Change) error) error {
	s.Refresh(ctx)
	return s.exclusively(ctx, func() error {
		catalog, err := s.settled(ctx)
		if err != nil {
			return err
		}
		change := newChange(ctx, catalog)
		if err := edit(change); err != nil {
			return err
		}
		base := ""
		if change.takesBack {
			if base, err = catalog.unsharedSince(ctx); err != nil {
				return err
			}
		}
		return change.commit(base)
	})
}

// commit moves the ref to the change, if that differs, and scrubs the commits after base
// if it takes anything back. What it leaves off the ref is stored first, so that a crash loses nothing.
func (c *Change) commit(base string) error {
	s := c.store
	empty := c.Empty()
	// An archive that cannot be written costs no finding: the logs stay due, and have the names.
	if err := c.keepNames(); err != nil && c.takesBack {
		return err
	}
	if empty && !c.takesBack {
		return nil
	}
	if !empty {
		if err := s.checkMovable(c.ctx, c.Tip); err != nil {
			return err
		}
	}
	written, err := c.write()
	next := written
	if err == nil && c.takesBack {
		next, err = c.scrub(base, written)
	}
	subject, _, _ := strings.Cut(c.Message, "\n")
	switch {
	case err != nil:
		return err
	case next != written:
		if err := s.checkMovable(c.ctx, c.Tip); err != nil {
			return err
		}
		return s.moveScrubbed(c.ctx, c.Tip, next, subject)
	case empty: // mere upkeep can wait
		return nil
	}
	if err := s.move(c.ctx, c.Tip, next, subject); err != nil {
		return err
	}
	return s.endScrubbing(c.ctx, next)
}

// exclusively runs an attempt to move the ref, and again if it loses a race
// with another writer or with gc.
// The lock spares our own writers the race; the swap guards against git's.
func (s *Store) exclusively(ctx context.Context, try func() error) error {
	unlock, err := local.Of(s.repo).Lock(ctx, "ref")
	if err != nil {
		return err
	}
	defer unlock()
	s.standIn = ""
	s.began = s.folderStamp()
	for attempt := 1; ; attempt++ {
		s.wrote = false
		err := s.reclaim(ctx)
		if err == nil {
			err = try()
		}
		s.release()
		pruned := err != nil && s.wrote && s.collecting()
		if !errors.Is(err, errRefMoved) && !pruned || attempt == maxAttempts {
			return err
		}
		time.Sleep(rand.N(time.Duration(attempt) * 10 * time.Millisecond))
	}
}

var errRefMoved = hint.With(errors.New("another writer keeps moving the ref"), "try again")

// durable makes git flush what it writes, so a ref never outlives its objects.
var durable = []string{"-c", "core.fsync=objects,reference", "-c", "core.fsyncMethod=batch"}

// A draft is a commit yet to be written.
type draft struct {
	message           string
	author, committer string           // with their dates; the user, now, if empty
	entries           map[string]entry // files that git has already; the zero entry deletes
	writes            map[string][]byte
}

// write makes a line of commits on parent, and returns the last. No ref moves.
func (s *Store) write(ctx context.Context, parent string, drafts ...draft) (string, error) {
	if len(drafts) == 0 {
		return parent, nil
	}
	s.wrote = true
	repo := s.repo
	var err error
	if s.collecting() {
		if repo, err = s.quarantine(); err != nil {
			return "", err
		}
	}
	last, err := repo.Feed(ctx, s.stream(parent, drafts), append(durable, "fast-import", "--quiet", "--done", "--date-format=raw-permissive")...)
	if err == nil && (repo != s.repo || s.collecting()) {
		return last, s.pin(ctx, parent, last)
	}
	if err == nil {
		return last, nil
	}
	reports, _ := filepath.Glob(filepath.Join(s.repo.GitDir, "fast_import_crash_*"))
	for _, report := range reports {
		if data, _ := os.ReadFile(report); bytes.Contains(data, []byte(scratchRef)) {
			_ = os.Remove(report)
		}
	}
	return "", s.unwritable(fmt.Errorf("write a commit for %s: %w", s.ref, err))
}

func (s *Store) unwritable(err error) error {
	if err == nil {
		return nil
	}
	return hint.With(err, "check that %s is writable and its disk has room", s.repo.CommonDir)
}

// scratchRef names the commit inside fast-import, which never writes it out.
// fast-import alone would accept any fast-forward, which is not a true swap.
const scratchRef = "refs/git-knowledge-scratch"

// skipCI keeps most CI systems from building a commit.
const skipCI = "[skip ci]"

func withSkipCI(message string) string {
	return strings.TrimSpace(strings.TrimSuffix(strings.TrimSpace(message), skipCI)) + "\n\n" + skipCI + "\n"
}

func (s *Store) stream(parent string, drafts []draft) *bytes.Buffer {
	var b bytes.Buffer
	data := func(content []byte) { fmt.Fprintf(&b, "data %d\n%s\n", len(content), content) }
	quote := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`).Replace
	now := func(who identity) string { return fmt.Sprintf("%s %d +0000", who, time.Now().Unix()) }
	author, committer := now(s.author()), now(s.committer())
	for i, d := range drafts {
		fmt.Fprintf(&b, "commit %s\nmark :1\nauthor %s\ncommitter %s\n", scratchRef, cmp.Or(d.author, author), cmp.Or(d.committer, committer))
		data([]byte(withSkipCI(d.message)))
		if i == 0 && parent != "" {
			fmt.Fprintf(&b, "from %s\n", parent)
		}
		paths := slices.Sorted(maps.Keys(d.entries))
		for _, path := range paths { // first, as a file may take the place of a folder
			if !d.entries[path].exists() {
				fmt.Fprintf(&b, "D \"%s\"\n", quote(path))
			}
		}
		for _, path := range paths {
			if at := d.entries[path]; at.exists() {
				fmt.Fprintf(&b, "M %o %s \"%s\"\n", uint32(at.mode), s.objects.fullName(at.blob), quote(path))
			}
		}
		for _, path := range slices.Sorted(maps.Keys(d.writes)) {
			fmt.Fprintf(&b, "M 100644 inline \"%s\"\n", quote(path))
			data(d.writes[path])
		}
		b.WriteByte('\n')
	}
	fmt.Fprintf(&b, "get-mark :1\nreset %s\n\ndone\n", scratchRef)
	return &b
}
