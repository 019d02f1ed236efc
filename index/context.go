package index

import (
	"cmp"
	"context"
	"slices"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
)

// Request asks for context. With no Query, Failure or Paths it asks for a briefing.
type Request struct {
	Query   string               // a task or a question
	Failure string               // a failed command's output: only findings that answer this error
	Paths   []string             // files or folders, from the root of the repository
	Session string               // the one that asks, as agent/id; its own words are not told back to it
	Plan    bool                 // put recent conventions first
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
}

// Context returns what is worth telling an agent, the same bytes for the same
// knowledge. Stale, contradicted and weak findings are withheld. It reads only
// about as many findings as fit the budget.
func (ix *Index) Context(ctx context.Context, request Request) (Context, error) {
	p := newPage(cmp.Or(request.Budget, defaultBudget), request.Skip)
	if request.Plan {
		recent, err := ix.top(ctx, p, recentShelf)
		if err != nil {
			return Context{}, err
		}
		p.fill(p.room/2, findingSection("Recent conventions", recent[0], brief))
	}
	gather := ix.hits
	if request.Query == "" && request.Failure == "" && len(request.Paths) == 0 {
		gather = ix.briefing
	}
	sections, err := gather(ctx, p, request)
	if err != nil {
		return Context{}, err
	}
	p.fill(p.room, sections...)
	return p.context(), nil
}

// The two wordings of a finding.
var brief, full = (*Finding).Summary, (*Finding).Advice

func (ix *Index) briefing(ctx context.Context, p *page, _ Request) ([]section, error) {
	tops, err := ix.top(ctx, p, commandShelf, conventionShelf, pitfallShelf, factShelf)
	if err != nil {
		return nil, err
	}
	return []section{findingSection("Commands", tops[0], brief), findingSection("Conventions", tops[1], brief),
		findingSection("Pitfalls", tops[2], brief), findingSection("Facts", tops[3], brief)}, nil
}

// top returns the first sound findings of each shelf, enough to fill the page.
func (ix *Index) top(ctx context.Context, p *page, shelves ...string) ([][]*Finding, error) {
	// Past a few times what could fit, and all stale, the checkout is another project's.
	const deeper = 4
	for limit := p.capacity()/len(shelves) + 1; ; limit *= deeper {
		tops := make([][]*Finding, len(shelves))
		for i, shelf := range shelves {
			var err error
			if tops[i], err = ix.take(ctx, exactly(shelf), limit, p.wants); err != nil {
				return nil, err
			}
		}
		if _, err := ix.sound(ctx, slices.Concat(tops...)); err != nil {
			return nil, err
		}
		short, more, size := false, false, 0
		for i, taken := range tops {
			cut := len(taken) == limit
			tops[i] = slices.DeleteFunc(taken, func(f *Finding) bool { return !f.Sound() })
			short, more = short || cut && len(tops[i]) <= limit/2, more || cut
			for _, f := range tops[i] {
				size += len(f.Content)
			}
		}
		filled := !short && size >= p.room
		hopeless := limit > deeper*p.capacity()
		if !more || filled || hopeless {
			return tops, nil
		}
	}
}

func (ix *Index) hits(ctx context.Context, p *page, request Request) ([]section, error) {
	// A request often quotes the error that it is about.
	answers, err := ix.answers(ctx, request.Failure+"\n"+request.Query, p.capacity(), p.wants)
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
	return []section{findingSection("Known about this error", answers, full), findingSection("Known about this task", findings, full),
		findingSection("Known about these files", append(about, named...), brief), workSection(work)}, err
}
