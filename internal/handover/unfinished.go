package handover

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/git-knowledge/git-knowledge/internal/archive"
	"github.com/git-knowledge/git-knowledge/internal/local"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// Recent is how long unfinished work is handed over. It reaches from a Friday
// morning past a long weekend; what has lain longer was set aside on purpose.
const Recent = 4*24*time.Hour + 12*time.Hour

// Unfinished returns a heading and three lines for a session that starts after
// c, or nothing unless c surely left work open that is still there to take up.
func Unfinished(c *archive.Conversation, tree *Worktree) []string {
	if !surelyOpen(c) || tree.overtook(c) {
		return nil
	}
	tasks := tasksOf(c)
	// A last request such as "why?" says nothing without the one that led to the work.
	last, main := tasks[len(tasks)-1], tasks[len(tasks)-1]
	for _, t := range tasks {
		if t.edits() > 0 {
			main = t
		}
	}
	var open []string
	for _, end := range Of(c, tree).Open {
		switch {
		case end.Kind == Offer:
		case end.Kind == Unanswered && end.Text == last.request:
			open = append(open, "the last request was cut short or not answered")
		default:
			open = append(open, end.String())
		}
	}
	done := appendNew(appendNew(nil, main.gist()), editedBy(c))
	if len(done) == 0 {
		done = []string{"nothing was edited"}
	}
	return []string{
		fmt.Sprintf("Unfinished on this branch, from %s, %s:", c.Session, c.Ended.Local().Format("2006-01-02 15:04")),
		"- Asked: " + strings.Join(appendNew(appendNew(nil, main.request), last.request), " | then: "),
		"- Done: " + strings.Join(done, " | "),
		"- Open: " + text.Clip(strings.Join(open, " | "), 2*longest),
	}
}

func editedBy(c *archive.Conversation) string {
	var files []string
	for _, turn := range slices.Backward(c.Turns) {
		for _, path := range turn.Edited() {
			files = appendNew(files, path)
		}
	}
	if len(files) == 0 {
		return ""
	}
	return "edited " + Some(files)
}

// surelyOpen reports whether the conversation stopped in the middle of its work.
// Edits that only await a commit, a caveat and an offer are how finished work ends too.
func surelyOpen(c *archive.Conversation) bool {
	const fewestSteps = 3 // a request that was dropped sooner leaves nothing to take up
	underWay := len(pending(c)) > 0
	return slices.ContainsFunc(looseEnds(c), func(end LooseEnd) bool {
		switch end.Kind {
		case Unanswered:
			last := &c.Turns[len(c.Turns)-1]
			begun := underWay || len(strings.Fields(last.Steps)) >= fewestSteps && !chore(end.Text)
			// Mining at a commit finds a turn without the answer that follows.
			return begun && !commits(last) && !planned(last)
		case Next:
			return editedBy(c) != ""
		case Failed:
			return underWay && !excused(&c.Turns[len(c.Turns)-1])
		case Question:
			return underWay
		}
		return false
	})
}

// planned reports whether a turn ends on a plan, which agents write outside the
// repository. The person ends such a session to start the next with that plan.
func planned(turn *archive.Turn) bool {
	approved := len(turn.Messages) > 0 && turn.Messages[len(turn.Messages)-1].Role == archive.Plan
	return len(turn.Edits) == 0 && (approved || strings.HasSuffix(turn.Steps, "edit"))
}

func commits(turn *archive.Turn) bool {
	return len(turn.Commits) > 0 || slices.ContainsFunc(turn.Messages, func(m archive.Message) bool { return m.Role == archive.Commit })
}

// pending returns the files that c edited after its last commit.
func pending(c *archive.Conversation) (files []string) {
	for _, turn := range slices.Backward(c.Turns) {
		if commits(&turn) {
			break
		}
		files = append(files, turn.Edited()...)
	}
	return files
}

// overtook reports whether the branch has moved on from where c left it: its
// edits were committed or discarded or, if it left none, anything was committed.
func (w *Worktree) overtook(c *archive.Conversation) bool {
	files := pending(c)
	for path, at := range w.commitsSince(c.Ended) {
		if at.After(c.Ended) && (len(files) == 0 || slices.Contains(files, path)) {
			return true
		}
	}
	if len(files) == 0 {
		// Without a branch or edits, nothing shows which of several worktrees it was in.
		return c.Branch == "" && local.Exists(filepath.Join(w.repo.CommonDir, "worktrees"))
	}
	return len(w.differing(files)) == 0
}
