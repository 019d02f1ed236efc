package gate

import (
	"cmp"
	"context"
	"slices"

	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
)

// Known holds the findings that a claim may repeat or contradict.
type Known struct{ All []*Statement }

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
	if standing != Current && slices.ContainsFunc(k.All, func(s *Statement) bool { return s.ID == f.ID }) {
		return
	}
	s := NewStatement(f.ID, f.Content)
	s.Standing, s.date = standing, f.Date
	k.All = append(k.All, s)
}

// Load adds the findings of a ref, and those that were rejected as far as their words are known.
func (k *Known) Load(ctx context.Context, catalog *gitstore.Catalog) error {
	for _, id := range catalog.Findings() {
		f, err := catalog.Finding(id)
		if err != nil {
			return err
		}
		if !catalog.Superseded(id) {
			k.Add(f, Current)
		}
	}
	buried, err := catalog.Buried(ctx)
	for _, f := range buried {
		k.Add(f, Rejected)
	}
	for _, f := range catalog.Trashed() {
		// What was forgotten before it was shared may be private, unless a model wrote it.
		standing := Unsaid
		if f.Miner.IsModel() {
			standing = Rejected
		}
		k.Add(f, standing)
	}
	return err
}

// Remove takes one of All out.
func (k *Known) Remove(s *Statement) {
	k.All = slices.DeleteFunc(k.All, func(other *Statement) bool { return other == s })
}

// Relate returns the finding that a claim repeats and the one that it contradicts; either may be nil.
// Its writer's own choices stand, as a rewording may share few words, unless the two
// share none, or are one sentence but for a name.
func (k *Known) Relate(claim, saidSame, saidAgainst *Statement) (same, against *Statement) {
	const leastLikeness, oneSentence = 0.15, 0.75
	if saidAgainst != nil && claim.Likeness(saidAgainst) >= leastLikeness && saidAgainst.ID != claim.ID {
		against = saidAgainst
	}
	if saidSame != nil && saidSame != against {
		likeness := claim.Likeness(saidSame)
		if likeness > 0 && (likeness < oneSentence || !claim.renames(saidSame)) {
			same = saidSame
		}
	}
	for _, known := range k.All {
		switch {
		case known.ID == claim.ID, same == nil && known != against && claim.repeats(known):
			same = known
		case claim.mirrors(known) && (same == nil || same == known):
			same = nil
			against = cmp.Or(against, known)
		}
	}
	return same, against
}

// HoldsName reports whether a text has a name that a claim may take from it.
func HoldsName(text, name string) bool { return holdsName(text, name) }
