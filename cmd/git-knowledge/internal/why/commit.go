package why

import (
	"slices"
	"strings"
	"time"

	"github.com/git-knowledge/git-knowledge/internal/archive"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// A commit is one as far as it concerns the target. That with no id is what is not committed.
type commit struct {
	id, author, message string
	authored, committed time.Time // a rebase or an amend moves only the second

	paths  []string        // the names that its diff has
	added  map[int]uint32  // the hash of each line that it added, by number
	hashes map[uint32]bool // the same, without those that tell nothing
	blamed []blamedLine    // the lines asked about that are its own
}

func newCommit(id string) *commit {
	return &commit{id: id, added: map[int]uint32{}, hashes: map[uint32]bool{}}
}

func (c *commit) add(number int, line string) {
	hash := archive.LineHash(line)
	c.added[number] = hash
	if hash != 0 {
		c.hashes[hash] = true
	}
}

func (c *commit) subject() string { return text.FirstLine(c.message) }

// isAny reports whether the commit has one of the ids, which may be short.
func (c *commit) isAny(ids []string) bool {
	const shortest = 7
	return slices.ContainsFunc(ids, func(id string) bool { return len(id) >= shortest && strings.HasPrefix(c.id, id) })
}

// decoration is what a squash or a fixup puts around a commit's subject.
var decoration = text.Pattern(`^(?:\s*\* |\s+|(?:fixup|squash|amend)! )+|\s*\([#!]\d+\)\s*$|\s+$`)

// says reports whether a subject is a line of the message, as it still is after a squash.
func (c *commit) says(subject string) bool {
	const shortest = 10 // "wip" and "fix tests" could be any commit
	subject = decoration().ReplaceAllString(subject, "")
	if len(subject) < shortest || !strings.Contains(c.message, subject) {
		return false
	}
	return slices.ContainsFunc(strings.Split(c.message, "\n"), func(line string) bool { return decoration().ReplaceAllString(line, "") == subject })
}

var squashed = text.Pattern(`\A.*\([#!]\d+\)\s*(?:\n|\z)|\ASquashed commit|\n\* |\nSee merge request `)

// isSquash reports whether the message looks like that of a squash merge.
func (c *commit) isSquash() bool { return squashed().MatchString(c.message) }
