package mcpserver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/git-knowledge/git-knowledge/cmd/git-knowledge/internal/promote"
	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/index"
	"github.com/git-knowledge/git-knowledge/internal/block"
	"github.com/git-knowledge/git-knowledge/internal/ledger"
)

type searchInput struct {
	Query string   `json:"query" jsonschema:"A question, keywords or an error message."`
	Paths []string `json:"paths,omitempty" jsonschema:"Only what concerns these files or folders."`
	Limit int      `json:"limit,omitempty" jsonschema:"The most results, up to 50; 8 by default."`
}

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
	if err := ix.ForAgent(); err != nil {
		return "", err
	}
	results, err := ix.Search(ctx, index.Query{Text: in.Query, Filter: index.Filter{Paths: paths}, Limit: cmp.Or(in.Limit, 8)})
	promote.Count(ctx, store.Repo(), in.Query, results)
	var lines []string
	var ids []format.ID
	for _, r := range results {
		doubt := ""
		if r.Zone == index.Grey {
			doubt = "(maybe) "
		}
		switch {
		case r.Finding == nil:
			lines = append(lines, fmt.Sprintf("- [%s] %s%s%s", r.Session, doubt, r.Account(), repeats(r.Passage)))
		case len(r.ContradictedBy) == 0 && r.Doubt() == "":
			lines = append(lines, fmt.Sprintf("- [%.8s] %s%s%s", r.ID, doubt, r.Labelled(r.Advice()), caveat(r.Finding)))
			ids = append(ids, r.ID)
		}
	}
	receiptOf(ctx).IDs = ids
	return reply(ix, cmp.Or(block.Of(lines), "Nothing matches.")), err
}

func repeats(p *index.Passage) string {
	if p.Repeats == 0 {
		return ""
	}
	return fmt.Sprintf(" (%d more like it)", p.Repeats)
}

// damage returns a line for each of the first few files of the archive that could not be read.
func damage(ix *index.Index) string {
	const most = 3
	var lines strings.Builder
	for i, err := range ix.Damage() {
		if i == most {
			lines.WriteString("More files are damaged; `git knowledge reindex` names them all.\n")
			break
		}
		lines.WriteString("A session may be missing, so tell the user: " + withHint(err).Error() + "\n")
	}
	return lines.String()
}

// reply returns an answer, with any damage named on the lines below it.
func reply(ix *index.Index, answer string) string {
	warnings := damage(ix)
	if warnings == "" {
		return answer
	}
	return strings.TrimSuffix(answer, "\n") + "\n" + warnings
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
	request := index.Request{Query: in.Task, Failure: in.Failure, Paths: paths, Plan: in.Plan, Budget: in.Budget}
	known, err := ix.Context(ctx, request)
	if known.Text != "" {
		*receiptOf(ctx) = known.Receipt(ledger.MCP, request)
	}
	return reply(ix, cmp.Or(known.Text, "Nothing is known about this.")), err
}
