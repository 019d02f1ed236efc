package logfile

import (
	"bufio"
	"crypto/sha256"
	"encoding/binary"
	"hash/crc32"
	"io"
)

// Key returns a key that only those have who can read the file's text up to an
// offset, and that changes with any of those bytes.
func (f File) Key(end int64) ([]byte, error) {
	const secretPart = 64 << 10 // the rest is only checksummed, which is many times faster
	sum, key := crc32.NewIEEE(), sha256.New()
	err := f.Text(func(in *bufio.Reader) error {
		if _, err := io.CopyN(sum, in, max(0, end-secretPart)); err != nil {
			return err
		}
		key.Write(binary.BigEndian.AppendUint32(nil, sum.Sum32()))
		_, err := io.CopyN(key, in, min(end, secretPart))
		return err
	})
	return key.Sum(nil), err
}
