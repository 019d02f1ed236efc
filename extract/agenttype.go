package extract

import (
	"cmp"
	"fmt"
	"slices"
)

// An Agent is a program whose logs we read.
type agent struct {
	name string

	// Where it keeps its logs. An agent with no home leaves all this out.
	homeEnv string   // the variable that moves its home
	home    string   // its home, below the user's
	logs    []string // the folders in its home that hold logs, at any depth
	// Files, if set, lists its logs in place of Logs. It is given its home, which
	// is empty if it has none, and the roots of the repository's worktrees.
	files func(home string, roots []string) []string
	// Place, if set, returns the working directory of a log that records none, or "".
	place func(log Log, roots []string) string

	// What lies beside its logs, for a person who names a file or a folder.
	Companions   func(path string) string // the folder of logs that belong with one
	HiddenLogs   []string                 // how the names of its logs end, if they start with a dot
	OtherFiles   []string                 // how the names of files end that are no logs
	OtherFolders []string                 // the names of folders that hold no logs

	// A log of one session in JSON records, be it a single document, has these.
	// Identify reports whether a record starts such a log, and if so fills in log.
	identify  func(record []byte, log *Log) bool
	newReader func(*Builder) reader
	// Housekeeping, if set, recognises a record, of the given "type", that a log
	// may hold before its first message.
	Housekeeping func(kind string, record []byte) bool
	// Split, if set, takes the place of NewReader where such records may be of
	// several sessions. It returns a log with a Part for each, which Read reads.
	split func(file File) ([]Log, error)

	// Any other file, such as a database of many sessions, has these. List is
	// given the start of the file, decoded, and returns nil if it is not the
	// agent's, or else a log with a Part for each session. Read reads one of those.
	list func(file File, start []byte) ([]Log, error)
	read func(log Log, into *Builder) error

	// A hook is told of a call, but not by which agent, so each is asked in turn.
	// HookPatch, if set, returns the patch in the arguments of an Edit, or "".
	HookPatch func(arguments []byte) string
	// HookResult, if set, reads the result of a Shell call if it is in this agent's form.
	HookResult func(tool, result string) (Ending, bool)
}

// An Ending is how a command ended, and what it printed.
type Ending struct {
	Status  Status
	Exit    int
	Printed string
}

// A Reader builds a session from a log's records.
type reader interface {
	// Record takes the next record. It changes nothing if it returns an error.
	record(data []byte) error
	// Finish is called after the last record.
	finish()
}

// misshapen marks the error of decoding a record if the record is of one of the
// types that the reader needs.
func misshapen(data []byte, err error, needed ...string) error {
	var head struct {
		Type    string `json:"type"`
		Payload struct {
			Type string `json:"type"`
		} `json:"payload"`
	}
	if decode(data, &head) == nil && slices.Contains(needed, cmp.Or(head.Payload.Type, head.Type)) {
		return fmt.Errorf("%w: %w", errMisshapen, err)
	}
	return err
}
