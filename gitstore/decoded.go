package gitstore

import (
	"bytes"
	"crypto/sha256"
	"slices"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
)

// decodedSessions remembers the records that a store has written or parsed.
// The catalog and then the index read each new one, and YAML is slow.
type decodedSessions struct {
	bySum map[[sha256.Size]byte]*format.Session
	size  int // of their files
}

// remember notes that data is the encoding of s, if there is room.
func (d *decodedSessions) remember(data []byte, s *format.Session) {
	const room = 16 << 20
	_, startErr := s.Started.MarshalText()
	_, endErr := s.Ended.MarshalText()
	// Encoding loses invalid text and impossible times.
	lossy := startErr != nil || endErr != nil || bytes.Contains(data, []byte("\ufffd"))
	if d.size > room || lossy {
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
	if err == nil {
		d.remember(data, s)
	}
	return s, err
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
