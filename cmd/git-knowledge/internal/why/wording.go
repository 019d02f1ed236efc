package why

import (
	"fmt"
	"slices"

	"github.com/git-knowledge/git-knowledge/internal/text"
)

// Caveat says what a reader must know of the link, if anything.
func (s Source) Caveat() string {
	switch {
	case s.Link == Committed:
		return "made the commit, but may not have written this"
	case !s.Sure:
		return "probably"
	}
	return ""
}

// NoWords stands in for the request and the reason of a source that has no turn.
const NoWords = "Its words are only in the clone where it ran."

// From returns what goes before words of another turn than the source's own.
func (s Source) From(turn int) string {
	if turn == s.Turn || turn == 0 {
		return ""
	}
	return fmt.Sprintf("(turn %d) ", turn)
}

// Notes returns what a reader should know beside the commits, and what to do if they explain nothing.
func (a *Answer) Notes() (notes []string) {
	if a.RenamedFrom != "" {
		notes = append(notes, fmt.Sprintf("%s is now %s.", a.RenamedFrom, a.Path))
	}
	if a.Deleted {
		notes = append(notes, a.Path+" was deleted.")
	}
	if a.LeftOut > 0 {
		notes = append(notes, fmt.Sprintf("%s left out; raise the limit for more.", text.Count(a.LeftOut, "older commit")))
	}
	if a.Truncated {
		notes = append(notes, "Older history was not read. Ask about a line to reach further back.")
	}
	if slices.ContainsFunc(a.Commits, func(c Commit) bool { return len(c.Sessions) > 0 }) {
		return notes
	}
	if a.Lines.From > 0 {
		notes = append(notes, "No known session wrote this as it stands. Leave out the line for the sessions behind the whole file.")
	} else {
		notes = append(notes, "No known session is behind this.")
	}
	return append(notes, "`git knowledge mine` reads this machine's sessions, and `git knowledge pull` gets your team's.")
}
