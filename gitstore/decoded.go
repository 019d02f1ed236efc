package gitstore

import (
	"bytes"
	"crypto/sha256"
	"slices"

	"github.com/go-git/go-git/v5/plumbing"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
)

// decodedRoom bounds the files of each kind that are kept decoded, in bytes.
const decodedRoom = 16 << 20

// decodedSessions remembers the records that a store has written or parsed.
// The catalog and then the index read each new one, and YAML is slow.
type decodedSessions struct {
	bySum map[[sha256.Size]byte]*format.Session
	size  int // of their files
}

// remember notes that data is the encoding of s, if there is room.
func (d *decodedSessions) remember(data []byte, s *format.Session) {
	_, startErr := s.Started.MarshalText()
	_, endErr := s.Ended.MarshalText()
	// Encoding loses invalid text and impossible times.
	lossy := startErr != nil || endErr != nil || bytes.Contains(data, []byte("\ufffd"))
	if d.size > decodedRoom || lossy {
		return
	}
	if d.bySum == nil {
		d.bySum = map[[sha256.Size]byte]*format.Session{}
	}
	d.bySum[sha256.Sum256(data)] = cloneSession(s)
	d.size += len(data)
}

func (d *decodedSessions) decode(data []byte) (*format.Session, error) {
	if s := d.bySum[sha256.Sum256(data)]; s != nil {
		return cloneSession(s), nil
	}
	s, err := format.DecodeSession(data)
	if err == nil && s.HasExcerpts() { // the index reads no others
		d.remember(data, s)
	}
	return s, err
}

// unclaimedFindings holds the findings that the catalog has parsed, each until
// its first reader takes it. That is nearly always the index, at once.
type unclaimedFindings struct {
	byFile map[findingFile]*format.Finding
	size   int // of the files that it has held
}

// A findingFile is all that a finding's decoding depends on.
type findingFile struct {
	path string
	blob plumbing.Hash
}

func (u *unclaimedFindings) keep(f *file, size int, finding *format.Finding) {
	if u.size > decodedRoom {
		return
	}
	if u.byFile == nil {
		u.byFile = map[findingFile]*format.Finding{}
	}
	u.byFile[findingFile{f.path, f.blob}] = finding
	u.size += size
}

// take returns the finding of a file, or nil.
func (u *unclaimedFindings) take(f *file) *format.Finding {
	key := findingFile{f.path, f.blob}
	defer delete(u.byFile, key)
	return u.byFile[key]
}

func cloneSession(s *format.Session) *format.Session {
	c := *s
	c.Tools = slices.Clone(s.Tools)
	c.Files = slices.Clone(s.Files)
	c.Commits = slices.Clone(s.Commits)
	c.Slices = slices.Clone(s.Slices)
	c.Observed = slices.Clone(s.Observed)
	c.ModelRead = slices.Clone(s.ModelRead)
	return &c
}
