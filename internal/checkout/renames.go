package checkout

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/git-knowledge/git-knowledge/internal/git"
)

// patience bounds the time spent in history. After it, a missing path is unknown.
const patience = 2 * time.Second

// trace sets the fate of each missing path: its present name, "" if it is
// gone, or the path itself if that could not be found out.
func (c *Checker) trace(missing []string) {
	key := func(p string) string { return "fate of " + p }
	if c.hurried {
		missing = slices.DeleteFunc(missing, func(p string) bool {
			fate, known := c.memo().now(key(p))
			if !known {
				fate, known = c.memo().earlier(key(p))
				known = known && (fate.Path == "" || c.exists(fate.Path))
			}
			if known {
				c.fates[p] = fate.Path
			}
			return known
		})
	}
	if len(missing) == 0 {
		return
	}
	c.follow(missing)
	for _, p := range missing {
		c.memo().put(key(p), presence{Path: c.fates[p]})
	}
	c.saveMemo()
}

func (c *Checker) follow(missing []string) {
	ctx, cancel := context.WithTimeout(c.ctx, patience)
	defer cancel()
	now := map[string]string{}
	for _, p := range missing {
		now[p] = p
		c.fates[p] = p
	}
	const mostRenames = 8
	for range mostRenames {
		renames := c.renames(ctx, slices.Compact(slices.Sorted(maps.Values(now))))
		if ctx.Err() != nil {
			return
		}
		for p, name := range now {
			now[p] = renames[name]
			if now[p] == "" || c.exists(now[p]) {
				c.fates[p] = now[p]
				delete(now, p)
			}
		}
		if len(now) == 0 {
			return
		}
	}
}

// renames returns the new names given by the commits, or the staged change,
// that last removed the paths, or "" for one that was deleted.
// git fails here only where there is no history to read.
func (c *Checker) renames(ctx context.Context, paths []string) map[string]string {
	diff := []string{"-z", "--name-status", "--find-renames", "--diff-filter=RD"}
	removers, _ := c.repo.Feed(ctx, strings.NewReader("HEAD\n--\n:(literal)"+strings.Join(paths, "\n:(literal)")+"\n"),
		"log", "--stdin", "--format=%H", "--no-renames", "--no-show-signature", "--no-follow", "--diff-filter=D", "--no-patch")
	out, _ := c.repo.Run(ctx, append([]string{"diff", "--cached"}, diff...)...)
	if removers != "" {
		committed, _ := c.repo.Feed(ctx, strings.NewReader(removers+"\n"), append([]string{"diff-tree", "--stdin", "-r", "--no-commit-id"}, diff...)...)
		out += committed
	}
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
