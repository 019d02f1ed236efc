package format

import (
	"cmp"
	"fmt"
	"time"
)

// Session is the stored record of one session. It holds no transcript.
type Session struct {
	Name string `yaml:"session" json:"session"` // agent/id
	// Root names the session that this one was forked or delegated from.
	// Sessions with one root count as one source.
	Root     string        `yaml:"root,omitempty" json:"root,omitempty"`
	Agent    string        `yaml:"agent" json:"agent"`
	Model    string        `yaml:"model,omitempty" json:"model,omitempty"`
	Started  time.Time     `yaml:"started" json:"started"`
	Ended    time.Time     `yaml:"ended" json:"ended"`
	Branch   string        `yaml:"branch,omitempty" json:"branch,omitempty"`
	Task     string        `yaml:"task,omitempty" json:"task,omitempty"`
	Outcome  string        `yaml:"outcome" json:"outcome"` // success, partial, failure or unknown
	Tools    []ToolUse     `yaml:"tools,omitempty" json:"tools"`
	Files    []string      `yaml:"files,omitempty" json:"files"` // those edited
	Commits  []string      `yaml:"commits,omitempty" json:"commits"`
	Slices   []Slice       `yaml:"slices,omitempty" json:"slices"`
	Observed []Observation `yaml:"observed,omitempty" json:"observed"`
	// ModelRead lists the parts of the session that a model has read, in order.
	ModelRead []Span `yaml:"model_read,omitempty" json:"model_read,omitempty"`
}

// Span is a run of messages and calls, given by the ids of its first and last.
// Where a log repeats an id, the second is written id#2, and so on.
type Span struct {
	From string `yaml:"from" json:"from"`
	To   string `yaml:"to" json:"to"`
	// Moments says that only the most telling parts of it were read.
	Moments bool `yaml:"moments,omitempty" json:"moments,omitempty"`
}

// ToolUse counts a session's calls of one tool.
type ToolUse struct {
	Name   string `yaml:"name" json:"name"`
	Calls  int    `yaml:"calls" json:"calls"`
	Failed int    `yaml:"failed,omitempty" json:"failed"`
}

// SliceType says which part of a turn a slice holds.
type SliceType string

// The types of slice.
const (
	Prompt      SliceType = "prompt"
	ToolPattern SliceType = "tool-pattern"
	Result      SliceType = "result"
)

// Slice is a searchable part of one turn.
type Slice struct {
	ID      ID        `yaml:"id" json:"id"`
	Type    SliceType `yaml:"type" json:"type"`
	Turn    int       `yaml:"turn" json:"turn"` // from 1
	Content string    `yaml:"content" json:"content"`
}

// Observation says that a session saw a claim, which need not be a finding yet.
type Observation struct {
	ID     ID     `yaml:"id" json:"id"`
	At     string `yaml:"at" json:"at"`
	Failed bool   `yaml:"failed,omitempty" json:"failed,omitempty"` // the session speaks against the claim
	By     string `yaml:"by,omitempty" json:"by,omitempty"`         // ByModel, ByAgent, or empty for a rule
}

// ByModel and ByAgent mark an observation that mining the log again by rules would not repeat.
const ByModel, ByAgent = "model", "agent"

// Source returns the name under which the session counts as a source.
func (s *Session) Source() string { return cmp.Or(s.Root, s.Name) }

// CompareSessions orders records by their start.
func CompareSessions(a, b *Session) int {
	return cmp.Or(a.Started.Compare(b.Started), cmp.Compare(a.Name, b.Name))
}

func (s *Session) validate() error {
	if !ValidSessionName(s.Name) {
		return fmt.Errorf("session %q is not of the form agent/id", s.Name)
	}
	return nil
}

// Encode returns the path and bytes of a file for s. Fields that this build
// does not know are carried over from previous, the file it replaces, if any.
func (s *Session) Encode(previous []byte) (path string, data []byte, err error) {
	if err := s.validate(); err != nil {
		return "", nil, err
	}
	if data, err = encode(s, previous, MaxSessionSize); err != nil {
		return "", nil, err
	}
	day := s.Started.UTC().Format("2006/01/02")
	return fmt.Sprintf("%s/%s/%s.%s.yaml", SessionsDir, day, sessionStem(s.Name), variant(data)), data, nil
}

// DecodeSession reads a session record.
func DecodeSession(data []byte) (*Session, error) {
	s := new(Session)
	if decodeQuickly(data, MaxSessionSize, s) {
		return s, s.validate()
	}
	fields, err := parse(data, MaxSessionSize)
	if err != nil {
		return nil, err
	}
	if err := fields.Decode(s); err != nil {
		return nil, err
	}
	return s, s.validate()
}
