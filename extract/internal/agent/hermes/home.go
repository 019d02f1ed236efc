package hermes

import (
	"database/sql"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/extract/internal/agent"
	"github.com/git-knowledge/git-knowledge/extract/logfile"
)

func usualHome(system string) string {
	if system == "windows" {
		return filepath.Join("AppData", "Local", "hermes")
	}
	return ".hermes"
}

// files lists each profile's database, and those of its files whose
// sessions the database lacks.
func files(home string, _ []string) (paths []string) {
	if home == "" {
		return nil
	}
	// Within a profile, Hermes sets HERMES_HOME to that profile for all it runs.
	if above := filepath.Dir(filepath.Clean(home)); filepath.Base(above) == "profiles" {
		home = filepath.Dir(above)
	}
	homes := append([]string{home}, agent.Glob(home, "profiles/*")...)
	if user, _ := os.UserHomeDir(); runtime.GOOS == "windows" && home == filepath.Join(user, usualHome(runtime.GOOS)) {
		if moved := filepath.Join(os.Getenv("LOCALAPPDATA"), "hermes"); filepath.IsAbs(moved) && !strings.EqualFold(moved, home) {
			homes = append(append(homes, moved), agent.Glob(moved, "profiles/*")...)
		}
	}
	for _, home := range homes {
		if info, err := os.Stat(home); err != nil || !info.IsDir() {
			continue
		}
		database, _ := filepath.Abs(filepath.Join(home, "state.db")) // it fails only without a working directory
		paths = append(paths, database)
		files := append(agent.Glob(home, "sessions/session_*.json"), agent.Glob(home, "sessions/*.jsonl")...)
		if len(files) == 0 {
			continue
		}
		stored := map[string]bool{}
		id := ""
		_ = logfile.InDatabase(logfile.File{Path: database}, func(tx *sql.Tx) error { // if it cannot be read, the files must do
			return logfile.EachRow(tx, []any{&id}, func() { stored[id] = true }, "SELECT id FROM sessions")
		})
		paths = append(paths, slices.DeleteFunc(files, func(path string) bool {
			return stored[strings.TrimPrefix(logfile.File{Path: path}.Stem(), "session_")]
		})...)
	}
	return paths
}
