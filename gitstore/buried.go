package gitstore

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/git"
)

// Buried returns the rejected findings whose text is still in the ref's log, as
// they last stood, latest first.
func (c *Catalog) Buried(ctx context.Context) (findings []*format.Finding, err error) {
	if c.Tip == "" {
		return nil, nil
	}
	out, err := c.store.repo.Run(ctx, "-c", "log.diffMerges=separate", "log", "-m", "-z", "--format=", "--raw", "--no-abbrev", "--no-renames",
		"--no-show-signature", "--diff-filter=D", c.Tip, "--", ":(top)"+format.FindingsDir)
	if err != nil {
		return nil, err
	}
	listed := map[format.ID]bool{}
	// Each deletion is ":mode mode blob zeros D", and then the path.
	for fields := git.SplitNUL(out); len(fields) >= 2; fields = fields[2:] {
		change, path := strings.Fields(fields[0]), fields[1]
		if len(change) < 3 || !isRecord(path) {
			continue
		}
		obj, err := c.store.objects.read(change[2], format.MaxFindingSize)
		if err != nil && !errors.Is(err, plumbing.ErrObjectNotFound) { // a partial clone may lack it
			return nil, err
		}
		if f, err := format.DecodeFinding(path, obj.data); err == nil && c.Rejected(f.ID) && !listed[f.ID] {
			listed[f.ID], findings = true, append(findings, f)
		}
	}
	return findings, nil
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
