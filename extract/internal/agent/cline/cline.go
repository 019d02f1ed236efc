// Package cline reads Cline's sessions, and the tasks that its extension kept
// before them. Roo Code and Kilo Code began as forks of that, and keep tasks too.
package cline

import (
	"bytes"
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/goccy/go-json"

	"github.com/git-knowledge/git-knowledge/extract/internal/agent"
	"github.com/git-knowledge/git-knowledge/extract/internal/jsonval"
	"github.com/git-knowledge/git-knowledge/extract/logfile"
	"github.com/git-knowledge/git-knowledge/extract/transcript"
)

const storage = "globalStorage/saoudrizwan.claude-dev"

// Agent is Cline.
var Agent = agent.Agent{
	Name: "cline", HomeEnv: "CLINE_DIR", Home: ".cline", Files: files,
	OtherHomes: func(user string) []string { return append(agent.InEditors(storage)(user), os.Getenv("CLINE_DATA_DIR")) },
	Identify:   identify, NewReader: NewReader,
	OtherFiles: []string{"ui_messages.json", "task_metadata.json", "history_item.json", "context_history.json"},
}

func files(home string, _ []string) (paths []string) {
	if home == "" {
		return nil
	}
	for _, data := range []string{filepath.Join(home, "data"), home} {
		paths = slices.Concat(paths, agent.Glob(data, "sessions/*/*.messages.json"), Tasks(data, nil))
	}
	return paths
}

// A session is one document.
type session struct {
	ID     string `json:"sessionId"`
	Agent  string `json:"agent"`
	Origin struct {
		Parent string `json:"parentThreadId"`
	} `json:"origin"`
	Updated      string            `json:"updated_at"`
	SystemPrompt string            `json:"system_prompt"`
	Messages     []json.RawMessage `json:"messages"`
}

func (s *session) valid() bool {
	return s.ID != "" && s.Agent != "" && s.Updated != "" && s.Messages != nil
}

// parent returns the id of the session that a subagent's belongs to.
func (s *session) parent() string {
	if s.Agent == "lead" {
		return ""
	}
	lead, _, _ := strings.Cut(s.ID, "__")
	return cmp.Or(s.Origin.Parent, lead)
}

// A manifest lies beside a session and its subagents, and is named for their folder.
type manifest struct {
	Dir      string `json:"cwd"`
	Metadata struct {
		Git struct {
			Branch string `json:"branch"`
		} `json:"git"`
	} `json:"metadata"`
}

func (s *session) manifest(file logfile.File) (m manifest) {
	agent.ReadBeside(file, filepath.Base(filepath.Dir(file.Path))+".json", &m)
	if _, rest, found := strings.Cut(s.SystemPrompt, "Working Directory: "); found && m.Dir == "" {
		dir, _, _ := strings.Cut(rest, "\n")
		m.Dir = strings.Clone(dir)
	}
	return m
}

func identify(data []byte, log *logfile.Log) bool {
	var s session
	if !bytes.Contains(data, []byte(`"updated_at"`)) || jsonval.Decode(data, &s) != nil || !s.valid() {
		return IdentifyTask(data, log)
	}
	log.Dir = s.manifest(log.File).Dir
	log.Links = []string{s.ID}
	if s.parent() != "" {
		log.Links = append(log.Links, s.parent())
	}
	return true
}

type message struct {
	ID        string         `json:"id"`
	Role      string         `json:"role"`
	Timestamp jsonval.Scalar `json:"ts"`
	Content   agent.Blocks   `json:"content"`
	Model     struct {
		ID     string `json:"id"`
		TaskID string `json:"modelId"` // as a task has it
	} `json:"modelInfo"`
	Metadata struct {
		Runs    *int   `json:"userRunSpan"` // zero if the message did not start the agent
		Display string `json:"displayRole"`
	} `json:"metadata"`
	Summary   bool `json:"isSummary"`
	Truncated bool `json:"isTruncationMarker"`
}

type reader struct {
	*transcript.Builder
	task    bool // the messages are a task's, or go on from one
	count   int
	waiting []call
}

// NewReader returns the reader of a session or a task.
func NewReader(b *transcript.Builder) agent.Reader { return &reader{Builder: b} }

// Record takes a whole session, or one message of a task.
func (c *reader) Record(data []byte) error {
	var s session
	if c.ID != "" || jsonval.Decode(data, &s) != nil || !s.valid() {
		return c.message(data)
	}
	m := s.manifest(c.Log.File)
	c.ID, c.Root, c.Delegate = strings.Clone(s.ID), strings.Clone(s.parent()), s.parent() != ""
	c.Dir, c.Branch = m.Dir, m.Metadata.Git.Branch
	for _, raw := range s.Messages {
		if c.message(raw) != nil {
			c.Damaged++
		}
	}
	return nil
}

func (c *reader) message(data []byte) error {
	var m message
	if jsonval.Decode(data, &m) != nil || m.Role == "" && !bytes.Contains(data, []byte(`"reasoning"`)) {
		return logfile.ErrMisshapen
	}
	if c.ID == "" {
		t := taskOf(c.Log.File, &m)
		c.ID, c.Root, c.Delegate, c.Dir, c.Model = t.id, t.Parent, t.Parent != "", t.Dir, t.model
		c.Opened = jsonval.Scalar(t.id).Time() // Cline names a task for when it began
		c.task = true
	}
	c.count++
	c.task = c.task || c.count == 1 && opensTask(&m)
	e := transcript.Event{At: cmp.Or(m.ID, "message-"+strconv.Itoa(c.count)), Time: cmp.Or(m.Timestamp.Time(), c.Opened)}
	agent.SetOnce(&c.Model, cmp.Or(m.Model.ID, m.Model.TaskID))
	switch {
	case m.Summary || m.Truncated || m.Metadata.Display == "system":
	case m.Role == "assistant":
		c.answer(e, m.Content)
	case m.Role == "user" && c.task && !userInput().MatchString(m.Content.Text()):
		c.hearTask(e, m.Content)
	case m.Role == "user":
		c.hear(e, &m)
	}
	return nil
}

func (c *reader) Finish() {}
