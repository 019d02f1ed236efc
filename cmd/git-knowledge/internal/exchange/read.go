// Package exchange reads and writes findings in the shapes that other tools
// use. [Read] tells the shape of a file by its content; [Markdown], [JSONL] and
// [Campaign] write one, and [Keep] maintains a block in a file such as AGENTS.md.
package exchange

import (
	"bytes"
	"errors"
	"io"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/hint"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// Row is a finding in a file, or what is wrong with one.
type Row struct {
	Line    int
	Finding format.Finding
	Err     error
}

// Read returns the rows of a file of JSON, JSON lines or Markdown.
func Read(name string, from io.Reader) ([]Row, error) {
	data, err := io.ReadAll(text.Reader(from))
	if err != nil {
		return nil, err
	}
	if bytes.IndexByte(data, 0) >= 0 {
		return nil, hint.With(errors.New("it is not a text file"), "give JSON, JSON lines or Markdown, saved as UTF-8")
	}
	content := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(data))
	read := readMarkdown
	if isJSON(name, content) {
		read = readJSON
	}
	rows := read(content)
	for i, row := range rows {
		if row.Err == nil && strings.ContainsRune(row.Finding.Content, utf8.RuneError) {
			rows[i].Err = errors.New("the text is not UTF-8; save the file as that")
		}
	}
	return rows, nil
}

func isJSON(name, content string) bool {
	switch strings.ToLower(filepath.Ext(name)) {
	case ".json", ".jsonl", ".ndjson":
		return true
	case ".md", ".mdc", ".markdown":
		return false
	}
	// Markdown may start with a link.
	start := strings.TrimLeft(content, "[ \t\n")
	return strings.HasPrefix(start, "{") || strings.TrimSpace(start) == "]"
}
