package logfile

import (
	"crypto/rand"
	"errors"
	"io"
	"os"
	"sync"
	"time"
)

// Stdin returns standard input as a File, the same one each time.
func Stdin() (File, error) { return stdinFile() }

// stdinFile makes standard input readable twice. It goes to a file that has no
// name by the time it is written, so no secret is left behind.
var stdinFile = sync.OnceValues(func() (File, error) {
	// Windows lets an open file be removed only if it was opened through a root.
	temp, err := os.OpenRoot(os.TempDir())
	if err != nil {
		return File{}, err
	}
	defer func() { _ = temp.Close() }()
	name := "git-knowledge-" + rand.Text()
	spool, err := temp.OpenFile(name, os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return File{}, err
	}
	if err := temp.Remove(name); err != nil {
		return File{}, errors.Join(err, spool.Close())
	}
	size, err := io.Copy(spool, &capped{os.Stdin, maxLog, errLongLog})
	return File{Path: "standard input", Size: size, Modified: time.Now(), open: func() (io.ReadCloser, error) {
		return io.NopCloser(io.NewSectionReader(spool, 0, size)), nil
	}}, err
})
