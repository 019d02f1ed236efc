package extract

import (
	"errors"
	"slices"
)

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
		if slices.ContainsFunc(agents, func(a *agent) bool { return a.Housekeeping != nil && a.Housekeeping(head.Type, record) }) {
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
