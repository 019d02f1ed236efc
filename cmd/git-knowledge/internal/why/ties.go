package why

import (
	"cmp"
	"context"
	"maps"
	"slices"
)

// A tie joins a work to a commit.
type tie struct {
	*work
	link Link
	sure bool
}

// byLeftovers is [ByLines] for a commit that has fewer of a work's lines than another has.
const byLeftovers Link = "leftovers"

// tie returns the work behind each commit that is asked about, latest first.
func (h *history) tie(ctx context.Context, works []*work) map[*commit][]tie {
	ties := map[*commit][]tie{}
	adders := map[uint32]int{}
	for _, c := range h.commits {
		for hash := range c.hashes {
			adders[hash]++
		}
	}
	for _, w := range works {
		for c, link := range h.linksOf(ctx, w, adders) {
			ties[c] = append(ties[c], tie{w, link, link != ByTime})
		}
	}
	for _, c := range h.asked {
		ties[c] = c.sift(c.settle(ties[c]))
		slices.SortStableFunc(ties[c], func(a, b tie) int {
			return cmp.Or(b.started.Compare(a.started), cmp.Compare(a.conversation.Session, b.conversation.Session), b.turn-a.turn)
		})
	}
	return ties
}

// linksOf returns the commits that a work went into. adders counts the commits that add each line.
func (h *history) linksOf(ctx context.Context, w *work, adders map[uint32]int) map[*commit]Link {
	// An amend or a fixup puts work into a commit that was authored before it.
	var later, amended []*commit
	for _, c := range slices.Backward(h.commits) {
		switch {
		case !c.authored.Before(w.started):
			later = append(later, c)
		case !c.committed.Before(w.started):
			amended = append(amended, c)
		}
	}
	slices.SortStableFunc(later, func(a, b *commit) int { return a.authored.Compare(b.authored) })
	slices.Reverse(amended)

	named := w.named(h.commits, slices.Concat(later, amended))
	if !w.edited {
		for c := range named {
			named[c] = Committed
		}
		return named
	}
	expected := func(c *commit) bool {
		next := len(later) > 0 && c == later[0]
		return named[c] != "" || next && c.authored.Sub(w.ended) <= committedWithin
	}
	links := w.landings(later, adders, expected)
	if len(links) == 0 {
		links = w.landings(amended, adders, expected)
	}
	landed := len(links) > 0
	for c, link := range named {
		// Once a turn's lines are found, another commit is its work only if that adds none.
		// They may not be found at all: it edited part of a line, or a formatter ran.
		elsewhere := landed && len(c.hashes) > 0
		if w.turn == wholeSession || links[c] == "" && !elsewhere {
			links[c] = link
		}
	}
	switch {
	case len(links) > 0:
	case len(w.lines) == 0:
		for _, c := range h.guess(ctx, w, later, amended) {
			links[c] = ByTime
		}
	case w.turn != wholeSession && len(later) > 0 && later[0].authored.Sub(w.ended) <= reformattedWithin:
		links[later[0]] = ByTime
	}
	return links
}

// named returns the commits that have one of the work's ids, and the first of some candidates to have each of its subjects.
func (w *work) named(all, candidates []*commit) map[*commit]Link {
	links := map[*commit]Link{}
	for _, subject := range w.subjects {
		if at := slices.IndexFunc(candidates, func(c *commit) bool { return c.says(subject) }); at >= 0 {
			links[candidates[at]] = ByMessage
		}
	}
	for _, c := range all {
		if c.isAny(w.commits) {
			links[c] = ByID
		}
	}
	return links
}

// landings returns the commits that have the work's lines. Each line lands once,
// in the commit that has most of them, so that one which is typed again later is not the work's.
func (w *work) landings(candidates []*commit, adders map[uint32]int, expected func(*commit) bool) map[*commit]Link {
	links := map[*commit]Link{}
	for left := maps.Clone(w.lines); len(left) > 0; {
		var best *commit
		most := 0
		for _, c := range candidates {
			shared, rare := 0, 0
			for hash := range left {
				if c.hashes[hash] {
					shared++
				}
				if c.hashes[hash] && adders[hash] == 1 {
					rare++
				}
			}
			// Any two changes may share a common line or two.
			telling := 2*shared >= len(w.lines) || rare >= 2
			if shared > most && (telling || expected(c)) {
				best, most = c, shared
			}
		}
		if best == nil {
			break
		}
		links[best] = byLeftovers
		if len(links) == 1 {
			links[best] = ByLines
		}
		maps.DeleteFunc(left, func(hash uint32, _ bool) bool { return best.hashes[hash] })
	}
	return links
}
