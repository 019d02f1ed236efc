package logfile

import (
	"bytes"
	"database/sql"
	"errors"
	"net/url"
	"path/filepath"
	"strings"

	_ "modernc.org/sqlite" // needs no cgo
)

// IsDatabase reports whether the [File.Start] of a file is that of an SQLite database.
func IsDatabase(start []byte) bool { return bytes.HasPrefix(start, []byte("SQLite format 3\x00")) }

// InDatabase calls use with one consistent view of a database that its agent
// may be writing. It is opened read-only, and with its write-ahead log.
func InDatabase(file File, use func(*sql.Tx) error) error {
	if file.open != nil {
		return errors.New("a database can be read only from a file; give its path")
	}
	where := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(file.Path), "/"), RawQuery: "mode=ro&_pragma=busy_timeout(5000)"}
	db, err := sql.Open("sqlite", where.String())
	if err != nil {
		return err
	}
	defer func() { _ = db.Close() }()
	tx, err := db.Begin()
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }()
	return use(tx)
}

// EachRow runs a query and calls visit after scanning each row into dest.
func EachRow(tx *sql.Tx, dest []any, visit func(), query string, args ...any) error {
	rows, err := tx.Query(query, args...)
	if err != nil {
		return err
	}
	defer func() { _ = rows.Close() }()
	for rows.Next() {
		if err := rows.Scan(dest...); err != nil {
			return err
		}
		visit()
	}
	return rows.Err()
}

// Columns returns the columns of a table; none if there is no such table.
func Columns(tx *sql.Tx, table string) (map[string]bool, error) {
	names := map[string]bool{}
	name := ""
	return names, EachRow(tx, []any{&name}, func() { names[name] = true }, "SELECT name FROM pragma_table_info(?)", table)
}
