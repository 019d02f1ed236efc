package gitstore

import (
	"context"
	"fmt"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/go-git/go-git/v5/plumbing/object"

	"github.com/git-knowledge/git-knowledge/internal/git"
)

// An entry is what a tree holds at a path. The zero entry is nothing.
type entry struct {
	mode filemode.FileMode
	blob plumbing.Hash
}

func entryOf(e *object.TreeEntry) entry { return entry{e.Mode, e.Hash} }

func (e entry) exists() bool  { return e.mode != filemode.Empty }
func (e entry) regular() bool { return e.mode.IsRegular() || e.mode == filemode.Executable }

type pathChange struct {
	path     string
	from, to entry
}

// A revision is a commit, and what it changed from its first parent.
type revision struct {
	id, parent        string
	author, committer string // as in the commit object
	message           string
	changes           []pathChange
}

// rawDiff makes git print changes in one way, whatever the user's settings.
var rawDiff = []string{"-r", "-z", "--raw", "--no-abbrev", "--no-renames", "--no-ext-diff", "--no-color", "--ignore-submodules=none"}

// notFirst makes `git log` skip the first commit, which is often the largest. It deletes nothing and brings nothing back.
const notFirst = "--min-parents=1"

// compare returns the files that differ between two commits; "" is empty.
func (s *Store) compare(ctx context.Context, from, to string) ([]pathChange, error) {
	if from == to {
		return nil, nil
	}
	ends := []string{from, to}
	for i := range ends {
		if ends[i] == "" {
			var err error
			ends[i], err = s.repo.Feed(ctx, strings.NewReader(""), "hash-object", "-t", "tree", "--stdin")
			if err != nil {
				return nil, err
			}
		}
	}
	out, err := s.repo.Run(ctx, append(append([]string{"diff-tree"}, rawDiff...), ends...)...)
	if err != nil {
		return nil, err
	}
	changes, _, err := s.parseChanges(strings.Split(out, "\x00"))
	return changes, err
}

// parseChanges reads pairs of ":mode mode id id status" and a path, as long as they last.
func (s *Store) parseChanges(fields []string) (changes []pathChange, rest []string, err error) {
	for ; len(fields) > 1 && strings.HasPrefix(strings.TrimLeft(fields[0], "\n"), ":"); fields = fields[2:] {
		parts := strings.Fields(strings.TrimLeft(fields[0], "\n:"))
		if len(parts) != 5 {
			return nil, nil, fmt.Errorf("git described a change as %q", fields[0])
		}
		change := pathChange{path: fields[1]}
		for i, side := range []*entry{&change.from, &change.to} {
			side.mode, err = filemode.New(parts[i])
			if err != nil {
				return nil, nil, err
			}
			if side.exists() {
				side.blob = s.objects.shorten(parts[i+2])
			}
		}
		changes = append(changes, change)
	}
	return changes, fields, nil
}

// between names the commits after since, which may be "", up to until.
func between(since, until string) []string {
	if since == "" {
		return []string{until, "--"}
	}
	return []string{until, "^" + since, "--"}
}

// history returns the commits on the line of first parents from until back to
// since, newest first. options are those of `git log`.
func (s *Store) history(ctx context.Context, since, until string, options ...string) ([]revision, error) {
	return s.log(ctx, since, until, append(options, "--first-parent")...)
}

// deletions returns the commits that deleted files, with only those changes, newest
// first. They include a reviewer's, on the far side of a merge.
func (c *Catalog) deletions(ctx context.Context) ([]revision, error) {
	return c.store.log(ctx, "", c.Tip, "--diff-filter=D")
}

func (s *Store) log(ctx context.Context, since, until string, options ...string) ([]revision, error) {
	if until == "" || until == since {
		return nil, nil
	}
	args := append([]string{"-c", "log.showRoot=true", "-c", "log.diffMerges=separate", "log", "-m", "--no-show-signature", "--no-notes",
		"--encoding=UTF-8", "--date=raw", "--format=%H%x00%P%x00%an <%ae> %ad%x00%cn <%ce> %cd%x00%B"}, rawDiff...)
	out, err := s.repo.Run(ctx, append(append(args, options...), between(since, until)...)...)
	if err != nil {
		return nil, err
	}
	var revisions []revision
	for fields := strings.Split(out, "\x00"); len(fields) > 5; {
		r := revision{id: strings.TrimSpace(fields[0]), author: fields[2], committer: fields[3], message: fields[4]}
		r.parent, _, _ = strings.Cut(fields[1], " ")
		r.changes, fields, err = s.parseChanges(fields[5:])
		if err != nil {
			return nil, err
		}
		revisions = append(revisions, r)
	}
	return revisions, nil
}

func (s *Store) isAncestor(ctx context.Context, older, newer string) bool {
	if older == newer {
		return true
	}
	_, err := s.repo.Run(ctx, "merge-base", "--is-ancestor", older, newer)
	return err == nil
}

// mergeBase returns the latest commit that two have in common, or "".
func (s *Store) mergeBase(ctx context.Context, a, b string) (string, error) {
	switch {
	case a == "" || b == "":
		return "", nil
	case a == b:
		return a, nil
	}
	base, err := s.repo.Run(ctx, "merge-base", a, b)
	if git.Exited(err, 1) {
		return "", nil
	}
	return base, err
}
