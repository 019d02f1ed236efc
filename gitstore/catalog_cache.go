package gitstore

import (
	"cmp"
	"encoding/binary"
	"maps"
	"slices"
	"time"
	"unsafe"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/local"
)

// Every write loads the whole catalog, so its cache has an encoding of its own,
// which is several times faster than gob. It is saved whole only now and then;
// in between, a journal says what has changed. Raise catalogVersion when the
// encoding or the meaning of a summary changes.
const catalogFile, journalFile, catalogVersion = "catalog", "catalog.journal", 15

// A journal leads from the catalog that was saved whole to a later one.
type journal struct {
	since string // the tip of the former; "" if there is none
	files []file // in the order of their changes
}

func (s *Store) readCache(name string) *codec {
	data, ok := local.Of(s.repo).LoadBytes(name, catalogVersion)
	if !ok {
		return nil
	}
	return &codec{reading: true, in: unsafe.String(unsafe.SliceData(data), len(data))} // nothing else has data
}

// loadCatalog returns the catalog that was last saved, or an empty one.
func (s *Store) loadCatalog() *Catalog {
	c := s.emptyCatalog()
	if r := s.readCache(catalogFile); r != nil {
		c.codeWhole(r)
	}
	if r := s.readCache(journalFile); r != nil {
		codeText(r, &c.journal.since)
		if c.journal.since == c.Tip {
			c.codeJournal(r)
			for _, f := range c.journal.files {
				c.put(f)
			}
			return c
		}
	}
	c.journal.since = c.Tip
	return c
}

func (c *Catalog) save() {
	const journalShare, bytesPerID = 20, 450
	w := new(codec)
	name := journalFile
	if c.journal.since != "" && len(c.journal.files) < len(c.markers)/journalShare {
		codeText(w, &c.journal.since)
		c.codeJournal(w)
	} else {
		name = catalogFile
		c.journal = journal{since: c.Tip}
		w.out = make([]byte, 0, bytesPerID*len(c.markers))
		c.codeWhole(w)
	}
	_ = local.Of(c.store.repo).SaveBytes(name, catalogVersion, w.out) // where .git is read-only, go without
}

func (c *Catalog) codeJournal(w *codec) {
	codeText(w, &c.Tip)
	codeMap(w, &c.deleted, codeBool)
	codeList(w, &c.journal.files, codeFile)
}

func (c *Catalog) codeWhole(w *codec) {
	codeText(w, &c.Tip)
	codeMap(w, &c.deleted, codeBool)
	codeMap(w, &c.markers, codeHash)
	codeMap(w, &c.strays, codeText)
	codeMap(w, &c.problems, codeText)
	codeMap(w, &c.batches, func(w *codec, members *[]file) { codeList(w, members, codeMember) })
	for _, group := range []*map[format.ID][]file{&c.findings, &c.sessions} {
		// Records are laid out in the order in which they are counted.
		var files []file
		for _, own := range slices.SortedFunc(maps.Values(*group), oldestFirst) {
			files = append(files, own...)
		}
		codeList(w, &files, codeFile)
		if w.reading {
			*group = c.byID(files)
		}
	}
}

func oldestFirst(a, b []file) int {
	started := func(f *file) time.Time {
		if f.Session == nil {
			return time.Time{}
		}
		return f.Session.Started
	}
	return cmp.Or(started(&a[0]).Compare(started(&b[0])), cmp.Compare(a[0].path, b[0].path))
}

// byID groups files, of which those of one id are together, and notes the sessions among them.
func (c *Catalog) byID(files []file) map[format.ID][]file {
	group := make(map[format.ID][]file, len(files))
	for len(files) > 0 {
		n := 1
		for n < len(files) && files[n].ID == files[0].ID {
			n++
		}
		if files[0].Session != nil {
			c.filed = append(c.filed, files[0].Session)
		}
		group[files[0].ID] = files[:n:n]
		files = files[n:]
	}
	return group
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
	codeBool(w, &isSession)
	if isSession {
		if w.reading {
			f.Session = new(format.Session)
		}
		codeSession(w, f.Session)
		codeBool(w, &f.Excerpted)
	}
}

func codeMember(w *codec, f *file) {
	codeFile(w, f)
	codeNumber(w, &f.part.Start)
	codeNumber(w, &f.part.End)
}

func codeSession(w *codec, s *format.Session) {
	for _, text := range []*string{&s.Name, &s.Root, &s.Agent, &s.Model, &s.Branch, &s.Outcome} {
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
		codeText(w, &o.By)
	})
	codeList(w, &s.ModelRead, func(w *codec, span *format.Span) {
		codeText(w, &span.From)
		codeText(w, &span.To)
		codeBool(w, &span.Moments)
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
	taken = w.in[:size]
	w.in = w.in[size:]
	return taken
}

func codeNumber[T int | int64 | filemode.FileMode](w *codec, n *T) {
	if !w.reading {
		w.out = binary.AppendUvarint(w.out, uint64(*n))
		return
	}
	value := uint64(w.in[0])
	size := 1
	if value >= 0x80 {
		value, size = binary.Uvarint([]byte(w.in[:min(len(w.in), binary.MaxVarintLen64)]))
	}
	*n = T(value)
	w.in = w.in[size:]
}

func codeText[T ~string](w *codec, text *T) {
	size := len(*text)
	codeNumber(w, &size)
	if w.reading {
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
	seconds := t.Unix()
	nanoseconds := t.Nanosecond()
	codeNumber(w, &seconds)
	codeNumber(w, &nanoseconds)
	if w.reading {
		*t = time.Unix(seconds, int64(nanoseconds)).UTC()
	}
}

func codeList[T any](w *codec, list *[]T, item func(*codec, *T)) {
	size := len(*list)
	codeNumber(w, &size)
	if w.reading && size > 0 {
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
	codeNumber(w, &size)
	if !w.reading {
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
		(*m)[key] = value
		value = zero
	}
}
