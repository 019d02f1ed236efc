package gitstore

import (
	"context"
	"strings"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/git"
)

// OwnSessions returns the names of the present sessions whose first records this
// user wrote. Of a user without an address, only unshared ones can be told.
func (c *Catalog) OwnSessions(ctx context.Context) (names []string, err error) {
	if len(c.records) == 0 {
		return nil, nil
	}
	args := []string{"log", "-z", "--format=%x01%H %ae", "--name-only", "--root", "--no-renames", "--no-show-signature", "--no-mailmap", "--topo-order", "--diff-filter=A"}
	out, err := c.store.repo.Run(ctx, append(args, c.Tip, "--")...)
	if err != nil {
		return nil, err
	}
	email := c.store.author().email
	unshared := ""
	if email == anonymous {
		unshared, err = c.store.repo.Run(ctx, "rev-list", c.Tip, "--not", "--remotes", "--ignore-missing", c.store.tracking(c.store.ref), "--")
	}
	own := map[format.ID]bool{}
	for _, entry := range strings.Split(out, "\x01")[1:] { // latest first, so the earliest decides
		fields := git.SplitNUL(entry)
		commit, author, _ := strings.Cut(fields[0], " ")
		ours := c.store.isUser(author) && (email != anonymous || strings.Contains(unshared, commit))
		for _, path := range fields[1:] {
			own[format.PathID(strings.TrimPrefix(path, "\n"))] = ours
		}
	}
	for _, s := range c.records {
		id := format.SessionID(s.Name)
		if batched := c.batched[id]; len(batched) > 0 { // whoever added the batch
			id = format.PathID(batched[0].path)
		}
		if own[id] {
			names = append(names, s.Name)
		}
	}
	return names, err
}
