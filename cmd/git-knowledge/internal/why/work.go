package why

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/git-knowledge/git-knowledge/cmd/git-knowledge/internal/recall"
	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/index"
	"github.com/git-knowledge/git-knowledge/internal/archive"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// A work is a turn's edit of the target or its making of commits; or, where
// there is only a record, all that a session did.
type work struct {
	conversation   *archive.Conversation
	turn           int // its place in the conversation, or wholeSession
	started, ended time.Time

	edited   bool
	lines    map[uint32]bool // the hashes of those that it added
	allLines bool            // it is known to have added no others
	files    []string        // all that it edited
	commits  []string        // the ids of those that it led to, when they were made
	subjects []string        // and their subjects
}

const wholeSession = -1

// mostSessions bounds the conversations that are read for one question.
const mostSessions = 500

// gather returns all the work that may be behind the commits asked about.
func gather(ctx context.Context, store *gitstore.Store, ix *index.Index, h *history) (works []*work, err error) {
	catalog, err := store.Catalog(ctx)
	if err != nil {
		return nil, err
	}
	editing, err := ix.Editing(ctx, h.names)
	if err != nil {
		return nil, err
	}
	records, distances := map[string]*format.Session{}, map[string]time.Duration{}
	for _, name := range editing {
		distances[name] = 0
	}
	for _, record := range catalog.Sessions() {
		_, archived := distances[record.Name]
		distance := h.distance(record)
		if archived || distance == 0 || h.coversAny(record.Files) {
			records[record.Name] = record
			distances[record.Name] = distance
		}
	}
	names := slices.SortedFunc(maps.Keys(distances), func(a, b string) int { return cmp.Or(cmp.Compare(distances[a], distances[b]), cmp.Compare(a, b)) })
	for _, name := range names[:min(len(names), mostSessions)] {
		c, err := ix.Conversation(ctx, name)
		if err != nil {
			return nil, err
		}
		switch record := records[name]; {
		case c != nil && !c.Excerpt:
			works = append(works, h.turnsOf(c)...)
		case record != nil && h.coversAny(record.Files):
			works = append(works, sessionOf(record, c))
		}
	}
	h.borrowLines(ctx, works)
	return works, nil
}

// distance says how long before or after a session the nearest commit was written.
func (h *history) distance(s *format.Session) time.Duration {
	nearest := time.Duration(1<<63 - 1)
	for _, c := range h.asked {
		if c.isAny(s.Commits) {
			return 0
		}
		nearest = min(nearest, max(0, s.Started.Sub(c.authored), c.authored.Sub(s.Ended)))
	}
	return nearest
}

func (h *history) turnsOf(c *archive.Conversation) (works []*work) {
	hashed := slices.ContainsFunc(c.Turns, func(t archive.Turn) bool {
		return slices.ContainsFunc(t.Edits, func(e archive.Edit) bool { return len(e.Lines) > 0 })
	})
	editsTarget := slices.ContainsFunc(c.Turns, func(t archive.Turn) bool { return h.coversAny(t.Edited()) })
	var commits, subjects []string // of the turn, or of the next that made any
	for i, t := range slices.Backward(c.Turns) {
		w := work{conversation: c, turn: i, started: recall.Started(c, &t).Truncate(time.Second), ended: cmp.Or(t.Ended, c.Ended), files: t.Edited()}
		if made := subjectsOf(&t); len(made)+len(t.Commits) > 0 {
			commits, subjects = t.Commits, made
			committing := w
			committing.commits = commits
			committing.subjects = subjects
			committing.allLines = hashed && editsTarget
			works = append(works, &committing)
		}
		w.commits = commits
		w.subjects = subjects
		w.allLines = hashed
		w.lines = map[uint32]bool{}
		for _, e := range t.Edits {
			if !h.covers(e.Path) {
				continue
			}
			w.edited = true
			for _, hash := range e.Lines {
				w.lines[hash] = true
			}
		}
		if w.edited {
			works = append(works, &w)
		}
	}
	return works
}

func subjectsOf(t *archive.Turn) (subjects []string) {
	for _, m := range t.Messages {
		if m.Role == archive.Commit {
			subjects = append(subjects, text.FirstLine(m.Text))
		}
	}
	return subjects
}

// sessionOf returns the work of a record that edited the target, with its slices if it has any.
func sessionOf(record *format.Session, excerpt *archive.Conversation) *work {
	return &work{
		conversation: cmp.Or(excerpt, archive.FromRecord(record)), turn: wholeSession, started: record.Started.Truncate(time.Second), ended: record.Ended,
		edited: true, lines: map[uint32]bool{}, files: record.Files, commits: record.Commits,
	}
}

func (h *history) coversAny(paths []string) bool { return slices.ContainsFunc(paths, h.covers) }

// borrowLines gives a record the lines of its commits, where they are in this
// clone but not in this history: they were rewritten, or are on another branch.
func (h *history) borrowLines(ctx context.Context, works []*work) {
	works = slices.DeleteFunc(slices.Clone(works), func(w *work) bool { return w.turn != wholeSession })
	var ids strings.Builder
	for _, w := range works {
		for _, id := range w.commits {
			isID := id != "" && strings.Trim(id, "0123456789abcdef") == "" // anyone may have written the record
			if isID && !slices.ContainsFunc(h.commits, func(c *commit) bool { return c.isAny([]string{id}) }) {
				ids.WriteString(id + "\n")
			}
		}
	}
	if ids.Len() == 0 {
		return
	}
	// Without them a record is still tied by its time.
	elsewhere, _, _ := readLog(ctx, h.repo, ids.String(), append([]string{"--no-walk", "--no-follow", "--ignore-missing", "--stdin", "--"}, h.names...)...)
	for _, w := range works {
		for _, c := range elsewhere {
			if c.isAny(w.commits) {
				maps.Copy(w.lines, c.hashes)
			}
		}
	}
}
