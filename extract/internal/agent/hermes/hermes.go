// Package hermes reads Hermes Agent's database, exports, snapshots and trajectories.
package hermes

import (
	"cmp"
	"database/sql"
	"runtime"

	"github.com/git-knowledge/git-knowledge/extract/internal/agent"
	"github.com/git-knowledge/git-knowledge/extract/internal/chat"
	"github.com/git-knowledge/git-knowledge/extract/internal/jsonval"
	"github.com/git-knowledge/git-knowledge/extract/logfile"
	"github.com/git-knowledge/git-knowledge/extract/transcript"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// Agent is Hermes Agent.
var Agent = agent.Agent{
	Name: "hermes", HomeEnv: "HERMES_HOME", Home: usualHome(runtime.GOOS), Files: files, Place: place,
	List: list, Identify: identify, Split: split, Read: read,
	OtherFiles: []string{"sessions.json"},
}

func identify(data []byte, _ *logfile.Log) bool {
	var r chat.Record
	if jsonval.Decode(data, &r) != nil {
		return false
	}
	sessionRow := r.ID != "" && r.Source != "" && r.Started != ""
	export := sessionRow && r.Messages != nil
	snapshot := r.Session != "" && r.SessionStart != "" && r.Messages != nil
	trajectory := r.Completed != "" && len(r.Turns) > 0
	document := export || snapshot || trajectory
	return r.Role == "session_meta" || r.Role == "" && document
}

var sessionID = text.Pattern(`^(?:\w+_)?\d{8}_\d{6}(?:_\w+)?$`)

var memo chat.Memo[*sessionStore]

// openFile indexes an export, a snapshot, a gateway's transcript or trajectories.
func openFile(file logfile.File) (*sessionStore, error) {
	return memo.Get(file, func(file logfile.File) (*sessionStore, bool, error) {
		parts, err := chat.Index(file)
		var sessions []*session
		for _, part := range parts {
			head := &part.Head
			s := &session{
				id: part.ID, stamp: part.Stamp(), model: string(head.Model), branch: string(head.Branch),
				dir: string(cmp.Or(head.Cwd, head.RepoRoot)), promptDir: part.PromptDir, Header: head.Header,
				read: func(visit func(*chat.Record)) (int, error) { return part.Read(file, visit) },
			}
			// A gateway's transcript has its id only in its name.
			if head.Role == "session_meta" && head.Session == "" && sessionID().MatchString(file.Stem()) {
				s.id = file.Stem()
			}
			sessions = append(sessions, s)
		}
		return newStore(sessions), len(parts) > 1, err
	})
}

func split(file logfile.File) ([]logfile.Log, error) {
	store, err := openFile(file)
	return store.logs(), err
}

func read(log logfile.Log, into *transcript.Builder) error {
	start, err := log.Start()
	if err != nil {
		return err
	}
	if logfile.IsDatabase(start) {
		return logfile.InDatabase(log.File, func(tx *sql.Tx) error {
			store, err := openDatabase(tx, log.Part)
			if err != nil {
				return err
			}
			into.Covers = store.ids(log.Part)
			return store.read(log.Part, into)
		})
	}
	store, err := openFile(log.File)
	if err != nil {
		return err
	}
	return store.read(log.Part, into)
}
