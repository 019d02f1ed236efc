package extract

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/git-knowledge/git-knowledge/internal/redact"
)

// An agent is a program whose logs we read.
type agent struct {
	name    string
	homeEnv string   // the variable that moves its home
	home    string   // its home, below the user's
	logs    []string // the folders in its home that hold logs
	// identify reports whether a record starts one of its logs, and if so fills in log.
	identify  func(record []byte, log *Log) bool
	newReader func(*Session) reader
}

// A reader builds a session from a log's records.
type reader interface {
	// record takes the next record. It changes nothing if it returns an error.
	record(data []byte) error
	finish()
}

var agents = []agent{
	{"claude-code", "CLAUDE_CONFIG_DIR", ".claude", []string{"projects"}, identifyClaude, newClaudeReader},
	{"codex", "CODEX_HOME", ".codex", []string{"sessions", "archived_sessions"}, identifyCodex, newCodexReader},
}

// Log is a transcript file, as far as its first records tell.
type Log struct {
	Path   string
	Agent  string
	Dir    string   // the working directory at the start, as recorded
	Remote string   // the repository's URL, if recorded
	Links  []string // logs that share any of these share history
}

// Errors of [Identify].
var (
	ErrUnknownFormat = errors.New("not a Claude Code or Codex log")
	ErrEmpty         = errors.New("the log holds no message yet")
)

// identifyWithin is how many records may precede the first one that identifies a log.
const identifyWithin = 500

// Identify tells a log's format from its content. It reads only the start.
func Identify(path string) (Log, error) {
	log, records, housekeeping := Log{Path: path}, 0, 0
	damaged, err := scan(path, func(record []byte) error {
		var head struct {
			Type string `json:"type"`
		}
		if err := decode(record, &head); err != nil {
			return err
		}
		for _, a := range agents {
			if a.identify(record, &log) {
				log.Agent = a.name
				return errStop
			}
		}
		if claudeHousekeeping(head.Type, record) {
			housekeeping++
		}
		if records++; records == identifyWithin {
			return errStop
		}
		return nil
	})
	switch {
	case err != nil:
		return log, readError(path, err)
	case log.Agent != "":
		return log, nil
	case records+damaged == 0 || housekeeping > 0 && records < identifyWithin:
		return log, fmt.Errorf("%s: %w", path, ErrEmpty)
	}
	return log, fmt.Errorf("%s: %w", path, ErrUnknownFormat)
}

func readError(path string, err error) error {
	if onPath, ok := errors.AsType[*fs.PathError](err); ok {
		err = onPath.Err
	}
	return fmt.Errorf("%s: %w", path, err)
}

func readLog(log Log, secrets *redact.Redactor) (*Session, error) {
	for _, a := range agents {
		if a.name != log.Agent {
			continue
		}
		s := &Session{Agent: a.name, file: log.Path, secrets: secrets}
		r := a.newReader(s)
		var err error
		if s.Damaged, err = scan(log.Path, r.record); err != nil {
			return nil, readError(log.Path, err)
		}
		r.finish()
		s.learn()
		s.ID, s.Root = safeID(s.ID), safeID(s.Root)
		s.root = slashed(s.Dir)
		if s.ID != "" {
			return s, nil
		}
	}
	return nil, fmt.Errorf("%s: %w", log.Path, ErrUnknownFormat)
}

// safeID makes an id fit to be part of a file name on any system.
func safeID(id string) string {
	return strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' || r == '-' {
			return r
		}
		return '_'
	}, id[:min(len(id), 100)])
}
