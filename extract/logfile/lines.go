package logfile

import (
	"bufio"
	"errors"
	"io"
	"iter"
)

// A Place is the start of a line in a log's text.
type Place struct {
	Offset  int64
	Skipped // before it
}

// Lines reads a log of JSON lines in parts, each of which may overlap the one before.
type Lines struct {
	File
	// A text that must be decoded cannot be read backwards, so two passes over it take turns.
	passes [2]*pass
}

// ErrNotLines means that a log's records span lines.
var ErrNotLines = errors.New("the log is not one record to a line")

// ScanFrom is [Scan] from a place on. It keeps that place at the line of the
// record that is visited, and leaves it where the scan ended.
func (l *Lines) ScanFrom(at *Place, visit func(record []byte) error) error {
	if at.Offset == 0 || l.plain() {
		return section(l.File, at.Offset, func(text io.Reader) error {
			in := bufio.NewReaderSize(text, bufferSize)
			if at.Offset == 0 && spansLines(in) {
				return ErrNotLines
			}
			return scanLines(in, at, visit)
		})
	}
	l.passes[0], l.passes[1] = l.passes[1], l.passes[0]
	p := l.passes[0]
	if p == nil || p.offset() > at.Offset {
		p.close()
		var err error
		p, err = startPass(l.File)
		l.passes[0] = p
		if err != nil {
			return err
		}
	}
	if _, err := io.CopyN(io.Discard, p, at.Offset-p.offset()); err != nil {
		return err
	}
	return scanLines(p.Reader, at, visit)
}

// Close ends the reading.
func (l *Lines) Close() {
	for _, p := range l.passes {
		p.close()
	}
}

// A pass is one reading of a file's text, which can be put aside and taken up again.
type pass struct {
	tracked
	stop func()
}

func startPass(file File) (p *pass, err error) {
	next, stop := iter.Pull(func(yield func(*bufio.Reader) bool) {
		err = file.Text(func(text *bufio.Reader) error {
			yield(text)
			return nil
		})
	})
	text, open := next()
	if !open {
		return nil, err
	}
	return &pass{track(text), stop}, nil
}

func (p *pass) close() {
	if p != nil {
		p.stop()
	}
}
