// Package exchange reads and writes findings in the shapes that other tools
// use. [Read] tells the shape of a file by its content; [Markdown], [JSONL] and
// [Campaign] write one, and [Keep] maintains a block in a file such as AGENTS.md.
package exchange

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/hint"
	"github.com/git-knowledge/git-knowledge/internal/markdown"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// Row is a finding in a file, or what is wrong with one.
type Row struct {
	Line    int
	Finding format.Finding
	Err     error
}

// The limits on a file. Markdown takes far more memory for its size than JSON does.
const (
	jsonMegabytes, markdownMegabytes, rowMegabytes = 64, 2, 1

	mostRows  = 100_000
	mostDepth = 8 // of lists in lists
)

var errManyRows = fmt.Errorf("it is over the limit of %d rows", mostRows)

func tooLarge(err error) error { return hint.With(err, "split it, and import each part") }

// Read returns the rows of a file of JSON, JSON lines or Markdown.
func Read(name string, from io.Reader) ([]Row, error) {
	data, err := text.ReadAll(text.Reader(from), jsonMegabytes)
	if errors.Is(err, text.TooLong(jsonMegabytes)) {
		return nil, tooLarge(err)
	}
	if err != nil {
		return nil, err
	}
	if bytes.IndexByte(data, 0) >= 0 {
		return nil, hint.With(errors.New("it is not a text file"), "give JSON, JSON lines or Markdown, saved as UTF-8")
	}
	content := strings.ReplaceAll(strings.ReplaceAll(string(data), "\r\n", "\n"), "\r", "\n")
	inFences, large := "", len(content) > markdownMegabytes<<20
	if !large {
		inFences = fencedJSON(content)
	}
	var rows []Row
	switch {
	case inFences != "":
		rows = readJSON(inFences)
	case isJSON(name, content):
		rows = readJSON(content)
	case large:
		return nil, tooLarge(fmt.Errorf("%w for Markdown", text.TooLong(markdownMegabytes)))
	default:
		rows = readMarkdown(content)
	}
	if len(rows) > mostRows || slices.ContainsFunc(rows, func(row Row) bool { return errors.Is(row.Err, errManyRows) }) {
		return nil, tooLarge(errManyRows)
	}
	for i, row := range rows {
		if row.Err == nil && strings.ContainsRune(row.Finding.Content, utf8.RuneError) {
			rows[i].Err = errors.New("the text is not UTF-8; save the file as that")
		}
	}
	return rows, nil
}

// claimField is in every shape of JSON that holds findings.
var claimField = text.Pattern(`"(?:content|fact|findings|knowledge)"\s*:`)

// fencedJSON returns the findings in a model's answer: its fenced JSON, on the
// same lines. It returns "" if there are none, or if other JSON only illustrates
// a page that has headings and a list of its own.
func fencedJSON(content string) string {
	var out, code strings.Builder
	var state markdown.Lines
	endCode := func() {
		if isJSON("", code.String()) && claimField().MatchString(code.String()) {
			out.WriteString(code.String())
		} else {
			out.WriteString(strings.Repeat("\n", strings.Count(code.String(), "\n")))
		}
		code.Reset()
	}
	for line := range strings.Lines(markdown.AsTyped(content)) {
		wasOpen := state.Fence != ""
		state.Next(line)
		if wasOpen && state.Fence != "" {
			code.WriteString(line)
			continue
		}
		endCode()
		out.WriteString("\n")
	}
	endCode() // an answer that was cut short has no closing fence
	found := out.String()
	if strings.TrimSpace(found) == "" {
		return ""
	}
	isPage := slices.ContainsFunc(markdown.Outline(content), func(item *markdown.Item) bool { return item.Role == markdown.Bullet && item.Heading() != "" })
	if isPage && !ownField().MatchString(found) {
		return ""
	}
	return found
}

// ownField tells findings from other JSON with a "content", such as a chat's messages.
var ownField = text.Pattern(`"(?:findings|knowledge|fact|confidence)"\s*:|"(?:kind|type)"\s*:\s*"(?:fact|convention|anti-pattern|pitfall|pattern|tool-quirk)"`)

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
