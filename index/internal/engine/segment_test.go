package engine

import (
	"bytes"
	"fmt"
	"io"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/RoaringBitmap/roaring"
	segment "github.com/blugelabs/bluge_segment_api"
	"github.com/blugelabs/ice"
)

// plainDocument is a document as ice's own builder takes it.
type plainDocument []plainField

type plainField struct {
	name   string
	counts map[string]int
	length int
	stored []byte
}

type plainTerm struct {
	text  string
	count int
}

func (plainDocument) Analyze() {}

func (d plainDocument) EachField(visit segment.VisitField) {
	for _, f := range d {
		visit(f)
	}
}

func (f plainField) Name() string       { return f.name }
func (f plainField) Length() int        { return f.length }
func (f plainField) Value() []byte      { return f.stored }
func (f plainField) Index() bool        { return f.stored == nil }
func (f plainField) Store() bool        { return f.stored != nil }
func (plainField) IndexDocValues() bool { return false }

func (f plainField) EachTerm(visit segment.VisitTerm) {
	for text, count := range f.counts {
		visit(plainTerm{text, count})
	}
}

func (t plainTerm) Term() []byte                     { return []byte(t.text) }
func (t plainTerm) Frequency() int                   { return t.count }
func (plainTerm) EachLocation(segment.VisitLocation) {}

func plain(d Document) plainDocument {
	doc := plainDocument{{name: storedField, stored: d.Stored}}
	fields := map[string][]string{IDField: {d.ID}}
	maps.Copy(fields, d.Keywords)
	if len(d.Text) > 0 {
		fields[textField] = d.Text
		doc = append(doc, plainField{name: textLength.field, counts: map[string]int{textLength.text: len(d.Text)}, length: 1})
	}
	for name, terms := range fields {
		f := plainField{name: name, counts: map[string]int{}}
		for _, text := range terms {
			if text != "" {
				f.counts[text]++
				f.length++
			}
		}
		doc = append(doc, f)
	}
	return doc
}

func randomDocument(random *rand.Rand, longest int) Document {
	terms := func(most int) (list []string) {
		for range random.IntN(most + 1) {
			rank := random.IntN(1 << random.IntN(16)) // a few are in most documents, and most in one
			list = append(list, []string{fmt.Sprint(rank), fmt.Sprint("é\x00\xff", rank), "", "the"}[random.IntN(4)])
		}
		return list
	}
	d := Document{ID: fmt.Sprint(random.IntN(5000)), Text: terms(longest), Keywords: map[string][]string{}, Stored: fmt.Append(nil, terms(longest))}
	for _, name := range []string{"Kind", "path", "type"} { // on both sides of the id's field, and of the stored one
		if random.IntN(3) > 0 {
			d.Keywords[name] = terms(3)
		}
	}
	return d
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// contents lists all that can be read from a segment, but for some documents' postings.
func contents(s segment.Segment, except *roaring.Bitmap) (lines []string) {
	p := &part{Segment: s, dictionaries: map[string]segment.Dictionary{}}
	for _, name := range s.Fields() {
		lines = append(lines, name)
		terms := must(p.dictionary(name)).Iterator(nil, nil, nil)
		for entry := must(terms.Next()); entry != nil; entry = must(terms.Next()) {
			t := term{name, entry.Term()}
			var line strings.Builder
			fmt.Fprint(&line, t, must(p.postings(t, except)).Count(), must(s.DocsMatchingTerms([]segment.Term{t})).GetCardinality())
			must(0, p.scan(t, except, func(doc uint64, frequency int, norm float64) { fmt.Fprint(&line, ";", doc, frequency, lengthOf(norm)) }))
			lines = append(lines, line.String())
		}
	}
	for doc := range s.Count() {
		must(0, s.VisitStoredFields(doc, func(name string, value []byte) bool {
			lines = append(lines, name+" "+string(value))
			return true
		}))
	}
	return lines
}

func reloaded(from interface {
	WriteTo(io.Writer, chan struct{}) (int64, error)
}) segment.Segment {
	var file bytes.Buffer
	must(from.WriteTo(&file, nil))
	return must(ice.Load(segment.NewDataBytes(file.Bytes())))
}

func TestSegmentsHoldWhatIceWouldPutInThem(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var ours, theirs []segment.Segment
	var deleted []*roaring.Bitmap
	compare := func(what string, a, b segment.Segment, except *roaring.Bitmap) {
		t.Helper()
		if !slices.Equal(contents(a, except), contents(b, except)) {
			t.Fatalf("%s of %d documents differs", what, a.Count())
		}
	}
	// Chunks of postings begin at 1,024 documents, and a bitmap's second container at 65,536.
	for _, size := range []struct{ docs, terms int }{{1, 0}, {1, 5}, {2, 400}, {7, 3}, {40, 400}, {1023, 20}, {1024, 40}, {1025, 40}, {3001, 20}, {66_000, 1}} {
		d, some := newDraft(), roaring.New()
		var docs []segment.Document
		for n := range size.docs {
			doc := randomDocument(random, size.terms)
			d.add(doc)
			docs = append(docs, plain(doc))
			if random.IntN(3) == 0 {
				some.AddInt(n)
			}
		}
		a, _, err := newSegment([]segment.Document{d}, nil)
		b, _, plainErr := ice.New(docs, func(_ string, length int) float32 { return math.Float32frombits(uint32(length)) })
		if err != nil || plainErr != nil {
			t.Fatal(err, plainErr)
		}
		compare("a segment", a, b, nil)
		compare("the file", reloaded(a), reloaded(b), some)
		if size.docs < 2000 {
			ours, theirs, deleted = append(ours, a), append(theirs, b), append(deleted, some)
			// Stored values are copied whole if nothing is deleted, and the fields are the same.
			none := make([]*roaring.Bitmap, 2)
			compare("a plain merge", reloaded(ice.Merge([]segment.Segment{a, b}, none, 4096)), reloaded(ice.Merge([]segment.Segment{b, b}, none, 4096)), nil)
		}
	}
	compare("a merge", reloaded(ice.Merge(ours, deleted, 4096)), reloaded(ice.Merge(theirs, deleted, 4096)), nil)
}
