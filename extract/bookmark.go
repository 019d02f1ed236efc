package extract

import (
	"time"

	"github.com/git-knowledge/git-knowledge/extract/transcript"
)

// A Bookmark says where a stretch of a log begins, with all that reading it needs
// of the earlier ones. The zero Bookmark is the log's start.
//
// It holds the session's secrets, so store it only sealed with the log's own key.
type Bookmark struct {
	Context   line      // where the stretch's context begins
	Begins    int64     // the offset of its first turn
	LastEvent int64     // that of the last event before it, if the context has one
	Reach     int64     // the earlier stretches have read the log up to this offset
	Time      time.Time // and its subagents' logs up to this time
	Turns     int       // in the earlier stretches
	Requests  []uint64  // hashes of theirs

	Head      head
	Through   int64 // it rests on the log's text up to this offset
	Uncut     int64 // only the first stretch reads the log up to this offset
	Secrets   []string
	Subagents map[string]span // by path
}

// A line is one of a log, with the number of records before it.
type line struct {
	Offset  int64
	Records int
}

// A head is what only the start of a log may say of its session.
type head struct {
	ID, Root, Model, Branch, Remote, Dir, Checkout string
	Unattended                                     bool
}

func headOf(s *transcript.Session) head {
	return head{s.ID, s.Root, s.Model, s.Branch, s.Remote, s.Dir, s.Checkout(), s.Unattended}
}

func (h head) giveTo(s *transcript.Session) {
	s.ID, s.Root, s.Model, s.Branch, s.Remote, s.Dir, s.Unattended = h.ID, h.Root, h.Model, h.Branch, h.Remote, h.Dir, h.Unattended
}

// A span is when the events of a subagent's log took place, as of some size of it.
type span struct {
	Size       int64
	Start, End time.Time
}

func spanOf(b *transcript.Builder) span {
	s := span{Size: b.Log.Size}
	for i := range b.Events {
		at := b.Events[i].Time
		if s.Start.IsZero() || !at.IsZero() && at.Before(s.Start) {
			s.Start = at
		}
		if at.After(s.End) {
			s.End = at
		}
	}
	return s
}

// startOver moves the bookmark to the log's start. What it knows of the whole log stays.
func (m *Bookmark) startOver() {
	*m = Bookmark{Through: m.Through, Uncut: m.Uncut, Secrets: m.Secrets, Subagents: m.Subagents}
}
