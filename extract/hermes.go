package extract

import (
	"cmp"
	"database/sql"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/internal/text"
)

var hermes = agent{
	name: "hermes", homeEnv: "HERMES_HOME", home: hermesHome(runtime.GOOS), files: hermesFiles, place: hermesPlace,
	list: hermesList, identify: hermesIdentify, split: hermesSplit, read: hermesRead,
	OtherFiles: []string{"sessions.json"},
}

func hermesHome(system string) string {
	if system == "windows" {
		return filepath.Join("AppData", "Local", "hermes")
	}
	return ".hermes"
}

// hermesFiles lists each profile's database, and those of its files whose
// sessions the database lacks.
func hermesFiles(home string, _ []string) (paths []string) {
	if home == "" {
		return nil
	}
	// Within a profile, Hermes sets HERMES_HOME to that profile for all it runs.
	if above := filepath.Dir(filepath.Clean(home)); filepath.Base(above) == "profiles" {
		home = filepath.Dir(above)
	}
	homes := append([]string{home}, glob(home, "profiles/*")...)
	if user, _ := os.UserHomeDir(); runtime.GOOS == "windows" && home == filepath.Join(user, hermesHome(runtime.GOOS)) {
		if moved := filepath.Join(os.Getenv("LOCALAPPDATA"), "hermes"); filepath.IsAbs(moved) && !strings.EqualFold(moved, home) {
			homes = append(append(homes, moved), glob(moved, "profiles/*")...)
		}
	}
	for _, home := range homes {
		if info, err := os.Stat(home); err != nil || !info.IsDir() {
			continue
		}
		database, _ := filepath.Abs(filepath.Join(home, "state.db")) // it fails only without a working directory
		paths = append(paths, database)
		files := append(glob(home, "sessions/session_*.json"), glob(home, "sessions/*.jsonl")...)
		if len(files) == 0 {
			continue
		}
		stored, id := map[string]bool{}, ""
		_ = inDatabase(File{Path: database}, func(tx *sql.Tx) error { // if it cannot be read, the files must do
			return eachRow(tx, []any{&id}, func() { stored[id] = true }, "SELECT id FROM sessions")
		})
		paths = append(paths, slices.DeleteFunc(files, func(path string) bool {
			return stored[strings.TrimPrefix(File{Path: path}.stem(), "session_")]
		})...)
	}
	return paths
}

func hermesIdentify(record []byte, _ *Log) bool {
	var r chatRecord
	if decode(record, &r) != nil {
		return false
	}
	export := r.ID != "" && r.Source != "" && r.Started != "" && r.Messages != nil
	snapshot := r.Session != "" && r.SessionStart != "" && r.Messages != nil
	trajectory := r.Completed != "" && len(r.Turns) > 0
	return r.Role == "session_meta" || r.Role == "" && (export || snapshot || trajectory)
}

var hermesID = text.Pattern(`^(?:\w+_)?\d{8}_\d{6}(?:_\w+)?$`)

var hermesMemo chatMemo[*hermesStore]

// hermesOpenFile indexes an export, a snapshot, a gateway's transcript or trajectories.
func hermesOpenFile(file File) (*hermesStore, error) {
	return hermesMemo.get(file, func(file File) (*hermesStore, bool, error) {
		parts, err := chatIndex(file)
		var sessions []*hermesSession
		for _, part := range parts {
			head := &part.head
			s := &hermesSession{
				id: part.id, stamp: part.stamp(), model: string(head.Model), branch: string(head.Branch),
				dir: string(cmp.Or(head.Cwd, head.RepoRoot)), promptDir: part.promptDir, Header: head.Header,
				read: func(visit func(*chatRecord)) (int, error) { return part.read(file, visit) },
			}
			// A gateway's transcript has its id only in its name.
			if head.Role == "session_meta" && head.Session == "" && hermesID().MatchString(file.stem()) {
				s.id = file.stem()
			}
			sessions = append(sessions, s)
		}
		return hermesNewStore(sessions), len(parts) > 1, err
	})
}

func hermesSplit(file File) ([]Log, error) {
	store, err := hermesOpenFile(file)
	return store.logs(), err
}

func hermesRead(log Log, into *Builder) error {
	start, err := log.start()
	if err != nil {
		return err
	}
	if isDatabase(start) {
		return inDatabase(log.File, func(tx *sql.Tx) error {
			store, err := hermesOpenDatabase(tx, log.Part)
			if err != nil {
				return err
			}
			into.Covers = store.ids(log.Part)
			return store.read(log.Part, into)
		})
	}
	store, err := hermesOpenFile(log.File)
	if err != nil {
		return err
	}
	return store.read(log.Part, into)
}
