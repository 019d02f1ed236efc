// Package aider reads Aider's chat history, a Markdown file of many sessions.
package aider

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/git-knowledge/git-knowledge/extract/internal/agent"
	"github.com/git-knowledge/git-knowledge/extract/logfile"
	"github.com/git-knowledge/git-knowledge/extract/transcript"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// Agent is Aider. It has no home; the file that its variable names takes the place of one.
var Agent = agent.Agent{
	Name: "aider", HomeEnv: "AIDER_CHAT_HISTORY_FILE",
	Files: files, Place: place, List: list, Read: read,
	HiddenLogs: []string{".history.md"},
}

const (
	historyFile = ".aider.chat.history.md"
	headerStart = "# aider chat started at "
)

var headerLine = text.Pattern(`^` + headerStart + `\d{4}-\d\d-\d\d \d\d:\d\d:\d\d\s*$`)

// scanLines calls visit with each line from an offset in the text on, until it
// returns false. It is told where the line is and whether it opens a session.
func scanLines(file logfile.File, offset int, visit func(line string, offset int, opens bool) bool) error {
	return file.Text(func(in *bufio.Reader) error {
		if _, err := in.Discard(offset); err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		scanner := bufio.NewScanner(in)
		size := 0
		scanner.Buffer(nil, logfile.MaxRecord)
		scanner.Split(func(data []byte, atEOF bool) (_ int, line []byte, err error) {
			size, line, err = bufio.ScanLines(data, atEOF)
			return size, line, err
		})
		var last, beforeLast string
		for scanner.Scan() {
			line := text.Plain(strings.TrimRight(scanner.Text(), "\r"))
			// A real header follows a whole entry; one that a reply quotes follows prose or a fence.
			follows := last
			if last == "" {
				follows = beforeLast
			}
			afterEntry := follows == "" || agent.HasAnyPrefix(follows, ">", "####") || strings.HasSuffix(follows, "  ")
			opens := afterEntry && headerLine().MatchString(line)
			if !visit(line, offset, opens) {
				return nil
			}
			offset += size
			beforeLast = last
			last = line
		}
		if errors.Is(scanner.Err(), bufio.ErrTooLong) {
			return logfile.ErrLongRecord
		}
		return scanner.Err()
	})
}

// list lists the sessions in which the user typed something. A Part is
// "id@offset", so that reading one need not parse those before it. The id is
// the start as written, and a hash of the lines up to the user's first.
func list(file logfile.File, start []byte) ([]logfile.Log, error) {
	if first, _, _ := bytes.Cut(bytes.TrimSpace(start), []byte("\n")); !headerLine().Match(first) {
		return nil, nil
	}
	logs := []logfile.Log{}
	taken := map[string]int{}
	var started, hash string
	var at int
	var listed bool
	err := scanLines(file, 0, func(line string, offset int, opens bool) bool {
		if opens {
			started = strings.NewReplacer("-", "", ":", "", " ", "-").Replace(strings.TrimSpace(line[len(headerStart):]))
			at = offset
			hash = ""
			listed = false
		}
		if strings.TrimSpace(line) == "" {
			return true
		}
		hash = transcript.Fingerprint(hash, strings.TrimSpace(line))
		if !listed && strings.HasPrefix(line, "#### ") {
			id := started + "-" + hash[max(0, len(hash)-6):]
			taken[id]++
			if taken[id] > 1 {
				id += "-" + strconv.Itoa(taken[id])
			}
			logs = append(logs, logfile.Log{Part: fmt.Sprint(id, "@", at), Links: []string{id}})
			listed = true
		}
		if listed {
			logs[len(logs)-1].Stamp = hash
		}
		return true
	})
	return logs, err
}

var (
	errMoved = errors.New("the file was rewritten while it was read; try again")
	errLong  = errors.New("a session is over the limit of 64 MB")
)

// sessionLines returns the lines of a listed session, its header first.
func sessionLines(log logfile.Log) (lines []string, err error) {
	_, after, _ := strings.Cut(log.Part, "@")
	start, err := strconv.Atoi(after)
	if err != nil {
		return nil, err
	}
	long := false
	err = scanLines(log.File, start, func(line string, offset int, opens bool) bool {
		if opens && lines != nil {
			return false
		}
		lines = append(lines, line)
		long = offset-start > logfile.MaxRecord
		return !long
	})
	switch {
	case err != nil:
		return nil, err
	case long:
		return nil, errLong
	case lines == nil || !headerLine().MatchString(lines[0]):
		return nil, errMoved
	}
	return lines, nil
}
