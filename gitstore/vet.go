package gitstore

import (
	"errors"
	"fmt"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/go-git/go-git/v5/plumbing/object"

	"github.com/git-knowledge/git-knowledge/internal/hint"
)

// Bounds on a tree from elsewhere. A few small objects that name each other
// many times can stand for billions of files; ours never repeat a folder.
const maxFiles, maxRepeated, maxNesting = 2_000_000, 10_000, 32

var errUnsafe = errors.New("is not safe to read")

// vet refuses a commit from elsewhere that is not for us, that this clone has
// only part of, or whose tree git itself would not check out.
func (s *Store) vet(name, commit string) error {
	if err := s.checkFormat(name, commit); err != nil {
		return err
	}
	if s.partial() && s.lacksObjects(s.objects.ctx, "--no-walk", commit) {
		return incomplete("part of " + name)
	}
	root, err := s.tree(commit)
	if err == nil {
		_, err = (&census{objects: s.objects, sizes: map[plumbing.Hash]int{}}).count(root, "")
	}
	switch {
	case errors.Is(err, plumbing.ErrObjectNotFound):
		return incomplete("part of " + name)
	case err != nil:
		return hint.With(fmt.Errorf("%s %w: %w", name, errUnsafe, err), "have whoever pushed it take it back; nothing here has changed")
	}
	return nil
}

// A census counts what a tree stands for, reading each folder once.
type census struct {
	objects  *objects
	sizes    map[plumbing.Hash]int
	repeated int
}

func (c *census) count(tree *object.Tree, dir string) (total int, err error) {
	if strings.Count(dir, "/") > maxNesting {
		return 0, fmt.Errorf("its folders are over %d deep", maxNesting)
	}
	names := make(map[string]bool, len(tree.Entries))
	for _, e := range tree.Entries {
		leavesFolder := e.Name == ".." || strings.Contains(e.Name, "/")
		reserved := e.Name == "" || e.Name == "." || strings.EqualFold(e.Name, ".git")
		if leavesFolder || reserved || names[e.Name] {
			return 0, fmt.Errorf("it holds the name %q", dir+e.Name)
		}
		names[e.Name] = true
		size, known := c.sizes[e.Hash]
		c.repeated += size
		if c.repeated > maxRepeated {
			return 0, fmt.Errorf("it repeats folders, for over %d files", maxRepeated)
		}
		if e.Mode == filemode.Dir && !known {
			sub, err := object.GetTree(c.objects, e.Hash)
			if err == nil {
				c.sizes[e.Hash], err = c.count(sub, dir+e.Name+"/")
			}
			if err != nil {
				return 0, err
			}
		}
		total += 1 + c.sizes[e.Hash]
		if total > maxFiles {
			return 0, fmt.Errorf("it holds over %d files", maxFiles)
		}
	}
	return total, nil
}
