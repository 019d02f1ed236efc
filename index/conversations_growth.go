package index

import (
	"fmt"
	"hash/fnv"
	"slices"

	"github.com/git-knowledge/git-knowledge/index/internal/engine"
	"github.com/git-knowledge/git-knowledge/internal/archive"
)

// An extent says what the index holds of a session that may still grow, so that only its new turns need be added.
type extent struct {
	Session string
	Turns   int
	Digest  uint64 // of all but the last, which may not have ended
}

// mostExtents is how many of the latest sessions have one.
const mostExtents = 32

func extentOf(c *archive.Conversation, turns int) extent {
	digest := fnv.New64a()
	words := fmt.Append(nil, c.Started.Unix())
	for _, turn := range c.Turns[:max(0, turns-1)] {
		words = fmt.Appendf(words, "\x00%d\x00%s", turn.Number, turn.Steps)
		for _, m := range turn.Messages {
			words = fmt.Appendf(words, "\x00%v\x00%s", m.Role, m.Text)
		}
		digest.Write(words)
		words = words[:0]
	}
	return extent{c.Session, turns, digest.Sum64()}
}

// opens reports whether a conversation still starts with the turns of the extent.
func (e extent) opens(c *archive.Conversation) bool {
	reaches := e.Turns > 0 && len(c.Turns) >= e.Turns && c.Turns[e.Turns-1].Number == e.Turns
	return reaches && extentOf(c, e.Turns) == e
}

// makeRoom deletes the documents of a conversation that no longer hold, and returns how many of its turns keep theirs.
func (m *archiveMark) makeRoom(w *engine.Writer, session string, c *archive.Conversation) (kept int) {
	at := slices.IndexFunc(m.Extents, func(e extent) bool { return e.Session == session })
	var old extent
	if at >= 0 {
		old = m.Extents[at]
		m.Extents = slices.Delete(m.Extents, at, at+1)
	}
	if c == nil || !old.opens(c) {
		w.Delete(session)
		return 0
	}
	w.DeleteBy(turnField, documentKey{session, 0}.term())
	w.DeleteBy(turnField, documentKey{session, old.Turns}.term())
	return old.Turns - 1
}

// note records the extent of a conversation that was just indexed, unless it has lost turns.
func (m *archiveMark) note(c *archive.Conversation) {
	if turns := len(c.Turns); turns > 0 && c.Turns[turns-1].Number == turns {
		m.Extents = append(m.Extents, extentOf(c, turns))
		m.Extents = m.Extents[max(0, len(m.Extents)-mostExtents):]
	}
}
