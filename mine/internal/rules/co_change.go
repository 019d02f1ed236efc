package rules

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/tally"
	"github.com/git-knowledge/git-knowledge/internal/text"
	"github.com/git-knowledge/git-knowledge/internal/toolchain"
	"github.com/git-knowledge/git-knowledge/mine/internal/episode"
)

// coChanges learns the files that are edited together. A session that edits
// many files pairs only those of one request, as a sweep pairs everything.
func coChanges(o *observer) {
	const mostFiles, mostPairs = 12, 150
	groups := [][]string{o.Edited(o.Events)}
	if len(groups[0]) > mostFiles {
		groups = nil
		for _, turn := range o.Turns() {
			groups = append(groups, o.Edited(turn.Events))
		}
	}
	start := len(o.found)
	for _, files := range groups {
		files = slices.DeleteFunc(files, changesWithEverything)
		for i := 0; len(files) <= mostFiles && i < len(files); i++ {
			for _, other := range files[i+1:] {
				if len(o.found) < start+mostPairs && !expected(files[i], other) && !expected(other, files[i]) {
					o.reportPair(files[i], other)
				}
			}
		}
	}
}

func (o *observer) reportPair(a, b string) {
	i := slices.IndexFunc(o.Steps, func(s *episode.Step) bool { return s.Edits() && s.Where == b })
	if i < 0 {
		return
	}
	edit := o.Steps[i]
	c := Candidate{Need: 3, Share: 0.035, Limit: 4, Finding: format.Finding{
		Key: format.TopicPair.Key(a, b), Kind: format.Pattern, Confidence: repeated, Paths: []string{a, b}, Tags: []string{"co-change"},
		Content: fmt.Sprintf("%s and %s usually change together.", text.Code(a), text.Code(b)),
	}}
	o.report(c, edit.Event, edit.Path)
}

func (c *Candidate) isPair() bool {
	return c.Key.Topic() == format.TopicPair && len(c.Paths) == 2
}

// changeTogether judges a pair by the sessions that edited both files, each,
// and any. Files that many sessions edit meet often by chance, and so do
// neighbours of one kind, unless they never change apart.
func (c *Candidate) changeTogether(seen *tally.Tally) bool {
	a, b := c.Paths[0], c.Paths[1]
	both, first, second := seen.Support(c.ID), seen.Edits(a), seen.Edits(b)
	neighbours := path.Dir(a) == path.Dir(b) && path.Ext(a) == path.Ext(b)
	least := 0.4
	if neighbours || both <= 3 {
		least = 0.5
	}
	return both >= max(first, second) ||
		float64(both) >= least*float64(max(first, second)) && 10*both >= 6*min(first, second) && 2*both*seen.Total() >= 3*first*second
}

// expected reports whether anyone would guess that the second file changes with the first.
func expected(file, source string) bool {
	return isTestOf(file, source) || isHeaderOf(file, source) ||
		path.Dir(file) == path.Dir(source) && path.Ext(file) == path.Ext(source) && text.ContainsAny(strings.ToLower(firstName(file)), "test", "spec", "types", "models")
}

func changesWithEverything(file string) bool {
	name := strings.ToUpper(strings.TrimSuffix(path.Base(file), path.Ext(file)))
	return slices.Contains([]string{"CHANGELOG", "CHANGES", "README", "AGENTS", "CLAUDE", "TODO"}, name) ||
		strings.HasSuffix(file, ".lock") || strings.HasSuffix(name, "-LOCK") || toolchain.IsLock(path.Base(file))
}

func isTestOf(test, source string) bool {
	return text.ContainsAny(strings.ToLower(path.Base(test)), "test", "spec") && strings.Contains(firstName(test), firstName(source))
}

// isHeaderOf finds the pairs that the language itself makes.
func isHeaderOf(header, source string) bool {
	return toolchain.IsHeader(path.Ext(header)) && firstName(header) == firstName(source)
}

// firstName returns a file's name up to its first dot.
func firstName(file string) string { return strings.SplitN(path.Base(file), ".", 2)[0] }
