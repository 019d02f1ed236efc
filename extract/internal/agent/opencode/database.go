package opencode

import (
	"database/sql"
	"os"
	"path/filepath"

	"github.com/git-knowledge/git-knowledge/extract/internal/agent"
	"github.com/git-knowledge/git-knowledge/extract/internal/jsonval"
	"github.com/git-knowledge/git-knowledge/extract/logfile"
	"github.com/git-knowledge/git-knowledge/extract/transcript"
)

// files lists a database for each release channel, and the one that
// OPENCODE_DB names, which like OpenCode we take from the data folder if it is relative.
func files(home string, _ []string) []string {
	files := agent.Glob(home, "opencode/opencode*.db")
	switch named := os.Getenv("OPENCODE_DB"); {
	case filepath.IsAbs(named):
		files = append(files, filepath.Clean(named))
	case named != "" && named != ":memory:" && home != "":
		files = append(files, filepath.Join(home, "opencode", named))
	}
	return files
}

// sessionsQuery reads no message's text. A session's own time is not
// advanced by each step, and rows change in place, but only in the messages
// being written; so the stamp looks at the last few.
const sessionsQuery = `
SELECT s.id, coalesce(s.parent_id, ''), s.project_id, s.directory,
	coalesce((SELECT min(time_created) FROM message WHERE session_id = s.id), 0),
	s.time_updated || ' ' || (SELECT count(*) FROM message WHERE session_id = s.id) || ' ' || coalesce((
		SELECT group_concat(m.time_updated || ':' || (SELECT count(*) || ':' || coalesce(sum(time_updated), 0) FROM part WHERE message_id = m.id))
		FROM (SELECT id, time_updated FROM message WHERE session_id = s.id ORDER BY time_created DESC, id DESC LIMIT 3) m), '')
FROM session s ORDER BY s.time_created, s.id`

func list(file logfile.File, start []byte) (logs []logfile.Log, err error) {
	if !logfile.IsDatabase(start) {
		return nil, nil
	}
	err = logfile.InDatabase(file, func(tx *sql.Tx) error {
		for table, column := range map[string]string{"session": "directory", "message": "data", "part": "message_id"} {
			if has, err := logfile.Columns(tx, table); err != nil || !has[column] {
				return err
			}
		}
		logs = []logfile.Log{}
		var info session
		var first int64
		var stamp string
		return logfile.EachRow(tx, []any{&info.ID, &info.Parent, &info.Project, &info.Dir, &first, &stamp}, func() {
			if first != 0 {
				logs = append(logs, logfile.Log{Part: info.ID, Stamp: stamp, Dir: info.Dir, Links: info.links(first)})
			}
		}, sessionsQuery)
	})
	return logs, err
}

func read(log logfile.Log, into *transcript.Builder) error {
	return logfile.InDatabase(log.File, func(tx *sql.Tx) error {
		o := &reader{Builder: into}
		info := session{ID: log.Part}
		// If the session was deleted since it was listed, it reads as empty.
		err := logfile.EachRow(tx, []any{&info.Parent, &info.Dir, &info.Time.Created}, func() {},
			"SELECT coalesce(parent_id, ''), directory, time_created FROM session WHERE id = ?", info.ID)
		if err != nil {
			return err
		}
		o.begin(info)
		messages, err := o.queryMessages(tx, info.ID)
		if err != nil {
			return err
		}
		found := 0
		for i := range messages {
			var parts []messagePart
			var id string
			var data []byte
			if err := logfile.EachRow(tx, []any{&id, &data}, func() {
				parts = o.appendPart(parts, id, data)
				found++
			},
				"SELECT id, data FROM part WHERE message_id = ? ORDER BY id", messages[i].ID); err != nil {
				return err
			}
			o.message(&messages[i], parts)
		}
		if !o.Understood && found > 2 { // fewer may be a session that has only just begun
			return logfile.ErrNoMessages
		}
		return nil
	})
}

func (o *reader) queryMessages(tx *sql.Tx, session string) (messages []message, err error) {
	var id string
	var created int64
	var data []byte
	err = logfile.EachRow(tx, []any{&id, &created, &data}, func() {
		m := message{ID: id, Time: times{Created: created}}
		if jsonval.Decode(data, &m) != nil {
			o.Damaged++
			return
		}
		messages = append(messages, m)
	}, `SELECT id, time_created,
		CASE WHEN json_valid(data) THEN json_remove(data, '$.summary.diffs') ELSE data END -- they can hold whole files
		FROM message WHERE session_id = ? ORDER BY time_created, id`, session)
	return messages, err
}
