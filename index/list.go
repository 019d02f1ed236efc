package index

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/index/internal/engine"
	"github.com/git-knowledge/git-knowledge/internal/checkout"
	"github.com/git-knowledge/git-knowledge/internal/tally"
)

// Finding is a stored finding with what is known of it now. Its Confidence is
// the figure to show, raised by support and lowered by later failures.
type Finding struct {
	format.Finding
	Sources        []string          `json:"sources"` // the sessions that saw it, one of each root
	Stale          bool              `json:"stale"`
	StaleReason    string            `json:"stale_reason,omitempty"`
	Renamed        map[string]string `json:"renamed,omitempty"`         // the present names of paths that moved
	ContradictedBy []format.ID       `json:"contradicted_by,omitempty"` // findings at odds with it, until a person decides
	Shared         bool              `json:"shared"`                    // it is on the remote
	StatedIn       string            `json:"stated_in,omitempty"`       // the line of the checkout's instructions that says it, where that was asked
	// Memory names the page of an agent's memory that it is from, while it waits for a person to keep it.
	Memory string `json:"memory,omitempty"`
	// Trust says who or what stands behind it.
	Trust format.Trust `json:"trust"`
	// Unverified is set for an agent's note that neither its session bears out nor a person has kept.
	Unverified bool `json:"unverified,omitempty"`
}

func newFinding(stored *format.Finding, seen *tally.Tally, from source) (*Finding, error) {
	approvals, err := from.Approvals()
	if err != nil {
		return nil, err
	}
	f := &Finding{Finding: *stored, Sources: append([]string{}, seen.Sources(stored.ID)...)}
	f.Confidence, f.ContradictedBy = seen.Confidence(stored), from.Contradictions(stored.ID)
	if seen.Retired(stored) {
		f.StaleReason, f.Stale = "later sessions speak against it", true
	}
	f.Trust = stored.Trust(approvals)
	f.Unverified = f.Trust == format.Said && stored.AwaitsPerson()
	// JSON has an empty list where YAML has nothing.
	f.Tags, f.Paths, f.Evidence = append([]string{}, f.Tags...), append([]string{}, f.Paths...), append([]format.Evidence{}, f.Evidence...)
	return f, nil
}

// annotate adds what depends on the checkout and the remote.
func annotate(store *gitstore.Store, checker *checkout.Checker, findings []*Finding) error {
	if store == nil || len(findings) == 0 {
		return nil
	}
	shared, err := store.Shared()
	if err != nil {
		return err
	}
	var stored []*format.Finding
	for _, f := range findings {
		stored = append(stored, &f.Finding)
	}
	for i, state := range checker.Check(stored) {
		f := findings[i]
		f.StaleReason, f.Renamed, f.Shared = cmp.Or(f.StaleReason, state.Reason), state.Renamed, shared(f.ID)
		f.Stale = f.StaleReason != ""
	}
	return nil
}

// checker returns nil for an index of given findings. It remembers what it has
// read, so an Index is a view of the checkout at one time too.
func (ix *Index) checker(ctx context.Context) *checkout.Checker {
	switch {
	case ix.checkout != nil || ix.store == nil:
	case ix.peeked:
		ix.checkout = checkout.Hurried(ctx, ix.store.Repo())
	default:
		ix.checkout = checkout.New(ctx, ix.store.Repo())
	}
	return ix.checkout
}

// markStated notes the findings that the checkout's instructions say.
func markStated(checker *checkout.Checker, findings ...*Finding) {
	for _, f := range findings {
		if checker == nil || f.Kind == format.Question {
			continue
		}
		if in := checker.Says(f.Content, f.Paths...); in != nil {
			f.StatedIn = in.String()
		}
	}
}

// unstated leaves out the findings that an agent has read in its instructions.
func (ix *Index) unstated(ctx context.Context, findings []*Finding) []*Finding {
	markStated(ix.checker(ctx), findings...)
	return slices.DeleteFunc(findings, func(f *Finding) bool { return f.StatedIn != "" })
}

func shown(ctx context.Context, store *gitstore.Store, f *Finding) (*Finding, error) {
	checker := checkout.New(ctx, store.Repo())
	markStated(checker, f)
	return f, annotate(store, checker, []*Finding{f})
}

// Show returns the finding whose id starts with prefix, read from the store itself.
func Show(ctx context.Context, store *gitstore.Store, prefix string) (*Finding, error) {
	catalog, err := store.Catalog(ctx)
	if err != nil {
		return nil, err
	}
	id, err := catalog.Resolve(prefix)
	if note := waitingNote(store, prefix, err); note != nil {
		return shown(ctx, store, note)
	}
	if err != nil {
		return nil, err
	}
	stored, err := catalog.Finding(id)
	if err != nil {
		return nil, err
	}
	f, err := newFinding(stored, tally.Of(catalog.Records(), id), catalog)
	if err != nil {
		return nil, err
	}
	return shown(ctx, store, f)
}

// findingType is the type of a result that is a finding. Other results have
// the type of their slice.
const findingType = "finding"

// Filter narrows a list or a search. A result must meet every field that is
// set, by matching any one of its values.
type Filter struct {
	Kinds        []format.Kind
	Types        []string // findingType, or types of slice
	Tags         []string
	Paths        []string // files or folders; a slice has the files that its session edited
	Scope        format.Scope
	Since, Until format.Date // both included

	keptOnly bool // see [Index.ForAgent]
}

// allows reports whether the filter lets results of a type through.
func (f Filter) allows(kind string) bool { return len(f.Types) == 0 || slices.Contains(f.Types, kind) }

// workTypes returns the types of past work that can pass. It has no kind or tag, and is the project's.
func (f Filter) workTypes() []string {
	if len(f.Kinds)+len(f.Tags) > 0 || f.Scope == format.Global || f.keptOnly {
		return nil
	}
	all := []string{string(format.Result), string(format.Prompt), string(format.ToolPattern)}
	return slices.DeleteFunc(all, func(kind string) bool { return !f.allows(kind) })
}

// selection returns the documents of some types that pass the filter.
func (f Filter) selection(r *engine.Reader, types []string) (engine.Selection, error) {
	s := trusted(engine.Selection{typeField: types}, f.keptOnly)
	for _, kind := range f.Kinds {
		s[kindField] = append(s[kindField], string(kind))
	}
	for _, tag := range f.Tags {
		s[tagField] = append(s[tagField], strings.ToLower(tag))
	}
	if len(f.Paths) > 0 {
		s[pathField] = f.Paths
	}
	if f.Scope != "" && types[0] == findingType {
		s[scopeField] = []string{string(f.Scope)}
	}
	if f.Since == "" && f.Until == "" {
		return s, nil
	}
	s[dateField] = nil
	first, last := cmp.Or(string(f.Since), "0"), cmp.Or(string(f.Until), "9")
	return s, r.Terms(dateField, first, last, func(date string) bool {
		s[dateField] = append(s[dateField], date)
		return true
	})
}

// List returns the findings that pass the filter, whose Types do not apply: by
// kind, best supported first, and the stale ones last.
func (ix *Index) List(ctx context.Context, filter Filter) ([]*Finding, error) {
	findings := []*Finding{}
	filter.keptOnly = ix.keptOnly
	err := ix.read(ctx, func() error {
		findings = findings[:0]
		for _, reader := range ix.findingReaders() {
			selected, err := filter.selection(reader, []string{findingType})
			if err == nil {
				err = each(reader, selected, func(d *document) { findings = append(findings, d.Finding) })
			}
			if err != nil {
				return err
			}
		}
		findings = slices.DeleteFunc(findings, ix.isSettled)
		return nil
	})
	if err == nil {
		err = annotate(ix.store, ix.checker(ctx), findings)
	}
	markStated(ix.checker(ctx), findings...)
	kinds := format.Kinds()
	rank := func(f *Finding) int {
		if f.Stale {
			return len(kinds)
		}
		return slices.Index(kinds, f.Kind)
	}
	slices.SortFunc(findings, func(a, b *Finding) int {
		return cmp.Or(rank(a)-rank(b), len(b.Sources)-len(a.Sources), cmp.Compare(b.Confidence, a.Confidence), cmp.Compare(a.ID, b.ID))
	})
	return findings, err
}
