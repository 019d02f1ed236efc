package gitstore

import (
	"fmt"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/go-git/go-git/v5/plumbing/object"
)

// maxDepth is well beyond the layout's, and stops a tree that repeats itself.
const maxDepth = 8

// walkChanges visits the files below .knowledge that differ between two commits;
// "" is empty. It reads only the folders that differ, and starts no process.
func (s *Store) walkChanges(from, to string, visit func(pathChange) error) error {
	before, err := s.tree(from)
	if err != nil {
		return err
	}
	after, err := s.tree(to)
	if err != nil {
		return err
	}
	return s.walkTrees(before, after, "", visit)
}

func (s *Store) walkTrees(before, after *object.Tree, dir string, visit func(pathChange) error) error {
	gone := make(map[string]entry, len(before.Entries))
	for i := range before.Entries {
		gone[before.Entries[i].Name] = entryOf(&before.Entries[i])
	}
	for i := range after.Entries {
		name := after.Entries[i].Name
		if from, to := gone[name], entryOf(&after.Entries[i]); from != to {
			if err := s.walkEntries(pathChange{dir + name, from, to}, visit); err != nil {
				return err
			}
		}
		delete(gone, name)
	}
	for name, from := range gone {
		if err := s.walkEntries(pathChange{path: dir + name, from: from}, visit); err != nil {
			return err
		}
	}
	return nil
}

// walkEntries visits a change of which either side may be a folder.
func (s *Store) walkEntries(change pathChange, visit func(pathChange) error) (err error) {
	if !strings.HasPrefix(change.path+"/", ".knowledge/") {
		return nil
	}
	trees := [2]*object.Tree{{}, {}}
	for i, side := range []*entry{&change.from, &change.to} {
		if side.mode == filemode.Dir && strings.Count(change.path, "/") < maxDepth {
			trees[i], err = object.GetTree(s.objects, side.blob)
			if err != nil {
				return fmt.Errorf("%s: %w", change.path, err)
			}
			*side = entry{}
		}
	}
	if change.from != change.to {
		if err := visit(change); err != nil {
			return err
		}
	}
	return s.walkTrees(trees[0], trees[1], change.path+"/", visit)
}
