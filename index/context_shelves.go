package index

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/index/internal/engine"
	"github.com/git-knowledge/git-knowledge/internal/checkout"
)

// A shelf is a list of findings, best first, that can be read from its start
// without touching the rest. It is a run of terms in one field's dictionary:
// the shelf's name, a key to sort by and the finding's id, with NUL between.
const shelfField = "shelf"

// The shelves. Those that end in a colon are followed by a path or a word.
const (
	recurringShelf  = "recurring"
	commandShelf    = "commands"
	conventionShelf = "conventions"
	pitfallShelf    = "pitfalls"
	factShelf       = "facts"
	recentShelf     = "recent"
	patternShelf    = "patterns" // the key ends in the globs, a line each
	pathShelf       = "path:"
	errorShelf      = "error:" // the key is the error's shape
)

// leastConfidence is that of a claim which is clearly implied.
const leastConfidence = 0.5

// Sound reports whether a finding may be handed to an agent: it is not stale,
// contradicted or weak.
func (f *Finding) Sound() bool {
	return !f.Stale && len(f.ContradictedBy) == 0 && f.Confidence >= leastConfidence
}

// shelves returns a finding's terms in the shelf field.
func shelves(f *Finding) (terms []string) {
	if !f.Sound() || f.Kind == format.Question {
		return nil
	}
	put := func(shelf, key string) { terms = append(terms, shelf+"\x00"+key+"\x00"+string(f.ID)) }
	key := rankKey(f)
	if shelf := briefingShelf(f); shelf != "" {
		put(shelf, briefingKey(f))
	}
	if f.Kind == format.Convention || f.Kind == format.AntiPattern {
		put(recentShelf, latestFirst(cmp.Or(string(f.Date), "0000-00-00"))+key)
	}
	if f.Match != "" || len(f.Globs) > 0 {
		put(patternShelf, strings.Join(append([]string{key}, f.Globs...), "\n"))
	}
	for _, p := range filesOf(f) {
		put(pathShelf+path.Clean(p), key)
	}
	for _, shape := range errorShapes(f) {
		put(errorShelf+shelfWord(shape), shape)
	}
	for _, mark := range marksOf(f) {
		put(signShelf+string(mark), key)
	}
	return terms
}

// filesOf returns a finding's paths or, if it has none, the files that it names. Those of an error are incidental.
func filesOf(f *Finding) []string {
	if len(f.Paths)+len(f.Globs) > 0 || f.Trigger != "" || f.Key != "" {
		return f.Paths
	}
	return slices.DeleteFunc(checkout.NamedPaths(f.Content), func(p string) bool { return strings.HasSuffix(p, "/") })
}

// rankKey sorts findings by the sessions that they would have helped. What a
// person laid down, or a linter bans, counts for more than its few sightings.
// Among equals, the latest comes first.
func rankKey(f *Finding) string {
	const deliberate, most = 20, 99_999_999
	sessions := len(f.Sources) + 1
	if f.Miner == format.PersonMiner || f.Kind == format.AntiPattern || slices.Contains(f.Tags, format.InstructionTag) {
		sessions += deliberate
	}
	return fmt.Sprintf("%08d", most-min(most, int(math.Round(100*f.Confidence))*sessions)) + latestFirst(cmp.Or(string(f.Date), "0000-00-00"))
}

// latestFirst turns digits round, so that later dates sort first.
func latestFirst(date string) string {
	return strings.Map(func(r rune) rune { return '9' - r + '0' }, date)
}

// exactly returns the prefix of one shelf's terms.
func exactly(shelf string) string { return shelf + "\x00" }

// take returns at most limit findings whose terms start with prefix, in order.
// Those that wanted turns down are not read.
func (ix *Index) take(ctx context.Context, prefix string, limit int, wanted func(key string, id format.ID) bool) (found []*Finding, err error) {
	err = ix.read(ctx, func() error {
		byTerm := map[string]*Finding{}
		for _, reader := range ix.findingReaders() {
			if err := ix.takeFrom(reader, prefix, limit, wanted, byTerm); err != nil {
				return err
			}
		}
		found = nil
		for _, term := range slices.Sorted(maps.Keys(byTerm)) {
			if len(found) < limit && !ix.isSettled(byTerm[term]) {
				found = append(found, byTerm[term])
			}
		}
		return nil
	})
	return found, err
}

func (ix *Index) takeFrom(reader *engine.Reader, prefix string, limit int, wanted func(key string, id format.ID) bool, byTerm map[string]*Finding) error {
	taken := 0
	var readErr error
	err := reader.Terms(shelfField, prefix, prefix+"\xff", func(term string) bool {
		first, last := strings.IndexByte(term, 0), strings.LastIndexByte(term, 0)
		if taken < limit && byTerm[term] == nil && wanted(term[first+1:last], format.ID(term[last+1:])) {
			// The term of a deleted document stays in the dictionary, but matches nothing.
			readErr = each(reader, trusted(engine.Selection{shelfField: {term}}, ix.keptOnly), func(d *document) { byTerm[term], taken = d.Finding, taken+1 })
		}
		return readErr == nil && taken < limit
	})
	return cmp.Or(err, readErr)
}

// sound checks findings against the checkout and returns those that hold, each once.
func (ix *Index) sound(ctx context.Context, findings []*Finding) ([]*Finding, error) {
	err := annotate(ix.store, ix.checker(ctx), findings)
	seen := map[format.ID]bool{}
	return slices.DeleteFunc(findings, func(f *Finding) bool {
		again := seen[f.ID]
		seen[f.ID] = true
		return again || !f.Sound()
	}), err
}

func anyFinding(string, format.ID) bool { return true }

// About returns the sound findings that bear on any of the files or folders:
// those that name one or a folder above it, and those whose pattern or globs
// cover one. The best supported come first.
func (ix *Index) About(ctx context.Context, paths []string) ([]*Finding, error) {
	return ix.about(ctx, paths, math.MaxInt, anyFinding)
}

func (ix *Index) about(ctx context.Context, paths []string, limit int, wanted func(string, format.ID) bool) ([]*Finding, error) {
	if len(paths) == 0 {
		return nil, nil
	}
	found, err := ix.take(ctx, exactly(patternShelf), limit, func(key string, id format.ID) bool {
		globs := strings.Split(key, "\n")[1:]
		return slices.ContainsFunc(paths, func(p string) bool { return format.Covers(globs, p) }) && wanted(key, id)
	})
	if err != nil {
		return nil, err
	}
	var prefixes []string
	for _, p := range paths {
		p = path.Clean(p)
		prefixes = append(prefixes, pathShelf+strings.TrimPrefix(p+"/", "./"))
		for ; p != "." && p != "/"; p = path.Dir(p) {
			prefixes = append(prefixes, exactly(pathShelf+p))
		}
	}
	for _, prefix := range slices.Compact(slices.Sorted(slices.Values(prefixes))) {
		more, err := ix.take(ctx, prefix, limit, wanted)
		if err != nil {
			return nil, err
		}
		found = append(found, more...)
	}
	slices.SortFunc(found, byRank)
	return ix.sound(ctx, found[:min(len(found), limit)])
}

func byRank(a, b *Finding) int {
	return cmp.Or(cmp.Compare(rankKey(a), rankKey(b)), cmp.Compare(a.ID, b.ID))
}
