package mine

import (
	"github.com/git-knowledge/git-knowledge/extract"
	"github.com/git-knowledge/git-knowledge/extract/logfile"
	"github.com/git-knowledge/git-knowledge/extract/transcript"
	"github.com/git-knowledge/git-knowledge/internal/archive"
)

// stretchLength bounds both the memory that a long log takes and the work when it grows.
// The context is several times what an episode may span. Raise cacheVersion with any change.
var stretchLength = extract.Length{Events: 3000, Text: 8 << 20, Context: 200}

// A follower mines a long log one stretch at a time, from where an earlier run left its bookmark.
type follower struct {
	run *run
	log logfile.Log
	bookmark

	turns    []archive.Turn // of the stretches that were read in this run
	verdicts []verdict      // likewise
	last     *mined         // the whole session, once its last stretch was taken
}

// Resume implements [extract.Follower].
func (f *follower) Resume(log logfile.Log) *extract.Bookmark {
	f.log = log
	saved, ok := loadBookmark(f.run.keeper.archive, log)
	if ok && saved.Slices == f.run.slices && f.run.keeper.canContinue(&saved) {
		f.bookmark = saved
	}
	return &f.Mark
}

// Take implements [extract.Follower].
func (f *follower) Take(s *transcript.Session, last bool) {
	if f.Mark.Begins == 0 {
		f.Gleaning, f.turns, f.verdicts = gleaning{}, nil, nil
	}
	m := f.run.mineSession(s, transcript.Conversations([]*transcript.Session{s})[0], f.Gleaning)
	f.turns, f.verdicts = append(f.turns, m.turns...), append(f.verdicts, m.verdicts...)
	f.last = nil
	if !last {
		f.Gleaning = m.gleaning
		return
	}
	m.turns, m.verdicts = f.turns, f.verdicts
	f.last = m
}

// reachedEnd reports whether the session was mined in stretches, and not read whole.
func (f *follower) reachedEnd() bool { return f != nil && f.Mark.Begins > 0 && f.last != nil }

// leaveBookmark is best effort: without one, the log is read from its start.
func (f *follower) leaveBookmark(archived bool) {
	if f == nil || f.run.dry || f.Mark.Through == 0 {
		return
	}
	if f.Mark.Begins == 0 {
		f.Gleaning = gleaning{}
	}
	f.Slices, f.Archived = f.run.slices, archived
	_ = f.save(f.run.keeper.archive, f.log)
}
