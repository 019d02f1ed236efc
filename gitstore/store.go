// Package gitstore keeps findings and session records on a git ref.
//
// [Open] returns a [Store]. [Store.Catalog] says what the ref holds, and
// [Store.Update] changes it in one atomic commit. [Store.Pull], [Store.Push] and
// [Store.Propose] share it. The user's work tree, index
// and HEAD are never touched.
package gitstore

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/object"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/git"
	"github.com/git-knowledge/git-knowledge/internal/hint"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// ErrNotFound means that the ref holds no such finding.
var ErrNotFound = errors.New("no such finding")

var errForeignRef = errors.New("it was not made by git-knowledge")

// Store is the knowledge of one repository. It is not safe for concurrent use;
// separate Stores and processes may work at the same time.
type Store struct {
	repo      *git.Repo
	ref       string
	objects   *objects
	catalog   *Catalog // the last one read
	decoded   decodedSessions
	unclaimed unclaimedFindings
	lastBatch lastBatch
	guess     identity // see [Store.guessed]

	wrote    bool      // objects, in this attempt to move the ref
	began    time.Time // the folder's stamp when the first attempt began
	held     []string  // the packs that this attempt pinned
	standIn  string    // the remote's commit, where the ref could not be moved up to it
	unmerged error     // why the last Refresh failed
}

// Open returns the store of the repository that holds dir. The ref need not exist.
func Open(ctx context.Context, dir string) (*Store, error) {
	repo, err := git.Open(ctx, dir)
	if err != nil {
		return nil, err
	}
	ref := cmp.Or(repo.Config("knowledge.ref"), "knowledge")
	if !strings.HasPrefix(ref, "refs/") {
		ref = "refs/heads/" + ref
	}
	if err := plumbing.ReferenceName(ref).Validate(); err != nil {
		return nil, hint.With(fmt.Errorf("knowledge.ref %q is not a valid ref name", ref),
			"set another, such as `git config knowledge.ref refs/knowledge/main`")
	}
	return &Store{repo: repo, ref: ref, objects: &objects{repo: repo, ctx: ctx}}, nil
}

// Close stops the git process that the store reads through. A later use starts another.
func (s *Store) Close() { s.objects.close() }

// Ref returns the full name of the ref.
func (s *Store) Ref() string { return s.ref }

// Repo returns the repository that holds the ref.
func (s *Store) Repo() *git.Repo { return s.repo }

// Tip returns the commit that the ref points at, or "" if there is no ref yet.
// It fails if the ref was not made by us, or is in a newer format.
func (s *Store) Tip() (string, error) {
	if s.standIn != "" {
		return s.standIn, nil
	}
	tip, err := s.resolve(s.ref)
	if err == nil && tip == "" { // deleted, and not yet put back
		tip, err = s.resolve(s.twin())
	}
	if err != nil || tip == "" {
		return "", err
	}
	return tip, s.checkFormat(s.ref, tip)
}

// resolve returns the commit of a ref, or "" if it does not exist.
func (s *Store) resolve(ref string) (string, error) {
	obj, err := s.objects.read(ref, 0)
	if errors.Is(err, plumbing.ErrObjectNotFound) {
		return "", nil
	}
	return obj.id, err
}

// checkFormat refuses a commit that is not for us. name is what to call it.
func (s *Store) checkFormat(name, tip string) error {
	const maxVersionFile = 64
	file, err := s.objects.read(tip+":"+format.VersionFile, maxVersionFile)
	if errors.Is(err, plumbing.ErrObjectNotFound) {
		// A partial clone may lack the file, or the trees that lead to it.
		tree, err := s.tree(tip)
		if err == nil {
			_, err = tree.FindEntry(format.VersionFile)
		}
		if err == nil || errors.Is(err, plumbing.ErrObjectNotFound) {
			return incomplete(format.VersionFile)
		}
		return foreign(name)
	}
	if err != nil {
		return err
	}
	content, err := io.ReadAll(text.Reader(bytes.NewReader(file.data)))
	if err != nil {
		return foreign(name)
	}
	version, err := strconv.Atoi(strings.Trim(string(content), " \r\n"))
	switch {
	case err != nil || version < 1:
		return foreign(name)
	case version > format.Version:
		return hint.With(fmt.Errorf("the stored format is too new: %s holds format %d; this build reads up to %d", name, version, format.Version),
			"upgrade git-knowledge")
	}
	return nil
}

const chooseAnotherRef = "choose another ref: git config knowledge.ref refs/heads/agent-knowledge"

func foreign(name string) error {
	return hint.With(fmt.Errorf("%s exists, but %w", name, errForeignRef), chooseAnotherRef)
}

var errIncomplete = errors.New("is missing from this clone")

func incomplete(path string) error {
	return hint.With(fmt.Errorf("%s %w", path, errIncomplete), "in a partial clone, run `git knowledge pull`; otherwise run `git fsck`")
}

// tree returns the tree of a commit; that of "" is empty.
func (s *Store) tree(commit string) (*object.Tree, error) {
	if commit == "" {
		return &object.Tree{}, nil
	}
	obj, err := s.objects.read(commit+"^{tree}", 0)
	if err != nil {
		return nil, fmt.Errorf("read commit %s: %w", commit, err)
	}
	return object.GetTree(s.objects, s.objects.shorten(obj.id))
}

// Changed returns the ids of the findings and sessions whose files differ
// between an earlier commit and the catalog's, and of those that this bears on:
// superseded and contradicted findings, and sessions of the same root. Sessions are as in [Catalog.Records].
func (c *Catalog) Changed(since string) (findings []format.ID, sessions []*format.Session, err error) {
	err = c.store.walkChanges(since, c.Tip, func(change pathChange) error {
		batched, err := c.batchedIn(change)
		if err != nil {
			return err
		}
		for _, f := range slices.Concat(batched, c.batched[markedBy(change.path)]) {
			sessions = append(sessions, f.Session)
		}
		for _, side := range []entry{change.from, change.to} {
			approved, err := c.readApprovals(format.Approvals{}, change.path, side)
			if err != nil {
				return err
			}
			findings = append(findings, approved...)
			if !side.exists() || !isRecord(change.path) {
				continue
			}
			file, err := c.describe(change.path, side)
			switch {
			case err != nil:
				return err
			case file.Session != nil:
				sessions = append(sessions, file.Session)
			case file.ID != "" && isFinding(change.path):
				findings = append(append(append(findings, file.ID), file.Supersedes...), file.Contradicts...)
				for _, other := range c.findings[file.ID] { // readers may now see another of its files
					findings = append(append(findings, other.Supersedes...), other.Contradicts...)
				}
			}
		}
		return nil
	})
	if err != nil {
		return nil, nil, fmt.Errorf("compare %s with %s: %w", since, c.Tip, err)
	}
	for _, id := range findings {
		findings = append(findings, c.disputes[id]...)
	}
	roots := map[string]bool{}
	for _, s := range sessions {
		roots[s.Source()] = true
	}
	for _, s := range c.records {
		if roots[s.Source()] {
			sessions = append(sessions, s)
		}
	}
	return findings, sessions, nil
}
