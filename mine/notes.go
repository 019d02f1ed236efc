package mine

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/extract"
	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/checkout"
	"github.com/git-knowledge/git-knowledge/internal/hint"
	"github.com/git-knowledge/git-knowledge/internal/notebook"
	"github.com/git-knowledge/git-knowledge/mine/internal/gate"
	"github.com/git-knowledge/git-knowledge/mine/internal/memo"
)

// takeNotes brings the notebook up to date with the sessions that were read and
// with the agents' memory on disk. Its failures never fail the run.
func (r *run) takeNotes(ctx context.Context) {
	writes := map[string][]notebook.Write{}
	for _, m := range r.mined {
		if len(m.memory) > 0 {
			writes[m.record.Name] = m.memory
		}
	}
	added, err := drawNotes(ctx, r.store, r.project, writes)
	r.report.Notes = added
	if noted := notebook.Exists(r.store.Repo()); noted != r.logs.Noted {
		r.logs.Noted, r.logs.changed = noted, true
	}
	if err != nil {
		r.report.Warnings = append(r.report.Warnings, strings.TrimSuffix(fmt.Sprintf("agents' notes: %v; %s", err, hint.Of(err)), "; "))
		if len(writes) > 0 {
			r.logs.mineAgain()
		}
	}
}

// drawnFile holds a hash of all that the notes were last drawn from.
const drawnFile = "drawn"

// drawNotes returns how many notes are new. Its caller holds the rules' lock.
func drawNotes(ctx context.Context, store *gitstore.Store, project *extract.Project, writes map[string][]notebook.Write) (added int, err error) {
	book, err := notebook.Read(store.Repo())
	if err != nil {
		return 0, err
	}
	folders, errs := project.Memories()
	if len(errs) > 0 { // its notes would seem deleted
		return 0, hint.With(errs[0], "make it readable; the next run tries again")
	}
	catalog, err := store.Catalog(ctx)
	if err != nil {
		return 0, err
	}
	book.Record(writes)
	book.Writes = slices.DeleteFunc(book.Writes, func(w notebook.Write) bool { return catalog.Rejected(format.SessionID(w.Session)) })
	pages := book.Texts(folders)
	if len(pages)+len(book.Writes) == 0 && !notebook.Exists(store.Repo()) {
		return 0, nil
	}
	head, _ := store.Repo().Run(ctx, "rev-parse", "--quiet", "--verify", "HEAD") // there may be no commit yet
	sources := fmt.Sprint(head, catalog.Tip, pages, book.Writes, book.OnDisk)
	inputs := func() string {
		stamp, _ := notebook.Stamp(store.Repo())
		return string(format.KeyID(fmt.Sprint(stamp, sources)))
	}
	if last, _ := notebook.Dir(store.Repo()).LoadBytes(drawnFile, cacheVersion); string(last) == inputs() {
		return 0, nil
	}
	s := &sifter{catalog: catalog, checkout: checkout.New(ctx, store.Repo()), earlier: book.Notes}
	if err := s.sift(pages); err != nil {
		return 0, err
	}
	if ctx.Err() != nil { // the checkout's answers were cut short
		return 0, nil
	}
	book.Notes = s.notes
	if err := book.Save(store.Repo()); err != nil {
		return 0, err
	}
	return s.added, notebook.Dir(store.Repo()).SaveBytes(drawnFile, cacheVersion, []byte(inputs()))
}

// A sifter makes the notebook's notes afresh, and keeps what a person decided about the earlier ones.
type sifter struct {
	catalog  *gitstore.Catalog
	checkout *checkout.Checker
	earlier  []*notebook.Note

	known gate.Known
	notes []*notebook.Note
	added int
}

func (s *sifter) sift(pages []notebook.Text) error {
	var drawn []*notebook.Note
	for _, page := range pages {
		for _, said := range memo.Read(page) {
			drawn = append(drawn, s.noteOf(page, said))
		}
	}
	for _, n := range s.earlier {
		if n.State != notebook.Waiting {
			s.notes = append(s.notes, n)
		}
	}
	if len(drawn) == 0 {
		return nil
	}
	for _, id := range s.catalog.Findings() {
		f, err := s.catalog.Finding(id)
		if err != nil {
			return err
		}
		s.known.Add(f, gate.Current)
	}
	for _, n := range drawn {
		if err := s.consider(n); err != nil {
			return err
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

// consider adds a note unless it is settled, known or not borne out by the checkout.
// The latest pages come first, so of two notes at odds the later stands.
func (s *sifter) consider(n *notebook.Note) error {
	claim := gate.NewStatement(n.ID, n.Content)
	var same *notebook.Note
	for _, old := range s.earlier {
		was := gate.NewStatement(old.ID, cmp.Or(old.Original, old.Content))
		switch unchanged := old.ID == n.ID; {
		case old.State == notebook.Waiting && unchanged:
			same = old
		case old.State == notebook.Waiting:
		case unchanged, old.State == notebook.Forgotten && isRevision(claim, was, old.Page == n.Page):
			return nil
		case old.State == notebook.Kept && old.Page == n.Page && isRevision(claim, was, true) && s.catalog.Has(old.ID):
			n.Supersedes = append(n.Supersedes, old.ID)
		}
	}
	id, err := s.catalog.Identify(n.Content)
	if err != nil || s.catalog.Has(id) || s.catalog.Rejected(id) || n.Validate() != nil {
		return err
	}
	repeats, opposes := s.known.Relate(claim, nil, nil)
	overturned := opposes != nil && !s.catalog.Has(opposes.ID)
	n.Paths = s.checkout.PathsIn(n.Content)
	if repeats != nil || overturned || s.checkout.Says(n.Content, n.Paths...) != nil || s.checkout.Missing(n.Content) != "" {
		return nil
	}
	s.known.Add(&n.Finding, gate.Current)
	switch {
	case same == nil:
		s.added++
	case same.Original != "":
		n = same
	default:
		n.Doubt, n.Date = same.Doubt, same.Date
	}
	s.notes = append(s.notes, n)
	return nil
}

// isRevision reports whether a claim is an earlier one in other words. On one page, less need be left of it.
func isRevision(claim, earlier *gate.Statement, samePage bool) bool {
	const onOnePage, elsewhere = 0.45, 0.7
	likeness := max(claim.Likeness(earlier), earlier.Terms.Share(claim.Terms))
	return likeness >= elsewhere || samePage && likeness >= onOnePage
}
