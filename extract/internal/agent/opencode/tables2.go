package opencode

import (
	"database/sql"

	"github.com/goccy/go-json"

	"github.com/git-knowledge/git-knowledge/extract/internal/jsonval"
	"github.com/git-knowledge/git-knowledge/extract/logfile"
)

// sessions2 is [sessions1] for version 2.
const sessions2 = `
SELECT s.id, coalesce(s.parent_id, ''), s.project_id, s.directory, s.time_updated,
	coalesce((SELECT min(time_created) FROM session_message WHERE session_id = s.id), 0),
	s.time_updated || ' ' || coalesce(length(s.revert), 0) || ' ' || coalesce((
		SELECT group_concat(seq || ':' || time_updated)
		FROM (SELECT seq, time_updated FROM session_message WHERE session_id = s.id ORDER BY seq DESC LIMIT 8)), '')
FROM session_v2 s`

// read2 reads a session from the tables of version 2, and counts its messages.
func (o *reader) read2(tx *sql.Tx, session string) (found int, err error) {
	parts, err := partsInProgress(tx, session)
	if err != nil {
		return 0, err
	}
	var id, kind string
	var data []byte
	err = logfile.EachRow(tx, []any{&id, &kind, &data}, func() {
		if kind != "idle" && kind != "agent-switched" && kind != "model-switched" {
			found++
		}
		e := entry{ID: id, Type: kind}
		if jsonval.Decode(data, &e) != nil {
			o.Damaged++
			return
		}
		if parts[id] != nil {
			e.Content = parts[id]
		}
		o.entry(&e)
	}, "SELECT id, type, data FROM session_message WHERE session_id = ? ORDER BY seq", session)
	return found, err
}

// partsInProgress returns, by message, the content that is kept apart while it is being written.
func partsInProgress(tx *sql.Tx, session string) (map[string][]json.RawMessage, error) {
	if has, err := logfile.Columns(tx, "session_part"); !has["ordinal"] {
		return nil, err
	}
	parts := map[string][]json.RawMessage{}
	var id string
	var data []byte
	return parts, logfile.EachRow(tx, []any{&id, &data}, func() { parts[id] = append(parts[id], data) },
		"SELECT message_id, data FROM session_part WHERE session_id = ? ORDER BY message_id, ordinal", session)
}
