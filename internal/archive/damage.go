package archive

import (
	"os"
	"path/filepath"
	"strings"
)

// Whoever meets a damaged file leaves an empty one in this folder of the cache,
// so that the next run writes it again without having to read them all.
const damagedDir = "damaged"

func (a Archive) damageNote(session string) string {
	return filepath.Join(a.Cache().Path(damagedDir), strings.Replace(session, "/", ".", 1))
}

// noteDamage does nothing where the archive cannot be written.
func (a Archive) noteDamage(session string) {
	_ = makeFolder(string(a.Cache()))
	_ = makeFolder(a.Cache().Path(damagedDir))
	_ = os.WriteFile(a.damageNote(session), nil, fileMode)
}

// forgetDamage may fail, which costs one more reading of the log.
func (a Archive) forgetDamage(session string) { _ = os.Remove(a.damageNote(session)) }

// Suspects returns the sessions whose files were found damaged since they were last put.
func (a Archive) Suspects() (names []string) {
	notes, _ := os.ReadDir(a.Cache().Path(damagedDir)) // as a rule there is no such folder
	for _, note := range notes {
		names = append(names, strings.Replace(note.Name(), ".", "/", 1))
	}
	return names
}

// Check reads the sessions' files, and returns the errors of those that cannot be read whole.
func (a Archive) Check(sessions []string) (faults []*FileError) {
	for _, name := range sessions {
		_, fault := a.load(name, nil)
		if fault != nil {
			faults = append(faults, fault)
		}
	}
	return faults
}
