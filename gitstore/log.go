package gitstore

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
)

// Commit is one step in the ref's history.
type Commit struct {
	ID      string    `json:"commit"`
	Author  string    `json:"author"`
	Date    time.Time `json:"date"`
	Subject string    `json:"subject"`
	Shared  bool      `json:"shared"`
	*Diff
}

// Log returns the ref's commits, newest first, at most limit of them unless that
// is 0. A merged proposal is one step. Given the prefix of a finding's or a
// session's id, rejected or not, it returns only what became of that.
func (s *Store) Log(ctx context.Context, prefix string, limit int) ([]Commit, error) {
	catalog, err := s.Catalog(ctx)
	if err != nil {
		return nil, err
	}
	var only format.ID
	var options []string
	if prefix != "" {
		if only, err = catalog.resolveSeen(prefix); err != nil {
			return nil, err
		}
	} else if limit > 0 {
		options = []string{"-n", strconv.Itoa(limit)}
	}
	revisions, err := s.history(ctx, "", catalog.Tip, options...)
	if err != nil {
		return nil, err
	}
	base, err := catalog.unsharedSince(ctx)
	if err != nil {
		return nil, err
	}
	sc := newScene(ctx, catalog)
	now := sc.local()
	commits := []Commit{}
	shared := false
	for _, r := range revisions {
		shared = shared || r.id == base
		c := Commit{ID: r.id, Shared: shared, Diff: now.stepBack(r, only)}
		c.Subject, _, _ = strings.Cut(r.message, "\n")
		c.Author, c.Date = parseSignature(r.author)
		if only == "" || !c.Empty() {
			commits = append(commits, c)
		}
		if limit > 0 && len(commits) == limit {
			break
		}
	}
	return commits, sc.err
}

// stepBack undoes a commit in the view, and returns what it did: to one id, if that is given.
func (v *view) stepBack(r revision, only format.ID) *Diff {
	changes := r.changes
	if only != "" {
		changes = slices.DeleteFunc(slices.Clone(changes), func(c pathChange) bool {
			return !format.IsBatch(c.path) && markedBy(c.path) != only && v.owner(c.path, c.from) != only && v.owner(c.path, c.to) != only
		})
	}
	ids := slices.DeleteFunc(v.idsRead(changes), func(id format.ID) bool { return only != "" && id != only })
	after := make([]state, len(ids))
	for i, id := range ids {
		after[i] = v.asRead(id)
	}
	for _, c := range changes {
		v.set(c.path, c.from)
	}
	d := v.newDiff(changes)
	n := notesOf([]revision{r})
	for i, id := range ids {
		d.add(id, v.asRead(id), after[i], n[id])
	}
	d.addTrust(v) // what was only kept is the same before and after
	return d
}

// parseSignature reads "Name <address> seconds zone".
func parseSignature(signature string) (name string, when time.Time) {
	name, rest, _ := strings.Cut(signature, " <")
	if fields := strings.Fields(rest); len(fields) >= 3 {
		seconds, _ := strconv.ParseInt(fields[len(fields)-2], 10, 64) // a broken date is the epoch
		when = time.Unix(min(max(seconds, 0), 1<<36), 0)
	}
	return name, when.UTC()
}
