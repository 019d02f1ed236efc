// Package index keeps a local bluge index of a store, and searches it.
//
// [Open] brings the index up to date and returns it. The index is disposable:
// one that is missing, outdated or damaged is rebuilt, in memory if .git cannot
// be written.
package index

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"log"
	"maps"
	"os"
	"path/filepath"

	"github.com/blugelabs/bluge"
	blugeindex "github.com/blugelabs/bluge/index"

	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/internal/local"
)

// Index is a view of a store at one commit. It holds no lock.
type Index struct {
	store    *gitstore.Store // nil for an index of given findings
	reader   *bluge.Reader
	manifest manifest
	peeked   bool // it is not to be rebuilt
}

// manifest says what the files of the index hold. It is written last, so a
// change that was cut short, or made by anything else, shows as a mismatch.
type manifest struct {
	Folder   string
	Tip      string
	Files    map[string]uint32 // checksums: bluge reads none, and answers wrongly from damaged files
	Problems []gitstore.Problem
}

// Raise manifestVersion when the analyzer or the documents change.
const manifestFile, manifestVersion = "index.manifest", 4

// maxFiles is when to rebuild, as each short-lived bluge writer leaves dead files.
const maxFiles = 60

// Open returns the index of the store's current commit.
func Open(ctx context.Context, store *gitstore.Store) (*Index, error) {
	return open(ctx, store, false)
}

// Peek is like [Open], but never waits or writes: it returns the index as it
// was last written, or an empty one. If current is false, it lags the store.
func Peek(store *gitstore.Store) (ix *Index, current bool, err error) {
	tip, err := store.Tip()
	if err != nil {
		return nil, false, err
	}
	ix, dir := &Index{store: store, peeked: true}, local.Of(store.Repo())
	if tip == "" || !ix.load(dir) || ix.openReader(dir) != nil {
		return &Index{store: store, peeked: true}, tip == "" && !store.Behind(), nil
	}
	return ix, ix.manifest.Tip == tip && !store.Behind(), nil
}

// Rebuild is like [Open], but starts from nothing and fails if it cannot write.
func Rebuild(ctx context.Context, store *gitstore.Store) (*Index, error) {
	return open(ctx, store, true)
}

func open(ctx context.Context, store *gitstore.Store, rebuild bool) (*Index, error) {
	store.Refresh(ctx)
	tip, err := store.Tip()
	if err != nil {
		return nil, err
	}
	ix, dir := &Index{store: store}, local.Of(store.Repo())
	if tip == "" || !rebuild && ix.load(dir) && ix.manifest.Tip == tip && ix.openReader(dir) == nil {
		return ix, nil
	}
	unlock, writeErr := dir.Lock(ctx, "index")
	if writeErr == nil {
		defer unlock()
	}
	catalog, err := store.Catalog(ctx)
	if err != nil {
		return nil, err
	}
	if writeErr == nil {
		writeErr = ix.refresh(dir, catalog, rebuild)
	}
	if writeErr == nil || rebuild || ctx.Err() != nil {
		return ix, writeErr
	}
	ix.manifest = manifest{Tip: catalog.Tip, Problems: catalog.Problems}
	return ix, ix.inMemory(catalog)
}

// load reads the manifest and reports whether the files match it.
func (ix *Index) load(dir local.Dir) (ok bool) {
	if ix.manifest, ok = local.Load[manifest](dir, manifestFile, manifestVersion); !ok {
		return false
	}
	files, err := checksums(ix.path(dir))
	return err == nil && maps.Equal(files, ix.manifest.Files)
}

func (ix *Index) path(dir local.Dir) string {
	return filepath.Join(dir.Path("index"), ix.manifest.Folder)
}

func checksums(folder string) (map[string]uint32, error) {
	entries, err := os.ReadDir(folder)
	files := map[string]uint32{}
	for _, entry := range entries {
		file, err := os.Open(filepath.Join(folder, entry.Name()))
		if err != nil {
			return nil, err
		}
		sum := crc32.NewIEEE()
		_, err = io.Copy(sum, file)
		if err := errors.Join(err, file.Close()); err != nil {
			return nil, err
		}
		files[entry.Name()] = sum.Sum32()
	}
	return files, err
}

func configure(config bluge.Config) bluge.Config {
	config.DefaultSimilarity, config.Logger = newBM25(), log.New(io.Discard, "", 0)
	return config
}

func (ix *Index) openReader(dir local.Dir) error {
	return guarded(func() (err error) {
		ix.reader, err = bluge.OpenReader(configure(bluge.DefaultConfig(ix.path(dir))))
		return err
	})
}

// refresh updates the files by diff if it can, and else builds them afresh.
func (ix *Index) refresh(dir local.Dir, catalog *gitstore.Catalog, rebuild bool) error {
	if !rebuild && ix.load(dir) && len(ix.manifest.Files) < maxFiles {
		since := ix.manifest.Tip
		if since == catalog.Tip && ix.openReader(dir) == nil {
			return nil // another process did it while we waited
		}
		if since != catalog.Tip && ix.write(dir, catalog, func(w *bluge.Writer) error { return update(w, catalog, since) }) == nil {
			if guarded(func() error { return checkWear(ix.path(dir)) }) == nil {
				return nil
			}
			ix.Close()
		}
	}
	// Readers keep the old files that they have open.
	_ = os.RemoveAll(dir.Path("index"))
	ix.manifest.Folder = rand.Text()
	if err := os.MkdirAll(ix.path(dir), 0o777); err != nil {
		return err
	}
	return ix.write(dir, catalog, func(w *bluge.Writer) error { return fill(w, catalog) })
}

// checkWear fails if over a tenth of the documents are deleted or replaced.
// bluge still counts those in a word's rarity, so ranking would drift.
func checkWear(folder string) error {
	snapshot, err := blugeindex.OpenReader(blugeindex.DefaultConfig(folder))
	if err != nil {
		return err
	}
	defer func() { _ = snapshot.Close() }()
	live, err := snapshot.Count()
	if err != nil {
		return err
	}
	stats, err := snapshot.CollectionStats(textField)
	if err == nil && stats != nil && stats.TotalDocumentCount() > live+live/10 {
		return errors.New("the index is worn")
	}
	return err
}

func (ix *Index) write(dir local.Dir, catalog *gitstore.Catalog, change func(*bluge.Writer) error) error {
	err := guarded(func() error {
		writer, err := bluge.OpenWriter(configure(bluge.DefaultConfig(ix.path(dir))))
		if err != nil {
			return err
		}
		return errors.Join(change(writer), writer.Close())
	})
	if err == nil {
		err = share(ix.path(dir))
	}
	if err == nil {
		ix.manifest.Tip, ix.manifest.Problems = catalog.Tip, catalog.Problems
		ix.manifest.Files, err = checksums(ix.path(dir))
	}
	if err == nil {
		err = dir.Save(manifestFile, manifestVersion, ix.manifest)
	}
	if err != nil {
		return fmt.Errorf("write the index: %w", err)
	}
	return ix.openReader(dir)
}

// share lets those who can read a folder read its files. bluge keeps them to
// their owner, which would leave a sandboxed agent to index afresh for each search.
func share(folder string) error {
	info, err := os.Stat(folder)
	if err != nil {
		return err
	}
	entries, err := os.ReadDir(folder)
	for _, entry := range entries {
		_ = os.Chmod(filepath.Join(folder, entry.Name()), info.Mode().Perm()&0o666) // another user's file is shared already
	}
	return err
}

func (ix *Index) inMemory(from source) error {
	writer, err := bluge.OpenWriter(configure(bluge.InMemoryOnlyConfig()))
	if err != nil {
		return err
	}
	if err = fill(writer, from); err == nil {
		ix.reader, err = writer.Reader()
	}
	return errors.Join(err, writer.Close())
}

// guarded turns a panic, which bluge raises on damaged files, into an error.
func guarded(use func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the index is damaged: %v", cause)
		}
	}()
	return use()
}

// read runs use, and once more on a rebuilt index if it fails.
func (ix *Index) read(ctx context.Context, use func() error) error {
	if ix.reader == nil {
		return nil
	}
	err := guarded(use)
	if err == nil || ix.store == nil || ix.peeked || ctx.Err() != nil {
		return err
	}
	ix.Close()
	fresh, err := Rebuild(ctx, ix.store)
	if err != nil {
		catalog, err := ix.store.Catalog(ctx)
		if err != nil {
			return err
		}
		fresh = &Index{store: ix.store, manifest: manifest{Tip: catalog.Tip, Problems: catalog.Problems}}
		if err := fresh.inMemory(catalog); err != nil {
			return err
		}
	}
	*ix = *fresh
	return guarded(use)
}

// Problems lists the files on the ref that could not be read, and so are not indexed.
func (ix *Index) Problems() []gitstore.Problem { return ix.manifest.Problems }

// Empty reports whether the store holds nothing yet.
func (ix *Index) Empty() bool { return ix.reader == nil }

// Close releases the index's files.
func (ix *Index) Close() {
	if ix.reader != nil {
		_ = guarded(ix.reader.Close)
		ix.reader = nil
	}
}
