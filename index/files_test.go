package index

import (
	"encoding/hex"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	blugeindex "github.com/blugelabs/bluge/index"

	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/local"
)

// put writes documents as one short-lived process would, each in place of any with its id.
func put(t *testing.T, dir local.Dir, padding string, ids ...int) *Index {
	t.Helper()
	m, ok := loadManifest(dir, true)
	if !ok {
		m = manifest{Folder: "test"}
	}
	ix := new(Index)
	err := ix.write(dir, m, &gitstore.Catalog{}, mostSegments, func(w *writer) error {
		b := newBatcher(w, nil, nil)
		for _, id := range ids {
			b.batch.Delete(term{idField, fmt.Sprint(id)})
			f := new(Finding)
			f.Content, f.Miner = "plum plum pear", format.Miner(padding)
			if err := b.add(fmt.Sprint(id), &document{Finding: f}, nil, nil); err != nil {
				return err
			}
		}
		return b.flush()
	})
	if err != nil {
		t.Fatal(err)
	}
	ix.Close()
	return ix
}

func TestShortLivedWritersLeaveFewFiles(t *testing.T) {
	dir := local.Dir(t.TempDir())
	for n := range 40 {
		ix := put(t, dir, "", n+1, n+101, (n+1)/2)
		files, err := os.ReadDir(ix.manifest.path(dir))
		// The files of the write before stay, for its readers.
		if err != nil || len(ix.manifest.Files) > mostSegments+1 || len(files) > mostSegments+3 || ix.manifest.AverageLength != 3 {
			t.Fatalf("write %d left %d files (%v): %+v", n, len(files), err, ix.manifest)
		}
	}
	ix := new(Index)
	if !ix.load(dir, "") {
		t.Fatal("the index does not load")
	}
	defer ix.Close()
	if n, err := ix.reader.holders(term{textField, "plum"}); n != 81 || err != nil {
		t.Errorf("%d documents (%v), want 81", n, err)
	}
}

func TestDamageToALargeFileShows(t *testing.T) {
	dir := local.Dir(t.TempDir())
	incompressible := make([]byte, alwaysRead)
	_, _ = rand.NewChaCha8([32]byte{}).Read(incompressible) // it never fails
	m := put(t, dir, hex.EncodeToString(incompressible), 1).manifest
	names := slices.Sorted(maps.Keys(m.Files))
	path := filepath.Join(m.path(dir), names[slices.IndexFunc(names, func(name string) bool { return filepath.Ext(name) == blugeindex.ItemKindSegment })])
	info, statErr := os.Stat(path)
	data, err := os.ReadFile(path)
	if err != nil || statErr != nil || len(data) <= alwaysRead {
		t.Fatalf("%d bytes: %v, %v", len(data), err, statErr)
	}
	for _, sound := range []bool{true, false} {
		if !sound {
			data[len(data)/2]++
		}
		if err := os.WriteFile(path, data, info.Mode()); err != nil {
			t.Fatal(err)
		}
		if _, ok := loadManifest(dir, false); ok != sound {
			t.Errorf("rewritten with the same bytes: %v, but loads: %v", sound, ok)
		}
	}
}
