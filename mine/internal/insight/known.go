package insight

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/model"
	"github.com/git-knowledge/git-knowledge/internal/text"
	"github.com/git-knowledge/git-knowledge/mine/internal/gate"
)

// Known holds the findings that a model is to reinforce, replace, contradict or skip.
type Known struct {
	gate.Known
	fresh []*gate.Statement             // those first said in this run
	mined map[format.ID]*format.Finding // those still in a miner's words, which a model may replace
}

// Load adds the findings of a ref, and those that were rejected.
func (k *Known) Load(ctx context.Context, catalog *gitstore.Catalog) error {
	for _, id := range catalog.Findings() {
		if f, err := catalog.Finding(id); err == nil { // else the next step names the fault
			k.noteMined(f)
		}
	}
	return k.Known.Load(ctx, catalog)
}

func (k *Known) noteMined(f *format.Finding) {
	if k.mined == nil {
		k.mined = map[format.ID]*format.Finding{}
	}
	// A failing test is told from others of the same error by its key, and retired by it too.
	if !f.Edited && (f.Miner.IsRule() || f.Miner.IsModel()) && f.Key.Topic() != format.TopicTest {
		k.mined[f.ID] = f
	}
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

// names reports whether one of the findings has a name.
func (list shown) names(name string) bool {
	return slices.ContainsFunc(list, func(s *gate.Statement) bool { return gate.HoldsName(s.Content, name) })
}

// nearest lists, in at most so many tokens, the sessions' own findings and then
// those with most of their rarer words in the material.
func (k *Known) nearest(material gate.Terms, tokens int, own func(*gate.Statement) bool) (listing string, list shown) {
	var terms []gate.Terms
	for _, s := range k.All {
		terms = append(terms, s.Terms)
	}
	shares := nearness(terms, material)
	for i, s := range k.All {
		if own(s) {
			shares[i]++
		}
	}
	var current, rejected string
	for _, i := range nearestFirst(shares, 0) {
		s := k.All[i]
		if s.Standing == gate.Unsaid {
			continue
		}
		const gist = 200 // characters, enough to know a finding again
		f, content := k.mined[s.ID], inert(s.Content)
		if f == nil || !f.Miner.IsRule() {
			content = text.Clip(content, gist)
		}
		row := fmt.Sprintf("[%.*s] %s", shownDigits, s.ID, content)
		if f != nil && s.Standing == gate.Current {
			row += " *" + string(f.Date)
		}
		if own(s) && s.Standing == gate.Current {
			row += " (from this session)"
		}
		tokens -= model.Tokens(row)
		if tokens < 0 {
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
// same, or else as new if the checkout has nothing against it but a
// tolerated doubt, and then known to later calls.
func (r *Reader) file(found []*Sighting, s *Sighting, said links, list shown, tolerated gate.Doubt) []*Sighting {
	k := &r.Known
	claim := gate.NewStatement(s.ID, s.Content)
	replaced := list.find(said.Supersedes)
	others := gate.Known{All: k.All}
	if k.mayReplace(s, claim, replaced) {
		others.All = slices.DeleteFunc(slices.Clone(k.All), func(other *gate.Statement) bool { return other == replaced })
	} else {
		said.SameAs, replaced = cmp.Or(said.SameAs, said.Supersedes), nil
	}
	saidSame := list.find(said.SameAs)
	if saidSame == replaced {
		saidSame = nil
	}
	same, against := others.Relate(claim, saidSame, list.find(said.Contradicts))
	if same == nil {
		if r.Checkout != nil {
			if doubt := r.Checkout.Check(&s.Finding); doubt != "" && doubt != tolerated {
				r.drop(s.Content, doubt)
				return found
			}
		}
		if against != nil && against != replaced && against.Standing == gate.Current {
			s.Contradicts = []format.ID{against.ID}
		}
		if replaced != nil {
			k.replace(s, replaced)
		}
		k.noteMined(&s.Finding)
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
		if !found[i].cites(e.Session) {
			found[i].Evidence = append(found[i].Evidence, e)
		}
	}
	return found
}

// mayReplace reports whether a claim may supersede a finding: one about the same
// that a rule worded, or a model from evidence that is no later. Only the
// person's own words may overturn what they laid down.
func (k *Known) mayReplace(s *Sighting, claim, known *gate.Statement) bool {
	const fewestShared = 2
	if known == nil || known.Standing != gate.Current || known.ID == claim.ID || claim.Terms.Shared(known.Terms) < fewestShared {
		return false
	}
	old := k.mined[known.ID]
	return old != nil && (old.Miner.IsRule() || s.Date >= old.Date) && (old.Kind != format.Convention || s.byPerson)
}

// replace has a sighting supersede a finding, and go on answering its error.
func (k *Known) replace(s *Sighting, known *gate.Statement) {
	old := k.mined[known.ID]
	s.Supersedes = []format.ID{old.ID}
	if old.Trigger != "" && old.Miner.IsRule() || s.Trigger == "" {
		s.Trigger = old.Trigger
	}
	if s.Fix == "" && old.Miner.IsRule() {
		s.Fix, s.Dir = old.Fix, old.Dir
	}
	k.Remove(known)
}
