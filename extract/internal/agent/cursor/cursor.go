// Package cursor reads Cursor's agent transcripts.
package cursor

import (
	"cmp"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/goccy/go-json"

	"github.com/git-knowledge/git-knowledge/extract/internal/agent"
	"github.com/git-knowledge/git-knowledge/extract/internal/jsonval"
	"github.com/git-knowledge/git-knowledge/extract/internal/logpath"
	"github.com/git-knowledge/git-knowledge/extract/logfile"
	"github.com/git-knowledge/git-knowledge/extract/transcript"
	"github.com/git-knowledge/git-knowledge/internal/text"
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

var uuid = text.Pattern(`^[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}$`)

// identity returns a log's id, its parent's if it is a subagent's, and a
// hash of its opening, which copies of the conversation share.
//
// The id is only in the file's name. A log under another name goes by its
// opening, which runs to the first reply because prompts such as "commit this"
// recur. Until that reply the opening is empty.
func identity(file logfile.File) (id, parent, opening string) {
	var history string
	_, _ = logfile.Scan(file, func(data []byte) error { // reading the log reports what is wrong with it
		var r record
		if err := jsonval.Decode(data, &r); err != nil || !r.isMessage() {
			return err
		}
		history = r.extend(history)
		if r.Role == "assistant" {
			opening = history
			return logfile.ErrStop
		}
		return nil
	})
	if folder := path.Dir(filepath.ToSlash(file.Path)); path.Base(folder) == "subagents" {
		parent = path.Base(path.Dir(folder))
	}
	id = file.Stem()
	if !uuid().MatchString(id) && projectFolder(file) == "" {
		id = cmp.Or(opening, unanswered)
	}
	return id, parent, opening
}

// unanswered stands for the id of a log that has none yet.
const unanswered = "unanswered"

// extend adds the message to a hash of those before it, whatever the layout of the JSON.
func (r *record) extend(history string) string {
	for _, block := range r.Message.Content {
		var input map[string]json.RawMessage
		_ = jsonval.Decode(block.Input, &input) // text has none, and a patch is a bare string
		history = transcript.Fingerprint(history, block.Text, block.Name)
		for _, name := range slices.Sorted(maps.Keys(input)) {
			var value string
			_ = jsonval.Decode(input[name], &value) // other values have more than one spelling
			history = transcript.Fingerprint(history, name, value)
		}
	}
	return history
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

// typed returns the person's words, which follow any attached files and rules.
func typed(text string) string {
	if i := strings.LastIndex("\n"+text, "\n<user_query>"); i >= 0 {
		text = text[i:]
	}
	if strings.Contains(text, "<user_query>") {
		return agent.Between(text, "user_query")
	}
	text = strings.TrimSpace(agent.WithoutTags(text, "timestamp"))
	if agent.HasAnyPrefix(text, "<", "[Previous conversation summary]") {
		return ""
	}
	return text
}

var stampFormat = text.Pattern(`^(.+) \(UTC(?:([+-])(\d\d?)(?::(\d\d))?)?\)$`)

// parseTime reads "Monday, Aug 24, 2026, 3:01 PM (UTC-5)".
func parseTime(stamp string) time.Time {
	parts := stampFormat().FindStringSubmatch(stamp)
	if parts == nil {
		return time.Time{}
	}
	local, err := time.Parse("Monday, Jan 2, 2006, 3:04 PM", parts[1])
	if err != nil {
		return time.Time{}
	}
	offset, _ := time.ParseDuration(parts[2] + "0" + parts[3] + "h0" + parts[4] + "m") // the pattern allows only digits
	return local.Add(-offset)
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

// commandDir stands in for the workspace of a log that has left its folder: the
// highest folder in which a command ran, if the first edit is inside it.
func (c *reader) commandDir() (dir string) {
	edit := slices.IndexFunc(c.Events, func(e transcript.Event) bool { return e.Kind == transcript.Edit })
	if edit < 0 {
		return ""
	}
	edited := logpath.Slashed(c.Events[edit].Path)
	for i := range c.Events {
		ran := c.Events[i].Dir
		higher := dir == "" || len(ran) < len(dir)
		if higher && logpath.IsAbs(ran) && logpath.Within(ran, edited) {
			dir = ran
		}
	}
	return dir
}
