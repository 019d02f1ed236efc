package rules

import (
	"cmp"
	"maps"
	"slices"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/tally"
	"github.com/git-knowledge/git-knowledge/mine/internal/gate"
)

// History is what the ref already holds.
type History interface {
	Has(format.ID) bool
	Rejected(format.ID) bool
	Findings() []format.ID
	Key(format.ID) format.Key
}

// NoHistory is the history of a ref that does not exist.
type NoHistory struct{}

func (NoHistory) Has(format.ID) bool       { return false }
func (NoHistory) Rejected(format.ID) bool  { return false }
func (NoHistory) Findings() []format.ID    { return nil }
func (NoHistory) Key(format.ID) format.Key { return "" }

// busyProject is the number of sessions from which the odd sighting is likelier chance than habit.
const busyProject = 20

// settledProject is the number of sessions from which a project can wait to hear a slight claim again.
const settledProject = 5

// maxEvidence is how many sessions a finding quotes.
const maxEvidence = 3

// Weigh returns the findings that the sightings now justify, that history
// has never held and that pass the gate, strongest first. seen must count the sightings' sessions too.
func Weigh(sightings []Candidate, seen *tally.Tally, history History, g *gate.Gate) ([]*format.Finding, error) {
	claims := map[format.ID][]*Candidate{}
	for i := range sightings {
		if c := &sightings[i]; c.Content != "" && !history.Has(c.ID) && !history.Rejected(c.ID) {
			claims[c.ID] = append(claims[c.ID], c)
		}
	}
	ready := map[format.ID]*Candidate{}
	var worded []*format.Finding
	for id, group := range claims {
		if group = slices.DeleteFunc(group, func(c *Candidate) bool { return !c.ready(seen) }); len(group) > 0 {
			ready[id] = merge(group, seen.Support(id))
			worded = append(worded, &ready[id].Finding)
		}
	}
	g.Foresee(worded)
	kept := map[format.Topic]int{} // so that no sort of finding crowds out the rest
	if len(ready) > 0 {
		for _, id := range history.Findings() {
			kept[group(history.Key(id))]++
		}
	}
	var findings []*format.Finding
	for _, c := range slices.SortedFunc(maps.Values(ready), func(a, b *Candidate) int {
		return cmp.Or(seen.Support(b.ID)-seen.Support(a.ID), cmp.Compare(a.ID, b.ID))
	}) {
		answered := c.Unless != "" && (ready[c.Unless] != nil || history.Has(c.Unless) || history.Rejected(c.Unless))
		crowded := c.Limit > 0 && kept[group(c.Key)] >= c.Limit
		if answered || crowded || c.Validate() != nil || g.Check(&c.Finding) != "" {
			continue
		}
		kept[group(c.Key)]++
		c.Supersedes = slices.DeleteFunc(slices.Clone(c.Supersedes), func(id format.ID) bool { return !history.Has(id) })
		findings = append(findings, &c.Finding)
	}
	return admit(findings, g)
}

// group is what a limit counts: a topic, or all failures that have no cure.
func group(key format.Key) format.Topic {
	if key.IsOpen() {
		return "open"
	}
	return key.Topic()
}

func (c *Candidate) ready(seen *tally.Tally) bool {
	support, all := seen.Support(c.ID), seen.Total()
	chance := all >= busyProject && support < c.Busy
	aside := all >= settledProject && c.Slight && support < 2
	return !chance && !aside && support >= c.Need
}

// Word returns a known finding as these sightings alone would put it, or nil if none does.
func Word(id format.ID, sightings []Candidate) *format.Finding {
	var group []*Candidate
	for i := range sightings {
		if c := &sightings[i]; c.ID == id && c.Content != "" {
			group = append(group, c)
		}
	}
	if len(group) == 0 {
		return nil
	}
	return &merge(group, len(group)).Finding
}

// merge takes the best wording, and among equals the commonest, then the shortest.
func merge(group []*Candidate, support int) *Candidate {
	votes := map[string]int{}
	for _, c := range group {
		votes[c.Content]++
	}
	slices.SortFunc(group, func(a, b *Candidate) int {
		return cmp.Or(reworded(a)-reworded(b), b.Rank-a.Rank, votes[b.Content]-votes[a.Content], len(a.Content)+len(a.Fix)-len(b.Content)-len(b.Fix), cmp.Compare(b.Date, a.Date),
			cmp.Compare(a.Content, b.Content), cmp.Compare(a.Evidence[0].Session, b.Evidence[0].Session))
	})
	merged := *group[0]
	merged.Evidence = slices.Clone(merged.Evidence)
	quoted := []string{merged.Evidence[0].Session}
	for _, c := range group {
		if e := c.Evidence[0]; !slices.Contains(quoted, e.Session) && len(quoted) < maxEvidence {
			merged.Evidence, quoted = append(merged.Evidence, e), append(quoted, e.Session)
		}
	}
	if support > 1 {
		merged.Confidence = max(merged.Confidence, repeated)
	}
	return &merged
}

// reworded is 1 for a sighting whose words are not those that gave its claim the id, and else 0.
func reworded(c *Candidate) int {
	if c.ClaimID() != c.ID {
		return 1
	}
	return 0
}

// The scale of confidence.
const (
	verified = 0.9 // seen, and borne out by output
	repeated = 0.7 // seen several times
	implied  = 0.5
)
