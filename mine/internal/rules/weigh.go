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
	kept := newQuota()
	if len(ready) > 0 {
		for _, id := range history.Findings() {
			kept.takeStored(history.Key(id))
		}
	}
	var findings []*format.Finding
	for _, c := range slices.SortedFunc(maps.Values(ready), func(a, b *Candidate) int {
		return cmp.Or(cmp.Compare(b.strength(seen), a.strength(seen)), cmp.Compare(a.ID, b.ID))
	}) {
		answered := c.Unless != "" && (ready[c.Unless] != nil || history.Has(c.Unless) || history.Rejected(c.Unless))
		shown := c.Setting != "" && ready[c.Among] != nil && strings.Contains(ready[c.Among].Content, c.Setting)
		needless := answered || shown
		if needless || !kept.allows(c) || c.Validate() != nil {
			continue
		}
		kept.take(c.Key, c.Paths)
		c.Supersedes = slices.DeleteFunc(slices.Clone(c.Supersedes), func(id format.ID) bool { return !history.Has(id) })
		findings = append(findings, &c.Finding)
	}
	return findings
}

// quota keeps any one sort of finding from crowding out the rest.
type quota struct {
	groups map[format.Topic]int
	paired map[string]int
}

func newQuota() quota { return quota{map[format.Topic]int{}, map[string]int{}} }

func (q quota) take(key format.Key, paths []string) {
	q.groups[group(key)]++
	if key.Topic() == format.TopicPair {
		for _, file := range paths {
			q.paired[file]++
		}
	}
}

// takeStored counts a finding of which history knows only the key. That of a pair names its files.
func (q quota) takeStored(key format.Key) { q.take(key, strings.Split(key.Subject(), ":")) }

// group is what a limit counts: a topic, or all failures that have no cure.
func group(key format.Key) format.Topic {
	if key.IsOpen() {
		return "open"
	}
	return key.Topic()
}

// allows also spreads pairs over the project: each brings in a new file, and no file is in more than two.
func (q quota) allows(c *Candidate) bool {
	return (c.Limit == 0 || q.groups[group(c.Key)] < c.Limit) && (!c.isPair() || q.paired[c.Paths[0]]+q.paired[c.Paths[1]] <= 1)
}

func (c *Candidate) ready(seen *tally.Tally) bool {
	support, among := seen.Support(c.ID), seen.Total()
	if among >= busyProject && support < c.Busy || c.Rival != "" && 2*seen.Support(c.Rival) >= support {
		return false
	}
	if c.Among != "" {
		among = seen.Support(c.Among)
	}
	return support >= c.Need && float64(support) >= c.Share*float64(among) &&
		(!c.isPair() || c.changeTogether(seen))
}

// strength orders candidates. That of a pair is discounted by how often its files change apart.
func (c *Candidate) strength(seen *tally.Tally) float64 {
	support := float64(seen.Support(c.ID))
	if c.isPair() {
		return support * support / max(support, float64(seen.Edits(c.Paths[0])+seen.Edits(c.Paths[1]))-support)
	}
	return support
}

// merge takes the best wording, and among equals the commonest, then the shortest.
func merge(group []*Candidate, support int) *Candidate {
	votes := map[string]int{}
	for _, c := range group {
		votes[c.Content]++
	}
	slices.SortFunc(group, func(a, b *Candidate) int {
		return cmp.Or(b.Rank-a.Rank, votes[b.Content]-votes[a.Content], len(a.Content)+len(a.Fix)-len(b.Content)-len(b.Fix), cmp.Compare(b.Date, a.Date),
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
