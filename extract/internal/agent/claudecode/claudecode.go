// Package claudecode reads Claude Code's logs.
package claudecode

import (
	"bytes"
	"cmp"
	"fmt"
	"hash/crc32"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/extract/internal/agent"
	"github.com/git-knowledge/git-knowledge/extract/internal/jsonval"
	"github.com/git-knowledge/git-knowledge/extract/logfile"
	"github.com/git-knowledge/git-knowledge/extract/transcript"
)

// Agent is Claude Code.
var Agent = agent.Agent{
	Name: "claude-code", HomeEnv: "CLAUDE_CONFIG_DIR", Home: ".claude", Logs: []string{"projects"}, Memories: memories,
	Identify: identify, NewReader: newReader, Housekeeping: isHousekeeping, InStretches: true,
	Companions:   subagents,
	OtherFiles:   []string{".meta.json", "sessions-index.json"},
	OtherFolders: []string{"tool-results", "memory"},
}

// subagents returns the folder that holds the logs of a log's subagents.
func subagents(log string) string {
	return filepath.Join(strings.TrimSuffix(log, ".jsonl"), "subagents")
}

func identify(data []byte, log *logfile.Log) bool {
	var r record
	if r.decode(data) != nil || !r.isMessage() || r.sessionID == "" {
		return false
	}
	if len(r.content) == 0 && bytes.Contains(data, []byte(`"parts"`)) { // Qwen Code's records are alike but for that
		return false
	}
	log.Dir = r.cwd
	log.Links = []string{r.sessionID}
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

// isHousekeeping recognises the records of a log that holds no message.
func isHousekeeping(kind string, record []byte) bool {
	namesSession := kind != "" && bytes.Contains(record, []byte(`"sessionId"`))
	return kind == "summary" || kind == "file-history-snapshot" || namesSession
}

type reader struct {
	*transcript.Builder
	calls      map[string]int // by tool_use id, until the result comes
	background map[string]int // commands that still run, by the id of their task
	queue      []string       // what was sent while the agent worked
	agentID    string
	started    bool
	byProgram  bool // it was started through the SDK
	tree       tree
}

func newReader(b *transcript.Builder) agent.Reader {
	return &reader{Builder: b, calls: map[string]int{}, background: map[string]int{}, tree: tree{nodes: map[string]node{}}}
}

func (c *reader) Record(data []byte) error {
	var r record
	if err := r.decode(data); err != nil {
		return agent.Misshapen(data, err, "user", "assistant")
	}
	switch r.kind {
	case "user", "assistant":
		c.header(&r)
		c.message(&r)
	case "attachment":
		if r.queued != nil {
			e := c.event(&r)
			e.Aside = true
			c.prompt(e, jsonval.TextsOf(r.queued)...)
		}
		for _, notice := range jsonval.TextsOf(r.notice) {
			c.reports(notice)
		}
		if r.atStop != nil {
			c.SentBack(strings.Join(r.atStop, "\n"))
		}
	case "system": // one follows each stop
		if n := len(c.Events); n > 0 && c.Events[n-1].Afterword && c.Events[n-1].Kind == transcript.Reply {
			c.HandBack()
		}
	case "progress":
		inner := record{cwd: r.cwd, timestamp: r.timestamp}
		if r.subagent != nil && inner.decode(r.subagent) == nil {
			inner.sidechain = true
			inner.agentID = r.subagentID
			c.message(&inner)
		}
	case "queue-operation": // never copied into a fork
		if c.Opened.IsZero() {
			c.Opened = agent.ParseTime(r.timestamp)
		}
		c.changeQueue(r.operation, r.enqueued)
	}
	c.tree.add(&r, c.Events)
	return nil
}

func (c *reader) header(r *record) {
	if !c.started {
		c.started = true
		c.Delegate = r.sidechain
		c.byProgram = strings.HasPrefix(r.entrypoint, "sdk")
		c.agentID = cmp.Or(r.agentID, r.uuid)
	}
	c.Unattended = strings.HasPrefix(r.entrypoint, "sdk")
	c.Delegate = c.Delegate && r.sidechain
	c.ID = cmp.Or(r.sessionID, c.ID)
	if r.branch != "HEAD" {
		c.Branch = cmp.Or(r.branch, c.Branch)
	}
	agent.SetOnce(&c.Dir, r.cwd)
	if model := r.model; r.sidechain == c.Delegate && !strings.HasPrefix(model, "<") {
		agent.SetOnce(&c.Model, model)
	}
}

func (c *reader) event(r *record) transcript.Event {
	e := transcript.Event{At: r.uuid, Time: agent.ParseTime(r.timestamp), Key: r.uuid}
	if r.sidechain {
		e.Thread = cmp.Or(r.agentID, "subagent")
	}
	return e
}

func (c *reader) message(r *record) {
	e := c.event(r)
	var texts []string
	for i := range r.content {
		c.Understood = c.Understood || r.content[i].kind == "text"
		if r.kind == "user" && r.content[i].kind == "text" && r.sidechain == c.Delegate {
			c.woken(r.content[i].text)
		}
		switch block := &r.content[i]; {
		case block.kind == "text" && r.byModel():
			e.Kind = transcript.Reply
			e.Text = block.text
			c.Add(e)
		case block.kind == "text" && r.byUser():
			texts = append(texts, block.text)
		case block.kind == "tool_use":
			c.call(c.event(r), r.cwd, block)
		case block.kind == "tool_result":
			c.result(e, block, r.denied)
		}
	}
	c.prompt(e, texts...)
}

func (c *reader) Finish() {
	c.Events = c.tree.withoutRewound(c.Events)
	c.Indivisible = c.RecordsBefore > 0 && c.tree.reachesBack()
	c.settleSideSession()
	// A log can repeat its own records, and those of a subagent.
	seen := map[string]bool{}
	c.Events = slices.DeleteFunc(c.Events, func(e transcript.Event) bool {
		repeated := seen[e.Key]
		seen[e.Key] = e.Key != ""
		return repeated
	})
	if c.Delegate && len(c.Events) > 0 && c.Events[0].Text == "Warmup" {
		c.Events = nil // started only to fill a cache
	}
	for i := range c.Events {
		e := &c.Events[i]
		if i+1 < len(c.Events) && c.Events[i+1].Kind != transcript.Prompt {
			e.Provisional = false
		}
		if c.Delegate {
			e.Thread = ""
		}
	}
	c.Events = slices.DeleteFunc(c.Events, func(e transcript.Event) bool { return e.Provisional })
	if c.Delegate {
		c.Root = c.ID
		c.ID += "-" + c.agentID
	}
}
