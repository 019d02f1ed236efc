// Package check tests a change against what is known. [Staged] and [Range] read
// the change from git, and [Run] returns the remarks on it.
package check

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/index"
	"github.com/git-knowledge/git-knowledge/internal/redact"
	"github.com/git-knowledge/git-knowledge/internal/tally"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// Type is a sort of remark. Only a Match is a fault.
type Type string

// The types.
const (
	Match     Type = "match"     // an added line fits a finding's pattern
	Withheld  Type = "withheld"  // it fits the pattern of a finding that is stale, contradicted or weak
	Unread    Type = "unread"    // a pattern applies to a file whose lines cannot be read
	Mention   Type = "mention"   // an added line has a name that a finding's words forbid
	Companion Type = "companion" // a file that usually changes with this one did not
	Note      Type = "note"      // a finding is about this file
)

// Remark is what one finding has to say of one place in a change.
type Remark struct {
	Type      Type         `json:"type"`
	File      string       `json:"file"`
	Line      int          `json:"line"` // for a remark on a whole file, its first added line
	ID        format.ID    `json:"id"`
	Kind      format.Kind  `json:"kind"`
	Trust     format.Trust `json:"trust"`
	Message   string       `json:"message"`
	Source    string       `json:"source,omitempty"`    // the line, redacted
	Companion string       `json:"companion,omitempty"` // the file left unchanged
}

// Run returns the remarks on a change, in order of file and line. The tally is
// asked for only if a companion is missing. It takes the moved lines out of files.
func Run(ctx context.Context, ix *index.Index, files []File, sessions func() (*tally.Tally, error)) ([]Remark, error) {
	remarks := []Remark{}
	if len(files) == 0 {
		return remarks, nil
	}
	var paths []string
	for _, file := range files {
		paths = append(paths, file.Path)
	}
	about, err := ix.About(ctx, paths)
	if err != nil {
		return nil, err
	}
	laidDown, err := ix.List(ctx, index.Filter{Kinds: []format.Kind{format.Convention, format.AntiPattern}})
	if err != nil {
		return nil, err
	}
	dropMovedLines(files)
	patterns := index.Patterns(about)
	remarks = append(remarks, slices.Concat(onLines(Match, patterns, files), onLines(Withheld, index.Withheld(laidDown), files),
		onLines(Mention, index.Mentions(laidDown), files), unread(patterns, files))...)
	remarked := map[format.ID]bool{}
	for _, r := range remarks {
		remarked[r.ID] = true
	}
	for _, f := range about {
		var more []Remark
		switch {
		case slices.Contains(f.Tags, "co-change") && len(f.Paths) == 2:
			more, err = companion(f, files, sessions)
		case !remarked[f.ID]:
			more = note(f, files)
		}
		if err != nil {
			return nil, err
		}
		remarks = append(remarks, more...)
	}
	slices.SortFunc(remarks, func(a, b Remark) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.ID, b.ID))
	})
	return remarks, nil
}

func onLines(t Type, patterns []index.Pattern, files []File) (remarks []Remark) {
	const shown = 200
	for _, p := range patterns {
		for _, file := range files {
			aboutOthers := t == Mention && len(p.Paths) > 0 && !names(p.Finding, file.Path)
			if aboutOthers || !p.Covers(file.Path) {
				continue
			}
			for _, line := range file.Added {
				if p.Breaks(line) {
					r := remarkOn(file, t, p.Finding)
					r.Line = line.Number
					r.Source = text.Clip(redact.String(redact.Start(strings.TrimSpace(line.Text), shown)), shown)
					remarks = append(remarks, r)
				}
			}
		}
	}
	return remarks
}

// unread names each file that a pattern could not be tried on. A pattern for all files is not meant for binary ones.
func unread(patterns []index.Pattern, files []File) (remarks []Remark) {
	for _, file := range files {
		applies := func(p index.Pattern) bool {
			return p.Covers(file.Path) && (len(p.Globs) > 0 || !errors.Is(file.Unread, errBinary))
		}
		if i := slices.IndexFunc(patterns, applies); i >= 0 && file.Unread != nil {
			r := remarkOn(file, Unread, patterns[i].Finding)
			r.Message = "Not checked, as " + file.Unread.Error() + "."
			remarks = append(remarks, r)
		}
	}
	return remarks
}

func remarkOn(file File, t Type, f *index.Finding) Remark {
	r := Remark{Type: t, File: file.Path, Line: 1, ID: f.ID, Kind: f.Kind, Trust: f.Trust, Message: f.Advice()}
	if t == Withheld {
		r.Message += " (not enforced, as the finding is stale, contradicted or weak)"
	}
	if len(file.Added) > 0 {
		r.Line = file.Added[0].Number
	}
	return r
}

// names reports whether a finding names a file, or a folder above it.
func names(f *index.Finding, file string) bool {
	return slices.ContainsFunc(f.Paths, func(p string) bool { return strings.HasPrefix(file+"/", path.Clean(p)+"/") })
}

// note gives a finding once, at the first file that it is about.
func note(f *index.Finding, files []File) []Remark {
	for _, file := range files {
		covered := f.Match == "" && len(f.Globs) > 0 && format.Covers(f.Globs, file.Path)
		if !file.Deleted && (covered || names(f, file.Path)) {
			return []Remark{remarkOn(file, Note, f)}
		}
	}
	return nil
}

// companion goes one way at a time: a schema may never change without its
// loader, while the loader often changes alone.
func companion(pair *index.Finding, files []File, sessions func() (*tally.Tally, error)) ([]Remark, error) {
	const usually = 0.85 // at 0.6, one change in fifteen got a needless note
	find := func(p string) int {
		return slices.IndexFunc(files, func(file File) bool { return file.Path == cmp.Or(pair.Renamed[p], p) })
	}
	changed, other := pair.Paths[0], pair.Paths[1]
	if find(changed) < 0 {
		changed, other = other, changed
	}
	if find(changed) < 0 || find(other) >= 0 {
		return nil, nil
	}
	seen, err := sessions()
	if err != nil {
		return nil, err
	}
	both, all := seen.Edits(changed, other), seen.Edits(changed)
	if both > 0 && float64(both) < usually*float64(all) {
		return nil, nil
	}
	r := remarkOn(files[find(changed)], Companion, pair)
	r.Companion = cmp.Or(pair.Renamed[other], other)
	r.Message = text.Code(r.Companion) + " usually changes with this file, and is unchanged."
	if both > 0 {
		r.Message += fmt.Sprintf(" It changed in %d of the %d sessions that edited this one.", both, all)
	}
	return []Remark{r}, nil
}
