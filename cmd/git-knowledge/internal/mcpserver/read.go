package mcpserver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/index"
	"github.com/git-knowledge/git-knowledge/internal/block"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

type searchInput struct {
	Query string   `json:"query" jsonschema:"A question, keywords or an error message."`
	Paths []string `json:"paths,omitempty" jsonschema:"Only what concerns these files or folders."`
	Limit int      `json:"limit,omitempty" jsonschema:"The most results, up to 50; 8 by default."`
}

const excerpt = 400

func (s Server) search(ctx context.Context, store *gitstore.Store, in searchInput) (string, error) {
	if strings.TrimSpace(in.Query) == "" || in.Limit < 0 || in.Limit > 50 {
		return "", errors.New("give a query, and a limit from 1 to 50 if any")
	}
	paths, err := s.Paths(store, in.Paths)
	if err != nil {
		return "", err
	}
	ix, err := index.Open(ctx, store)
	if err != nil {
		return "", err
	}
	defer ix.Close()
	results, err := ix.Search(ctx, index.Query{Text: in.Query, Filter: index.Filter{Paths: paths}, Limit: cmp.Or(in.Limit, 8)})
	var lines []string
	for _, r := range results {
		doubt := map[index.Zone]string{index.Grey: "(maybe) "}[r.Zone]
		switch {
		case r.Finding == nil:
			lines = append(lines, fmt.Sprintf("- [%s] %s%s", r.Session, doubt, r.Account()))
		case len(r.ContradictedBy) == 0:
			lines = append(lines, fmt.Sprintf("- [%.8s] %s%s%s", r.ID, doubt, r.Advice(), caveat(r.Finding)))
		}
	}
	return cmp.Or(block.Of(lines), "Nothing matches."), err
}

func caveat(f *index.Finding) string {
	switch {
	case f.Stale:
		return " (stale: " + f.StaleReason + ")"
	case !f.Sound():
		return " (weakly supported)"
	}
	return ""
}

type contextInput struct {
	Task    string   `json:"task,omitempty" jsonschema:"What you are about to do, in a sentence."`
	Paths   []string `json:"paths,omitempty" jsonschema:"Files or folders that you are about to change."`
	Failure string   `json:"failure,omitempty" jsonschema:"The output of a command that failed."`
	Plan    bool     `json:"plan,omitempty" jsonschema:"Put recent conventions first, for planning."`
	Budget  int      `json:"budget,omitempty" jsonschema:"The most tokens to return; 800 by default."`
}

func (s Server) context(ctx context.Context, store *gitstore.Store, in contextInput) (string, error) {
	if in.Budget < 0 {
		return "", errors.New("budget must be at least 1")
	}
	paths, err := s.Paths(store, in.Paths)
	if err != nil {
		return "", err
	}
	ix, err := index.Open(ctx, store)
	if err != nil {
		return "", err
	}
	defer ix.Close()
	known, err := ix.Context(ctx, index.Request{Query: in.Task, Failure: in.Failure, Paths: paths, Plan: in.Plan, Budget: in.Budget})
	return cmp.Or(known.Text, "Nothing is known about this."), err
}

type showInput struct {
	ID string `json:"id" jsonschema:"The id in brackets before a finding or a piece of past work."`
}

// bare returns an id as a model may have copied it, without its brackets.
func bare(id string) string { return strings.Trim(id, "[]` ") }

// fields are labelled lines, without the empty ones.
type fields []string

func (f *fields) add(label string, values ...string) {
	for _, value := range values {
		if value != "" {
			*f = append(*f, label+": "+value)
		}
	}
}

func (Server) show(ctx context.Context, store *gitstore.Store, in showInput) (string, error) {
	if strings.Contains(in.ID, "/") {
		return showSession(ctx, store, bare(in.ID))
	}
	f, err := index.Show(ctx, store, bare(in.ID))
	if err != nil {
		return "", err
	}
	lines := fields{fmt.Sprintf("[%s] %s: %s", f.ID, f.Kind, f.Advice())}
	lines.add("error", f.Trigger)
	lines.add("directory", f.Dir)
	lines.add("path", f.Paths...)
	lines.add("match", f.Match)
	lines.add("globs", strings.Join(f.Globs, " "))
	lines.add("stale", f.StaleReason)
	for _, id := range f.ContradictedBy {
		lines.add("contradicted by", string(id))
	}
	lines.add("from", fmt.Sprintf("%s, %s; confidence %.2f; seen in %s", f.Miner, cmp.Or(f.Date, "undated"), f.Confidence, text.Count(len(f.Sources), "session")))
	for _, e := range f.Evidence {
		lines.add("evidence", fmt.Sprintf("[%s] %s", e.Session, cmp.Or(e.Quote, e.At)))
	}
	return block.Of(lines), nil
}

func showSession(ctx context.Context, store *gitstore.Store, name string) (string, error) {
	const mostFiles, mostSlices = 30, 15
	catalog, err := store.Catalog(ctx)
	if err != nil {
		return "", err
	}
	s, err := catalog.Session(name)
	if err != nil || s == nil {
		return "", cmp.Or(err, fmt.Errorf("no session %q is recorded; give a whole id from a search", name))
	}
	lines := fields{fmt.Sprintf("[%s] %s, %s", s.Name, format.DateOf(s.Started), s.Outcome)}
	lines.add("task", s.Task)
	lines.add("edited", strings.Join(s.Files[:min(len(s.Files), mostFiles)], ", "))
	lines.add("commits", strings.Join(s.Commits, ", "))
	for _, slice := range s.Slices[:min(len(s.Slices), mostSlices)] {
		lines.add(fmt.Sprintf("turn %d %s", slice.Turn, slice.Type), text.Clip(slice.Content, excerpt))
	}
	if len(s.Slices) > mostSlices {
		lines.add("later turns", "left out; search finds them")
	}
	return block.Of(lines), nil
}
