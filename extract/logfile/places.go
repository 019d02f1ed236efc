package logfile

import (
	"bufio"
	"crypto/sha256"
	"encoding/binary"
	"hash/crc32"
	"io"
	"os"
)

// A Place is the start of a line of a log.
type Place struct {
	Offset  int64
	Skipped // before it
}

// Seekable reports whether the file is plain JSON lines on disk, which [ScanFrom] can read from any of them.
func (f File) Seekable() bool {
	if f.open != nil || f.Size > maxLog {
		return false
	}
	raw, err := os.Open(f.Path)
	if err != nil {
		return false // reading it meets the same error
	}
	defer func() { _ = raw.Close() }()
	var start [2]byte
	_, err = io.ReadFull(raw, start[:])
	return err == nil && string(start[:]) == `{"`
}

// ScanFrom is [Scan] for a seekable file, from a place on. It keeps that place at
// the line of the record that is visited, and leaves it where the scan ended.
func ScanFrom(file File, at *Place, visit func(record []byte) error) error {
	raw, err := os.Open(file.Path)
	if err != nil {
		return err
	}
	defer func() { _ = raw.Close() }()
	in := buffered(io.NewSectionReader(raw, at.Offset, maxLog))
	defer buffers.Put(in)
	return scanLines(in, at, visit)
}

// Key returns a key that only those have who can read the file up to an offset,
// and that changes with any of those bytes.
func (f File) Key(end int64) ([]byte, error) {
	const secretPart = 64 << 10 // the rest is only checksummed, which is many times faster
	raw, err := os.Open(f.Path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = raw.Close() }()
	in := bufio.NewReaderSize(raw, secretPart)
	sum, key := crc32.NewIEEE(), sha256.New()
	if _, err := io.CopyN(sum, in, max(0, end-secretPart)); err != nil {
		return nil, err
	}
	key.Write(binary.BigEndian.AppendUint32(nil, sum.Sum32()))
	_, err = io.CopyN(key, in, min(end, secretPart))
	return key.Sum(nil), err
}
