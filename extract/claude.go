package extract

import (
	"bytes"
	"cmp"
	"fmt"
	"hash/crc32"
	"path/filepath"
	"slices"
	"strings"
)

var claudeCode = agent{
	name: "claude-code", homeEnv: "CLAUDE_CONFIG_DIR", home: ".claude", logs: []string{"projects"},
	identify: identifyClaude, newReader: newClaudeReader, Housekeeping: claudeHousekeeping,
	Companions:   claudeSubagents,
	OtherFiles:   []string{".meta.json", "sessions-index.json"},
	OtherFolders: []string{"tool-results", "memory"},
}

// claudeSubagents returns the folder that holds the logs of a log's subagents.
func claudeSubagents(log string) string {
	return filepath.Join(strings.TrimSuffix(log, ".jsonl"), "subagents")
}

func identifyClaude(record []byte, log *Log) bool {
	var r claudeRecord
	if r.decode(record) != nil || r.kind != "user" && r.kind != "assistant" || r.sessionID == "" {
		return false
	}
	log.Dir, log.Links = r.cwd, []string{r.sessionID}
	if r.sidechain {
		return true
	}
	// A resumed log may open with records of the session before it, while its
	// subagents carry the id that the file is named for.
	if name := strings.TrimSuffix(filepath.Base(log.Path), ".jsonl"); len(name) == 36 && name != r.sessionID {
		log.Links = append(log.Links, name)
	}
	// A fork has no pointer to its origin, but starts with the same message.
	if r.uuid != "" && len(r.content) > 0 {
		first := crc32.ChecksumIEEE([]byte(r.timestamp + r.content[0].text))
		log.Links = append(log.Links, fmt.Sprintf("%s/%x", r.uuid, first))
	}
	return true
}

// claudeHousekeeping recognises the records of a log that holds no message.
func claudeHousekeeping(kind string, record []byte) bool {
	return kind == "summary" || kind == "file-history-snapshot" || kind != "" && bytes.Contains(record, []byte(`"sessionId"`))
}

type claudeReader struct {
	*Builder
	calls   map[string]int // by tool_use id, until the result comes
	agentID string
	started bool
}

func newClaudeReader(b *Builder) reader { return &claudeReader{Builder: b, calls: map[string]int{}} }

func (c *claudeReader) record(data []byte) error {
	var r claudeRecord
	if err := r.decode(data); err != nil {
		return misshapen(data, err, "user", "assistant")
	}
	switch r.kind {
	case "user", "assistant":
		c.header(&r)
		c.message(&r)
	case "attachment":
		if r.queued != nil {
			e := c.event(&r)
			e.Aside = true
			c.prompt(e, textsOf(r.queued)...)
		}
	case "progress":
		inner := claudeRecord{cwd: r.cwd, timestamp: r.timestamp}
		if r.subagent != nil && inner.decode(r.subagent) == nil {
			inner.sidechain, inner.agentID = true, r.subagentID
			c.message(&inner)
		}
	case "queue-operation": // never copied into a fork
		if c.Opened.IsZero() {
			c.Opened = parseTime(r.timestamp)
		}
	}
	return nil
}

func (c *claudeReader) header(r *claudeRecord) {
	if !c.started {
		c.started, c.Delegate = true, r.sidechain
		c.agentID = cmp.Or(r.agentID, r.uuid)
	}
	c.Delegate = c.Delegate && r.sidechain
	c.ID = cmp.Or(r.sessionID, c.ID)
	if r.branch != "HEAD" {
		c.Branch = cmp.Or(r.branch, c.Branch)
	}
	setOnce(&c.Dir, r.cwd)
	if model := r.model; r.sidechain == c.Delegate && !strings.HasPrefix(model, "<") {
		setOnce(&c.Model, model)
	}
}

func (c *claudeReader) event(r *claudeRecord) Event {
	e := Event{At: r.uuid, Time: parseTime(r.timestamp), Key: r.uuid}
	if r.sidechain {
		e.Thread = cmp.Or(r.agentID, "subagent")
	}
	return e
}

func (c *claudeReader) message(r *claudeRecord) {
	e := c.event(r)
	var texts []string
	for i := range r.content {
		c.Understood = c.Understood || r.content[i].kind == "text"
		switch block := &r.content[i]; {
		case block.kind == "text" && r.kind == "assistant" && !r.apiError && r.model != "<synthetic>":
			e.Kind, e.Text = Reply, block.text
			c.add(e)
		case block.kind == "text" && r.kind == "user" && !r.meta && !r.summary && (r.sidechain || !r.injected):
			texts = append(texts, block.text)
		case block.kind == "tool_use":
			c.call(c.event(r), r.cwd, block)
		case block.kind == "tool_result":
			c.result(e, block, r.denied)
		}
	}
	c.prompt(e, texts...)
}

func (c *claudeReader) call(e Event, cwd string, block *claudeBlock) {
	e.Kind, e.At, e.Tool, e.Dir = claudeTools[block.name], block.id, block.name, cwd
	c.calls[block.id] = c.addToolCall(e, block.input)[0]
}

var claudeTools = map[string]Kind{
	"Bash": Shell, "PowerShell": Shell, "Read": View,
	"Edit": Edit, "MultiEdit": Edit, "Write": Edit, "NotebookEdit": Edit,
}

func (c *claudeReader) result(next Event, block *claudeBlock, denied bool) {
	i, ok := c.calls[block.id]
	if !ok {
		return
	}
	delete(c.calls, block.id)
	e := &c.Events[i]
	settings := e.ShowsSettings()
	if e.Status = OK; e.Kind != Shell && !block.isError && !settings {
		return
	}
	out := withoutTags(strings.Join(textsOf(block.content), "\n"), "system-reminder")
	if settings {
		c.LearnSecrets(out)
	}
	first, rest, _ := strings.Cut(out, "\n")
	code, exited := numberAfter(first, "Exit code")
	switch {
	case !block.isError && strings.HasPrefix(out, "Command running in background"):
		e.Status = Unknown
	case !block.isError:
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
		next.Aside = true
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
		repeated := seen[e.Key]
		seen[e.Key] = e.Key != ""
		return repeated
	})
	if c.Delegate && len(c.Events) > 0 && c.Events[0].Text == "Warmup" {
		c.Events = nil // started only to fill a cache
	}
	for i := range c.Events {
		e := &c.Events[i]
		if i+1 < len(c.Events) && c.Events[i+1].Kind != Prompt {
			e.Provisional = false
		}
		if c.Delegate {
			e.Thread = ""
		}
	}
	c.Events = slices.DeleteFunc(c.Events, func(e Event) bool { return e.Provisional })
	if c.Delegate {
		c.Root, c.ID = c.ID, c.ID+"-"+c.agentID
	}
}
