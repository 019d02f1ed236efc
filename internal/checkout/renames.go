package checkout

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/git-knowledge/git-knowledge/internal/git"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

func fateKey(p string) string { return "fate of " + p }

// trace sets the fate of each missing path: its present name, "" if it is
// gone, or the path itself if that could not be found out.
func (c *Checker) trace(missing []string) {
	slices.Sort(missing)
	missing = slices.Compact(missing)
	if c.pace == hurried {
		missing = slices.DeleteFunc(missing, func(p string) bool {
			fate, _ := c.memo().latest(fateKey(p))
			c.fates[p] = fate.Path // if time runs out, a path that is not known to have moved is gone
			if fate.Path != "" && !c.exists(fate.Path) {
				c.fates[p] = ""
				return false
			}
			return fate.Standing != unknown
		})
	} else {
		for _, p := range missing {
			c.fates[p] = p
		}
	}
	if len(missing) > 0 {
		c.follow(missing)
	}
}

func (c *Checker) follow(missing []string) {
	ctx, cancel := c.patiently(&c.traced, 500*time.Millisecond)
	defer cancel()
	staged, _ := c.repo.Run(ctx, slices.Concat([]string{"diff", "--cached"}, renameFlags)...)
	renames := renamesIn(staged)
	now := map[string]string{}
	for _, p := range missing {
		now[p] = p
	}
	const mostRenames = 8
	for range mostRenames {
		sought := slices.DeleteFunc(slices.Compact(slices.Sorted(maps.Values(now))), func(p string) bool {
			_, known := renames[p]
			return known
		})
		for since, paths := range bySince(c.memo(), sought, fateKey) {
			maps.Copy(renames, c.renames(ctx, since, paths))
		}
		if ctx.Err() != nil {
			return
		}
		for p, name := range now {
			now[p] = renames[name]
			if now[p] == "" || c.exists(now[p]) {
				c.fates[p] = now[p]
				c.memo().put(fateKey(p), presence{gone, now[p]})
				delete(now, p)
			}
		}
		if len(now) == 0 {
			return
		}
	}
}

var renameFlags = []string{"-z", "--name-status", "--find-renames", "--diff-filter=RD"}

// renames returns the new names given by the commits that last removed the
// paths, or "" for one that was deleted. Up to since, they are in the memo.
// git fails here only where there is no history to read.
func (c *Checker) renames(ctx context.Context, since string, paths []string) map[string]string {
	renames := map[string]string{}
	sought := text.Set{}
	for _, p := range paths {
		fate, _ := c.memo().latest(fateKey(p))
		renames[p], sought[p] = fate.Path, true
	}
	var removers []string
	c.eachChange(ctx, since, "D", covering(paths), func(commit, file string) bool {
		if sought[file] {
			removers = append(removers, commit)
			delete(sought, file)
		}
		return len(sought) > 0
	})
	if len(removers) == 0 {
		return renames
	}
	out, _ := c.repo.Feed(ctx, strings.NewReader(strings.Join(slices.Compact(removers), "\n")+"\n"),
		slices.Concat([]string{"diff-tree", "--stdin", "-r", "--no-commit-id"}, renameFlags)...)
	for was, now := range renamesIn(out) {
		if _, wanted := renames[was]; wanted {
			renames[was] = now
		}
	}
	return renames
}

// renamesIn reads what git prints for renameFlags.
func renamesIn(out string) map[string]string {
	renames := map[string]string{}
	for fields := git.SplitNUL(out); len(fields) >= 2; {
		was, now := fields[1], ""
		if fields[0] != "D" && len(fields) > 2 {
			now, fields = fields[2], fields[1:]
		}
		fields = fields[2:]
		if _, later := renames[was]; !later { // the latest comes first
			renames[was] = now
		}
	}
	return renames
}
