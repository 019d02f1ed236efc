package index

import (
	"slices"

	"github.com/git-knowledge/git-knowledge/index/internal/engine"
	"github.com/git-knowledge/git-knowledge/internal/archive"
)

// An extent says what the index holds of a session that may still grow, so that only its last blocks need be indexed again.
type extent struct {
	Session string
	Blocks  []archive.Block
}

// mostExtents is how many of the latest sessions have one.
const mostExtents = 32

// blockTerm is in the turn field of all the documents of a session's block.
func blockTerm(session string, block int) string { return documentKey{session, -1 - block}.term() }

// takeExtent removes a session's extent from the mark, and returns its blocks.
func (m *archiveMark) takeExtent(session string) (blocks []archive.Block) {
	if at := slices.IndexFunc(m.Extents, func(e extent) bool { return e.Session == session }); at >= 0 {
		blocks = m.Extents[at].Blocks
		m.Extents = slices.Delete(m.Extents, at, at+1)
	}
	return blocks
}

// note records the extent of a session that was just indexed, unless no block of it could be kept.
func (m *archiveMark) note(g archive.Growth) {
	if len(g.Blocks) > 1 {
		m.Extents = append(m.Extents, extent{g.Session, g.Blocks})
		m.Extents = m.Extents[max(0, len(m.Extents)-mostExtents):]
	}
}

// makeRoom deletes the documents of a session's blocks, of which the index has so many, but for the kept ones.
func makeRoom(w *engine.Writer, session string, held, kept int) {
	if kept == 0 {
		w.Delete(session)
		return
	}
	for block := kept; block < held; block++ {
		w.DeleteBy(turnField, blockTerm(session, block))
	}
}
