// Package why finds the sessions behind a piece of code. [Ask] is the entry point.
//
// git says which commits wrote the code. Ids do not outlive a rebase, so a turn is
// tied to a commit by the lines that it added; and where those are not known, by
// the commit's id, its message, or its time and files.
package why

import (
	"context"

	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/index"
	"github.com/git-knowledge/git-knowledge/internal/archive"
)

// Answer is the history of a target, latest first.
type Answer struct {
	Target
	RenamedFrom string   `json:"renamed_from,omitempty"` // the name that was asked about, if the file has another now
	Deleted     bool     `json:"deleted,omitempty"`
	Commits     []Commit `json:"commits"`
	LeftOut     int      `json:"left_out"`  // commits beyond the limit
	Truncated   bool     `json:"truncated"` // older history was not read
}

// Commit is a change of the target. Changes that are not committed have no id, author or subject.
type Commit struct {
	ID       string      `json:"commit"`
	Date     format.Date `json:"date"`
	Author   string      `json:"author"`
	Subject  string      `json:"subject"`
	Lines    []Lines     `json:"lines,omitempty"` // those of the target that it wrote
	Sessions []Source    `json:"sessions"`
}

// Source is a turn behind a commit.
type Source struct {
	Session string      `json:"session"`
	Turn    int         `json:"turn,omitempty"` // 0 if this clone has none of the session's words
	Agent   string      `json:"agent"`
	Author  string      `json:"author,omitempty"` // who shared it, if it is from another clone
	Date    format.Date `json:"date"`
	Link    Link        `json:"link"`
	Sure    bool        `json:"sure"`
	Excerpt bool        `json:"excerpt,omitempty"` // only its record is here
	// The request and the reason may be of an earlier turn, if this one only says to go ahead.
	Request     string       `json:"request,omitempty"`
	RequestTurn int          `json:"request_turn,omitempty"`
	Reason      string       `json:"reason,omitempty"`
	ReasonTurn  int          `json:"reason_turn,omitempty"`
	Role        archive.Role `json:"role,omitempty"` // of the reason
}

// Link is what ties a turn to a commit.
type Link string

// The links.
const (
	ByLines   Link = "lines"     // the commit has lines that the turn added
	ByID      Link = "id"        // the turn edited the file, and its session has the commit's id
	ByMessage Link = "message"   // the same, with the commit's message
	ByTime    Link = "time"      // the turn edited the file, and the commit's time and files fit
	Committed Link = "committed" // the turn made the commit, but is not known to have edited the file
)

// Ask explains a target by at most limit commits with sessions, and as many without.
func Ask(ctx context.Context, store *gitstore.Store, ix *index.Index, target Target, limit int) (*Answer, error) {
	h, err := readHistory(ctx, store.Repo(), target, max(deepest, 2*limit))
	if err != nil {
		return nil, err
	}
	works, err := gather(ctx, store, ix, h)
	if err != nil {
		return nil, err
	}
	ties := h.tie(ctx, works)
	a := &Answer{Target: h.target, Deleted: h.deletedBy != "", Commits: []Commit{}, Truncated: h.truncated}
	if h.target.Path != target.Path {
		a.RenamedFrom = target.Path
	}
	listed := map[bool]int{}
	for _, c := range h.asked {
		explained := len(ties[c]) > 0
		if listed[explained] == limit {
			a.LeftOut++
			continue
		}
		listed[explained]++
		entry := Commit{ID: c.id, Date: format.DateOf(c.authored), Author: c.author, Subject: c.subject(), Lines: c.blamedLines()}
		if entry.Sessions, err = sourcesOf(ctx, ix, ties[c], h.topic(c)); err != nil {
			return nil, err
		}
		a.Commits = append(a.Commits, entry)
	}
	return a, nil
}
