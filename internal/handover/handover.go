// Package handover tells what a conversation asked, did and left open, and what
// it should not lose to a compaction. It selects sentences and facts, and
// composes no claim. [Of] and [Reminder] are the entry points.
package handover

import (
	"slices"

	"github.com/git-knowledge/git-knowledge/internal/archive"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// Account is what a conversation came to. No list is nil.
type Account struct {
	Asked []string   `json:"asked"` // the requests that matter, in order
	Done  []string   `json:"done"`  // the gist of their answers, then the subjects of commits
	Open  []LooseEnd `json:"open"`

	Author string `json:"author,omitempty"` // who shared it, if it is from another clone

	// The same as Asked and Done, for a reader who wants each answer beside its request.
	Exchanges []Exchange `json:"-"`
	Subjects  []string   `json:"-"`
}

// An Exchange is a request and the gist of its answer. Either may be empty.
type Exchange struct{ Asked, Done string }

// Limits on an account, in items and in characters.
const mostTasks, mostCommits, longest = 4, 3, 200

// Blank returns the account of a session whose words are not known.
func Blank() Account { return Account{Asked: []string{}, Done: []string{}, Open: []LooseEnd{}} }

// Of returns the account of a conversation. Only tree can tell which edits are not committed.
func Of(c *archive.Conversation, tree *Worktree) Account {
	a := Blank()
	a.Author = c.Author
	for _, t := range foremost(tasksOf(c)) {
		e := Exchange{t.request, t.gist()}
		a.Exchanges = append(a.Exchanges, e)
		a.Asked = appendNew(a.Asked, e.Asked)
		a.Done = appendNew(a.Done, e.Done)
	}
	subjects := commitSubjects(c)
	a.Subjects = subjects[max(0, len(subjects)-mostCommits):]
	a.Done = append(a.Done, a.Subjects...)
	a.Open = append(a.Open, looseEnds(c)...)
	if files := tree.uncommitted(c); len(files) > 0 {
		a.Open = append(a.Open, LooseEnd{Uncommitted, Some(files)})
	}
	return a
}

func commitSubjects(c *archive.Conversation) (subjects []string) {
	for i := range c.Turns {
		for _, m := range c.Turns[i].Messages {
			if m.Role == archive.Commit {
				subjects = appendNew(subjects, text.Clip(text.FirstLine(m.Text), longest))
			}
		}
	}
	return subjects
}

func appendNew(list []string, s string) []string {
	if s == "" || slices.Contains(list, s) {
		return list
	}
	return append(list, s)
}
