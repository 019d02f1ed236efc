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
	// The lock spares our own writers the race; the swap guards against git's.
	unlock, err := local.Of(s.repo).Lock(ctx, "ref")
	if err != nil {
		return err
	}
	defer unlock()
	for attempt := 1; ; attempt++ {
		catalog, err := s.Catalog(ctx)
		if err != nil {
			return err
		}
		change := &Change{Catalog: catalog, writes: map[string][]byte{}, deletes: map[string]bool{}}
		if err := edit(change); err != nil || change.Empty() {
			return err
		}
		if err := s.commit(ctx, change); !errors.Is(err, errRefMoved) || attempt == maxAttempts {
			return err
		}
		time.Sleep(rand.N(time.Duration(attempt) * 10 * time.Millisecond))
	}
}

var errRefMoved = hint.With(errors.New("another writer keeps moving the ref"), "try again")

// durable makes git flush what it writes, so a ref never outlives its objects.
var durable = []string{"-c", "core.fsync=objects,reference", "-c", "core.fsyncMethod=batch"}

func (s *Store) commit(ctx context.Context, change *Change) error {
	if err := s.checkMovable(ctx); err != nil {
		return err
	}
	if change.Tip == "" {
		if err := s.checkNameFree(ctx); err != nil {
			return err
		}
	}
	if err := change.tidy(); err != nil {
		return err
	}
	next, err := s.repo.Feed(ctx, s.stream(change), append(durable, "fast-import", "--quiet", "--done")...)
	if err != nil {
		reports, _ := filepath.Glob(filepath.Join(s.repo.GitDir, "fast_import_crash_*"))
		for _, report := range reports {
			if data, _ := os.ReadFile(report); bytes.Contains(data, []byte(scratchRef)) {
				_ = os.Remove(report)
			}
		}
		return hint.With(fmt.Errorf("write a commit for %s: %w", s.ref, err), "check that %s is writable and its disk has room", s.repo.CommonDir)
	}
	// An empty old value means that the ref must not exist, so first writes race safely too.
	subject, _, _ := strings.Cut(change.Message, "\n")
	_, err = s.repo.Run(ctx, append(durable, "-c", "core.filesRefLockTimeout=1000",
		"update-ref", "--no-deref", "-m", "git-knowledge: "+subject, s.ref, next, change.Tip)...)
	if err == nil {
		return nil
	}
	if now, readErr := s.resolve(s.ref); readErr == nil && now != change.Tip {
		return errRefMoved
	}
	return hint.With(fmt.Errorf("move %s: %w", s.ref, err),
		"if git names a lock file and is not running, remove it; otherwise run `git fsck`")
}

// scratchRef names the commit inside fast-import, which never writes it out.
// fast-import alone would accept any fast-forward, which is not a true swap.
const scratchRef = "refs/git-knowledge-scratch"

func (s *Store) stream(change *Change) *bytes.Buffer {
	var b bytes.Buffer
	data := func(content []byte) { fmt.Fprintf(&b, "data %d\n%s\n", len(content), content) }
	fmt.Fprintf(&b, "commit %s\nmark :1\ncommitter %s %d +0000\n", scratchRef, s.identity(), time.Now().Unix())
	data([]byte(strings.TrimSpace(change.Message) + "\n\n[skip ci]\n"))
	if change.Tip != "" {
		fmt.Fprintf(&b, "from %s\n", change.Tip)
	}
	quote := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`).Replace
	for _, path := range slices.Sorted(maps.Keys(change.deletes)) {
		fmt.Fprintf(&b, "D \"%s\"\n", quote(path))
	}
	for _, path := range slices.Sorted(maps.Keys(change.writes)) {
		fmt.Fprintf(&b, "M 100644 inline \"%s\"\n", quote(path))
		data(change.writes[path])
	}
	fmt.Fprintf(&b, "\nget-mark :1\nreset %s\n\ndone\n", scratchRef)
	return &b
}

// identity is the user's, as on their other commits, or else the program's.
func (s *Store) identity() string {
	clean := strings.NewReplacer("<", "", ">", "", "\n", "").Replace
	name := cmp.Or(os.Getenv("GIT_COMMITTER_NAME"), s.repo.Config("user.name"), "git-knowledge")
	email := cmp.Or(os.Getenv("GIT_COMMITTER_EMAIL"), s.repo.Config("user.email"), "git-knowledge@localhost")
	return clean(name) + " <" + clean(email) + ">"
}

// checkNameFree refuses a name that git cannot hold beside an existing ref,
// such as knowledge beside knowledge/x, before any object is written for it.
func (s *Store) checkNameFree(ctx context.Context) error {
	refs, err := s.repo.Run(ctx, "for-each-ref", "--format=%(refname)")
	for other := range strings.SplitSeq(refs, "\n") {
		if strings.HasPrefix(other, s.ref+"/") || strings.HasPrefix(s.ref, other+"/") {
			return hint.With(fmt.Errorf("cannot create %s: %s is in the way", s.ref, other), chooseAnotherRef)
		}
	}
	return err
}

// checkMovable refuses to move a branch that a worktree has checked out, or is
// rebasing or bisecting.
func (s *Store) checkMovable(ctx context.Context) error {
	trees, err := s.repo.Worktrees(ctx)
	if err != nil {
		return err
	}
	for _, tree := range trees {
		if tree.Branch == s.ref {
			return hint.With(fmt.Errorf("%s cannot move: %w in %s", s.ref, ErrCheckedOut, tree.Path),
				"switch that worktree to another branch and try again; no session is lost meanwhile")
		}
	}
	gitDirs := []string{s.repo.CommonDir}
	linked, _ := os.ReadDir(filepath.Join(s.repo.CommonDir, "worktrees")) // absent without linked worktrees
	for _, entry := range linked {
		gitDirs = append(gitDirs, filepath.Join(s.repo.CommonDir, "worktrees", entry.Name()))
	}
	for _, dir := range gitDirs {
		for _, state := range []string{"rebase-merge/head-name", "rebase-apply/head-name", "BISECT_START"} {
			data, _ := os.ReadFile(filepath.Join(dir, state))
			if branch := strings.TrimSpace(string(data)); branch == s.ref || "refs/heads/"+branch == s.ref {
				return hint.With(fmt.Errorf("%s cannot move: %w for a rebase or bisect", s.ref, ErrCheckedOut),
					"finish or abort that, switch to another branch and try again")
			}
		}
	}
	return nil
}
