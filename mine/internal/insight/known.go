package insight

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/model"
	"github.com/git-knowledge/git-knowledge/internal/redact"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// Known holds the findings that a model is to reinforce, contradict or skip.
type Known struct{ all []*statement }

// Standing says what became of a finding.
type Standing int

// The standings.
const (
	Current Standing = iota
	Rejected
	Unsaid // rejected, and not to be shown to the model
)

// Add adds a finding, unless a rejected one of its id is known.
func (k *Known) Add(f *format.Finding, standing Standing) {
	if standing != Current && slices.ContainsFunc(k.all, func(s *statement) bool { return s.id == f.ID }) {
		return
	}
	s := newStatement(f.ID, f.Content)
	s.standing = standing
	k.all = append(k.all, s)
}

func (k *Known) remove(s *statement) {
	k.all = slices.DeleteFunc(k.all, func(other *statement) bool { return other == s })
}

// shown are the findings that one request listed.
type shown []*statement

const shownDigits = 8

func (list shown) find(id string) *statement {
	id = strings.Trim(id, "[] ")
	if i := slices.IndexFunc(list, func(s *statement) bool { return len(id) >= shownDigits && strings.HasPrefix(string(s.id), id) }); i >= 0 {
		return list[i]
	}
	return nil
}

// nearest lists, in at most so many tokens, the session's own findings and then
// those with most of their rarer words in the material.
func (k *Known) nearest(material string, tokens int, own func(*statement) bool) (listing string, list shown) {
	has := termsOf(material)
	holders := map[string]int{}
	for _, s := range k.all {
		for term := range s.terms {
			holders[term]++
		}
	}
	nearness := map[*statement]float64{}
	for _, s := range k.all {
		var found, all float64
		for _, term := range s.terms.list() {
			weight := math.Log(1 + float64(len(k.all))/float64(holders[term]))
			all += weight
			if has[term] {
				found += weight
			}
		}
		nearness[s] = found / max(all, 1)
		if own(s) {
			nearness[s]++
		}
	}
	var current, rejected string
	for _, s := range slices.SortedStableFunc(slices.Values(k.all), func(a, b *statement) int { return cmp.Compare(nearness[b], nearness[a]) }) {
		if s.standing == Unsaid {
			continue
		}
		row := fmt.Sprintf("[%.*s] %s", shownDigits, s.id, strings.ReplaceAll(text.OneLine(redact.String(s.content)), "<", "‹"))
		if own(s) && s.standing == Current {
			row += " (from this session)"
		}
		tokens -= model.Tokens(row)
		if tokens < 0 || nearness[s] == 0 {
			break
		}
		list = append(list, s)
		if s.standing == Rejected {
			rejected += row + "\n"
		} else {
			current += row + "\n"
		}
	}
	if current != "" {
		listing += "\nKnown findings:\n" + current
	}
	if rejected != "" {
		listing += "\nRejected findings, which a person does not want:\n" + rejected
	}
	return listing, list
}

// relate returns the finding that a claim repeats and the one that it contradicts;
// either may be nil. The model's own choices stand where the words bear them out.
func (k *Known) relate(claim, saidSame, saidAgainst *statement) (same, against *statement) {
	const leastLikeness = 0.15
	related := func(known *statement) bool { return known != nil && claim.likeness(known) >= leastLikeness }
	if related(saidAgainst) && saidAgainst.id != claim.id {
		against = saidAgainst
	}
	if related(saidSame) && saidSame != against && !claim.renames(saidSame) {
		same = saidSame
	}
	for _, known := range k.all {
		switch {
		case known.id == claim.id, same == nil && known != against && claim.repeats(known):
			same = known
		case claim.mirrors(known) && (same == nil || same == known):
			same = nil
			against = cmp.Or(against, known)
		}
	}
	return same, against
}

// file adds a sighting to those found: under the id of a finding that says the
// same, or else as new, and then known to later calls.
func (k *Known) file(found []*Sighting, s *Sighting, said links, list shown) []*Sighting {
	claim := newStatement(s.ID, s.Content)
	same, against := k.relate(claim, list.find(said.SameAs), list.find(said.Contradicts))
	if same == nil {
		if against != nil && against.standing == Current {
			s.Contradicts = []format.ID{against.id}
		}
		claim.fresh = true
		k.all = append(k.all, claim)
		return append(found, s)
	}
	s.ID = same.id
	i := slices.IndexFunc(found, func(other *Sighting) bool { return other.ID == s.ID })
	if i < 0 {
		return append(found, s)
	}
	for _, e := range s.Evidence {
		if !slices.ContainsFunc(found[i].Evidence, func(other format.Evidence) bool { return other.Session == e.Session }) {
			found[i].Evidence = append(found[i].Evidence, e)
		}
	}
	found[i].Typed = append(found[i].Typed, s.Typed...)
	return found
}
