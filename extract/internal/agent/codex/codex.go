// Package codex reads the rollouts of Codex CLI.
package codex

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/git-knowledge/git-knowledge/extract/internal/agent"
	"github.com/git-knowledge/git-knowledge/extract/logfile"
	"github.com/git-knowledge/git-knowledge/extract/transcript"
)

// Agent is Codex CLI.
var Agent = agent.Agent{
	Name: "codex", HomeEnv: "CODEX_HOME", Home: ".codex", Logs: []string{"sessions", "archived_sessions"}, Memories: memories,
	Identify: identify, NewReader: newReader, InStretches: true, HookPatch: hookPatch,
}

func identify(data []byte, log *logfile.Log) bool {
	r, err := decodeRecord(data)
	if err != nil || r.Type != "session_meta" || r.Payload.ID == "" {
		return false
	}
	p := r.Payload
	log.Dir = p.Cwd
	log.Links = slices.DeleteFunc([]string{p.ID, p.ForkedFrom, p.parent()}, func(id string) bool { return id == "" })
	if p.Git != nil {
		log.Remote = p.Git.URL
	}
	return true
}

// reader merges the two streams of a rollout. Calls come from the model's
// stream ("response_item"), the only one that every version writes in full;
// the event stream, where it has them, supplies exit codes and true prompts.
type reader struct {
	*transcript.Builder
	historyStart int
	line         int
	history      string           // a hash of the events so far, where turns have no ids
	plan         string           // the latest that was proposed
	callID       string           // of the current record
	now          transcript.Event // the time, place and turn of the current record

	calls     map[string][]step        // by call id, until the output comes
	cells     map[string][]step        // scripts still running, by cell id
	processes map[int]int              // commands still running: events by process id
	settled   map[int]bool             // events whose result came from the event stream
	undone    map[int]bool             // events of turns that were rolled back
	told      map[transcript.Kind]bool // kinds of message found in the event stream
}

func newReader(b *transcript.Builder) agent.Reader {
	return &reader{Builder: b, line: b.RecordsBefore, now: transcript.Event{Dir: b.Dir}, calls: map[string][]step{}, cells: map[string][]step{},
		processes: map[int]int{}, settled: map[int]bool{}, undone: map[int]bool{}, told: map[transcript.Kind]bool{}}
}

func (c *reader) Record(data []byte) error {
	r, err := decodeRecord(data)
	if err != nil {
		return agent.Misshapen(data, err, "message", "user_message", "agent_message", "function_call", "function_call_output",
			"custom_tool_call", "custom_tool_call_output")
	}
	c.line++
	p := r.Payload
	if r.Timestamp != "" {
		c.now.Time = agent.ParseTime(r.Timestamp)
	}
	if r.Type == "session_meta" && c.ID == "" {
		c.header(p)
	}
	if r.Ordinal != nil && *r.Ordinal < c.historyStart {
		c.Understood = true
		return nil
	}
	c.callID = p.CallID
	c.now.At = cmp.Or(p.CallID, "record-"+strconv.Itoa(c.line))
	if p.TurnID != "" && (r.Type == "turn_context" || p.Type == "task_started") {
		c.now.Key = strings.Clone(p.TurnID)
	}
	switch {
	case r.Type == "turn_context":
		agent.SetOnce(&c.Model, p.Model)
		c.now.Dir = strings.Clone(cmp.Or(p.Cwd, c.now.Dir))
	case r.Type == "event_msg" && p.Type == "item_completed" && p.Item != nil:
		c.now.At = cmp.Or(p.Item.ID, c.now.At)
		c.event(p.Item)
	case r.Type == "event_msg":
		c.event(p)
	case r.Type == "response_item" && !r.Metadata.Compaction:
		c.response(p)
	}
	return nil
}

func (c *reader) header(p *payload) {
	parent := p.parent()
	c.Delegate = parent != ""
	c.Unwanted = p.servesHarness()
	c.Unattended = string(p.Source) == `"exec"` || string(p.Source) == `"mcp"`
	c.historyStart = p.HistoryStart
	c.Indivisible = c.Delegate && p.ForkedFrom != "" && p.HistoryStart == 0 // only its parent's turns show which are repeated
	c.Opened = c.now.Time
	agent.SetOnce(&c.ID, p.ID)
	agent.SetOnce(&c.Root, cmp.Or(parent, p.ForkedFrom))
	agent.SetOnce(&c.Dir, p.Cwd)
	c.now.Dir = c.Dir
	if p.Git != nil {
		agent.SetOnce(&c.Branch, p.Git.Branch)
		agent.SetOnce(&c.Remote, p.Git.URL)
	}
}

// emit adds an event of the current turn. A fork repeats whole turns, so the
// turn's id is the key of each. Without ids, it is all that led up to the event.
func (c *reader) emit(kind transcript.Kind, fill func(*transcript.Event)) int {
	e := c.now
	e.Kind = kind
	e.Key = ""
	fill(&e)
	i := c.Add(e)
	if c.now.Key == "" {
		c.history = transcript.Fingerprint(c.history, c.callID, e.Text, e.Tool, e.Command, e.Path)
	}
	c.Events[i].Key = cmp.Or(c.now.Key, c.history)
	return i
}

func (c *reader) Finish() {
	kept := c.Events[:0]
	for i, e := range c.Events {
		twin := e.Provisional && c.told[e.Kind]
		if !twin && !c.undone[i] {
			kept = append(kept, e)
		}
	}
	c.Events = kept
}
