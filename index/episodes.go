package index

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/archive"
	"github.com/git-knowledge/git-knowledge/internal/diagnose"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// A precedent is an earlier episode of the failure in hand.
type precedent struct {
	*archive.Episode
	place    documentKey
	when     time.Time
	likeness float64 // from 0 to 1
}

// A recognition looks for the precedents of one failure.
type recognition struct {
	ix      *Index
	call    diagnose.Call
	failure diagnose.Failure // without the signs that tell nothing here
	wanted  func(session string) bool
	leads   map[documentKey]*lead

	marks map[diagnose.Mark]bool // of the signs that tell
	noise []string               // the lines of the signs that tell nothing
	found []precedent            // latest first
}

// A lead is a turn that has an episode with some of the failure's marks.
type lead struct {
	sighting
	weight int // of those marks
}

// mostSightings bounds the work for a failure that has come a great many times.
const mostSightings = 60

// recognise finds some earlier episodes of a call's failure: those that have
// most to tell, and the last few. The session except is left out.
func (ix *Index) recognise(ctx context.Context, call diagnose.Call, except string) (*recognition, error) {
	const mostBytes = 24 << 10 // as the miner keeps
	r := &recognition{ix: ix}  // all that an empty index gives
	call.Output = text.Plain(text.Ends(call.Output, mostBytes))
	wanted := func(session string) bool { return session != except && !ix.mark.Rejections.Session(session) }
	err := ix.read(ctx, func() (err error) {
		r = &recognition{ix: ix, call: call, failure: call.Failure(), wanted: wanted, leads: map[documentKey]*lead{}, marks: map[diagnose.Mark]bool{}}
		if err := r.findLeads(); err != nil {
			return err
		}
		r.found, err = r.follow()
		return err
	})
	slices.SortStableFunc(r.found, func(a, b precedent) int { return b.when.Compare(a.when) })
	return r, err
}

// withoutHarmless returns an output without the errors that commands here print when they pass.
func (r *recognition) withoutHarmless(output string) string {
	for _, line := range r.noise {
		output = strings.ReplaceAll(output, line, "")
	}
	return output
}

func (r *recognition) findLeads() error {
	var telling []diagnose.Sign
	for _, sign := range r.failure.Signs {
		harmless, err := r.harmless(sign)
		if err != nil {
			return err
		}
		if harmless {
			r.noise = append(r.noise, sign.Line)
			continue
		}
		telling = append(telling, sign)
		marks := sign.Marks()
		for _, mark := range marks.All() {
			r.marks[mark] = true
			seen, err := r.ix.conversations.sightings(signShelf+string(mark), mostSightings, r.wanted)
			if err != nil {
				return err
			}
			weight := 1
			if mark != marks.Sort {
				weight += sign.Weight()
			}
			r.note(seen, weight)
		}
	}
	r.failure.Signs = telling
	return nil
}

func (r *recognition) note(seen []sighting, weight int) {
	counted := map[documentKey]bool{}
	for _, s := range seen {
		if s.worth == 0 || counted[s.documentKey] {
			continue
		}
		counted[s.documentKey] = true
		l := cmp.Or(r.leads[s.documentKey], &lead{sighting: s})
		l.weight, l.worth = l.weight+weight, max(l.worth, s.worth)
		r.leads[s.documentKey] = l
	}
}

// harmless reports whether commands here print a sign when they pass. The odd
// pass among many failures was likelier misread.
func (r *recognition) harmless(sign diagnose.Sign) (bool, error) {
	const failuresToAPass = 4
	if !isMessage(sign) {
		return false, nil
	}
	mark := string(sign.Marks().Whole)
	passes, err := r.ix.conversations.sightings(alarmShelf+mark, mostSightings/failuresToAPass, r.wanted)
	if err != nil || len(passes) == 0 {
		return false, err
	}
	failures, err := r.ix.conversations.sightings(signShelf+mark, mostSightings, r.wanted)
	return failuresToAPass*len(passes) >= len(failures), err
}

// shares reports whether the failure in hand has any mark of a sign.
func (r *recognition) shares(sign diagnose.Sign) bool {
	return slices.ContainsFunc(sign.Marks().All(), func(mark diagnose.Mark) bool { return r.marks[mark] })
}

// follow reads the most promising leads from the archive.
func (r *recognition) follow() (found []precedent, err error) {
	const best, latest = 5, 3
	leads := slices.SortedFunc(maps.Values(r.leads), func(a, b *lead) int {
		return cmp.Or(cmp.Compare(a.when, b.when), cmp.Compare(a.Owner, b.Owner), a.Turn-b.Turn)
	})
	chosen := slices.Clone(leads[:min(len(leads), latest)])
	leads = leads[len(chosen):]
	slices.SortStableFunc(leads, func(a, b *lead) int { return b.weight*b.worth - a.weight*a.worth })
	for _, l := range append(chosen, leads[:min(len(leads), best)]...) {
		c := r.ix.conversations.read(l.Owner, l.Turn)
		if c == nil || len(c.Turns) == 0 {
			continue
		}
		for i := range c.Turns[0].Episodes {
			e := &c.Turns[0].Episodes[i]
			rejected := slices.ContainsFunc(e.Claims, func(id format.ID) bool { return r.ix.mark.Rejections.IDs[id] })
			if e.Ending == archive.InProgress || rejected || !r.sameTool(e) || !slices.ContainsFunc(e.Signs, r.shares) {
				continue
			}
			likeness, err := r.likeness(e)
			if err != nil {
				return nil, err
			}
			if likeness > 0 {
				found = append(found, precedent{e, l.documentKey, timeOf(e, c.Header), likeness})
			}
		}
	}
	return found, nil
}
