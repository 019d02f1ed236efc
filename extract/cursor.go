package extract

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

	"github.com/git-knowledge/git-knowledge/internal/text"
)

var cursor = agent{
	name: "cursor", homeEnv: "CURSOR_CONFIG_DIR", home: ".cursor", files: cursorFiles, place: cursorPlace,
	identify: cursorIdentify, newReader: newCursorReader,
}

type cursorRecord struct {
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

func (r *cursorRecord) isMessage() bool {
	return (r.Role == "user" || r.Role == "assistant") && len(r.Message.Content) > 0
}

func cursorIdentify(record []byte, log *Log) bool {
	var r cursorRecord
	var other struct {
		Content json.RawMessage `json:"content"`
	}
	if decode(record, &r) != nil || !r.isMessage() || r.Type != "" || decode(record, &other) != nil || other.Content != nil {
		return false
	}
	id, parent, opening := cursorIdentity(log.File)
	log.Links = []string{id, cmp.Or(parent, opening, id)}
	return true
}

var cursorUUID = text.Pattern(`^[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}$`)

// cursorIdentity returns a log's id, its parent's if it is a subagent's, and a
// hash of its opening, which copies of the conversation share.
//
// The id is only in the file's name. A log under another name goes by its
// opening, which runs to the first reply because prompts such as "commit this"
// recur. Until that reply the opening is empty.
func cursorIdentity(file File) (id, parent, opening string) {
	var history string
	_, _ = scan(file, func(record []byte) error { // reading the log reports what is wrong with it
		var r cursorRecord
		if err := decode(record, &r); err != nil || !r.isMessage() {
			return err
		}
		if history = r.extend(history); r.Role == "assistant" {
			opening = history
			return errStop
		}
		return nil
	})
	if folder := path.Dir(filepath.ToSlash(file.Path)); path.Base(folder) == "subagents" {
		parent = path.Base(path.Dir(folder))
	}
	if id = file.stem(); !cursorUUID().MatchString(id) && cursorProjectFolder(file) == "" {
		id = cmp.Or(opening, cursorUnanswered)
	}
	return id, parent, opening
}

// cursorUnanswered stands for the id of a log that has none yet.
const cursorUnanswered = "unanswered"

// extend adds the message to a hash of those before it, whatever the layout of the JSON.
func (r *cursorRecord) extend(history string) string {
	for _, block := range r.Message.Content {
		var input map[string]json.RawMessage
		_ = decode(block.Input, &input) // text has none, and a patch is a bare string
		history = fingerprint(history, block.Text, block.Name)
		for _, name := range slices.Sorted(maps.Keys(input)) {
			var value string
			_ = decode(input[name], &value) // other values have more than one spelling
			history = fingerprint(history, name, value)
		}
	}
	return history
}

type cursorReader struct {
	*Builder
	messages int
	history  string
	now      time.Time // of the last prompt, as nothing else has a time
}

func newCursorReader(b *Builder) reader {
	b.ID, b.Root, _ = cursorIdentity(b.Log.File)
	b.Delegate = b.Root != ""
	return &cursorReader{Builder: b}
}

var cursorTools = map[string]Kind{
	"Shell": Shell, "Read": View, "ReadFile": View,
	"StrReplace": Edit, "MultiStrReplace": Edit, "Edit": Edit, "Write": Edit, "Delete": Edit, "ApplyPatch": Edit,
}

func (c *cursorReader) record(data []byte) error {
	var r cursorRecord
	if err := decode(data, &r); err != nil {
		return err
	}
	if r.Type == "turn_ended" && r.Status == "aborted" {
		c.add(c.event(Interrupt, "end"))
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
		c.now = cmp.Or(cursorTime(between(text, "timestamp")), c.now)
		c.addSaid(c.event(Prompt, "0"), Prompt, cursorTyped(text))
		return nil
	}
	c.addSaid(c.event(Reply, "0"), Reply, strings.TrimSuffix(text, "[REDACTED]")) // which stands for its reasoning
	for n, block := range r.Message.Content {
		if block.Type != "tool_use" {
			continue
		}
		e := c.event(cursorTools[block.Name], strconv.Itoa(n+1))
		e.Tool = block.Name
		for _, i := range c.addToolCall(e, block.Input) {
			// No result is logged. Most edits work, whereas commands are run to find out.
			if c.Events[i].Kind == Edit {
				c.Events[i].Status = OK
			}
		}
	}
	return nil
}

// event names a part of the current message by its position, for want of ids.
func (c *cursorReader) event(kind Kind, part string) Event {
	e := Event{Kind: kind, At: "m" + strconv.Itoa(c.messages) + "." + part, Time: c.now}
	if !c.Delegate { // two subagents may be set the same task
		e.Key = c.history
	}
	return e
}

// cursorTyped returns the person's words, which follow any attached files and rules.
func cursorTyped(text string) string {
	if i := strings.LastIndex("\n"+text, "\n<user_query>"); i >= 0 {
		text = text[i:]
	}
	if strings.Contains(text, "<user_query>") {
		return between(text, "user_query")
	}
	if text = strings.TrimSpace(withoutTags(text, "timestamp")); hasAnyPrefix(text, "<", "[Previous conversation summary]") {
		return ""
	}
	return text
}

var cursorStamp = text.Pattern(`^(.+) \(UTC(?:([+-])(\d\d?)(?::(\d\d))?)?\)$`)

// cursorTime reads "Monday, Aug 24, 2026, 3:01 PM (UTC-5)".
func cursorTime(stamp string) time.Time {
	parts := cursorStamp().FindStringSubmatch(stamp)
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

func (c *cursorReader) finish() {
	if c.ID == cursorUnanswered {
		c.Events = nil // or they would be stored again under the id that it gets
	}
	if dirs := c.workspaces(); len(dirs) == 1 {
		c.Dir = dirs[0]
	} else if cursorProjectFolder(c.Log.File) == "" {
		c.Dir = c.commandDir()
	}
}

// commandDir stands in for the workspace of a log that has left its folder: the
// highest folder in which a command ran, if the first edit is inside it.
func (c *cursorReader) commandDir() (dir string) {
	edit := slices.IndexFunc(c.Events, func(e Event) bool { return e.Kind == Edit })
	if edit < 0 {
		return ""
	}
	edited := slashed(c.Events[edit].Path)
	for i := range c.Events {
		if ran := c.Events[i].Dir; (path.IsAbs(ran) || hasDrive(ran)) && within(ran, edited) && (dir == "" || len(ran) < len(dir)) {
			dir = ran
		}
	}
	return dir
}
