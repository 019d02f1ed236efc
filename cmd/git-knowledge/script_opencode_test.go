package main

import (
	"database/sql"
	"hash/crc32"
	"os"
	"path/filepath"

	"github.com/rogpeppe/go-internal/testscript"
)

// cmdOpencodeDB is `opencodedb FILE ID DIR`. It adds a session of one request
// to an OpenCode database, which it holds open in WAL mode as OpenCode does.
func cmdOpencodeDB(ts *testscript.TestScript, _ bool, args []string) {
	path, id, dir := ts.MkAbs(args[0]), args[1], args[2]
	ts.Check(os.MkdirAll(filepath.Dir(path), 0o777))
	db, err := sql.Open("sqlite", path)
	ts.Check(err)
	ts.Defer(func() { _ = db.Close() })
	_, err = db.Exec(`PRAGMA journal_mode=WAL;
		CREATE TABLE IF NOT EXISTS session (id, project_id, parent_id, directory, time_created, time_updated);
		CREATE TABLE IF NOT EXISTS message (id, session_id, time_created, time_updated, data);
		CREATE TABLE IF NOT EXISTS part (id, message_id, time_updated, data);
		INSERT INTO session VALUES (:id, 'shop', NULL, :dir, :at, :at);
		INSERT INTO message VALUES (:id, :id, :at, :at, '{"role":"user"}');
		INSERT INTO part VALUES (:id, :id, :at, '{"type":"text","text":"Raise the price."}')`,
		sql.Named("id", id), sql.Named("dir", dir), sql.Named("at", 1772359200000+int64(crc32.ChecksumIEEE([]byte(id))%1e6)))
	ts.Check(err)
}
