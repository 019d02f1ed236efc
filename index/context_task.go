package index

import (
	"context"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/index/internal/engine"
	"github.com/git-knowledge/git-knowledge/internal/words"
)

// searchHits is stricter than a search, as nobody asked: most requests are
// routine or new, and what they match by chance is noise.
func (ix *Index) searchHits(ctx context.Context, query string) (findings []*Finding, work []Result, err error) {
	const mostWork = 2
	asked := tellingWords(query)
	if len(asked) == 0 {
		return nil, nil, nil
	}
	results, err := ix.Search(ctx, Query{Text: query})
	for _, r := range results {
		switch {
		case r.Zone != Hit:
		case r.Finding != nil && r.Sound() && bearsOn(r.Finding, asked):
			findings = append(findings, r.Finding)
		case r.Finding == nil && sameSubject(r, asked) && len(work) < mostWork:
			if r, err = ix.outcome(ctx, r); err != nil {
				return nil, nil, err
			}
			if r.Type != string(format.Prompt) {
				work = append(work, r)
			}
		}
	}
	return findings, work, err
}

// tellingWords leaves out those that say nothing of a request's subject, as in "fix it".
func tellingWords(query string) []words.Word {
	return slices.DeleteFunc(words.Of(query[:min(len(query), maxQuery)]), func(w words.Word) bool {
		return len(w.Whole) == 0 && (vagueTerms()[w.Parts[0]] || w.Parts[0] == "fix")
	})
}

// bearsOn doubts two sorts of hit: one by a lone related word, and one by the
// words of an error that are only scattered through a long request.
func bearsOn(f *Finding, asked []words.Word) bool {
	has, shared := words.Set((&document{Finding: f}).text()), 0
	for _, w := range asked {
		if has[w.Terms()[0]] {
			shared++
		}
	}
	return 2*shared >= len(asked) || len(asked) > 1 && f.Trigger == ""
}

// choreTerms are those of requests such as "address PR feedback", which recur
// word for word and are about something else each time.
var choreTerms = sync.OnceValue(func() map[string]bool {
	return words.Set(`commit push pull pr prs draft merge rebase branch main master git fetch origin review feedback comment reply respond directly
		address discussion thread issue ci check failing test lint make create open update add change ok okay yes now again both all each not`)
})

// sameSubject reports whether past work shares, chores aside, at least three
// and over half of a request's words.
func sameSubject(r Result, asked []words.Word) bool {
	has, subject := words.Set(r.Request+"\n"+r.Content), map[string]bool{}
	shared := 0
	for _, w := range asked {
		if term := w.Terms()[0]; !choreTerms()[term] && !subject[term] {
			if subject[term] = true; has[term] {
				shared++
			}
		}
	}
	return shared >= 3 && 2*shared > len(subject)
}

// outcome returns the answer of a result's turn, or else its steps. That the
// request was made before is of no help by itself.
func (ix *Index) outcome(ctx context.Context, r Result) (Result, error) {
	if r.Type != string(format.Prompt) {
		return r, nil
	}
	request := r.Content
	err := ix.read(ctx, func() error {
		return ix.each(engine.Selection{engine.IDField: {r.Session}}, func(d *document) {
			for _, slice := range d.Slices {
				if slice.Turn == r.Turn && slice.Type != format.Prompt && r.Type != string(format.Result) {
					r.Type, r.ID, r.Content, r.Request = string(slice.Type), slice.ID, slice.Content, request
				}
			}
		})
	})
	return r, err
}

// named returns the sound findings about the very files that a request names.
func (ix *Index) named(ctx context.Context, query string, limit int, wanted func(string, format.ID) bool) (found []*Finding, err error) {
	const mostFiles = 20
	var files []string
	for _, name := range strings.FieldsFunc(query[:min(len(query), maxQuery)], func(r rune) bool { return !words.IsLetter(r) && !strings.ContainsRune("_-./", r) }) {
		name = path.Clean(strings.TrimRight(name, "."))
		likeFile := len(name) > 2 && strings.ContainsAny(name, "./")
		if likeFile && !slices.Contains(files, name) && len(files) < mostFiles {
			files = append(files, name)
		}
	}
	for _, file := range files {
		more, err := ix.take(ctx, exactly(pathShelf+file), limit, wanted)
		if err != nil {
			return nil, err
		}
		// A request that names both files of a pair has no need of it.
		found = append(found, slices.DeleteFunc(more, func(f *Finding) bool {
			return f.Key.Topic() == format.TopicPair && !slices.ContainsFunc(f.Paths, func(p string) bool { return !strings.Contains(query, p) })
		})...)
	}
	slices.SortFunc(found, byRank)
	return ix.sound(ctx, found[:min(len(found), limit)])
}
