// Package cursor reads Cursor's agent transcripts.
package cursor

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"github.com/goccy/go-json"

	"github.com/git-knowledge/git-knowledge/extract/internal/agent"
	"github.com/git-knowledge/git-knowledge/extract/internal/jsonval"
	"github.com/git-knowledge/git-knowledge/extract/logfile"
	"github.com/git-knowledge/git-knowledge/extract/transcript"
)

// Agent is Cursor.
var Agent = agent.Agent{
	Name: "cursor", HomeEnv: "CURSOR_CONFIG_DIR", Home: ".cursor", Files: files, Place: place,
	Identify: identify, NewReader: newReader,
}

type record struct {
	Role    string `json:"role"`
	Type    string `json:"type"`
	Status  string `json:"status"`
	Message struct {
		Content []struct {
			Type  string          `json:"type"`
			Text  string          `json:"text"`
			Name  string          `json:"name"`
			Input json.RawMessage `json:"input"`
		} `json:"content"`
	} `json:"message"`
}

func (r *record) isMessage() bool {
	return (r.Role == "user" || r.Role == "assistant") && len(r.Message.Content) > 0
}

func identify(data []byte, log *logfile.Log) bool {
	var r record
	var other struct {
		Content json.RawMessage `json:"content"`
	}
	if jsonval.Decode(data, &r) != nil || !r.isMessage() || r.Type != "" {
		return false
	}
	if jsonval.Decode(data, &other) != nil || other.Content != nil {
		return false
	}
	id, parent, opening := identity(log.File)
	log.Links = []string{id, cmp.Or(parent, opening, id)}
	return true
}

type reader struct {
	*transcript.Builder
	messages int
	history  string
	now      time.Time // of the last prompt, as nothing else has a time
}

func newReader(b *transcript.Builder) agent.Reader {
	b.ID, b.Root, _ = identity(b.Log.File)
	b.Delegate = b.Root != ""
	return &reader{Builder: b}
}

var tools = map[string]transcript.Kind{
	"Shell": transcript.Shell, "Read": transcript.View, "ReadFile": transcript.View,
	"StrReplace": transcript.Edit, "MultiStrReplace": transcript.Edit, "Edit": transcript.Edit, "Write": transcript.Edit, "Delete": transcript.Edit, "ApplyPatch": transcript.Edit,
}

func (c *reader) Record(data []byte) error {
	var r record
	if err := jsonval.Decode(data, &r); err != nil {
		return err
	}
	if r.Type == "turn_ended" && r.Status == "aborted" {
		c.Add(c.event(transcript.Interrupt, "end"))
	}
	if !r.isMessage() {
		return nil
	}
	c.messages++
	c.history = r.extend(c.history)
	var texts []string
	for _, block := range r.Message.Content {
		if block.Type == "text" {
			texts = append(texts, block.Text)
		}
	}
	text := strings.TrimSpace(strings.Join(texts, "\n"))
	if r.Role == "user" {
		c.now = cmp.Or(parseTime(agent.Between(text, "timestamp")), c.now)
		c.AddSaid(c.event(transcript.Prompt, "0"), transcript.Prompt, typed(text))
		return nil
	}
	c.AddSaid(c.event(transcript.Reply, "0"), transcript.Reply, strings.TrimSuffix(text, "[REDACTED]")) // which stands for its reasoning
	for n, block := range r.Message.Content {
		if block.Type != "tool_use" {
			continue
		}
		e := c.event(tools[block.Name], strconv.Itoa(n+1))
		e.Tool = block.Name
		for _, i := range c.AddToolCall(e, block.Input) {
			// No result is logged. Most edits work, whereas commands are run to find out.
			if c.Events[i].Kind == transcript.Edit {
				c.Events[i].Status = transcript.OK
			}
		}
	}
	return nil
}

// event names a part of the current message by its position, for want of ids.
func (c *reader) event(kind transcript.Kind, part string) transcript.Event {
	e := transcript.Event{Kind: kind, At: "m" + strconv.Itoa(c.messages) + "." + part, Time: c.now}
	if !c.Delegate { // two subagents may be set the same task
		e.Key = c.history
	}
	return e
}

func (c *reader) Finish() {
	if c.ID == unanswered {
		c.Events = nil // or they would be stored again under the id that it gets
	}
	if dirs := c.workspaces(); len(dirs) == 1 {
		c.Dir = dirs[0]
	} else if projectFolder(c.Log.File) == "" {
		c.Dir = c.commandDir()
	}
}
