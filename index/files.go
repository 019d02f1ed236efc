package index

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

	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/internal/local"
)

// manifest says which files make up the index, and what they hold. It is
// written last, so a change that is under way or was cut short does not show.
type manifest struct {
	Folder   string
	Snapshot uint64
	Files    map[string]seal
	Checked  time.Time // when every file was last read in full

	Tip           string
	AverageLength float64
	Problems      []gitstore.Problem
}

// Raise manifestVersion when the analyzer or the documents change.
const manifestFile, manifestVersion = "index.manifest", 11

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
	if err != nil || trust && stamp == old.Stamp && stamp.Size > alwaysRead {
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

// loadManifest reports false unless there is a manifest and the files match it.
func loadManifest(dir local.Dir, toWrite bool) (manifest, bool) {
	m, ok := local.Load[manifest](dir, manifestFile, manifestVersion)
	trust := !toWrite || time.Since(m.Checked).Abs() < readAllEvery
	for name, old := range m.Files {
		now, err := reseal(filepath.Join(m.path(dir), name), old, trust)
		if m.Files[name] = now; err != nil || now.Sum != old.Sum {
			return m, false
		}
	}
	if !trust {
		m.Checked = time.Now()
	}
	return m, ok
}

func (m *manifest) path(dir local.Dir) string { return filepath.Join(dir.Path("index"), m.Folder) }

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

func (m *manifest) open(dir local.Dir) (r *reader, err error) {
	err = guarded(func() error {
		snapshot, err := blugeindex.OpenReader(blugeindex.DefaultConfigWithDirectory(func() blugeindex.Directory {
			return pinned{blugeindex.NewFileSystemDirectory(m.path(dir)), m.Snapshot}
		}))
		if err == nil {
			r = newReader(snapshot)
		}
		return err
	})
	return r, err
}

// advance moves the manifest to the latest snapshot in its folder, and opens that.
func (m *manifest) advance(dir local.Dir) (*reader, error) {
	snapshots, err := blugeindex.NewFileSystemDirectory(m.path(dir)).List(blugeindex.ItemKindSnapshot)
	if err != nil || len(snapshots) == 0 {
		return nil, errors.Join(errors.New("find the snapshot"), err)
	}
	m.Snapshot = slices.Max(snapshots)
	r, err := m.open(dir)
	if err != nil {
		return nil, err
	}
	names := []string{fileName(m.Snapshot, blugeindex.ItemKindSnapshot)}
	for _, s := range r.Segments() {
		names = append(names, fileName(s.ID(), blugeindex.ItemKindSegment))
	}
	if err = m.seal(dir, names); err == nil {
		m.AverageLength, err = r.averageLength()
	}
	if err != nil {
		return nil, errors.Join(err, r.Close())
	}
	return r, nil
}

func fileName(id uint64, kind string) string { return fmt.Sprintf("%012x%s", id, kind) }

// seal makes the named files those of the index.
func (m *manifest) seal(dir local.Dir, names []string) error {
	folder, err := os.Stat(m.path(dir))
	if err != nil {
		return err
	}
	files := map[string]seal{}
	for _, name := range names {
		known, ok := m.Files[name]
		if path := filepath.Join(m.path(dir), name); !ok {
			// bluge keeps files to their owner, which would leave a sandboxed agent to index afresh for each search.
			_ = os.Chmod(path, folder.Mode().Perm()&0o666) // not every file system has modes
			// Dated back, so that a change shows even within the same tick of the file system's clock.
			_ = os.Chtimes(path, time.Time{}, time.Now().Add(-time.Minute))
			if known, err = reseal(path, seal{}, false); err != nil {
				return err
			}
		}
		files[name] = known
	}
	m.Files = files
	return nil
}

// prune removes the files that are in neither the manifest nor spared. Readers
// keep those that they have open, and what cannot be removed now will be later.
func (m *manifest) prune(dir local.Dir, spared map[string]seal) {
	folders, _ := os.ReadDir(dir.Path("index"))
	for _, folder := range folders {
		if folder.Name() != m.Folder {
			_ = os.RemoveAll(filepath.Join(dir.Path("index"), folder.Name()))
		}
	}
	files, _ := os.ReadDir(m.path(dir))
	for _, file := range files {
		_, live := m.Files[file.Name()]
		if _, recent := spared[file.Name()]; !live && !recent {
			_ = os.Remove(filepath.Join(m.path(dir), file.Name()))
		}
	}
}
