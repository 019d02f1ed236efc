package gitstore

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
)

// Buried returns the rejected findings whose text is still in the ref's log, as
// they last stood, latest first.
func (c *Catalog) Buried(ctx context.Context) (findings []*format.Finding, err error) {
	commits, err := c.deletions(ctx)
	listed := map[format.ID]bool{}
	for _, commit := range commits {
		for _, change := range commit.changes {
			if !isFinding(change.path) || !isRecord(change.path) || !change.from.regular() {
				continue
			}
			data, err := c.read(file{entry: change.from, path: change.path})
			if err != nil && !errors.Is(err, errIncomplete) && !errors.Is(err, format.ErrTooLarge) {
				return nil, err
			}
			if f, err := format.DecodeFinding(change.path, data); err == nil && c.Rejected(f.ID) && !listed[f.ID] {
				listed[f.ID] = true
				findings = append(findings, f)
			}
		}
	}
	return findings, err
}

// Trashed returns the rejected findings that were forgotten on this machine,
// whose text may be in no commit.
func (c *Catalog) Trashed() (findings []*format.Finding) {
	items := openTrash(c.store).Items
	for _, id := range slices.Sorted(maps.Keys(items)) {
		for path, data := range items[id].Files {
			if f, err := format.DecodeFinding(path, data); err == nil && isFinding(path) && c.Rejected(id) {
				findings = append(findings, f)
			}
		}
	}
	return findings
}
