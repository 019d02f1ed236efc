package agent

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/hooks"
	"github.com/git-knowledge/git-knowledge/index"
	"github.com/git-knowledge/git-knowledge/internal/archive"
	"github.com/git-knowledge/git-knowledge/internal/handover"
)

// handOver returns what the branch's last session left unfinished, to one that
// starts. If that session may not have been mined yet, it waits for the first prompt.
func (v *visit) handOver(ctx context.Context, k knowledge, had map[format.ID]bool) ([]string, error) {
	own := v.in.session(v.agent)
	opening := v.moment == atStart || v.moment == atPrompt
	addressed := own != "" && v.in.Subagent == ""
	if !opening || !addressed || had[handedOver] {
		return nil, nil
	}
	if slices.Contains([]string{"resume", "fork", "compact"}, v.in.Source) {
		had[handedOver] = true
		return nil, nil
	}
	if index.MayTell(k.store, nil) != nil { // a fault shows again when findings are told
		return nil, nil
	}
	repo := k.store.Repo()
	if v.moment == atPrompt {
		had[handedOver] = true
	}
	present := presenceIn(repo)
	if present.abandoned() {
		present.dropAbandoned()
		return nil, hooks.Start(repo, v.binary, "post-commit")
	}
	// A session that was cleared reported its end only a moment ago.
	run := hooks.Background(k.store)
	mining := v.in.Source == "clear" || run != nil && run.Running
	if mining || !k.current {
		return nil, nil
	}
	had[handedOver] = true
	tree := handover.WorktreeOf(ctx, repo)
	if tree.Branch == "" || present.busy(tree.Branch, own) {
		return nil, nil
	}
	last, err := lastOnBranch(ctx, k.ix, tree, own)
	if err != nil {
		return nil, fmt.Errorf("find the branch's last session: %w", err)
	}
	if last == nil || resumed(ctx, k.ix, own) {
		return nil, nil
	}
	return handover.Unfinished(last, tree), nil
}

// lastOnBranch returns the latest session on the worktree's branch other than own, if that is recent.
func lastOnBranch(ctx context.Context, ix *index.Index, tree *handover.Worktree, own string) (*archive.Conversation, error) {
	// Some agents record no branch, so the latest of any come first.
	const anywhere = 6
	latest, err := ix.Latest(ctx, "", anywhere)
	if err != nil {
		return nil, err
	}
	named, err := ix.Latest(ctx, tree.Branch, 2)
	if err != nil {
		return nil, err
	}
	for _, session := range append(latest, named...) {
		if session == own {
			continue
		}
		c, err := ix.Conversation(ctx, session)
		if c == nil || time.Since(c.Ended) > handover.Recent {
			return nil, err
		}
		if tree.Holds(c.Branch, c.Ended) {
			return c, nil
		}
	}
	return nil, nil
}

// resumed reports whether a session has answered before. Not every agent says so.
func resumed(ctx context.Context, ix *index.Index, session string) bool {
	c, _ := ix.Conversation(ctx, session) // what cannot be read shows nothing
	return c != nil && slices.ContainsFunc(c.Turns, func(turn archive.Turn) bool { return turn.Answer() != "" })
}
