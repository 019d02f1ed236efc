package stats

import (
	"cmp"
	"slices"
	"time"

	"github.com/git-knowledge/git-knowledge/internal/archive"
	"github.com/git-knowledge/git-knowledge/internal/ledger"
)

// Outcomes says what followed when a failure was answered with a cure. They add up to Told.
type Outcomes struct {
	Told     int `json:"told"`
	Worked   int `json:"worked"`    // the agent did as told, and got past it
	InVain   int `json:"in_vain"`   // it did so, and still failed
	OtherWay int `json:"other_way"` // it got past it otherwise
	Left     int `json:"left"`      // it did neither
	Unknown  int `json:"unknown"`   // no mined log shows what followed
}

// Cures is what became of the cures that were handed over.
type Cures struct {
	Outcomes
	CauseOnly int     `json:"cause_only"` // answers that named no command, and so are not judged
	By        []*Cure `json:"by"`         // failure, of those whose outcome is known; the most told first
}

// Cure is what followed the answers to one failure.
type Cure struct {
	Subject
	Outcomes
}

func (c *counter) countCures(entries []ledger.Entry) {
	by, judged := map[key]*Cure{}, map[*meeting]bool{}
	for _, e := range entries {
		if e.Occasion != ledger.Failure {
			continue
		}
		if len(e.Cures) == 0 {
			c.Cures.CauseOnly++
			continue
		}
		m := c.answered(e)
		if judged[m] {
			continue
		}
		c.Cures.add(m, e.Cures)
		if m != nil {
			judged[m] = true
			by[m.key] = cmp.Or(by[m.key], &Cure{Subject: c.subject(m.key)})
			by[m.key].describe(m)
			by[m.key].add(m, e.Cures)
		}
	}
	c.Cures.By = sorted(by, func(a, b *Cure) int {
		return cmp.Or(b.Told-a.Told, cmp.Compare(a.Error, b.Error), cmp.Compare(a.Command, b.Command), cmp.Compare(a.ID, b.ID))
	})
}

// answered returns the episode that an entry answered, or nil: the last one with
// any of its signs that began before it, in its session or, if that is not known, shortly before.
func (c *counter) answered(e ledger.Entry) *meeting {
	const skew, shortly = 2 * time.Second, 10 * time.Minute
	at := func(m *meeting, t time.Time) int { return m.Time.Compare(t) }
	var candidates []*meeting
	if s := c.sessions[e.Session]; s != nil {
		candidates = s.meetings
	} else if e.Session == "" {
		from, _ := slices.BinarySearchFunc(c.meetings, e.Time.Add(-shortly), at)
		to, _ := slices.BinarySearchFunc(c.meetings, e.Time.Add(skew), at)
		candidates = c.meetings[from:to]
	}
	for _, m := range slices.Backward(candidates) {
		if signs := ledger.Signs(m.Signs); m.Time.Before(e.Time.Add(skew)) && len(without(signs, e.Signs)) < len(signs) {
			return m
		}
	}
	return nil
}

func (o *Outcomes) add(m *meeting, cures [][]ledger.Hash) {
	followed := func(dir string, commands ...string) bool {
		return len(commands) > 0 && slices.ContainsFunc(cures, func(cure []ledger.Hash) bool {
			return follows(ledger.Words("", m.Command), ledger.Words(dir, commands...), cure)
		})
	}
	o.Told++
	switch {
	case m == nil:
		o.Unknown++
	case followed(m.Dir, m.Worked...):
		o.Worked++
	case slices.ContainsFunc(m.Tried, func(command string) bool { return followed("", command) }):
		o.InVain++
	case m.Ending != archive.Left:
		o.OtherWay++
	default:
		o.Left++
	}
}

// follows reports whether what ran after a failed command differs from it as a cure
// does. A cure has the operands of another day, so only the differences are compared.
func follows(failed, ran, cure []ledger.Hash) bool {
	added, asked := without(ran, failed), without(cure, failed)
	dropped := without(failed, ran)
	switch {
	case len(added) > 0:
		shared := len(added) - len(without(added, asked))
		return 2*shared > min(len(added), len(asked))
	case len(dropped) > 0:
		return len(without(dropped, cure)) > 0
	}
	return len(asked) == 0 // the same command, as with leave to run outside a sandbox
}

func without(all, some []ledger.Hash) []ledger.Hash {
	return slices.DeleteFunc(slices.Clone(all), func(h ledger.Hash) bool { return slices.Contains(some, h) })
}
