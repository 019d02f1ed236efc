package hermes

import (
	"database/sql"
	"fmt"
	"strings"

	"github.com/goccy/go-json"

	"github.com/git-knowledge/git-knowledge/extract/internal/agent"
	"github.com/git-knowledge/git-knowledge/extract/internal/chat"
	"github.com/git-knowledge/git-knowledge/extract/internal/jsonval"
	"github.com/git-knowledge/git-knowledge/extract/logfile"
)

func list(file logfile.File, start []byte) (logs []logfile.Log, err error) {
	if !logfile.IsDatabase(start) {
		return nil, nil
	}
	err = logfile.InDatabase(file, func(tx *sql.Tx) error {
		store, err := openDatabase(tx, "")
		if store != nil {
			logs = append([]logfile.Log{}, store.logs()...)
		}
		return err
	})
	return logs, err
}

// tableColumns has the columns of a table. Hermes adds columns without raising
// its schema version, so each is asked for only if it is there.
type tableColumns map[string]bool

func (t tableColumns) value(column string) string {
	if !t[column] {
		return "''"
	}
	return "CAST(coalesce(" + column + ", '') AS TEXT)"
}

func (t tableColumns) values(columns ...string) string {
	for i, column := range columns {
		columns[i] = t.value(column)
	}
	return strings.Join(columns, ", ")
}

// openDatabase indexes every session, or one and its relatives. It returns
// nil if all are asked for and the database is another program's.
func openDatabase(tx *sql.Tx, only string) (*sessionStore, error) {
	var sessions, messages tableColumns
	var err error
	sessions, err = logfile.Columns(tx, "sessions")
	if err != nil {
		return nil, err
	}
	messages, err = logfile.Columns(tx, "messages")
	if err != nil {
		return nil, err
	}
	hasSessions := sessions["source"] && sessions["started_at"]
	hasMessages := messages["session_id"] && messages["tool_calls"]
	if only == "" && (!hasSessions || !hasMessages) {
		return nil, nil
	}
	// The stamp costs one step into an index, however long the session is.
	last := "(SELECT m.id FROM messages m WHERE m.session_id = sessions.id ORDER BY m.timestamp DESC, m.id DESC LIMIT 1)"
	prompt := "''"
	args := []any{}
	where := ""
	if only != "" {
		prompt = sessions.value("system_prompt")
		args = []any{only}
		where = " WHERE id = ?1"
	}
	if only != "" && sessions["parent_session_id"] {
		where = ` WHERE id IN (WITH RECURSIVE
			up(id) AS (SELECT ?1 UNION SELECT s.parent_session_id FROM sessions s JOIN up ON s.id = up.id),
			down(id) AS (SELECT ?1 UNION SELECT s.id FROM sessions s JOIN down ON s.parent_session_id = down.id)
			SELECT id FROM up UNION SELECT id FROM down)`
	}
	query := fmt.Sprintf("SELECT id, coalesce(%s, ''), %s, %s FROM sessions%s ORDER BY started_at, id", last, prompt,
		sessions.values("source", "model", "model_config", "parent_session_id", "started_at", "ended_at", "end_reason",
			"cwd", "git_repo_root", "git_branch", "message_count", "rewind_count"), where)
	var all []*session
	var row session
	var newest, systemPrompt, config, count, rewinds string
	err = logfile.EachRow(tx, []any{
		&row.id, &newest, &systemPrompt, &row.Source, &row.model, &config, &row.Parent, &row.Started, &row.Ended, &row.EndReason,
		&row.dir, &row.RepoRoot, &row.branch, &count, &rewinds,
	}, func() {
		s := row
		s.Config = json.RawMessage(config)
		s.promptDir = chat.PromptDir(systemPrompt)
		agent.SetOnce(&s.dir, string(s.RepoRoot))
		s.empty = newest == ""
		s.stamp = strings.Join([]string{newest, count, rewinds}, " ")
		s.read = func(visit func(*chat.Record)) (int, error) { return readMessages(tx, messages, s.id, visit) }
		all = append(all, &s)
	}, query, args...)
	return newStore(all), err
}

func readMessages(tx *sql.Tx, table tableColumns, session string, visit func(*chat.Record)) (damaged int, err error) {
	var row chat.Record
	var content []byte // not text, which ends at a NUL
	var calls string
	query := "SELECT CAST(id AS TEXT), CAST(content AS BLOB), " + table.values("role", "tool_calls", "tool_call_id", "timestamp",
		"active", "compacted", "_compressed_summary", "display_kind") + " FROM messages WHERE session_id = ? ORDER BY messages.id"
	err = logfile.EachRow(tx, []any{
		&row.ID, &content, &row.Role, &calls, &row.CallID, &row.Timestamp, &row.Active, &row.Compacted, &row.Summary, &row.Display,
	}, func() {
		m := row
		if parts, ok := strings.CutPrefix(string(content), "\x00json:"); ok {
			m.Content = json.RawMessage(parts)
		} else {
			m.Content = jsonval.Quote(parts)
		}
		if m.Calls.UnmarshalJSON([]byte(calls)) != nil {
			damaged++
		}
		visit(&m)
	}, query, session)
	return damaged, err
}
