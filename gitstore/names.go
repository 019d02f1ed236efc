package gitstore

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/go-git/go-git/v5/plumbing/object"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/archive"
)

// A record names only the branch and files that the remote has. The archive
// keeps the others, and the catalog puts them back for readers in this clone.

// withheldNames returns what the records leave out, by session.
func (c *Catalog) withheldNames() map[string]archive.Names {
	if c.names == nil {
		c.names = archive.Of(c.store.repo).Names()
	}
	return c.names
}

// withNames returns a record with the names that it leaves out.
func (c *Catalog) withNames(s *format.Session) *format.Session {
	names, ok := c.withheldNames()[s.Name]
	if !ok {
		return s
	}
	whole := *s
	whole.Branch = cmp.Or(names.Branch, s.Branch)
	whole.Files = slices.Concat(s.Files, names.Files)
	slices.Sort(whole.Files)
	whole.Files = slices.Compact(whole.Files)
	return &whole
}

// unknownNames returns those of a record that neither the remote has, nor
// another record that is fit to share, if there is one.
func (c *Change) unknownNames(s, fit *format.Session) (names archive.Names) {
	fit = cmp.Or(fit, &format.Session{})
	if s.Branch != fit.Branch && !c.code.hasBranch(s.Branch) {
		names.Branch = s.Branch
	}
	for _, file := range s.Files {
		if !slices.Contains(fit.Files, file) && !c.code.hasFile(s.Branch, file) {
			names.Files = append(names.Files, file)
		}
	}
	return names
}

// withholdNames takes the unknown names out of a record.
func (c *Change) withholdNames(s, fit *format.Session) {
	names := c.unknownNames(s, fit)
	if names.Branch != "" {
		s.Branch = ""
	}
	s.Files = slices.DeleteFunc(slices.Clone(s.Files), func(file string) bool { return slices.Contains(names.Files, file) })
	c.withheld[s.Name] = names
}

// NameWhatWasPushed gives the records those of their names that the remote has got since they were written.
func (c *Change) NameWhatWasPushed() error {
	for _, stored := range c.records {
		names, lacks := c.withheldNames()[stored.Name]
		if _, put := c.withheld[stored.Name]; put || !lacks {
			continue
		}
		if sameNames(c.unknownNames(c.withNames(stored), stored), names) {
			continue
		}
		record, err := c.Session(stored.Name)
		if err != nil {
			return err
		}
		if _, err := c.PutSession(record); err != nil {
			return err
		}
	}
	return nil
}

func sameNames(a, b archive.Names) bool {
	return a.Branch == b.Branch && slices.Equal(a.Files, b.Files)
}

// keepNames stores what the change leaves out of records, and drops the names of rejected sessions.
func (c *Change) keepNames() error {
	if len(c.withheld) == 0 {
		return nil
	}
	kept := archive.Of(c.store.repo)
	c.names = kept.Names()
	changed := false
	for session, names := range c.withheld {
		changed = changed || !sameNames(c.names[session], names)
		c.names[session] = names
	}
	maps.DeleteFunc(c.names, func(session string, names archive.Names) bool {
		_, put := c.withheld[session]
		rejected := !put && c.Rejected(format.SessionID(session))
		changed = changed || rejected
		return names.Empty() || rejected
	})
	if !changed {
		return nil
	}
	return kept.SetNames(c.names)
}

// remoteCode tells what the remote has of the code, as of the last fetch or
// push. What git cannot tell, the remote does not have.
type remoteCode struct {
	ctx   context.Context
	store *Store

	branches map[string]plumbing.Hash // their trees; nil until it is asked
	usual    []plumbing.Hash          // those in which any session's files are looked for
	trees    map[plumbing.Hash]*object.Tree
}

func (r *remoteCode) list() {
	const mostRecent = 8
	if r.branches != nil {
		return
	}
	r.branches = map[string]plumbing.Hash{}
	r.trees = map[plumbing.Hash]*object.Tree{}
	prefix := "refs/remotes/" + r.store.Remote() + "/"
	out, _ := r.store.repo.Run(r.ctx, "for-each-ref", "--sort=-committerdate", "--format=%(refname) %(tree)", prefix)
	for line := range strings.Lines(out) {
		ref, tree, _ := strings.Cut(strings.TrimSpace(line), " ")
		branch := strings.TrimPrefix(ref, prefix)
		ours := ref == r.store.tracking(r.store.ref) || strings.HasPrefix(branch, r.store.reviewPrefix())
		if tree == "" || ours {
			continue
		}
		r.branches[branch] = r.store.objects.shorten(tree)
		if len(r.usual) < mostRecent || slices.Contains([]string{"HEAD", "main", "master"}, branch) {
			r.usual = append(r.usual, r.branches[branch])
		}
	}
}

func (r *remoteCode) hasBranch(name string) bool {
	if name == "" || name == "HEAD" {
		return true
	}
	r.list()
	_, has := r.branches[name]
	return has
}

// hasFile looks in one branch, and in the main and the latest ones.
func (r *remoteCode) hasFile(branch, file string) bool {
	r.list()
	holds := func(tree plumbing.Hash) bool { return r.holds(tree, file) }
	own, pushed := r.branches[branch]
	return pushed && holds(own) || slices.ContainsFunc(r.usual, holds)
}

// holds reads each folder once, as most are the same on all branches.
func (r *remoteCode) holds(id plumbing.Hash, path string) bool {
	tree, read := r.trees[id]
	if !read {
		tree, _ = object.GetTree(r.store.objects, id) // a partial clone may lack it
		r.trees[id] = tree
	}
	if tree == nil {
		return false
	}
	name, rest, deeper := strings.Cut(path, "/")
	found, err := tree.FindEntry(name)
	return err == nil && (!deeper || found.Mode == filemode.Dir && r.holds(found.Hash, rest))
}
