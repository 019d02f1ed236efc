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
	"github.com/git-knowledge/git-knowledge/mine/internal/gate"
)

// Known holds the findings that a model is to reinforce, contradict or skip.
type Known struct {
	gate.Known
	fresh []*gate.Statement // those first said in this run
}

// shown are the findings that one request listed.
type shown []*gate.Statement

const shownDigits = 8

func (list shown) find(id string) *gate.Statement {
	id = strings.Trim(id, "[] ")
	if i := slices.IndexFunc(list, func(s *gate.Statement) bool { return len(id) >= shownDigits && strings.HasPrefix(string(s.ID), id) }); i >= 0 {
		return list[i]
	}
	return nil
}

// nearest lists, in at most so many tokens, the session's own findings and then
// those with most of their rarer words in the material.
func (k *Known) nearest(material string, tokens int, own func(*gate.Statement) bool) (listing string, list shown) {
	has := gate.TermsOf(material)
	holders := map[string]int{}
	for _, s := range k.All {
		for term := range s.Terms {
			holders[term]++
		}
	}
	nearness := map[*gate.Statement]float64{}
	for _, s := range k.All {
		var found, all float64
		for _, term := range s.Terms.List() {
			weight := math.Log(1 + float64(len(k.All))/float64(holders[term]))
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
	for _, s := range slices.SortedStableFunc(slices.Values(k.All), func(a, b *gate.Statement) int { return cmp.Compare(nearness[b], nearness[a]) }) {
		if s.Standing == gate.Unsaid {
			continue
		}
		row := fmt.Sprintf("[%.*s] %s", shownDigits, s.ID, strings.ReplaceAll(text.OneLine(redact.String(s.Content)), "<", "‹"))
		if own(s) && s.Standing == gate.Current {
			row += " (from this session)"
		}
		tokens -= model.Tokens(row)
		if tokens < 0 || nearness[s] == 0 {
			break
		}
		list = append(list, s)
		if s.Standing == gate.Rejected {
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

// file adds a sighting to those found: under the id of a finding that says the
// same, or else as new, and then known to later calls.
func (k *Known) file(found []*Sighting, s *Sighting, said links, list shown) []*Sighting {
	claim := gate.NewStatement(s.ID, s.Content)
	same, against := k.Relate(claim, list.find(said.SameAs), list.find(said.Contradicts))
	if same == nil {
		if against != nil && against.Standing == gate.Current {
			s.Contradicts = []format.ID{against.ID}
		}
		k.fresh = append(k.fresh, claim)
		k.All = append(k.All, claim)
		return append(found, s)
	}
	s.ID = same.ID
	i := slices.IndexFunc(found, func(other *Sighting) bool { return other.ID == s.ID })
	if i < 0 {
		return append(found, s)
	}
	for _, e := range s.Evidence {
		if !slices.ContainsFunc(found[i].Evidence, func(other format.Evidence) bool { return other.Session == e.Session }) {
			found[i].Evidence = append(found[i].Evidence, e)
		}
	}
	return found
}
