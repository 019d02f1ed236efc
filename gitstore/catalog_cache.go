package gitstore

import (
	"encoding/binary"
	"time"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/local"
)

// Every write loads and saves the whole catalog, so its cache has an encoding
// of its own, which is several times faster than gob. Raise catalogVersion
// when that or the meaning of a summary changes.
const catalogFile, catalogVersion = "catalog", 10

// loadCatalog returns the catalog that was last saved, or an empty one.
func (s *Store) loadCatalog() *Catalog {
	c := s.emptyCatalog()
	if data, ok := local.Of(s.repo).LoadBytes(catalogFile, catalogVersion); ok {
		c.code(&codec{reading: true, in: string(data)})
	}
	return c
}

func (c *Catalog) save() {
	const usualSize = 300 // of what is kept for one id
	w := &codec{out: make([]byte, 0, usualSize*len(c.markers))}
	c.code(w)
	_ = local.Of(c.store.repo).SaveBytes(catalogFile, catalogVersion, w.out) // where .git is read-only, go without
}

func (c *Catalog) code(w *codec) {
	codeText(w, &c.Tip)
	for _, group := range []*map[format.ID][]file{&c.findings, &c.sessions} {
		codeMap(w, group, func(w *codec, files *[]file) { codeList(w, files, codeFile) })
	}
	codeMap(w, &c.markers, codeHash)
	codeMap(w, &c.strays, codeText)
	codeMap(w, &c.problems, codeText)
	codeMap(w, &c.deleted, codeBool)
}

func codeFile(w *codec, f *file) {
	codeText(w, &f.path)
	codeHash(w, &f.blob)
	codeNumber(w, &f.mode)
	codeText(w, &f.ID)
	codeText(w, &f.Key)
	codeBool(w, &f.Edited)
	codeText(w, &f.Wording)
	codeList(w, &f.Supersedes, codeText)
	codeList(w, &f.Contradicts, codeText)
	codeText(w, &f.Error)
	isSession := f.Session != nil
	if codeBool(w, &isSession); isSession {
		if w.reading {
			f.Session = new(format.Session)
		}
		codeSession(w, f.Session)
	}
}

func codeSession(w *codec, s *format.Session) {
	for _, text := range []*string{&s.Name, &s.Root, &s.Agent, &s.Model, &s.Branch, &s.Outcome, &s.ModelRead} {
		codeText(w, text)
	}
	codeTime(w, &s.Started)
	codeTime(w, &s.Ended)
	codeList(w, &s.Files, codeText)
	codeList(w, &s.Commits, codeText)
	codeList(w, &s.Observed, func(w *codec, o *format.Observation) {
		codeText(w, &o.ID)
		codeText(w, &o.At)
		codeBool(w, &o.Failed)
	})
}

// A codec reads or writes, so that one function states the layout for both.
// What it reads has passed a checksum. Strings share its memory.
type codec struct {
	reading bool
	in      string
	out     []byte
}

func (w *codec) take(size int) (taken string) {
	taken, w.in = w.in[:size], w.in[size:]
	return taken
}

func codeNumber[T int | int64 | filemode.FileMode](w *codec, n *T) {
	if !w.reading {
		w.out = binary.AppendUvarint(w.out, uint64(*n))
		return
	}
	value, size := uint64(w.in[0]), 1
	if value >= 0x80 {
		value, size = binary.Uvarint([]byte(w.in[:min(len(w.in), binary.MaxVarintLen64)]))
	}
	*n, w.in = T(value), w.in[size:]
}

func codeText[T ~string](w *codec, text *T) {
	size := len(*text)
	if codeNumber(w, &size); w.reading {
		*text = T(w.take(size))
	} else {
		w.out = append(w.out, *text...)
	}
}

func codeBool(w *codec, b *bool) {
	switch {
	case w.reading:
		*b = w.take(1) == "y"
	case *b:
		w.out = append(w.out, 'y')
	default:
		w.out = append(w.out, 'n')
	}
}

func codeHash(w *codec, hash *plumbing.Hash) {
	if w.reading {
		copy(hash[:], w.take(len(hash)))
	} else {
		w.out = append(w.out, hash[:]...)
	}
}

func codeTime(w *codec, t *time.Time) {
	seconds, nanoseconds := t.Unix(), t.Nanosecond()
	codeNumber(w, &seconds)
	if codeNumber(w, &nanoseconds); w.reading {
		*t = time.Unix(seconds, int64(nanoseconds)).UTC()
	}
}

func codeList[T any](w *codec, list *[]T, item func(*codec, *T)) {
	size := len(*list)
	if codeNumber(w, &size); w.reading && size > 0 {
		*list = make([]T, size)
	}
	for i := range size {
		item(w, &(*list)[i])
	}
}

func codeMap[K ~string, V any](w *codec, m *map[K]V, code func(*codec, *V)) {
	size := len(*m)
	var key K
	var value, zero V
	if codeNumber(w, &size); !w.reading {
		for key, value = range *m {
			codeText(w, &key)
			code(w, &value)
		}
		return
	}
	*m = make(map[K]V, size)
	for range size {
		codeText(w, &key)
		code(w, &value)
		(*m)[key], value = value, zero
	}
}
