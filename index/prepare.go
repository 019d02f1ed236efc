package index

import (
	"context"
	"math"
	"path/filepath"
	"strings"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/checkout"
	"github.com/git-knowledge/git-knowledge/internal/local"
)

// Prepare checks against the checkout the leading findings, and all whose files
// are not on disk, so that hooks find git's answers ready.
func (ix *Index) Prepare(ctx context.Context) error {
	const mostEach = 200
	findings, err := ix.astray(ctx)
	if err != nil {
		return err
	}
	for _, h := range briefingHeadings {
		more, err := ix.take(ctx, exactly(h.shelf), mostEach, anyFinding)
		if err != nil {
			return err
		}
		findings = append(findings, more...)
	}
	var stored []*format.Finding
	for _, f := range findings {
		stored = append(stored, &f.Finding)
	}
	if !ix.Empty() {
		checkout.Survey(ctx, ix.store.Repo(), stored)
	}
	return nil
}

// Unprepared reports whether an answer so far would have been quicker after [Index.Prepare].
func (ix *Index) Unprepared() bool { return ix.checkout != nil && ix.checkout.Unprepared() }

// astray returns the findings about a path that is not on disk. It reads no others.
func (ix *Index) astray(ctx context.Context) ([]*Finding, error) {
	wanted := map[format.ID]bool{}
	err := ix.read(ctx, func() error {
		last, onDisk := "", false
		for _, reader := range ix.findingReaders() {
			err := reader.Terms(shelfField, pathShelf, pathShelf+"\xff", func(term string) bool {
				if p := term[len(pathShelf):strings.IndexByte(term, 0)]; p != last {
					last, onDisk = p, local.Exists(filepath.Join(ix.store.Repo().Top, p))
				}
				if !onDisk {
					wanted[format.ID(term[strings.LastIndexByte(term, 0)+1:])] = true
				}
				return true
			})
			if err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil || len(wanted) == 0 {
		return nil, err
	}
	return ix.take(ctx, pathShelf, math.MaxInt, func(_ string, id format.ID) bool { return wanted[id] })
}
