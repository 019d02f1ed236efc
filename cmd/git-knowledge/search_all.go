package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/index"
	"github.com/git-knowledge/git-knowledge/internal/git"
	"github.com/git-knowledge/git-knowledge/internal/hint"
	"github.com/git-knowledge/git-knowledge/internal/roster"
	"github.com/git-knowledge/git-knowledge/internal/shell"
)

// located is a result of one among several repositories.
type located struct {
	index.Result
	Repository string `json:"repository"`

	project string // the same for clones of one remote
}

// everywhere searches each repository by itself, and merges the results. It
// leaves no trace of the query, as that may be about another of them.
func (c *searchCmd) everywhere(ctx context.Context, out *printer) error {
	for _, path := range c.Path {
		if !filepath.IsLocal(path) {
			return hint.With(fmt.Errorf("%s cannot be in every repository", path), "with --all, give a path from the root, such as src/cart")
		}
	}
	entries, err := roster.Entries()
	if err != nil {
		return err
	}
	var here roster.Entry
	if repo, err := git.Open(ctx, "."); err == nil {
		here = roster.Entry{CommonDir: repo.CommonDir, Dir: cmp.Or(repo.Top, repo.GitDir)}
		entries = slices.Insert(slices.DeleteFunc(entries, func(e roster.Entry) bool { return e.CommonDir == here.CommonDir }), 0, here)
	}
	var found []located
	searched := 0
	for _, entry := range entries {
		results, wanted, err := c.searchIn(ctx, entry, entry == here, out)
		if err != nil {
			out.warn(fmt.Sprintf("%s was not searched: %v", entry.Dir, err))
		} else if wanted {
			searched++
		}
		found = append(found, results...)
	}
	found = bestOf(found, c.Limit)
	return out.result(found, func() { c.printLocated(out, found, searched) })
}

// searchIn reports too whether the repository is one to search.
func (c *searchCmd) searchIn(ctx context.Context, entry roster.Entry, isHere bool, out *printer) (found []located, wanted bool, err error) {
	dir := "."
	if !isHere {
		dir = entry.Dir
		for _, name := range []string{"GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY"} { // they name the one here
			_ = os.Unsetenv(name) // only an invalid name fails
		}
	}
	store, err := gitstore.Open(ctx, dir)
	if err != nil {
		return nil, false, err
	}
	defer store.Close()
	repo := store.Repo()
	if repo.CommonDir != entry.CommonDir || !isHere && !roster.Wanted(repo) {
		return nil, false, nil
	}
	repo.Prefix = "" // paths are from the root
	filter, err := c.filter(store)
	if err != nil {
		return nil, false, err
	}
	ix, err := index.Open(ctx, store)
	if err != nil {
		return nil, false, err
	}
	defer ix.Close()
	ix.Offline()
	if restricted := out.mayShow(store, nil); restricted != nil {
		out.warn(entry.Dir + ": " + restricted.Error())
		if err := ix.ForAgent(); err != nil {
			return nil, false, err
		}
	}
	results, err := ix.Search(ctx, c.query(filter))
	for _, r := range results {
		found = append(found, located{r, entry.Dir, cmp.Or(repo.Config("remote."+store.Remote()+".url"), entry.Dir)})
	}
	return found, true, err
}

// bestOf ranks the results. What several clones of one remote hold is given once.
func bestOf(found []located, limit int) []located {
	slices.SortStableFunc(found, func(a, b located) int { return cmp.Compare(b.Score, a.Score) })
	best := []located{}
	for _, r := range found {
		inAnotherClone := func(kept located) bool {
			return kept.project == r.project && kept.Repository != r.Repository && kept.ID == r.ID && kept.Content == r.Content
		}
		if len(best) < limit && !r.Pads(found[0].Result) && !slices.ContainsFunc(best, inAnotherClone) {
			best = append(best, r)
		}
	}
	return best
}

func (c *searchCmd) printLocated(out *printer, found []located, searched int) {
	for i, r := range found {
		if i > 0 {
			out.line("")
		}
		printResult(out, r.Result, c.text())
		out.line("%*s%s  %s", shortID-len("in"), "", out.paint(faint, "in"), safe(fromHome(r.Repository)))
	}
	switch {
	case len(found) > 0:
		first := found[0]
		what := string(first.ID[:shortID])
		if first.Passage != nil {
			what = turnLabel(first.Session, first.Turn)
		}
		out.note("\nTo read on, name the repository: `git -C %s knowledge show %s`", safe(fromHome(first.Repository)), what)
	case searched == 0:
		out.note("No repository is known yet. One joins when you run `git knowledge init`, `mine` or `search` in it.")
	default:
		out.note("Nothing matches in any repository (%d searched). Try other words, or fewer filters.", searched)
	}
}

// fromHome returns a path as it can be typed in a shell, with ~ for the home folder.
func fromHome(path string) string {
	home, _ := os.UserHomeDir()
	if below, ok := strings.CutPrefix(path, home+"/"); ok && home != "" {
		return "~/" + shell.Quote(below)
	}
	return shell.Quote(path)
}
