package extract

import (
	"bytes"
	"cmp"
	"fmt"
	"hash/crc32"
	"path/filepath"
	"slices"
	"strings"

	"github.com/goccy/go-json"

	"github.com/git-knowledge/git-knowledge/internal/redact"
)

var claudeCode = agent{
	name: "claude-code", homeEnv: "CLAUDE_CONFIG_DIR", home: ".claude", logs: []string{"projects"},
	identify: identifyClaude, newReader: newClaudeReader,
}

type claudeRecord struct {
	Type       string       `json:"type"`
	UUID       string       `json:"uuid"`
	SessionID  string       `json:"sessionId"`
	AgentID    string       `json:"agentId"`
	Timestamp  string       `json:"timestamp"`
	Cwd        string       `json:"cwd"`
	Branch     string       `json:"gitBranch"`
	Sidechain  bool         `json:"isSidechain"`
	Meta       bool         `json:"isMeta"`
	Summary    bool         `json:"isCompactSummary"`
	APIError   bool         `json:"isApiErrorMessage"`
	DenialKind string       `json:"toolDenialKind"`
	Origin     claudeOrigin `json:"origin"`
	Message    struct {
		Model   string        `json:"model"`
		Content claudeContent `json:"content"`
	} `json:"message"`
	Attachment struct {
		Type   string       `json:"type"`
		Mode   string       `json:"commandMode"`
		Prompt textBlocks   `json:"prompt"`
		Origin claudeOrigin `json:"origin"`
	} `json:"attachment"`
	// Data carries a subagent's record in some versions.
	Data struct {
		Type    string          `json:"type"`
		AgentID string          `json:"agentId"`
		Message json.RawMessage `json:"message"`
	} `json:"data"`
}

// claudeOrigin says who wrote a user message, in the versions that record it.
type claudeOrigin struct {
	Kind string `json:"kind"`
}

func (o claudeOrigin) injected() bool { return o.Kind != "" && o.Kind != "human" }

type claudeBlock struct {
	Type      string          `json:"type"`
	Text      string          `json:"text"`
	ID        string          `json:"id"`
	Name      string          `json:"name"`
	Input     json.RawMessage `json:"input"`
	ToolUseID string          `json:"tool_use_id"`
	Content   json.RawMessage `json:"content"`
	IsError   bool            `json:"is_error"`
}

type claudeContent []claudeBlock

func (c *claudeContent) UnmarshalJSON(data []byte) error {
	if bytes.HasPrefix(data, []byte(`"`)) {
		*c = claudeContent{{Type: "text"}}
		return decode(data, &(*c)[0].Text)
	}
	return decode(data, (*[]claudeBlock)(c))
}

func identifyClaude(record []byte, log *Log) bool {
	var r claudeRecord
	if decode(record, &r) != nil || r.Type != "user" && r.Type != "assistant" || r.SessionID == "" {
		return false
	}
	log.Dir, log.Links = r.Cwd, []string{r.SessionID}
	if r.Sidechain {
		return true
	}
	// A resumed log may open with records of the session before it, while its
	// subagents carry the id that the file is named for.
	if name := strings.TrimSuffix(filepath.Base(log.Path), ".jsonl"); len(name) == 36 && name != r.SessionID {
		log.Links = append(log.Links, name)
	}
	// A fork has no pointer to its origin, but starts with the same message.
	if r.UUID != "" && len(r.Message.Content) > 0 {
		first := crc32.ChecksumIEEE([]byte(r.Timestamp + r.Message.Content[0].Text))
		log.Links = append(log.Links, fmt.Sprintf("%s/%x", r.UUID, first))
	}
	return true
}

// claudeHousekeeping recognises the records of a log that holds no message.
func claudeHousekeeping(kind string, record []byte) bool {
	return kind == "summary" || kind == "file-history-snapshot" || kind != "" && bytes.Contains(record, []byte(`"sessionId"`))
}

type claudeReader struct {
	*Session
	calls   map[string]int // by tool_use id, until the result comes
	agentID string
	started bool
}

func newClaudeReader(s *Session) reader { return &claudeReader{Session: s, calls: map[string]int{}} }

func (c *claudeReader) record(data []byte) error {
	var r claudeRecord
	if err := decode(data, &r); err != nil {
		return misshapen(data, err, "user", "assistant")
	}
	switch r.Type {
	case "user", "assistant":
		c.header(&r)
		c.message(&r)
	case "attachment":
		if r.Attachment.Type == "queued_command" && cmp.Or(r.Attachment.Mode, "prompt") == "prompt" && !r.Attachment.Origin.injected() {
			e := c.event(&r)
			e.aside = true
			c.prompt(e, r.Attachment.Prompt...)
		}
	case "progress":
		inner := claudeRecord{Cwd: r.Cwd, Timestamp: r.Timestamp}
		if r.Data.Type == "agent_progress" && decode(r.Data.Message, &inner) == nil {
			inner.Sidechain, inner.AgentID = true, r.Data.AgentID
			c.message(&inner)
		}
	case "queue-operation": // never copied into a fork
		if c.opened.IsZero() {
			c.opened = parseTime(r.Timestamp)
		}
	}
	return nil
}

func (c *claudeReader) header(r *claudeRecord) {
	if !c.started {
		c.started, c.delegate = true, r.Sidechain
		c.agentID = strings.Clone(cmp.Or(r.AgentID, r.UUID))
	}
	c.delegate = c.delegate && r.Sidechain
	if r.SessionID != "" && r.SessionID != c.ID {
		c.ID = strings.Clone(r.SessionID)
	}
	if r.Branch != "" && r.Branch != "HEAD" && r.Branch != c.Branch {
		c.Branch = strings.Clone(r.Branch)
	}
	setOnce(&c.Dir, r.Cwd)
	if model := r.Message.Model; r.Sidechain == c.delegate && !strings.HasPrefix(model, "<") {
		setOnce(&c.Model, model)
	}
}

func (c *claudeReader) event(r *claudeRecord) Event {
	e := Event{At: r.UUID, Time: parseTime(r.Timestamp), key: r.UUID}
	if r.Sidechain {
		e.Thread = cmp.Or(r.AgentID, "subagent")
	}
	return e
}

func (c *claudeReader) message(r *claudeRecord) {
	e := c.event(r)
	var texts []string
	for i := range r.Message.Content {
		c.understood = c.understood || r.Message.Content[i].Type == "text"
		switch block := &r.Message.Content[i]; {
		case block.Type == "text" && r.Type == "assistant" && !r.APIError && r.Message.Model != "<synthetic>":
			e.Kind, e.Text = Reply, block.Text
			c.add(e)
		case block.Type == "text" && r.Type == "user" && !r.Meta && !r.Summary && (r.Sidechain || !r.Origin.injected()):
			texts = append(texts, block.Text)
		case block.Type == "tool_use":
			c.call(c.event(r), r.Cwd, block)
		case block.Type == "tool_result":
			c.result(e, block, r.DenialKind != "")
		}
	}
	c.prompt(e, texts...)
}

type claudeEdit struct {
	Old string `json:"old_string"`
	New string `json:"new_string"`
}

func (c *claudeReader) call(e Event, cwd string, block *claudeBlock) {
	var input struct {
		claudeEdit
		Command  string       `json:"command"`
		Path     string       `json:"file_path"`
		Notebook string       `json:"notebook_path"`
		Edits    []claudeEdit `json:"edits"`
	}
	e.Kind, e.At, e.Tool, e.Dir = Tool, block.ID, block.Name, cwd
	kind, known := claudeTools[block.Name]
	if known && decode(block.Input, &input) == nil {
		e.Kind, e.Command, e.Path = kind, input.Command, cmp.Or(input.Path, input.Notebook)
		e.Old, e.New = input.Old, input.New
		for _, edit := range input.Edits {
			e.Old, e.New = e.Old+edit.Old+"\n", e.New+edit.New+"\n"
		}
	} else {
		e.subject = subjectOf(block.Input)
	}
	i := c.add(e)
	c.calls[c.Events[i].At] = i
}

var claudeTools = map[string]Kind{
	"Bash": Shell, "PowerShell": Shell, "Read": View,
	"Edit": Edit, "MultiEdit": Edit, "Write": Edit, "NotebookEdit": Edit,
}

func (c *claudeReader) result(next Event, block *claudeBlock, denied bool) {
	i, ok := c.calls[block.ToolUseID]
	if !ok {
		return
	}
	delete(c.calls, block.ToolUseID)
	e := &c.Events[i]
	settings := e.Kind == View && holdsSettings(e.Path)
	if e.Status = OK; e.Kind != Shell && !block.IsError && !settings {
		return
	}
	var blocks textBlocks
	_ = blocks.UnmarshalJSON(block.Content) // a result without text is an empty one
	out := withoutTags(strings.Join(blocks, "\n"), "system-reminder")
	if settings {
		c.secrets.Learn(redact.Start(out, messageLimit))
	}
	first, rest, _ := strings.Cut(out, "\n")
	code, exited := numberAfter(first, "Exit code")
	switch {
	case !block.IsError && strings.HasPrefix(out, "Command running in background"):
		e.Status = Unknown
	case !block.IsError:
	case exited && !strings.Contains(rest, "[Request interrupted by user"):
		e.exited(code)
		out = rest
	case denied || exited || claudeRefusal(e.Kind, out):
		e.Status = Refused
	default:
		e.Status = Failed
	}
	c.output(i, out)
	if e.Status == Refused {
		next.aside = true
		c.prompt(next, rejectionWords(out))
	}
}

// claudeRefusal recognises errors that come from the harness, not from the call.
func claudeRefusal(kind Kind, out string) bool {
	return hasAnyPrefix(out, "The user doesn't want to", "Permission to use", "Permission for this", "[Request interrupted",
		"PreToolUse:", "Hook PreToolUse:", "Claude requested permissions", "This command requires approval",
		"<tool_use_error>Sibling", "<tool_use_error>Cancelled") ||
		kind == Shell && hasAnyPrefix(out, "<tool_use_error>", "ENOENT: no such file or directory, posix_spawn")
}

func (c *claudeReader) finish() {
	// A log can repeat its own records, and those of a subagent.
	seen := map[string]bool{}
	c.Events = slices.DeleteFunc(c.Events, func(e Event) bool {
		repeated := seen[e.key]
		seen[e.key] = e.key != ""
		return repeated
	})
	if c.delegate && len(c.Events) > 0 && c.Events[0].Text == "Warmup" {
		c.Events = nil // started only to fill a cache
	}
	for i := range c.Events {
		e := &c.Events[i]
		if i+1 < len(c.Events) && c.Events[i+1].Kind != Prompt {
			e.provisional = false
		}
		if c.delegate {
			e.Thread = ""
		}
	}
	c.Events = slices.DeleteFunc(c.Events, func(e Event) bool { return e.provisional })
	if c.delegate {
		c.Root, c.ID = c.ID, c.ID+"-"+c.agentID
	}
}
