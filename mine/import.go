package mine

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// Imported is what became of one finding given to [Import].
type Imported struct {
	Finding  *format.Finding // as stored, with the id under which it is known; nil if Err is set
	New      bool
	Rejected bool  // it was forgotten earlier, and stays so
	Err      error // why it cannot be stored
}

// Import stores findings from elsewhere in one commit, redacted as by [Add], and
// reports on each in order. Those that are known, rejected or invalid are left
// out. With dryRun, nothing is stored.
func Import(ctx context.Context, store *gitstore.Store, findings []format.Finding, dryRun bool) ([]Imported, error) {
	results := make([]Imported, len(findings))
	for i, f := range findings {
		results[i].Finding, results[i].Err = importable(f)
	}
	if dryRun {
		catalog, err := store.Catalog(ctx)
		if err != nil {
			return nil, err
		}
		return sift(catalog, results)
	}
	var sifted []Imported
	err := store.Update(ctx, func(change *gitstore.Change) (err error) {
		sifted, err = sift(change.Catalog, results)
		if err != nil {
			return err
		}
		const mostListed = 8
		var listed string
		fresh := slices.DeleteFunc(slices.Clone(sifted), func(r Imported) bool { return !r.New })
		for i, r := range fresh {
			if err := change.AddFinding(r.Finding); err != nil {
				return err
			}
			if i < mostListed {
				listed += quoteLine(r.Finding)
			}
		}
		change.Message = "Imported " + text.Count(len(fresh), "finding") + "\n" + listed
		return nil
	})
	return sifted, err
}

// importable returns a finding as a reader of the ref would see it.
func importable(f format.Finding) (*format.Finding, error) {
	f.Date = cmp.Or(f.Date, format.DateOf(time.Now()))
	f, err := cleaned(f)
	if err != nil {
		return nil, err
	}
	if f.Key != "" {
		f.ID = f.ClaimID()
	}
	for _, p := range append([]string{cmp.Or(f.Dir, ".")}, f.Paths...) {
		if !filepath.IsLocal(p) || strings.HasPrefix(p, "~/") {
			return nil, fmt.Errorf("path %q is not inside the repository", p)
		}
	}
	path, data, err := f.Encode()
	if err != nil {
		return nil, err
	}
	return format.DecodeFinding(path, data)
}

// sift tells the new findings from those that the catalog, or an earlier one of them, has.
func sift(catalog *gitstore.Catalog, given []Imported) ([]Imported, error) {
	results := slices.Clone(given)
	ids := map[format.ID]bool{}
	wordings := map[format.Sketch]format.ID{}
	for i := range results {
		r := &results[i]
		if r.Err != nil {
			r.Finding = nil
			continue
		}
		f := *r.Finding
		r.Finding = &f
		seen := func(id format.ID) bool { return ids[id] || catalog.Has(id) || catalog.Rejected(id) }
		wording := format.NewSketch(f.Content)
		if !seen(f.ID) {
			alike, err := catalog.Identify(f.Content)
			if err != nil {
				return nil, err
			}
			if earlier, ok := wordings[wording]; ok && wording.Resembles(wording) {
				alike = earlier
			}
			if seen(alike) {
				f.ID = alike
			}
		}
		r.New = !seen(f.ID)
		r.Rejected = catalog.Rejected(f.ID)
		if r.New {
			ids[f.ID] = true
			wordings[wording] = f.ID
		}
	}
	return results, nil
}
