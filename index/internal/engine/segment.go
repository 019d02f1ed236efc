package engine

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"maps"
	"math"
	"slices"

	"github.com/RoaringBitmap/roaring"
	"github.com/blevesearch/vellum"
	blugeindex "github.com/blugelabs/bluge/index"
	segment "github.com/blugelabs/bluge_segment_api"
	"github.com/blugelabs/ice"
	"github.com/golang/snappy"
)

// segmentPlugin is bluge's default, ice, but for how a new segment is made. ice's
// own way serves positions and sorting too, and takes several times as long.
// A test holds the two to the same contents.
var segmentPlugin = blugeindex.SegmentPlugin{Type: ice.Type, Version: segmentVersion, New: newSegment, Load: ice.Load, Merge: ice.Merge}

const segmentVersion = 1

func newSegment(batch []segment.Document, _ func(string, int) float32) (segment.Segment, uint64, error) {
	data, err := batch[0].(*draft).encode()
	if err != nil {
		return nil, 0, err
	}
	s, err := ice.Load(segment.NewDataBytes(data))
	return s, uint64(len(data)), err
}

// An encoder writes a segment, whose parts refer to earlier ones by offset.
type encoder struct {
	out  []byte
	docs int

	bitmap      roaring.Bitmap // room to work in
	frequencies []byte
}

func (e *encoder) offset() uint64 { return uint64(len(e.out)) }

// encode lays out the stored values, each field's postings and dictionary, the list of fields and the footer.
func (d *draft) encode() ([]byte, error) {
	const noDocValues, chunkMode = math.MaxUint64, 1025 // see [encoder.postings]
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(d.fields)), func(name string) bool { return name == IDField })
	names = slices.Insert(names, 0, IDField)

	room := 8 * d.size() // for most drafts, enough
	for _, value := range d.stored {
		room += len(value)
	}
	e := &encoder{out: make([]byte, 0, room), docs: len(d.stored)}
	stored := e.stored(d.stored, slices.Index(names, storedField))
	var fields []uint64
	for _, name := range names {
		dictionary, err := e.dictionary(d.fields[name])
		if err != nil {
			return nil, err
		}
		fields = append(fields, e.offset())
		e.out = appendSized(appendVarints(e.out, dictionary), []byte(name))
		e.out = appendVarints(e.out, 0, 0) // statistics, which we do not use; see [textLength]
	}
	fieldList := e.table(fields...)

	sum := crc32.ChecksumIEEE(e.out) // ice carries it on over the footer, when it writes the file
	e.table(uint64(e.docs), stored, fieldList, noDocValues)
	for _, n := range []uint32{chunkMode, segmentVersion, sum} {
		e.out = binary.BigEndian.AppendUint32(e.out, n)
	}
	return e.out, nil
}

// table writes numbers of one width, and returns where.
func (e *encoder) table(numbers ...uint64) uint64 {
	at := e.offset()
	for _, n := range numbers {
		e.out = binary.BigEndian.AppendUint64(e.out, n)
	}
	return at
}

// stored writes each document's value of a field, and returns where their table is.
func (e *encoder) stored(values [][]byte, field int) uint64 {
	var header, compressed []byte
	offsets := make([]uint64, len(values))
	for doc, value := range values {
		offsets[doc] = e.offset()
		header = appendVarints(header[:0], uint64(field), 0, uint64(len(value))) // its start and length, once expanded
		compressed = snappy.Encode(compressed[:cap(compressed)], value)
		e.out = appendVarints(e.out, uint64(len(header)), uint64(len(compressed)))
		e.out = append(append(e.out, header...), compressed...)
	}
	return e.table(offsets...)
}

// dictionary writes a field's postings and then the automaton that maps terms to them, and returns where that is.
func (e *encoder) dictionary(f *field) (uint64, error) {
	var automaton bytes.Buffer
	// A registry finds the endings that terms share, which saves little room and costs much time.
	builder, err := vellum.New(&automaton, &vellum.BuilderOpts{Encoder: 1, RegistryTableSize: 1, RegistryMRUSize: 1})
	if err != nil {
		return 0, err
	}
	for _, l := range f.inverted() {
		value, err := e.postings(l.postings)
		if err := errors.Join(err, builder.Insert([]byte(l.text), value)); err != nil {
			return 0, err
		}
	}
	err = builder.Close()
	at := e.offset()
	e.out = appendSized(e.out, automaton.Bytes())
	return at, err
}

// postings writes those of a term, and returns its value in the dictionary:
// where they are, or else the only one itself, if its frequency is 1.
func (e *encoder) postings(list []posting) (uint64, error) {
	const inline, docBits, noPositions = 1 << 63, 31, 0
	if only := list[0]; len(list) == 1 && only.frequency == 1 {
		return inline | uint64(only.length)<<docBits | uint64(only.doc), nil
	}
	// Frequencies come in chunks for equal ranges of documents, after a list of where each chunk ends.
	const postingsPerChunk = 1024
	span := e.docs / (len(list)/postingsPerChunk + 1)
	chunks := (e.docs-1)/span + 1
	frequencies := e.offset()
	e.out = appendVarints(e.out, uint64(chunks))
	e.frequencies = e.frequencies[:0]
	e.bitmap.Clear()
	for chunk := range chunks {
		for ; len(list) > 0 && int(list[0].doc) < (chunk+1)*span; list = list[1:] {
			// The lowest bit would say that there are positions.
			e.frequencies = appendVarints(e.frequencies, uint64(list[0].frequency)<<1, uint64(list[0].length))
			e.bitmap.Add(list[0].doc)
		}
		e.out = appendVarints(e.out, uint64(len(e.frequencies)))
	}
	e.out = append(e.out, e.frequencies...)

	at := e.offset()
	docs, err := e.bitmap.ToBytes()
	e.out = appendSized(appendVarints(e.out, frequencies, noPositions), docs)
	return at, err
}

func appendVarints(out []byte, numbers ...uint64) []byte {
	for _, n := range numbers {
		out = binary.AppendUvarint(out, n)
	}
	return out
}

func appendSized(out, data []byte) []byte {
	return append(binary.AppendUvarint(out, uint64(len(data))), data...)
}
