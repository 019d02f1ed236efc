package archive

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// ShareKey is the setting with which conversations are shared.
const ShareKey = "knowledge.conversations"

// KeepKey is the setting with which conversations are kept at all.
const KeepKey = "knowledge.archive"

// clearedDir has a file for each conversation that may be shared, which says why.
const clearedDir = "cleared"

// A Clearance is the reason why a conversation may be shared. The empty one is none.
type Clearance string

// The clearances.
const (
	BySetting Clearance = "setting" // it was first mined while conversations were shared
	ByPerson  Clearance = "person"  // a person said so
)

// Clear notes that a conversation may be shared or, with no reason, that it may not.
func (a Archive) Clear(session string, reason Clearance) error {
	path := a.pathIn(clearedDir, session)
	if reason == "" {
		if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
			return a.explain(err)
		}
		return nil
	}
	if err := a.make(filepath.Join(string(a), clearedDir), filepath.Dir(path)); err != nil {
		return err
	}
	return a.explain(os.WriteFile(path, []byte(reason), fileMode))
}

// Cleared returns the sessions whose conversations may be shared, sorted.
func (a Archive) Cleared() ([]string, error) { return a.list(clearedDir) }

// ClearedByPerson reports whether a person said that a conversation may be shared.
func (a Archive) ClearedByPerson(session string) bool {
	reason, _ := os.ReadFile(a.pathIn(clearedDir, session)) // what cannot be read says nothing
	return Clearance(reason) == ByPerson
}
