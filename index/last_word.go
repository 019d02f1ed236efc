package index

import (
	"slices"
	"time"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/index/internal/passage"
)

// when returns the time of an exchange, or that of its session if the log gave none.
func (w *work) when() time.Time {
	if started := w.Turn.Started; !started.IsZero() {
		return started
	}
	return w.Header.Started
}

func (w *work) before(other *work) bool {
	if w.Header.Session == other.Header.Session {
		return w.Turn.Number < other.Turn.Number
	}
	return w.when().Before(other.when())
}

// lastWord lets what was said later overrule the best of what was found: the
// next turn if it corrects that, or a later exchange that reverses its subject.
// The later one takes the better score, and the earlier is grey at best.
func (ix *Index) lastWord(q *weighedQuery, found []*work) []*work {
	const leading, setBack = 3, 0.95
	outright := q.wants == format.Prompt || q.wants == format.ToolPattern || !q.Filter.allows(string(format.Result))
	if outright {
		return found
	}
	for _, earlier := range slices.Clone(found[:min(len(found), leading)]) {
		later := q.reversalOf(earlier, found)
		if later == nil {
			later = ix.correctionOf(q, earlier, found)
		}
		if later == nil {
			continue
		}
		if !slices.Contains(found, later) {
			found = append(found, later)
		}
		later.score = max(later.score, earlier.score)
		later.overruled = earlier
		earlier.overruledBy = later
		earlier.score = min(earlier.score, hitScore) * setBack
	}
	slices.SortStableFunc(found, byScore)
	return found
}

// reversalOf returns the latest exchange that says, of what an earlier one has
// of the question, that it was taken out, put back or got wrong. It then shows that.
// Less of the subject need be named if both edited the same file.
func (q *weighedQuery) reversalOf(earlier *work, found []*work) (latest *work) {
	const onSubject, mostOfIt, someOfIt = 0.5, 0.75, 0.35
	subject := earlier.passage.Match
	if subject < onSubject {
		return nil
	}
	var said passage.Passage
	for _, w := range found {
		superseded := latest != nil && w.before(latest)
		if !earlier.before(w) || superseded {
			continue
		}
		least := mostOfIt * subject
		if slices.ContainsFunc(w.Turn.Edited(), func(file string) bool { return slices.Contains(earlier.Turn.Edited(), file) }) {
			least = someOfIt * subject
		}
		acted := len(w.Turn.Edits)+len(w.Turn.Commits) > 0
		if p := w.reading.Reversal(longestPassage, least, acted); p.Text != "" {
			latest, said = w, p
		}
	}
	if latest != nil {
		latest.passage, latest.kind = said, typeOf(&latest.Turn, said.Message)
	}
	return latest
}

// correctionOf returns the next turn of the session if the person objects in it
// and the agent takes its words back. That turn need have no word of the question.
func (ix *Index) correctionOf(q *weighedQuery, earlier *work, found []*work) *work {
	next := place{Session: earlier.Header.Session, Turn: earlier.Turn.Number + 1}
	e := ix.exchangeOf(&document{Place: &next})
	if e == nil || earlier.kind != format.Result || !passage.Corrects(e.Turn.Messages) {
		return nil
	}
	// Of a long turn, the objection may be to another part than the one that was found.
	const short, shared = 4 * longestPassage, 0.75
	if earlier.reading.Size > short && passage.Read(e.Turn.Messages[:1], q).Whole < shared*earlier.passage.Match {
		return nil
	}
	later := &work{exchange: e}
	if known := slices.IndexFunc(found, func(w *work) bool { return w.key() == next.key() }); known >= 0 {
		later = found[known]
	}
	later.reading = earlier.reading.Continue(e.Turn.Messages)
	q.choosePassage(later, []string{string(format.Result)})
	if later.passage.Text == "" {
		return nil
	}
	return later
}

// distinctPassages leaves out a passage that says what a better one does, as
// when one session writes a plan and the next is handed it.
func distinctPassages(found []*work) (kept []*work) {
	for _, w := range found {
		twin := slices.IndexFunc(kept, func(better *work) bool { return passage.Same(better.passage, w.passage) })
		if twin < 0 {
			kept = append(kept, w)
		} else {
			kept[twin].repeats += w.repeats + 1
		}
	}
	return kept
}
