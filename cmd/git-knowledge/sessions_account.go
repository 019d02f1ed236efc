package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/index"
	"github.com/git-knowledge/git-knowledge/internal/archive"
	"github.com/git-knowledge/git-knowledge/internal/handover"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// mostTold is how many of a branch's sessions a list tells in full, unless a
// filter chose them. A main branch may have had thousands.
const mostTold = 50

// A sessionReader adds what their conversations tell to sessions' records.
type sessionReader struct {
	ix   *index.Index
	tree *handover.Worktree
}

func openSessionReader(ctx context.Context, store *gitstore.Store) (sessionReader, error) {
	ix, err := index.Open(ctx, store)
	return sessionReader{ix, handover.WorktreeOf(ctx, store.Repo())}, err
}

// tell gives a view its account.
func (r sessionReader) tell(ctx context.Context, view *sessionView) error {
	c, err := r.ix.Conversation(ctx, view.Name)
	if c == nil {
		return err
	}
	view.Account = handover.Of(c, r.tree)
	return nil
}

// tellChosen tells all the sessions, or the latest of this branch. It counts those of the branch that it left out.
func (r sessionReader) tellChosen(ctx context.Context, views []sessionView, all bool) (untold int, err error) {
	chosen := 0
	for i := range views {
		if !all && !r.tree.Holds(views[i].Branch, views[i].Ended) {
			continue
		}
		chosen++
		if !all && chosen > mostTold {
			untold++
			continue
		}
		if err := r.tell(ctx, &views[i]); err != nil {
			return 0, err
		}
	}
	return untold, nil
}

// withAccounts returns the views with their accounts.
func withAccounts(ctx context.Context, store *gitstore.Store, views []sessionView, out *printer) ([]sessionView, error) {
	reader, err := openSessionReader(ctx, store)
	if err != nil {
		return nil, err
	}
	defer out.closeIndex(reader.ix)
	_, err = reader.tellChosen(ctx, views, true)
	return views, err
}

// printSessions prints those with an account, and then the others in short.
func printSessions(out *printer, views []sessionView) {
	heading := func(s *sessionView) {
		out.line("%s  %s  %s", format.DateOf(s.Started), out.paint(yellow, s.Name), safe(s.Outcome+archive.Credit(s.Author)))
	}
	told := func(s *sessionView) bool { return len(s.Asked)+len(s.Done)+len(s.Open) > 0 }
	gap := ""
	for i := range views {
		if s := &views[i]; told(s) {
			out.print(gap)
			heading(s)
			printAccount(out, s)
			gap = "\n"
		}
	}
	for i := range views {
		if s := &views[i]; !told(s) {
			out.print(gap)
			heading(s)
			out.line("            %s", out.wrap(text.Clip(safe(s.Task), 120), 12))
			gap = ""
		}
	}
}

func printAccount(out *printer, s *sessionView) {
	for _, e := range s.Exchanges {
		out.field("  asked", e.Asked)
		out.field("  done", e.Done)
	}
	out.field("  edited", handover.Some(s.Files))
	var commits []string
	for _, id := range s.Commits {
		commits = append(commits, fmt.Sprintf("%.8s", id))
	}
	out.field("  commits", strings.TrimSpace(handover.Some(commits)+"\n"+strings.Join(s.Subjects, "\n")))
	for _, end := range s.Open {
		out.field("  open", end.String())
	}
}
