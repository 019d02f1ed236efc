package extract

import (
	"encoding/binary"
	"hash/fnv"
	"math"
	"slices"
	"time"

	"github.com/git-knowledge/git-knowledge/extract/internal/agent"
	"github.com/git-knowledge/git-knowledge/extract/logfile"
	"github.com/git-knowledge/git-knowledge/extract/transcript"
)

// A Length says how long stretches are. One ends at the first request after so many
// events, or after so many bytes of their text.
type Length struct {
	Events, Text int
	Context      int // the events that are also read on either side of it
}

// A window is what is read of a log for one stretch: that, and its context.
type window struct {
	*transcript.Builder
	reader agent.Reader
	mark   *Bookmark
	length Length

	at      logfile.Place
	current line
	records int             // that the reader took, from the log's start
	visits  int             // that it was given
	lines   []line          // for each event that the reader added
	cut     int             // the one of those that is to begin the next stretch; 0 until there is one
	counted logfile.Skipped // by an earlier window
	full    bool            // it ended before the log did
}

func readWindow(log *logfile.Lines, b *transcript.Builder, mark *Bookmark, length Length) (*window, error) {
	mark.Head.giveTo(b.Session)
	b.RecordsBefore = mark.Context.Records
	w := &window{Builder: b, reader: agentNamed(b.Agent).NewReader(b), mark: mark, length: length,
		at: logfile.Place{Offset: mark.Context.Offset}, current: mark.Context, records: mark.Context.Records}
	err := log.ScanFrom(&w.at, w.record)
	skipped := logfile.Skipped{Damaged: w.at.Damaged - w.counted.Damaged, Long: w.at.Long - w.counted.Long}
	return w, finishRecords(w.reader, b, w.visits, skipped, err)
}

func (w *window) record(data []byte) error {
	if w.at.Offset > w.current.Offset {
		w.current = line{w.at.Offset, w.records}
	}
	if w.at.Offset <= w.mark.Reach && w.mark.Reach > 0 {
		w.counted = w.at.Skipped
	}
	w.full = w.cut > 0 && len(w.Events) >= w.cut+w.length.Context
	if w.full {
		return logfile.ErrStop
	}
	w.visits++
	if err := w.reader.Record(data); err != nil {
		return err
	}
	w.records++
	for i := len(w.lines); i < len(w.Events); i++ {
		w.Events[i].Offset = w.current.Offset
		w.lines = append(w.lines, w.current)
		if w.cut == 0 && w.mayEndAt(i) {
			w.cut = i
		}
	}
	return nil
}

func (w *window) mayEndAt(event int) bool {
	long := event >= w.length.Events || event >= 3*w.length.Context && w.Kept >= w.length.Text
	return long && w.lines[event-w.length.Context].Offset > max(w.mark.Begins, w.mark.Uncut) && w.Events[event].OpensTurn()
}

func (w *window) first() bool { return w.mark.Begins == 0 }

// times returns between which the subagents' events belong in the window. A zero time leaves that side open.
func (w *window) times() (start, end time.Time) {
	if !w.first() && len(w.Events) > 0 {
		start = w.Events[0].Time
	}
	if w.full {
		end = spanOf(w.Builder).End
	}
	return start, end
}

// goesBack reports whether the window's stretch has events from before its start.
func (w *window) goesBack() bool {
	start, _ := w.times()
	return slices.ContainsFunc(w.Events, func(e transcript.Event) bool {
		return e.Offset >= w.mark.Begins && !e.Time.IsZero() && e.Time.Before(start)
	})
}

// replays reports whether the window's stretch repeats a request of an earlier one, as a log that repeats its history does.
func (w *window) replays() bool {
	own := slices.Sorted(slices.Values(w.requests(math.MaxInt64)))
	return slices.ContainsFunc(w.mark.Requests, func(earlier uint64) bool {
		_, repeated := slices.BinarySearch(own, earlier)
		return repeated
	})
}

// requests returns a hash of the id and the time of each in the window's stretch, up to an offset.
func (w *window) requests(end int64) (hashes []uint64) {
	for i := range w.Events {
		if e := &w.Events[i]; e.Offset >= w.mark.Begins && e.Offset < end && e.Key != "" && e.OpensTurn() {
			hash := fnv.New64a()
			hash.Write(binary.BigEndian.AppendUint64([]byte(e.Key), uint64(e.Time.UnixNano())))
			hashes = append(hashes, hash.Sum64())
		}
	}
	return hashes
}

// follows reports whether the window's session goes on from the stretch before, as that was when it was read.
func (w *window) follows(s *transcript.Session) bool {
	if w.first() {
		return true
	}
	same := s.ID == w.mark.Head.ID && s.Checkout() == w.mark.Head.Checkout
	return same && boundaryAt(s, w.mark.Begins, w.mark.Context).lastEvent == w.mark.LastEvent
}

// next returns the bookmark of the stretch after that of a full window, whose session s is.
// It reports false if the request that was to begin it has been dropped, and no other follows.
func (w *window) next(s *transcript.Session) (Bookmark, bool) {
	mark := *w.mark
	mark.Context = w.lines[w.cut-w.length.Context]
	b := boundaryAt(s, w.lines[w.cut].Offset, mark.Context)
	mark.Begins, mark.LastEvent, mark.Reach, mark.Head = b.offset, b.lastEvent, w.at.Offset, headOf(s)
	mark.Through = max(mark.Through, mark.Reach)
	mark.Turns += b.turns - boundaryAt(s, w.mark.Begins, w.mark.Context).turns
	mark.Requests = append(mark.Requests, w.requests(mark.Begins)...)
	return mark, b.offset > 0
}

// A boundary lies between two turns.
type boundary struct {
	offset    int64 // of the later turn; 0 if there is none
	turns     int   // before it
	lastEvent int64 // the offset of the last event before it; 0 if that is outside the context
}

// boundaryAt returns that before the first turn which begins at an offset or later.
func boundaryAt(s *transcript.Session, offset int64, context line) (b boundary) {
	for _, turn := range s.Turns() {
		if begins := turn.Events[0].Offset; begins >= offset {
			b.offset = begins
			break
		}
		b.turns++
		for i := range turn.Events {
			if at := turn.Events[i].Offset; at >= context.Offset {
				b.lastEvent = max(b.lastEvent, at)
			}
		}
	}
	return b
}
