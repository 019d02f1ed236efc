package logfile

import (
	"errors"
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

// ErrNoMessages means that a log is of a known agent, yet nothing in it could be read.
var ErrNoMessages = errors.New("no message could be read; the agent's format may have changed, so try a newer git-knowledge")
