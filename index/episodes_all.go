package index

import (
	"context"
	"slices"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/archive"
)

// Episodes calls visit for each conversation in the archive, with its episodes in
// order and the number of conversations. What was forgotten is left out or withheld.
func (ix *Index) Episodes(ctx context.Context, visit func(h archive.Header, episodes []archive.Episode, total int)) error {
	if ix.keptOnly {
		return nil
	}
	names, err := ix.conversations.archive.Sessions()
	if err != nil {
		return err
	}
	forgotten := &ix.mark.Rejections
	names = slices.DeleteFunc(names, forgotten.Session)
	for _, name := range names {
		if err := ctx.Err(); err != nil {
			return err
		}
		c, err := ix.conversations.archive.ReadFailures(name)
		ix.conversations.noteDamage(name, err)
		if c == nil { // [Index.Damage] names it
			c = &archive.Conversation{Header: archive.Header{Session: name, Excerpt: true}}
		}
		var episodes []archive.Episode
		for _, turn := range c.Turns {
			for _, e := range turn.Episodes {
				if len(e.Signs) == 0 || slices.ContainsFunc(e.Claims, func(id format.ID) bool { return forgotten.IDs[id] }) {
					continue
				}
				e.Time, e.Cause = timeOf(&e, c.Header), nil
				e.Command, e.Error = forgotten.Phrases.Withhold(e.Command), forgotten.Phrases.Withhold(e.Error)
				for i, command := range e.Worked {
					e.Worked[i] = forgotten.Phrases.Withhold(command)
				}
				episodes = append(episodes, e)
			}
		}
		visit(c.Header, episodes, len(names))
	}
	return nil
}

// Answering returns the sound finding that best answers a line of error, or "".
func (ix *Index) Answering(ctx context.Context, line string) (format.ID, error) {
	const enough = 8
	found, err := ix.answers(ctx, line, enough, anyFinding)
	if len(found) == 0 {
		return "", err
	}
	return found[0].ID, err
}
