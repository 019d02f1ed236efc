package mine

import (
	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/internal/archive"
)

// ArchiveStatus describes the clone's archive.
type ArchiveStatus struct {
	Path       string        `json:"path"`
	On         bool          `json:"on"` // by knowledge.archive
	Sessions   int           `json:"sessions"`
	Bytes      int64         `json:"bytes"`
	CacheBytes int64         `json:"cache_bytes"` // of those, the index and vectors
	Damaged    []DamagedFile `json:"damaged"`     // those met so far
	Error      string        `json:"error,omitempty"`
}

// DamagedFile is a conversation that cannot be read whole.
type DamagedFile struct {
	Path  string `json:"path"`
	Error string `json:"error"`
	Hint  string `json:"hint"`
}

// ArchiveUsage looks at the archive, and reads only the files that were found damaged.
func ArchiveUsage(store *gitstore.Store) ArchiveStatus {
	kept := archive.Of(store.Repo())
	names, listErr := kept.Sessions()
	on, settingErr := store.Repo().ConfigBool(archiveKey, true)
	s := ArchiveStatus{Path: string(kept), On: on, Sessions: len(names), Damaged: []DamagedFile{}}
	switch {
	case settingErr != nil:
		s.Error = settingErr.Error()
	case listErr != nil:
		s.Error = listErr.Error()
	}
	s.Bytes, s.CacheBytes = kept.Size()
	for _, fault := range kept.Check(kept.Suspects()) {
		s.Damaged = append(s.Damaged, DamagedFile{fault.Path, fault.Error(), fault.Remedy()})
	}
	return s
}
