package extract

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"github.com/git-knowledge/git-knowledge/extract/internal/agent"
	"github.com/git-knowledge/git-knowledge/extract/internal/jsonval"
	"github.com/git-knowledge/git-knowledge/extract/logfile"
)

// Errors of [Identify].
var (
	ErrUnknownFormat = errors.New("not a log of any agent that we know")
	ErrEmpty         = errors.New("the log holds no message yet")
)

// UnknownFormat returns the [ErrUnknownFormat] of a file. In an agent's home, it is likely to be of a later version.
func UnknownFormat(file logfile.File) error {
	if file.HomeOf == "" {
		return readError(file.Path, ErrUnknownFormat)
	}
	return readError(file.Path, fmt.Errorf("%w; %s may have changed its format, so try a newer git-knowledge", ErrUnknownFormat, file.HomeOf))
}

// Identify tells a file's format from its content, and returns a Log for each
// session in it. Of a file of one session it reads only the start.
func Identify(file logfile.File) ([]logfile.Log, error) {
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

func identifyParts(file logfile.File) ([]logfile.Log, error) {
	start, err := file.Start()
	if string(bytes.TrimSpace(start)) == "[]" { // a list of messages, before the first
		return nil, ErrEmpty
	}
	for _, a := range agents {
		if a.List == nil || err != nil {
			continue
		}
		if logs, err := a.List(file, start); err != nil || logs != nil {
			for i := range logs {
				logs[i].File = file
				logs[i].Agent = a.Name
			}
			return logs, err
		}
	}
	return nil, err
}

// identifyWithin is how many records may precede the first one that identifies a log.
const identifyWithin = 500

func identifyRecords(file logfile.File) ([]logfile.Log, error) {
	log := logfile.Log{File: file}
	records := 0
	housekeeping := 0
	skipped, err := logfile.Scan(file, func(record []byte) error {
		var head struct {
			Type string `json:"type"`
		}
		if err := jsonval.Decode(record, &head); err != nil {
			return err
		}
		for _, a := range agents {
			if a.Identify != nil && a.Identify(record, &log) {
				log.Agent = a.Name
				return logfile.ErrStop
			}
		}
		if slices.ContainsFunc(agents, func(a *agent.Agent) bool { return a.Housekeeping != nil && a.Housekeeping(head.Type, record) }) {
			housekeeping++
		}
		records++
		if records == identifyWithin {
			return logfile.ErrStop
		}
		return nil
	})
	const fewRecords = 30 // more housekeeping than this, and no message, is a format we do not know
	switch {
	case err != nil:
		return nil, err
	case log.Agent != "" && agentNamed(log.Agent).Split != nil:
		logs, err := agentNamed(log.Agent).Split(file)
		for i := range logs {
			logs[i].File = file
			logs[i].Agent = log.Agent
		}
		return logs, err
	case log.Agent != "":
		return []logfile.Log{log}, nil
	case records+skipped.Damaged == 0 || housekeeping > 0 && records < fewRecords:
		return nil, ErrEmpty
	}
	return nil, ErrUnknownFormat
}
