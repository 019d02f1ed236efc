package index

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/git-knowledge/git-knowledge/internal/archive"
	"github.com/git-knowledge/git-knowledge/internal/diagnose"
)

// The shelves of the archive's episodes and passes. Each is followed by a mark, and lists sightings, latest first.
const (
	signShelf  = "sign:"  // the episodes that had a sign
	alarmShelf = "alarm:" // the passes that printed it all the same
	passShelf  = "pass:"  // the passes of some work
)

// A sighting is an entry on one of those shelves. It holds no text.
type sighting struct {
	documentKey
	when  string // sorts latest first
	worth int    // of an episode, from 1 to 9; 0 for one that is never told
}

func (s sighting) term(shelf string) string {
	return exactly(shelf) + strings.Join([]string{s.when, strconv.Itoa(s.worth), strconv.Itoa(s.Turn), s.Owner}, "\x00")
}

func whenOf(moment time.Time) string { return latestFirst(moment.UTC().Format("20060102150405")) }

// episodeShelves returns the terms on those shelves of some turns, whose passes count as of their end.
func episodeShelves(c *archive.Conversation, ended time.Time) (terms []string) {
	for i := range c.Turns {
		turn := &c.Turns[i]
		key := documentKey{c.Session, turn.Number}
		for n := range turn.Episodes {
			e := &turn.Episodes[n]
			seen := sighting{key, whenOf(timeOf(e, c.Header)), worthOf(e)}
			for _, sign := range e.Signs {
				for _, mark := range sign.Marks().All() {
					terms = append(terms, seen.term(signShelf+string(mark)))
				}
			}
		}
		seen := sighting{documentKey: key, when: whenOf(ended)}
		for _, p := range turn.Passes {
			if p.Work != "" {
				terms = append(terms, seen.term(workShelf(p.Work)))
			}
			for _, shape := range p.Alarms {
				terms = append(terms, seen.term(alarmShelf+string(wholeMark(shape))))
			}
		}
	}
	slices.Sort(terms)
	return slices.Compact(terms)
}

func wholeMark(shape string) diagnose.Mark {
	return diagnose.Sign{Kind: diagnose.ErrorSign, Shape: shape}.Marks().Whole
}

func workShelf(work string) string { return passShelf + string(wholeMark(work)) }

func timeOf(e *archive.Episode, h archive.Header) time.Time {
	if e.Time.IsZero() {
		return h.Started
	}
	return e.Time
}

// worthOf says how much an episode has to tell.
func worthOf(e *archive.Episode) int {
	const most, cure = 9, 4
	worth := 1 + e.Clear/2
	switch {
	case e.Ending == archive.InProgress:
		return 0
	case len(e.Worked) > 0:
		worth += cure
	case e.Passed():
		worth++
	}
	return min(worth, most)
}

// sightings returns the latest entries of a shelf, from sessions that are wanted.
func (c *conversations) sightings(shelf string, limit int, wanted func(session string) bool) (found []sighting, err error) {
	if c.reader == nil {
		return nil, nil
	}
	prefix := exactly(shelf)
	err = c.reader.Terms(shelfField, prefix, prefix+"\xff", func(term string) bool {
		parts := strings.Split(term[len(prefix):], "\x00")
		s := sighting{documentKey: documentKey{Owner: parts[3]}, when: parts[0]}
		s.worth, _ = strconv.Atoi(parts[1]) // we wrote them
		s.Turn, _ = strconv.Atoi(parts[2])
		if wanted(s.Owner) {
			found = append(found, s)
		}
		return len(found) < limit
	})
	return found, err
}
