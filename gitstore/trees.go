package gitstore

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/go-git/go-git/v5/plumbing/object"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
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
	var changes []pathChange
	for i := range after.Entries {
		name := after.Entries[i].Name
		if from, to := gone[name], entryOf(&after.Entries[i]); from != to {
			changes = append(changes, pathChange{dir + name, from, to})
		}
		delete(gone, name)
	}
	for change := range s.readingAhead(changes) {
		if err := s.walkEntries(change, visit); err != nil {
			return err
		}
	}
	for name, from := range gone {
		if err := s.walkEntries(pathChange{path: dir + name, from: from}, visit); err != nil {
			return err
		}
	}
	return nil
}

// readingAhead yields the changes, with the records that they bring at hand.
func (s *Store) readingAhead(changes []pathChange) iter.Seq[pathChange] {
	const atOnce = 64
	return func(yield func(pathChange) bool) {
		for some := range slices.Chunk(changes, atOnce) {
			var names []string
			for _, change := range some {
				if change.to.regular() && isRecord(change.path) {
					names = append(names, s.objects.name(change.to.blob))
				}
			}
			s.objects.readAhead(names, format.MaxSessionSize)
			for _, change := range some {
				if !yield(change) {
					return
				}
			}
		}
	}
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
