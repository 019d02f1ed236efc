package extract

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/git-knowledge/git-knowledge/internal/redact"
)

// Log is the transcript of one session, as far as its start tells.
type Log struct {
	File
	Agent string
	// Part says which of the file's sessions this is, if the file is of a
	// format that holds several. Stamp then changes whenever that session does.
	Part, Stamp string

	Dir    string   // the working directory at the start, as recorded
	Remote string   // the repository's URL, if recorded
	Links  []string // logs that share any of these share history
}

// Errors of [Identify].
var (
	ErrUnknownFormat = errors.New("not a log of any agent that we know")
	ErrEmpty         = errors.New("the log holds no message yet")
)

// Identify tells a file's format from its content, and returns a Log for each
// session in it. Of a file of one session it reads only the start.
func Identify(file File) ([]Log, error) {
	logs, err := identifyParts(file)
	if err == nil && logs == nil {
		logs, err = identifyRecords(file)
	}
	if err == nil && len(logs) == 0 {
		err = ErrEmpty
	}
	if err != nil {
		return nil, readError(file.Path, err)
	}
	return logs, nil
}

func identifyParts(file File) ([]Log, error) {
	start, err := file.start()
	for _, a := range agents {
		if a.list == nil || err != nil {
			continue
		}
		if logs, err := a.list(file, start); err != nil || logs != nil {
			for i := range logs {
				logs[i].File, logs[i].Agent = file, a.name
			}
			return logs, err
		}
	}
	return nil, err
}

// identifyWithin is how many records may precede the first one that identifies a log.
const identifyWithin = 500

func identifyRecords(file File) ([]Log, error) {
	log, records, housekeeping := Log{File: file}, 0, 0
	damaged, err := scan(file, func(record []byte) error {
		var head struct {
			Type string `json:"type"`
		}
		if err := decode(record, &head); err != nil {
			return err
		}
		for _, a := range agents {
			if a.identify != nil && a.identify(record, &log) {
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
	const fewRecords = 30 // more housekeeping than this, and no message, is a format we do not know
	switch {
	case err != nil:
		return nil, err
	case log.Agent != "" && agentNamed(log.Agent).split != nil:
		logs, err := agentNamed(log.Agent).split(file)
		for i := range logs {
			logs[i].File, logs[i].Agent = file, log.Agent
		}
		return logs, err
	case log.Agent != "":
		return []Log{log}, nil
	case records+damaged == 0 || housekeeping > 0 && records < fewRecords:
		return nil, ErrEmpty
	}
	return nil, ErrUnknownFormat
}

func readError(path string, err error) error {
	if onPath, ok := errors.AsType[*fs.PathError](err); ok {
		err = onPath.Err
	}
	return fmt.Errorf("%s: %w", path, err)
}

// ErrNoMessages means that a log is of a known agent, yet nothing in it could be read.
var ErrNoMessages = errors.New("no message could be read; the agent's format may have changed, so try a newer git-knowledge")

func readLog(log Log, secrets *redact.Redactor) (*Session, error) {
	a := agentNamed(log.Agent)
	if a == nil {
		return nil, readError(log.Path, ErrUnknownFormat)
	}
	s := &Session{Agent: a.name, log: log, file: log.Path, secrets: secrets}
	var err error
	if log.Part != "" {
		err = a.read(log, s)
	} else {
		err = s.readRecords(a.newReader(s))
	}
	if err == nil && s.ID == "" {
		err = ErrUnknownFormat
	}
	if err != nil {
		return nil, readError(log.Path, err)
	}
	s.learn()
	s.dropEchoes()
	s.ID, s.Root = safeID(s.ID), safeID(s.Root)
	s.root = slashed(s.Dir)
	return s, nil
}

func (s *Session) readRecords(r reader) (err error) {
	records := 0
	s.Damaged, err = scan(s.log.File, func(record []byte) error {
		records++
		return r.record(record)
	})
	r.finish()
	// A lone record may only open the session.
	if err == nil && !s.understood && records > 1 {
		return ErrNoMessages
	}
	return err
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
