package engine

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

	"github.com/git-knowledge/git-knowledge/internal/local"
)

// put writes documents as one short-lived process would, each in place of any with its id.
func put(t *testing.T, folder Folder[int], stored string, ids ...int) files {
	t.Helper()
	fill := func(w *Writer) (int, error) {
		for _, id := range ids {
			w.Delete(fmt.Sprint(id))
			if err := w.Add(Document{ID: fmt.Sprint(id), Text: []string{"plum", "plum", "pear"}, Stored: []byte(stored)}); err != nil {
				return 0, err
			}
		}
		return ids[0], nil
	}
	r, _, err := folder.Update(func(w *Writer, _ int) (int, error) { return fill(w) })
	if err != nil {
		r, _, err = folder.Rebuild(fill)
	}
	if err != nil {
		t.Fatal(err)
	}
	r.Close()
	m, _ := folder.load(false)
	return m.Files
}

func TestShortLivedWritersLeaveFewFiles(t *testing.T) {
	dir := local.Dir(t.TempDir())
	folder := Folder[int]{Dir: dir}
	for n := range 40 {
		m := put(t, folder, "x", n+1, n+101, (n+1)/2)
		files, err := os.ReadDir(m.path(dir))
		// The files of the write before stay, for its readers.
		if err != nil || len(m.Seals) > mostSegments+1 || len(files) > mostSegments+3 || m.AverageLength != 3 {
			t.Fatalf("write %d left %d files (%v): %+v", n, len(files), err, m)
		}
	}
	r, mark := folder.Open()
	if r == nil || mark != 40 {
		t.Fatalf("the index opens as %v, at %d", r, mark)
	}
	defer r.Close()
	if n, err := r.Holders("plum"); n != 81 || err != nil {
		t.Errorf("%d documents (%v), want 81", n, err)
	}
}

func TestDamageToALargeFileShows(t *testing.T) {
	dir := local.Dir(t.TempDir())
	folder := Folder[int]{Dir: dir}
	incompressible := make([]byte, alwaysRead)
	_, _ = rand.NewChaCha8([32]byte{}).Read(incompressible) // it never fails
	m := put(t, folder, hex.EncodeToString(incompressible), 1)
	names := slices.Sorted(maps.Keys(m.Seals))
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
		if _, ok := folder.load(false); ok != sound {
			t.Errorf("rewritten with the same bytes: %v, but loads: %v", sound, ok)
		}
	}
}
