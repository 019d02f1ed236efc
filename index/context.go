package index

import (
	"cmp"
	"context"
	"slices"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/diagnose"
)

// Request asks for context. With no Query, Failure or Paths it asks for a briefing.
type Request struct {
	Query   string               // a task or a question
	Failure string               // a failed command's output: only findings that answer this error
	Call    diagnose.Call        // that printed it, if that is known
	Paths   []string             // files or folders, from the root of the repository
	Session string               // the one that asks, as agent/id; its own words are not told back to it
	Plan    bool                 // put recent conventions first
	Greet   bool                 // a briefing with no findings still says that past work can be searched
	ForFile bool                 // the briefing is for the block in the instructions, and so has what that holds
	Budget  int                  // in tokens; 800 if not set
	Skip    func(format.ID) bool // what to leave out, as it was given before
}

// defaultBudget is the size of a block, in tokens, unless another is asked for.
const defaultBudget = 800

// Context is a block of text for a model, from a line "<git-knowledge>" to a
// line "</git-knowledge>".
type Context struct {
	Text string      `json:"text"` // "" when there is nothing to say
	IDs  []format.ID `json:"ids"`  // of the findings and slices in it, in order

	answers bool // it says something of an error
	cures   []cure
}

// Context returns what is worth telling an agent, the same bytes for the same
// knowledge. Stale, contradicted and weak findings are withheld, and so are those
// that the instructions state, unless they answer a failure. It reads only
// about as many findings as fit the budget. It implies [Index.ForAgent].
func (ix *Index) Context(ctx context.Context, request Request) (Context, error) {
	if err := ix.ForAgent(); err != nil {
		return Context{}, err
	}
	p := newPage(cmp.Or(request.Budget, defaultBudget), request.Skip)
	if request.Plan {
		recent, err := ix.top(ctx, p, p.capacity(), recentShelf)
		if err != nil {
			return Context{}, err
		}
		p.fill(p.room/2, findingSection("Recent conventions", recent[0], brief))
	}
	if request.Query == "" && request.Failure == "" && len(request.Paths) == 0 {
		err := ix.briefing(ctx, p, request)
		return p.context(), err
	}
	sections, err := ix.hits(ctx, p, request)
	if err != nil {
		return Context{}, err
	}
	p.fill(p.room, sections...)
	return p.context(), nil
}

// The two wordings of a finding.
var brief, full = (*Finding).Summary, (*Finding).Advice

// top returns the first findings of each shelf that are worth telling: at least so many, if it has them.
func (ix *Index) top(ctx context.Context, p *page, enough int, shelves ...string) ([][]*Finding, error) {
	// Past a few times what is wanted, and all stale, the checkout is another project's.
	const deeper, deepest = 4, 16
	tops := make([][]*Finding, len(shelves))
	for limit := enough; ; limit *= deeper {
		for i, shelf := range shelves {
			var err error
			if tops[i], err = ix.take(ctx, exactly(shelf), limit, p.wants); err != nil {
				return nil, err
			}
		}
		if _, err := ix.sound(ctx, slices.Concat(tops...)); err != nil {
			return nil, err
		}
		short := false
		for i, taken := range tops {
			cut := len(taken) == limit
			tops[i] = ix.unstated(ctx, slices.DeleteFunc(taken, func(f *Finding) bool { return !f.Sound() }))
			short = short || cut && len(tops[i]) <= enough/2
		}
		if !short || limit >= deepest*enough {
			return tops, nil
		}
	}
}

func (ix *Index) hits(ctx context.Context, p *page, request Request) ([]section, error) {
	sections, err := ix.errorSections(ctx, request, p.capacity())
	if err != nil {
		return nil, err
	}
	about, err := ix.about(ctx, request.Paths, p.capacity(), p.wants)
	if err != nil {
		return nil, err
	}
	named, err := ix.named(ctx, request.Query, p.capacity(), p.wants)
	if err != nil {
		return nil, err
	}
	findings, work, err := ix.searchHits(ctx, request)
	// An error shows that the instructions were not enough, so its answers stay.
	findings, about = ix.unstated(ctx, findings), ix.unstated(ctx, append(about, named...))
	return append(sections, findingSection("Known about this task", findings, full),
		findingSection("Known about these files", about, brief), workSection(work)), err
}
