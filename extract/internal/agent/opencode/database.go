package opencode

import (
	"database/sql"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/git-knowledge/git-knowledge/extract/internal/agent"
	"github.com/git-knowledge/git-knowledge/extract/logfile"
	"github.com/git-knowledge/git-knowledge/extract/transcript"
)

// Databases lists those of OpenCode or a fork of it: one for each release channel,
// and the one that a variable names, which is in the data folder if it is relative.
func Databases(home, program, variable string) []string {
	files := agent.Glob(home, program+"/"+program+"*.db")
	switch named := os.Getenv(variable); {
	case filepath.IsAbs(named):
		files = append(files, filepath.Clean(named))
	case named != "" && named != ":memory:" && home != "":
		files = append(files, filepath.Join(home, program, named))
	}
	return files
}

// A layout is the tables of one version. Version 2 copies the sessions of
// version 1 and leaves its tables, so the copy that was written last counts.
type layout struct {
	sessions string            // the table of them
	needs    map[string]string // a column of each table
	list     string            // a query; see [List]
	undoFrom string            // an expression for [reader.undoFrom]
	read     func(*reader, *sql.Tx, string) (found int, err error)
}

var layouts = []layout{
	{"session", map[string]string{"session": "directory", "message": "data", "part": "message_id"}, sessions1, "''", (*reader).read1},
	{"session_v2", map[string]string{"session_v2": "directory", "session_message": "seq"}, sessions2,
		"CASE WHEN json_valid(revert) THEN coalesce(revert ->> 'messageID', '') ELSE '' END", (*reader).read2},
}

func layoutsIn(tx *sql.Tx) (present []layout, err error) {
	for _, l := range layouts {
		complete := true
		for table, column := range l.needs {
			has, err := logfile.Columns(tx, table)
			if err != nil {
				return nil, err
			}
			complete = complete && has[column]
		}
		if complete {
			present = append(present, l)
		}
	}
	return present, nil
}

// List is the [agent.Agent.List] of a database.
func List(file logfile.File, start []byte) (logs []logfile.Log, err error) {
	if !logfile.IsDatabase(start) {
		return nil, nil
	}
	err = logfile.InDatabase(file, func(tx *sql.Tx) error {
		present, err := layoutsIn(tx)
		if present == nil {
			return err
		}
		latest, byID := map[string]int64{}, map[string]logfile.Log{}
		for _, l := range present {
			var info session
			var updated, first int64
			var stamp string
			if err := logfile.EachRow(tx, []any{&info.ID, &info.Parent, &info.Project, &info.Dir, &updated, &first, &stamp}, func() {
				if first != 0 && updated >= latest[info.ID] {
					latest[info.ID] = updated
					byID[info.ID] = logfile.Log{Part: info.ID, Stamp: stamp, Dir: info.Dir, Links: info.links(first)}
				}
			}, l.list); err != nil {
				return err
			}
		}
		logs = []logfile.Log{}
		for _, id := range slices.Backward(slices.Sorted(maps.Keys(byID))) { // ids count down with time
			logs = append(logs, byID[id])
		}
		return nil
	})
	return logs, err
}

// Read is the [agent.Agent.Read] of a database.
func Read(log logfile.Log, into *transcript.Builder) error {
	return logfile.InDatabase(log.File, func(tx *sql.Tx) error {
		present, err := layoutsIn(tx)
		if present == nil {
			return err
		}
		// If the session was deleted since it was listed, it reads as empty.
		info, from := session{ID: log.Part}, present[0]
		var latest int64
		for _, l := range present {
			row := session{ID: log.Part}
			if err := logfile.EachRow(tx, []any{&row.Parent, &row.Dir, &row.Time.Created, &latest, &row.Revert.Message}, func() { info, from = row, l },
				"SELECT coalesce(parent_id, ''), directory, time_created, time_updated, "+l.undoFrom+" FROM "+l.sessions+" WHERE id = ? AND time_updated >= ?",
				log.Part, latest); err != nil {
				return err
			}
		}
		o := &reader{Builder: into}
		o.begin(info)
		found, err := from.read(o, tx, info.ID)
		if err == nil && !o.Understood && found > 2 { // fewer may be a session that has only just begun
			return logfile.ErrNoMessages
		}
		return err
	})
}
