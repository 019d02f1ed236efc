package rules

import (
	"cmp"
	"slices"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/mine/internal/gate"
)

// Unite gives one id to the sightings that say the same in different words, so that
// they count once. The claim goes by its best wording, unless that came too late.
// A sighting that its session's record has under its own id keeps that.
func Unite(sessions [][]Candidate, waiting []Candidate, records map[string]*format.Session, g *gate.Gate) (err error) {
	var fresh []*Candidate
	for _, candidates := range sessions {
		for i := range candidates {
			switch c := &candidates[i]; {
			case c.Key == "" && c.Failed:
				g.Withdraw(c.ID)
			case c.Key != "" || c.Content == "":
			case c.isIn(records[c.Evidence[0].Session]):
				waiting = append(slices.Clip(waiting), *c)
			default:
				fresh = append(fresh, c)
			}
		}
	}
	if len(fresh) == 0 {
		return nil
	}
	for _, c := range waiting {
		if c.Key == "" {
			g.Expect(&c.Finding)
		}
	}
	slices.SortStableFunc(fresh, func(a, b *Candidate) int {
		return cmp.Or(a.Need-b.Need, b.Rank-a.Rank, cmp.Compare(a.Date, b.Date), cmp.Compare(a.Content, b.Content))
	})
	for _, c := range fresh {
		c.ID, err = g.Identify(c.Content)
		if err != nil {
			return err
		}
	}
	return nil
}

func (c *Candidate) isIn(record *format.Session) bool {
	return record != nil && slices.ContainsFunc(record.Observed, func(o format.Observation) bool { return o.ID == c.ID })
}

// admit passes the findings in people's and agents' words through the gate, oldest first,
// so that a later one can overturn an earlier. It returns the findings that remain.
func admit(findings []*format.Finding, g *gate.Gate) ([]*format.Finding, error) {
	worded := slices.DeleteFunc(slices.Clone(findings), func(f *format.Finding) bool { return f.Key != "" })
	last := map[bool]int{true: 1}
	slices.SortStableFunc(worded, func(a, b *format.Finding) int {
		return cmp.Or(cmp.Compare(a.Date, b.Date), last[gate.Replaces(a.Content)]-last[gate.Replaces(b.Content)])
	})
	for _, f := range worded {
		admitted, err := g.Admit(f)
		if err != nil {
			return nil, err
		}
		if !admitted {
			findings = slices.DeleteFunc(findings, func(other *format.Finding) bool { return other == f })
		}
	}
	return findings, nil
}
