package index

import (
	"slices"
	"time"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/index/internal/passage"
	"github.com/git-knowledge/git-knowledge/internal/words"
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

func (w *work) sharesFile(other *work) bool {
	edited := other.Turn.Edited()
	return slices.ContainsFunc(w.Turn.Edited(), func(file string) bool { return slices.Contains(edited, file) })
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
			earlier.reworked = slices.ContainsFunc(found, func(w *work) bool {
				return earlier.before(w) && w.sharesFile(earlier) && w.reading.Request >= earlier.passage.Match/2
			})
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
	terms := words.Set(q.asked + "\n" + startOf(earlier.Turn.Request()))
	var said passage.Passage
	for _, w := range found {
		superseded := latest != nil && w.before(latest)
		if !earlier.before(w) || superseded {
			continue
		}
		least := mostOfIt * subject
		if w.sharesFile(earlier) {
			least = someOfIt * subject
		}
		acted := len(w.Turn.Edits)+len(w.Turn.Commits) > 0
		if p := w.reading.Reversal(longestPassage, passage.Subject{Least: least, Terms: terms}, acted); p.Text != "" {
			latest, said = w, p
		}
	}
	if latest != nil {
		latest.passage, latest.kind = said, typeOf(&latest.Turn, said.Message)
	}
	return latest
}

// correctionOf returns the next turn of the session if that puts it right.
// That turn need have no word of the question.
func (ix *Index) correctionOf(q *weighedQuery, earlier *work, found []*work) *work {
	next := place{Session: earlier.Header.Session, Turn: earlier.Turn.Number + 1}
	e := ix.exchangeOf(&document{Place: &next})
	if e == nil || earlier.kind != format.Result || !passage.Corrects(e.Turn.Messages) {
		return nil
	}
	// Of a long turn, the correction may be of another part than the one that was found.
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
