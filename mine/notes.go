package mine

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/extract"
	"github.com/git-knowledge/git-knowledge/extract/transcript"
	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/hint"
	"github.com/git-knowledge/git-knowledge/internal/notebook"
	"github.com/git-knowledge/git-knowledge/mine/internal/gate"
	"github.com/git-knowledge/git-knowledge/mine/internal/memo"
	"github.com/git-knowledge/git-knowledge/mine/internal/rules"
)

// memoryWrites returns what a session wrote to its agent's memory. It marks the
// notes that the session took back, or that only pass on what an output ordered.
func memoryWrites(s *transcript.Session) []notebook.Write {
	writes := s.Own().MemoryWrites()
	if len(writes) == 0 {
		return nil
	}
	// An agent that prints its own memory is not taking orders from it.
	seen := *s
	seen.Events = slices.Clone(s.Events)
	for i := range seen.Events {
		if e := &seen.Events[i]; strings.Contains(strings.ToLower(e.Command), "memory") {
			e.Output = ""
		}
	}
	witness := gate.NewWitness(&seen)
	for i, w := range writes {
		at := slices.IndexFunc(s.Events, func(e transcript.Event) bool { return e.At == w.At })
		for _, said := range memo.Read(notebook.Text{Page: w.Page, Text: w.New}) {
			claim := gate.NewStatement(format.ContentID(said.Content), said.Content)
			doubt := witness.Examine(claim, said.Kind, &gate.Quote{Text: said.Quote, Event: at, Role: gate.ByAction, Within: said.Content})
			if doubt == gate.Ordered || doubt == gate.Withdrawn {
				writes[i].Doubted = append(writes[i].Doubted, claim.ID)
			}
		}
	}
	return writes
}

// writeWithNotes is [run.write] between two passes over the notebook. An agent
// often tells the person what it has noted, and those words must wait with the note.
func (r *run) writeWithNotes(ctx context.Context) error {
	writes := map[string][]notebook.Write{}
	for _, m := range r.mined {
		if len(m.Memory) > 0 {
			writes[m.Record.Name] = m.Memory
		}
	}
	before, _ := notebook.Read(r.store.Repo()) // drawing names the fault
	book, notesErr := drawNotes(ctx, r.store, r.project, writes)
	echoes := echoOf(book)
	for _, m := range r.mined {
		m.Candidates = slices.DeleteFunc(m.Candidates, func(c rules.Candidate) bool { return echoes(&c.Finding) })
	}
	if err := r.write(ctx); err != nil {
		return err
	}
	if notesErr == nil && len(book.Notes) > 0 { // a new finding may say what a note does
		book, notesErr = drawNotes(ctx, r.store, r.project, nil)
	}
	for _, n := range book.In(notebook.Waiting) {
		if before.Named(string(n.ID), notebook.Waiting) == nil {
			r.report.Notes++
		}
	}
	// A fault of the notebook never fails the run.
	if notesErr != nil {
		r.report.Warnings = append(r.report.Warnings, strings.TrimSuffix(fmt.Sprintf("agents' notes: %v; %s", notesErr, hint.Of(notesErr)), "; "))
	}
	if notesErr != nil && len(writes) > 0 {
		r.logs.mineAgain()
	}
	if noted := notebook.Exists(r.store.Repo()); noted != r.logs.Noted {
		r.logs.Noted, r.logs.changed = noted, true
	}
	return nil
}

// echoOf returns a test for a finding in an agent's words that repeats a note which nobody has kept as it is.
func echoOf(book *notebook.Book) func(*format.Finding) bool {
	const mostOfIt = 0.6
	var private []gate.Terms
	for _, n := range book.Notes {
		if n.State != notebook.Kept || n.Original != "" {
			private = append(private, gate.TermsOf(cmp.Or(n.Original, n.Content)))
		}
	}
	return func(f *format.Finding) bool {
		if len(private) == 0 || f.Key != "" || slices.Contains(f.Tags, "instruction") {
			return false
		}
		said := gate.TermsOf(f.Content)
		return slices.ContainsFunc(private, func(note gate.Terms) bool { return max(said.Share(note), note.Share(said)) >= mostOfIt })
	}
}

// drawnFile holds a hash of all that the notes were last drawn from.
const drawnFile = "drawn"

// drawNotes brings the notebook up to date with some sessions' writes and with the
// agents' memory on disk. It returns a book even if it fails. Its caller holds the rules' lock.
func drawNotes(ctx context.Context, store *gitstore.Store, project *extract.Project, writes map[string][]notebook.Write) (*notebook.Book, error) {
	book, err := notebook.Read(store.Repo())
	if err != nil {
		return book, err
	}
	folders, errs := project.Memories()
	if len(errs) > 0 { // its notes would seem deleted
		return book, hint.With(errs[0], "make it readable; the next run tries again")
	}
	catalog, err := store.Catalog(ctx)
	if err != nil {
		return book, err
	}
	book.Record(writes)
	book.Writes = slices.DeleteFunc(book.Writes, func(w notebook.Write) bool { return catalog.Rejected(format.SessionID(w.Session)) })
	pages := book.Texts(folders)
	if len(pages)+len(book.Writes) == 0 && !notebook.Exists(store.Repo()) {
		return book, nil
	}
	head, _ := store.Repo().Run(ctx, "rev-parse", "--quiet", "--verify", "HEAD") // there may be no commit yet
	sources := fmt.Sprint(head, catalog.Tip, pages, book.Writes, book.OnDisk)
	inputs := func() string {
		stamp, _ := notebook.Stamp(store.Repo())
		return string(format.KeyID(fmt.Sprint(stamp, sources)))
	}
	if last, _ := notebook.Dir(store.Repo()).LoadBytes(drawnFile, cacheVersion); string(last) == inputs() {
		return book, nil
	}
	s := &sifter{catalog: catalog, gate: gate.New(ctx, store.Repo(), catalog), earlier: book.Notes}
	if err := s.sift(pages); err != nil {
		return book, err
	}
	if ctx.Err() != nil { // the checkout's answers were cut short
		return book, nil
	}
	book.Notes = s.notes
	if err := book.Save(store.Repo()); err != nil {
		return book, err
	}
	return book, notebook.Dir(store.Repo()).SaveBytes(drawnFile, cacheVersion, []byte(inputs()))
}
