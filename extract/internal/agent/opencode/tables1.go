package opencode

import (
	"database/sql"

	"github.com/git-knowledge/git-knowledge/extract/internal/jsonval"
	"github.com/git-knowledge/git-knowledge/extract/logfile"
)

// sessions1 reads no message's text. A session's own time is not
// advanced by each step, and rows change in place, but only in the messages
// being written; so the stamp looks at the last few.
const sessions1 = `
SELECT s.id, coalesce(s.parent_id, ''), s.project_id, s.directory, s.time_updated,
	coalesce((SELECT min(time_created) FROM message WHERE session_id = s.id), 0),
	s.time_updated || ' ' || (SELECT count(*) FROM message WHERE session_id = s.id) || ' ' || coalesce((
		SELECT group_concat(m.time_updated || ':' || (SELECT count(*) || ':' || coalesce(sum(time_updated), 0) FROM part WHERE message_id = m.id))
		FROM (SELECT id, time_updated FROM message WHERE session_id = s.id ORDER BY time_created DESC, id DESC LIMIT 3) m), '')
FROM session s`

// read1 reads a session from the tables of version 1, and counts its parts.
func (o *reader) read1(tx *sql.Tx, session string) (found int, err error) {
	messages, err := o.queryMessages(tx, session)
	if err != nil {
		return 0, err
	}
	for i := range messages {
		var parts []messagePart
		var id string
		var data []byte
		if err := logfile.EachRow(tx, []any{&id, &data}, func() {
			parts = o.appendPart(parts, id, data)
			found++
		},
			"SELECT id, data FROM part WHERE message_id = ? ORDER BY id", messages[i].ID); err != nil {
			return 0, err
		}
		o.message(&messages[i], parts)
	}
	return found, nil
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
