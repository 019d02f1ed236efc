package logfile

import (
	"bufio"
	"io"
	"os"
)

// ScanSpans is [Scan], and tells between which offsets in the text each record's
// line lies. Both are zero where records span lines.
func ScanSpans(file File, visit func(record []byte, from, to int64) error) (damaged int, err error) {
	err = file.Text(func(in *bufio.Reader) (err error) {
		if spansLines(in) {
			damaged, err = scanValues(in, func(record []byte) error { return visit(record, 0, 0) })
			return err
		}
		lines := track(in)
		var from, to int64
		var at Place
		err = scanLines(lines.Reader, &at, func(record []byte) error {
			if end := lines.offset(); end > to {
				from, to = to, end
			}
			return visit(record, from, to)
		})
		damaged = at.Damaged
		return err
	})
	return damaged, err
}

// ScanSpan is [Scan] for the records between two offsets that [ScanSpans] gave.
func ScanSpan(file File, from, to int64, visit func(record []byte) error) error {
	if to == 0 {
		_, err := Scan(file, visit)
		return err
	}
	return section(file, from, func(in io.Reader) error {
		return scanLines(bufio.NewReaderSize(io.LimitReader(in, to-from), bufferSize), new(Place), visit)
	})
}

// section calls use with a file's text from an offset on. It seeks where it
// can, so that reading every session of a large export takes linear time.
func section(file File, from int64, use func(io.Reader) error) error {
	if from > 0 && file.plain() {
		raw, err := os.Open(file.Path)
		if err != nil {
			return err
		}
		defer func() { _ = raw.Close() }()
		return use(io.NewSectionReader(raw, from, maxLog))
	}
	return file.Text(func(in *bufio.Reader) error {
		if _, err := io.CopyN(io.Discard, in, from); err != nil {
			return err
		}
		return use(in)
	})
}

// plain reports whether the file is on disk, and its bytes are its text.
func (f File) plain() bool {
	if f.open != nil {
		return false
	}
	raw, err := os.Open(f.Path)
	if err != nil {
		return false // reading it meets the same error
	}
	defer func() { _ = raw.Close() }()
	var first [1]byte
	_, err = raw.Read(first[:])
	return err == nil && first[0] == '{' // so neither compressed nor marked
}
