package mine

import (
	"cmp"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/notebook"
	"github.com/git-knowledge/git-knowledge/mine/internal/gate"
	"github.com/git-knowledge/git-knowledge/mine/internal/memo"
)

// A sifter makes the notebook's notes afresh, and keeps what a person decided about the earlier ones.
type sifter struct {
	catalog *gitstore.Catalog
	gate    *gate.Gate
	earlier []*notebook.Note
	notes   []*notebook.Note
}

// sift takes the latest pages first, so of two notes that agree or are at odds, the later stands.
func (s *sifter) sift(pages []notebook.Text) error {
	s.notes = slices.DeleteFunc(slices.Clone(s.earlier), func(n *notebook.Note) bool { return n.State == notebook.Waiting })
	for _, page := range pages {
		for _, said := range memo.Read(page) {
			n := s.noteOf(page, said)
			doubted := slices.ContainsFunc(page.Writes, func(w notebook.Write) bool { return slices.Contains(w.Doubted, n.ID) })
			if doubted || s.isSettled(n) {
				continue
			}
			n.Supersedes = s.keptVersions(n)
			passes, err := s.passes(n)
			if err != nil {
				return err
			}
			if passes {
				s.notes = append(s.notes, s.asLeft(n))
			}
		}
	}
	return nil
}

func (s *sifter) noteOf(page notebook.Text, said memo.Note) *notebook.Note {
	const confidence = 0.8
	n := &notebook.Note{Page: page.Page, State: notebook.Waiting, Finding: format.Finding{ID: format.ContentID(said.Content), Kind: said.Kind,
		Scope: format.Project, Content: said.Content, Confidence: confidence, Miner: format.MemoryMiner, Date: format.DateOf(page.Modified)}}
	if said.LaidDown {
		n.Tags = []string{"instruction"}
	}
	evidence := format.Evidence{Session: said.Session}
	for _, w := range page.Writes {
		if strings.Contains(w.New, strings.TrimSuffix(strings.TrimPrefix(said.Quote, "- "), "…")) {
			evidence = format.Evidence{Session: w.Session, At: w.At, Quote: strings.TrimPrefix(said.Quote, "- ")}
			n.Date = format.DateOf(w.Time)
		}
	}
	if format.ValidSessionName(evidence.Session) && !s.catalog.Rejected(format.SessionID(evidence.Session)) {
		n.Evidence = []format.Evidence{evidence}
	}
	return n
}

// isSettled reports whether a person has kept a note, or forgotten it in any words.
func (s *sifter) isSettled(n *notebook.Note) bool {
	return slices.ContainsFunc(s.earlier, func(old *notebook.Note) bool {
		return old.State != notebook.Waiting && old.ID == n.ID || old.State == notebook.Forgotten && isRevision(n, old)
	})
}

// keptVersions returns the findings on the ref that a note's page gave before it was changed.
func (s *sifter) keptVersions(n *notebook.Note) (ids []format.ID) {
	for _, old := range s.earlier {
		if old.State == notebook.Kept && old.Page == n.Page && s.catalog.Has(old.ID) && isRevision(n, old) {
			ids = append(ids, old.ID)
		}
	}
	return ids
}

// isRevision reports whether a note is an earlier one in other words. On one page, less need be left of it.
func isRevision(n, earlier *notebook.Note) bool {
	const onOnePage, elsewhere = 0.45, 0.7
	now, was := gate.NewStatement("", n.Content), gate.NewStatement("", cmp.Or(earlier.Original, earlier.Content))
	likeness := max(now.Likeness(was), was.Terms.Share(now.Terms))
	return likeness >= elsewhere || n.Page == earlier.Page && likeness >= onOnePage
}

// passes puts a note through the gate, and turns it down too if something later goes against it.
func (s *sifter) passes(n *notebook.Note) (bool, error) {
	n.Paths = s.gate.PathsIn(n.Content)
	if n.Validate() != nil || s.gate.Check(&n.Finding) != "" {
		return false, nil
	}
	if len(n.Supersedes) > 0 { // it is meant to say nearly the same
		return !s.catalog.Has(n.ID) && !s.catalog.Rejected(n.ID), nil
	}
	id, err := s.gate.Identify(n.Content)
	if err != nil || id != n.ID || s.catalog.Has(id) || s.catalog.Rejected(id) {
		return false, err
	}
	admitted, err := s.gate.Admit(&n.Finding)
	overturned := slices.ContainsFunc(slices.Concat(n.Contradicts, n.Supersedes), func(id format.ID) bool {
		stored, _ := s.catalog.Finding(id) // if it is not on the ref, it is a later note
		return stored == nil || stored.Date > n.Date
	})
	return admitted && !overturned, err
}

// asLeft returns a note with what has been done to it while it waited.
func (s *sifter) asLeft(n *notebook.Note) *notebook.Note {
	for _, old := range s.earlier {
		switch {
		case old.ID != n.ID:
		case old.Original != "":
			return old
		default:
			n.Doubt, n.Date = old.Doubt, old.Date
		}
	}
	return n
}
