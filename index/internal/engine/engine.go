// Package engine is all that touches bluge. It takes ids, terms and bytes, and
// knows nothing of findings or sessions.
//
// A [Folder] keeps an index on disk and [InMemory] builds one for a single use.
// Both fill it through a [Writer] and return a [Reader].
package engine

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"runtime/debug"
	"time"

	blugeindex "github.com/blugelabs/bluge/index"

	"github.com/git-knowledge/git-knowledge/internal/local"
)

// Folder is an index on disk. With each write its owner stores a Mark, which
// says how far the index has got. Readers take no lock; writers must hold one.
type Folder[Mark any] struct {
	Dir     local.Dir
	Version uint32 // of the documents and the mark; an index of another is not opened
}

// Open returns the index as it was last written, or nil if it is missing, outdated or damaged.
func (f Folder[Mark]) Open() (*Reader, Mark) {
	var none Mark
	m, ok := f.load(false)
	if !ok {
		return nil, none
	}
	r, err := m.Files.open(f.Dir)
	if err != nil {
		return nil, none
	}
	return r, m.Mark
}

// Update changes the index, which was at since, and leaves it at the mark that
// change returns. If it fails, the index is as it was, and [Folder.Rebuild] is the remedy.
func (f Folder[Mark]) Update(change func(w *Writer, since Mark) (Mark, error)) (*Reader, Mark, error) {
	m, ok := f.load(true)
	if !ok {
		return nil, m.Mark, errors.New("there is no sound index to update")
	}
	m.Files.prune(f.Dir, nil)
	return f.write(m.Files, mostSegments, func(w *Writer) (Mark, error) { return change(w, m.Mark) })
}

// Rebuild replaces the index with what fill writes.
func (f Folder[Mark]) Rebuild(fill func(*Writer) (Mark, error)) (r *Reader, mark Mark, err error) {
	fresh := files{Folder: rand.Text(), Checked: time.Now()}
	if err := fresh.make(f.Dir); err != nil {
		return nil, mark, err
	}
	r, mark, err = f.write(fresh, freshSegments, fill)
	if err != nil {
		_ = os.RemoveAll(fresh.path(f.Dir)) // the disk may be full
	}
	return r, mark, err
}

// write changes the index in set, leaves at most so many segments, and opens it.
func (f Folder[Mark]) write(set files, segments int, change func(*Writer) (Mark, error)) (r *Reader, mark Mark, err error) {
	spared := set.Seals
	err = Guard(func() error {
		w, err := openWriter(blugeindex.DefaultConfig(set.path(f.Dir)))
		if err != nil {
			return err
		}
		err = w.apply(func(w *Writer) (err error) {
			mark, err = change(w)
			return err
		})
		if err == nil {
			err = w.compact(segments)
		}
		if err := errors.Join(err, w.bluge.Close()); err != nil {
			return err
		}
		r, err = set.advance(f.Dir)
		return err
	})
	if err == nil {
		err = f.Dir.Save(manifestFile, f.Version, manifest[Mark]{set, mark})
	}
	if err != nil {
		r.Close()
		return nil, mark, fmt.Errorf("write the index: %w", err)
	}
	set.prune(f.Dir, spared)
	return r, mark, nil
}

// InMemory returns an index of what fill writes.
func InMemory(fill func(*Writer) error) (*Reader, error) {
	w, err := openWriter(blugeindex.InMemoryOnlyConfig())
	if err != nil {
		return nil, err
	}
	defer func() { _ = w.bluge.Close() }() // it has nothing to save
	if err := w.apply(fill); err != nil {
		return nil, err
	}
	snapshot, err := w.bluge.Reader()
	if err != nil {
		return nil, err
	}
	r := newReader(snapshot)
	r.averageLength, err = r.measure()
	return r, err
}

// Guard turns a panic, which bluge raises on damaged files, into an error.
// Every use of a [Reader] belongs inside it.
func Guard(use func() error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true)) // a mapped file may be cut short under us
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the index is damaged: %v", cause)
		}
	}()
	return use()
}

// bluge logs to standard error what it also returns, as when a reader opens
// files that a writer has just replaced.
func init() { log.SetOutput(io.Discard) }
