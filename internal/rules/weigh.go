package rules

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/tally"
)

// History is what the ref already holds.
type History interface {
	Has(format.ID) bool
	Rejected(format.ID) bool
	Findings() []format.ID
	Key(format.ID) string
}

// maxEvidence is how many sessions a finding quotes.
const maxEvidence = 3

// Weigh returns the findings that the sightings now justify and that history
// has never held, strongest first. seen must count the sightings' sessions too.
func Weigh(sightings []Candidate, seen *tally.Tally, history History) []*format.Finding {
	claims := map[format.ID][]*Candidate{}
	for i := range sightings {
		if c := &sightings[i]; c.Content != "" && !history.Has(c.ID) && !history.Rejected(c.ID) {
			claims[c.ID] = append(claims[c.ID], c)
		}
	}
	ready := map[format.ID]*Candidate{}
	for id, group := range claims {
		if group = slices.DeleteFunc(group, func(c *Candidate) bool { return !c.ready(seen) }); len(group) > 0 {
			ready[id] = merge(group, seen.Support(id))
		}
	}
	groups := map[string]int{}
	for _, id := range history.Findings() {
		groups[keyGroup(history.Key(id))]++
	}
	var findings []*format.Finding
	for _, c := range slices.SortedFunc(maps.Values(ready), func(a, b *Candidate) int {
		return cmp.Or(seen.Support(b.ID)-seen.Support(a.ID), cmp.Compare(a.ID, b.ID))
	}) {
		answered := c.Unless != "" && (ready[c.Unless] != nil || history.Has(c.Unless) || history.Rejected(c.Unless))
		if answered || c.Limit > 0 && groups[keyGroup(c.Key)] >= c.Limit || c.Validate() != nil {
			continue
		}
		groups[keyGroup(c.Key)]++
		c.Supersedes = slices.DeleteFunc(slices.Clone(c.Supersedes), func(id format.ID) bool { return !history.Has(id) })
		findings = append(findings, &c.Finding)
	}
	return findings
}

func keyGroup(key string) string {
	group, _, _ := strings.Cut(key, ":")
	return group
}

func (c *Candidate) ready(seen *tally.Tally) bool {
	support, among := seen.Support(c.ID), seen.Total()
	switch {
	case c.Among != "":
		among = seen.Support(c.Among)
	case keyGroup(c.Key) == pairGroup && len(c.Paths) == 2:
		if !changeTogether(support, seen.Edits(c.Paths[0]), seen.Edits(c.Paths[1])) {
			return false
		}
	}
	return support >= c.Need && float64(support) >= c.Share*float64(among)
}

// merge takes the best wording, and among equals the commonest, then the latest.
func merge(group []*Candidate, support int) *Candidate {
	votes := map[string]int{}
	for _, c := range group {
		votes[c.Content]++
	}
	slices.SortFunc(group, func(a, b *Candidate) int {
		return cmp.Or(b.Rank-a.Rank, votes[b.Content]-votes[a.Content], cmp.Compare(b.Date, a.Date),
			cmp.Compare(a.Content, b.Content), cmp.Compare(a.Evidence[0].Session, b.Evidence[0].Session))
	})
	merged := *group[0]
	merged.Evidence = nil
	for _, c := range group[:min(len(group), maxEvidence)] {
		merged.Evidence = append(merged.Evidence, c.Evidence[0])
	}
	if support > 1 {
		merged.Confidence = max(merged.Confidence, repeated)
	}
	return &merged
}

// The scale of confidence.
const (
	verified = 0.9 // seen, and borne out by output
	repeated = 0.7 // seen several times
	implied  = 0.5
)
