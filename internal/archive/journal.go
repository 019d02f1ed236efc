package archive

import (
	"crypto/rand"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
)

// The journal has a random first line, and then the name of each session that
// was put or removed. It spares an index from looking at every file.
const journalFile, idSize = "journal", 26

// Mark is a moment in the life of an archive. It differs after every change.
type Mark struct {
	ID   string
	Size int64
}

func (a Archive) journal() string { return filepath.Join(string(a), journalFile) }

var journalLock sync.Mutex

func (a Archive) note(session string) error {
	journalLock.Lock()
	defer journalLock.Unlock()
	file, err := os.OpenFile(a.journal(), os.O_WRONLY|os.O_CREATE|os.O_APPEND, fileMode)
	if err != nil {
		return a.explain(err)
	}
	lines := session + "\n"
	if info, err := file.Stat(); err == nil && info.Size() == 0 {
		lines = rand.Text()[:idSize] + "\n" + lines
	}
	_, err = file.WriteString(lines)
	return a.explain(errors.Join(err, file.Close()))
}

// Mark returns the present moment.
func (a Archive) Mark() Mark {
	file, err := os.Open(a.journal())
	if err != nil {
		return Mark{}
	}
	defer func() { _ = file.Close() }()
	id := make([]byte, idSize)
	n, _ := io.ReadFull(file, id) // a short one is as good
	size, _ := file.Seek(0, io.SeekEnd)
	return Mark{string(id[:n]), size}
}

var errJournal = errors.New("the archive's journal was replaced or damaged")

// Changed returns the sessions that were put or removed between two moments,
// sorted. If it fails, any session may have been.
func (a Archive) Changed(from, to Mark) ([]string, error) {
	if from.ID != to.ID || from.Size > to.Size {
		return nil, errJournal
	}
	file, err := os.Open(a.journal())
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	lines := make([]byte, to.Size-from.Size)
	if _, err := file.ReadAt(lines, from.Size); err != nil {
		return nil, err
	}
	names := strings.Fields(string(lines))
	if slices.ContainsFunc(names, func(name string) bool { return !format.ValidSessionName(name) }) {
		return nil, errJournal
	}
	slices.Sort(names)
	return slices.Compact(names), nil
}
