package logfile

import (
	"bufio"
	"bytes"
	"io"
	"os"
)

// Tail returns a log of JSON lines as if it had only its first line, which
// names the session, and its last size bytes. It reports false, and returns the
// whole file, if that is no longer or is not such a log.
func (f File) Tail(size int64) (File, bool) {
	if f.open != nil || f.Size <= size {
		return f, false
	}
	raw, err := os.Open(f.Path)
	if err != nil {
		return f, false // reading it meets the same error
	}
	defer func() { _ = raw.Close() }()
	first, _ := bufio.NewReader(io.LimitReader(raw, f.Size-size)).ReadBytes('\n')
	if !bytes.HasPrefix(first, []byte(`{"`)) || !bytes.HasSuffix(first, []byte("\n")) {
		return f, false
	}
	last := make([]byte, size)
	n, _ := raw.ReadAt(last, f.Size-size) // it may have been cut short since
	_, last, _ = bytes.Cut(last[:n], []byte("\n"))
	f.excerpt = true
	f.open = func() (io.ReadCloser, error) {
		return io.NopCloser(io.MultiReader(bytes.NewReader(first), bytes.NewReader(last))), nil
	}
	return f, true
}
