// Package agent says what the reader of an agent's logs implements, an [Agent],
// and has the helpers that readers share.
//
// To add one, make a folder below this one, named as the agent is but without
// dashes. Declare an Agent in it, put a sample in its testdata/conformance, and
// list it in extract/agents.go.
package agent

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/git-knowledge/git-knowledge/extract/internal/jsonval"
	"github.com/git-knowledge/git-knowledge/extract/logfile"
	"github.com/git-knowledge/git-knowledge/extract/transcript"
)

// An Agent is a program whose logs we read.
type Agent struct {
	Name string

	// Where it keeps its logs. An agent with no home leaves all this out.
	HomeEnv string // the variable that moves its home
	Home    string // its home, below the user's
	// OtherHomes, if set, lists more places where it may have a home, given the user's.
	OtherHomes func(user string) []string
	Logs       []string // the folders in its home that hold logs, at any depth
	// Files, if set, lists its logs in place of Logs. It is given its home, which
	// is empty if it has none, and the roots of the repository's worktrees.
	Files func(home string, roots []string) []string
	// Place, if set, returns the working directory of a log that records none, or "".
	Place func(log logfile.Log, roots []string) string
	// Memories, if set, lists the folders in its home that hold its own notes on the repository.
	Memories func(home string, roots []string) []Memory

	// What lies beside its logs, for a person who names a file or a folder.
	Companions   func(path string) string // the folder of logs that belong with one
	HiddenLogs   []string                 // how the names of its logs end, if they start with a dot
	OtherFiles   []string                 // how the names of files end that are no logs
	OtherFolders []string                 // the names of folders that hold no logs

	// A log of one session in JSON records, be it a single document, has these.
	// Identify reports whether a record starts such a log, and if so fills in log.
	Identify  func(record []byte, log *logfile.Log) bool
	NewReader func(*transcript.Builder) Reader
	// InStretches says that the reader can start at any line of a long log, with a
	// builder that has the session's fields. Where it cannot, it sets Indivisible.
	InStretches bool
	// Housekeeping, if set, recognises a record, of the given "type", that a log
	// may hold before its first message.
	Housekeeping func(kind string, record []byte) bool
	// Split, if set, takes the place of NewReader where such records may be of
	// several sessions. It returns a log with a Part for each, which Read reads.
	Split func(file logfile.File) ([]logfile.Log, error)

	// Any other file, such as a database of many sessions, has these. List is
	// given the start of the file, decoded, and returns nil if it is not the
	// agent's, or else a log with a Part for each session. Read reads one of those.
	List func(file logfile.File, start []byte) ([]logfile.Log, error)
	Read func(log logfile.Log, into *transcript.Builder) error

	// A hook is told of a call, but not by which agent, so each is asked in turn.
	// HookPatch, if set, returns the patch in the arguments of an Edit, or "".
	HookPatch func(arguments []byte) string
	// HookResult, if set, reads the result of a Shell call if it is in this agent's form.
	HookResult func(tool, result string) (Ending, bool)
}

// A Memory is a folder in which an agent keeps notes for itself.
type Memory struct {
	Dir      string
	Name     string   // as a path in a log gives it
	Patterns []string // for its files
	// Ours, if set, returns the part of a file that is about the repository.
	Ours func(page string) string
}

// MarkdownIn returns a folder all of whose Markdown files are notes.
func MarkdownIn(dir, name string) Memory {
	return Memory{Dir: dir, Name: name, Patterns: []string{"*.md", "*/*.md"}}
}

// An Ending is how a command ended, and what it printed.
type Ending struct {
	Status  transcript.Status
	Exit    int
	Printed string
}

// A Reader builds a session from a log's records.
type Reader interface {
	// Record takes the next record. It changes nothing if it returns an error.
	Record(data []byte) error
	// Finish is called after the last record.
	Finish()
}

// Misshapen marks the error of decoding a record if the record is of one of the
// types that the reader needs.
func Misshapen(data []byte, err error, needed ...string) error {
	var head struct {
		Type    string `json:"type"`
		Payload struct {
			Type string `json:"type"`
		} `json:"payload"`
	}
	if jsonval.Decode(data, &head) == nil && slices.Contains(needed, cmp.Or(head.Payload.Type, head.Type)) {
		return fmt.Errorf("%w: %w", logfile.ErrMisshapen, err)
	}
	return err
}
