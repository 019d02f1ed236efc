package archive

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
)

// keptOutDir has an empty file for each session that must never be mined. It lies
// here because, unlike a cache, it cannot be rebuilt.
const keptOutDir = "kept-out"

// Skipping reports whether GIT_KNOWLEDGE_SKIP asks that the session in which this process runs be kept out.
func Skipping() bool {
	value := os.Getenv("GIT_KNOWLEDGE_SKIP")
	on, err := strconv.ParseBool(value)
	return on || err != nil && value != ""
}

func (a Archive) keptOutPath(session string) string {
	return filepath.Join(string(a), keptOutDir, strings.Replace(session, "/", "-", 1))
}

// KeepOut notes that a session must never be mined.
func (a Archive) KeepOut(session string) error {
	if !format.ValidSessionName(session) {
		return nil
	}
	for _, folder := range []string{string(a), filepath.Join(string(a), keptOutDir)} {
		if err := makeFolder(folder); err != nil {
			return a.explain(err)
		}
	}
	return os.WriteFile(a.keptOutPath(session), nil, fileMode)
}

// KeptOut reports whether [Archive.KeepOut] was called for a session.
func (a Archive) KeptOut(session string) bool {
	_, err := os.Stat(a.keptOutPath(session))
	return err == nil && format.ValidSessionName(session)
}
