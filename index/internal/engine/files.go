package engine

import (
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	blugeindex "github.com/blugelabs/bluge/index"

	"github.com/git-knowledge/git-knowledge/internal/local"
)

// manifest says which files make up the index, and what they hold. It is
// written last, so a change that is under way or was cut short does not show.
type manifest[Mark any] struct {
	Files files
	Mark  Mark
}

const manifestFile = "index.manifest"

// files are those of one snapshot.
type files struct {
	Folder        string
	Snapshot      uint64
	Seals         map[string]seal // by name
	Checked       time.Time       // when every file was last read in full
	AverageLength float64
}

// A seal shows whether a file is as it was written. bluge reads no checksums,
// and answers wrongly from damaged files.
type seal struct {
	Stamp local.Stamp
	Sum   uint32
}

// A file is read in full if it is no larger than alwaysRead, or if its stamp
// has changed. A writer reads all once in a while, for damage below the file system.
const alwaysRead, readAllEvery = 1 << 20, 24 * time.Hour

// reseal returns the seal that a file has now.
func reseal(path string, old seal, trust bool) (seal, error) {
	stamp, err := local.StampOf(path)
	untouched := trust && stamp == old.Stamp && stamp.Size > alwaysRead
	if err != nil || untouched {
		return old, err
	}
	file, err := os.Open(path)
	if err != nil {
		return old, err
	}
	sum := crc32.NewIEEE()
	_, err = io.Copy(sum, file)
	return seal{stamp, sum.Sum32()}, errors.Join(err, file.Close())
}

// load reports false unless there is a manifest and the files match it.
func (f Folder[Mark]) load(toWrite bool) (manifest[Mark], bool) {
	m, ok := local.Load[manifest[Mark]](f.Dir, manifestFile, f.Version)
	return m, ok && m.Files.verify(f.Dir, toWrite)
}

func (f *files) verify(dir local.Dir, toWrite bool) bool {
	trust := !toWrite || time.Since(f.Checked).Abs() < readAllEvery
	for name, old := range f.Seals {
		now, err := reseal(filepath.Join(f.path(dir), name), old, trust)
		if err != nil || now.Sum != old.Sum {
			return false
		}
		f.Seals[name] = now
	}
	if !trust {
		f.Checked = time.Now()
	}
	return true
}

func (f *files) path(dir local.Dir) string { return filepath.Join(dir.Path("index"), f.Folder) }

func (f *files) make(dir local.Dir) error { return dir.Make("index", filepath.Join("index", f.Folder)) }

// pinned is a folder in which bluge sees only one snapshot.
type pinned struct {
	blugeindex.Directory
	snapshot uint64
}

func (p pinned) List(kind string) ([]uint64, error) {
	if kind == blugeindex.ItemKindSnapshot {
		return []uint64{p.snapshot}, nil
	}
	return p.Directory.List(kind)
}

func (f *files) open(dir local.Dir) (r *Reader, err error) {
	err = Guard(func() error {
		snapshot, err := blugeindex.OpenReader(blugeindex.DefaultConfigWithDirectory(func() blugeindex.Directory {
			return pinned{blugeindex.NewFileSystemDirectory(f.path(dir)), f.Snapshot}
		}))
		if err == nil {
			r = newReader(snapshot)
			r.averageLength = f.AverageLength
		}
		return err
	})
	return r, err
}

// advance moves to the latest snapshot in its folder, and opens that.
func (f *files) advance(dir local.Dir) (*Reader, error) {
	snapshots, err := blugeindex.NewFileSystemDirectory(f.path(dir)).List(blugeindex.ItemKindSnapshot)
	if err != nil || len(snapshots) == 0 {
		return nil, errors.Join(errors.New("find the snapshot"), err)
	}
	f.Snapshot = slices.Max(snapshots)
	r, err := f.open(dir)
	if err != nil {
		return nil, err
	}
	names := []string{fileName(f.Snapshot, blugeindex.ItemKindSnapshot)}
	for _, s := range r.snapshot.Segments() {
		names = append(names, fileName(s.ID(), blugeindex.ItemKindSegment))
	}
	err = f.seal(dir, names)
	if err == nil {
		f.AverageLength, err = r.measure()
	}
	if err != nil {
		r.Close()
		return nil, err
	}
	r.averageLength = f.AverageLength
	return r, nil
}

func fileName(id uint64, kind string) string { return fmt.Sprintf("%012x%s", id, kind) }

// seal makes the named files those of the index.
func (f *files) seal(dir local.Dir, names []string) error {
	seals := map[string]seal{}
	for _, name := range names {
		known, ok := f.Seals[name]
		if path := filepath.Join(f.path(dir), name); !ok {
			dir.SetMode(path) // bluge keeps files to their owner
			// Dated back, so that a change shows even within the same tick of the file system's clock.
			_ = os.Chtimes(path, time.Time{}, time.Now().Add(-time.Minute))
			var err error
			if known, err = reseal(path, seal{}, false); err != nil {
				return err
			}
		}
		seals[name] = known
	}
	f.Seals = seals
	return nil
}

// prune removes the files that are in neither this snapshot nor spared. Readers
// keep those that they have open, and what cannot be removed now will be later.
func (f *files) prune(dir local.Dir, spared map[string]seal) {
	folders, _ := os.ReadDir(dir.Path("index"))
	for _, folder := range folders {
		if folder.Name() != f.Folder {
			_ = os.RemoveAll(filepath.Join(dir.Path("index"), folder.Name()))
		}
	}
	entries, _ := os.ReadDir(f.path(dir))
	for _, file := range entries {
		_, live := f.Seals[file.Name()]
		if _, recent := spared[file.Name()]; !live && !recent {
			_ = os.Remove(filepath.Join(f.path(dir), file.Name()))
		}
	}
}
