// Package logfile turns a [File] into text, JSON records or database rows,
// whichever agent wrote it. [Scan] reads records and [InDatabase] rows; a [Log]
// is one session's share of a file.
package logfile

import (
	"bufio"
	"compress/gzip"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/klauspost/compress/zstd"

	"github.com/git-knowledge/git-knowledge/internal/text"
)

// File is something that may hold logs: a file, standard input or a git blob.
type File struct {
	Path     string // or a name for it, if it is not on disk
	Size     int64
	Modified time.Time
	HomeOf   string // the agent in whose home it was discovered, if it was

	open     func() (io.ReadCloser, error) // nil for a file on disk
	snapshot bool
	excerpt  bool // open gives a part of the file on disk
}

// The limits on a log, after decompression.
const (
	MaxRecord = 64 << 20
	maxSkip   = 8 * MaxRecord // of a line that is passed over
	maxLog    = 4 << 30
)

var (
	// ErrLongRecord means that a record is longer than [MaxRecord].
	ErrLongRecord = errors.New("a line or JSON document is over the limit of 64 MB")
	errLongLog    = errors.New("the log is over the limit of 4 GB; split it at a line end")
)

// OverLimit reports whether a log was refused for its size, and so will be again until it changes.
func OverLimit(err error) bool { return errors.Is(err, ErrLongRecord) || errors.Is(err, errLongLog) }

// Snapshot returns a File that is not on disk, and is one of many states of a
// growing log. Its Size is the caller's to set.
func Snapshot(name string, open func() (io.ReadCloser, error)) File {
	return File{Path: name, open: open, snapshot: true}
}

// IsSnapshot reports whether the file is a [Snapshot], of which the longest will do.
func (f File) IsSnapshot() bool { return f.snapshot }

// OnDisk reports whether f.Path is a path, and not only a name.
func (f File) OnDisk() bool { return f.open == nil || f.excerpt }

// NewFile returns the File at path, given what [os.Stat] says of it.
func NewFile(path string, info fs.FileInfo) File {
	file := File{Path: path, Size: info.Size(), Modified: info.ModTime()}
	// A live SQLite database changes in its write-ahead log.
	if strings.HasSuffix(path, ".db") {
		if wal, err := os.Stat(path + "-wal"); err == nil && wal.Size() > 0 {
			file.Size += wal.Size()
			if wal.ModTime().After(file.Modified) {
				file.Modified = wal.ModTime()
			}
		}
	}
	return file
}

// Stem returns the file's name without its extensions.
func (f File) Stem() string {
	stem, _, _ := strings.Cut(path.Base(filepath.ToSlash(f.Path)), ".")
	return stem
}

const bufferSize = 64 << 10

var buffers = sync.Pool{New: func() any { return bufio.NewReaderSize(nil, bufferSize) }}

// buffered returns r with a buffer, which the caller puts back in buffers.
func buffered(r io.Reader) *bufio.Reader {
	in := buffers.Get().(*bufio.Reader)
	in.Reset(r)
	return in
}

// Text calls use with the file's content as UTF-8: without gzip, zstd, UTF-16 or a byte order mark.
func (f File) Text(use func(*bufio.Reader) error) error {
	open := f.open
	if open == nil {
		open = func() (io.ReadCloser, error) { return os.Open(f.Path) }
	}
	raw, err := open()
	if err != nil {
		return err
	}
	defer func() { _ = raw.Close() }()
	stored := buffered(raw)
	defer buffers.Put(stored)
	var content io.Reader = stored
	switch magic, _ := stored.Peek(4); { // a read error comes back at the next read
	case strings.HasPrefix(string(magic), "\x1f\x8b"):
		plain, err := gzip.NewReader(stored)
		if err != nil {
			return err
		}
		content = &capped{plain, maxLog, errLongLog}
	case string(magic) == "\x28\xb5\x2f\xfd":
		plain, err := zstd.NewReader(stored, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(128<<20))
		if err != nil {
			return err
		}
		defer plain.Close()
		content = &capped{plain, maxLog, errLongLog}
	case f.Size > maxLog && string(magic) != "SQLi":
		return errLongLog
	case !text.HasByteOrderMark(string(magic)):
		return use(stored)
	}
	in := buffered(text.Reader(content))
	defer buffers.Put(in)
	return use(in)
}

// Start returns the first few kilobytes of the file's text.
func (f File) Start() (start []byte, err error) {
	err = f.Text(func(in *bufio.Reader) error {
		start, err = io.ReadAll(io.LimitReader(in, 4<<10))
		return err
	})
	return start, err
}

// capped is a reader that fails once it has given so many bytes.
type capped struct {
	io.Reader
	left int64
	err  error
}

func (c *capped) Read(p []byte) (int, error) {
	n, err := c.Reader.Read(p[:min(int64(len(p)), max(c.left+1, 0))])
	c.left -= int64(n)
	if c.left < 0 {
		return 0, c.err
	}
	return n, err
}

// tracked is a reader of a log's text that knows how far it has come.
type tracked struct {
	*bufio.Reader
	counter *capped
}

func track(text io.Reader) tracked {
	counter := &capped{text, maxLog, errLongLog}
	return tracked{bufio.NewReaderSize(counter, bufferSize), counter}
}

func (t tracked) offset() int64 { return maxLog - t.counter.left - int64(t.Buffered()) }
