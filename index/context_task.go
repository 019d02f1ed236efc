package index

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/words"
)

// searchHits returns what is surely of use for a request: a few findings, and at most one exchange.
func (ix *Index) searchHits(ctx context.Context, request Request) (findings []*Finding, past []Result, err error) {
	const mostFindings = 3
	results, err := ix.Search(ctx, Query{Text: request.Query, Except: request.Session, Unasked: true})
	for _, r := range results {
		switch {
		case r.Zone != Hit:
		case r.Finding != nil && len(findings) < mostFindings:
			findings = append(findings, r.Finding)
		case r.Passage != nil && len(past) == 0:
			past = append(past, r)
		}
	}
	return findings, past, err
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
