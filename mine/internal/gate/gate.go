// Package gate decides whether a claim may become a finding, whoever worded it.
// A [Witness] holds the claim against its session: is it there, whose words are
// they, and was it taken back? A [Gate] holds it against the repository: does
// what it names exist, and do the instructions or a finding say it already?
package gate

import (
	"context"
	"slices"
	"sync"

	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/checkout"
	"github.com/git-knowledge/git-knowledge/internal/git"
)

// A Doubt is a reason to drop a claim.
type Doubt string

// The doubts.
const (
	Malformed Doubt = "malformed"
	NoQuote   Doubt = "quote not in the session"
	Unrelated Doubt = "quote about something else"
	Invented  Doubt = "name not in the session"
	Ordered   Doubt = "orders from a tool's output"
	Hearsay   Doubt = "only read on a page"
	Quoted    Doubt = "only read in a file or a quotation"
	Withdrawn Doubt = "withdrawn later"
	Harmful   Doubt = "harmful advice"
	Gone      Doubt = "name not in the checkout"
	Said      Doubt = "already in the instructions"
)

// A Gate stands before one state of the ref. It reads that, and the checkout, only when a claim needs it.
type Gate struct {
	checker   *checkout.Checker // nil if there is no checkout
	identify  func(content string) (format.ID, error)
	stored    func(format.ID) bool // present or rejected
	known     func() (*Known, error)
	admitted  []*Statement
	withdrawn []format.ID
	pending   Known // the wordings that lead their claims, and are not stored
}

// New returns the gate for a repository whose ref holds catalog.
func New(ctx context.Context, repo *git.Repo, catalog *gitstore.Catalog) *Gate {
	return &Gate{
		checker:  checkout.New(ctx, repo),
		identify: catalog.Identify,
		stored:   func(id format.ID) bool { return catalog.Has(id) || catalog.Rejected(id) },
		known: sync.OnceValues(func() (*Known, error) {
			known := new(Known)
			return known, known.Load(ctx, catalog)
		}),
	}
}

// Empty returns the gate for a repository with no findings and no checkout.
func Empty() *Gate {
	known := new(Known)
	return &Gate{
		identify: func(content string) (format.ID, error) { return format.ContentID(content), nil },
		stored:   func(format.ID) bool { return false },
		known:    func() (*Known, error) { return known, nil },
	}
}

// Expect tells the gate of a claim that was sighted before and is no finding yet.
func (g *Gate) Expect(f *format.Finding) { g.pending.Add(f, Current) }

// Withdraw tells the gate of a claim that its session has taken back, so that
// the correction is not taken for a rewording of it.
func (g *Gate) Withdraw(id format.ID) { g.withdrawn = append(g.withdrawn, id) }

// standing returns the findings that a claim is held against.
func (g *Gate) standing() ([]*Statement, error) {
	known, err := g.known()
	return slices.DeleteFunc(slices.Concat(known.All, g.admitted), func(s *Statement) bool { return slices.Contains(g.withdrawn, s.ID) }), err
}

// Identify returns the id of the claim that a text makes: that of a finding,
// present or rejected, or of an earlier text which says the same in any words, or else its own.
func (g *Gate) Identify(content string) (format.ID, error) {
	id, err := g.identify(content)
	if err != nil || g.stored(id) {
		return id, err
	}
	known, err := g.standing()
	if err != nil {
		return "", err
	}
	claim := NewStatement(id, content)
	for _, other := range slices.Concat(known, g.pending.All) {
		if other.ID == id || claim.restates(other) {
			return other.ID, nil
		}
	}
	g.pending.All = append(g.pending.All, claim)
	return id, nil
}

// Check says what the checkout has against a finding, or "" if nothing. One with
// a key quotes an error, whose paths need not exist.
func (g *Gate) Check(f *format.Finding) Doubt {
	switch {
	case g.checker == nil:
	case g.checker.Says(f.Content, f.Paths...) != nil:
		return Said
	case f.Key == "" && g.checker.Missing(f.Content) != "":
		return Gone
	}
	return ""
}

// Foresee spares [Gate.Check] a search of the checkout for each of these findings.
func (g *Gate) Foresee(findings []*format.Finding) {
	if g.checker == nil {
		return
	}
	var statements []string
	for _, f := range findings {
		if f.Key == "" {
			statements = append(statements, f.Content)
		}
	}
	g.checker.Foresee(statements)
}

// PathsIn returns the files and folders of the checkout that a text names.
func (g *Gate) PathsIn(content string) []string {
	if g.checker == nil {
		return nil
	}
	return g.checker.PathsIn(content)
}

// Admit marks what a new finding replaces or contradicts, and makes it known to later ones.
// It reports false for one that another has come to say while it waited.
func (g *Gate) Admit(f *format.Finding) (bool, error) {
	known, err := g.standing()
	if err != nil {
		return false, err
	}
	claim := NewStatement(f.ID, f.Content)
	claim.date = f.Date
	if slices.ContainsFunc(known, claim.restates) {
		return false, nil
	}
	for _, other := range known {
		switch {
		case other.Standing != Current || !claim.negates(other):
		case Replaces(f.Content) && f.Date >= other.date:
			f.Supersedes = append(f.Supersedes, other.ID)
		default:
			f.Contradicts = append(f.Contradicts, other.ID)
		}
	}
	g.admitted = append(g.admitted, claim)
	return true, nil
}
