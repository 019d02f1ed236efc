// Package codex reads the rollouts of Codex CLI.
package codex

import (
	"cmp"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/goccy/go-json"

	"github.com/git-knowledge/git-knowledge/extract/internal/agent"
	"github.com/git-knowledge/git-knowledge/extract/internal/jsonval"
	"github.com/git-knowledge/git-knowledge/extract/internal/logpath"
	"github.com/git-knowledge/git-knowledge/extract/logfile"
	"github.com/git-knowledge/git-knowledge/extract/transcript"
)

// Agent is Codex CLI.
var Agent = agent.Agent{
	Name: "codex", HomeEnv: "CODEX_HOME", Home: ".codex", Logs: []string{"sessions", "archived_sessions"},
	Identify: identify, NewReader: newReader, HookPatch: hookPatch,
}

// record is a line of a rollout. The first rollouts had no envelope: the
// line was the payload.
type record struct {
	Type      string   `json:"type"`
	Timestamp string   `json:"timestamp"`
	Ordinal   *int     `json:"ordinal"`
	Payload   *payload `json:"payload"`
	Metadata  struct {
		Compaction bool `json:"compaction_output"`
	} `json:"metadata"`
}

// payload has the fields we read from every type of payload and item.
type payload struct {
	Type   string `json:"type"`
	ID     string `json:"id"`
	TurnID string `json:"turn_id"`
	Cwd    string `json:"cwd"`
	Model  string `json:"model"`

	ForkedFrom   string `json:"forked_from_id"`
	Parent       string `json:"parent_thread_id"`
	HistoryStart int    `json:"subagent_history_start_ordinal"`
	Git          *struct {
		Branch string `json:"branch"`
		URL    string `json:"repository_url"`
	} `json:"git"`
	Source json.RawMessage `json:"source"`

	Role    string        `json:"role"`
	Message jsonval.Texts `json:"message"`
	Content jsonval.Texts `json:"content"`
	Marks   struct {
		Kinds []string `json:"content_item_kinds"`
	} `json:"internal_chat_message_metadata_passthrough"`

	CallID    string          `json:"call_id"`
	Name      string          `json:"name"`
	Arguments json.RawMessage `json:"arguments"`
	Input     jsonval.Texts   `json:"input"`
	Action    json.RawMessage `json:"action"`
	Output    jsonval.Texts   `json:"output"`

	Item     *payload        `json:"item"`
	Command  json.RawMessage `json:"command"`
	Combined string          `json:"aggregated_output"`
	ExitCode *int            `json:"exit_code"`
	Status   string          `json:"status"`
	Changes  map[string]struct {
		Diff string `json:"unified_diff"`
	} `json:"changes"`
}

func decodeRecord(data []byte) (r record, err error) {
	if err := jsonval.Decode(data, &r); err != nil || r.Payload != nil {
		return r, err
	}
	r.Payload = new(payload)
	err = jsonval.Decode(data, r.Payload)
	untypedHeader := r.Type == "" && r.Timestamp != "" && r.Payload.ID != ""
	if untypedHeader && strings.Contains(string(data), `"instructions"`) {
		r.Type = "session_meta"
	} else {
		r.Type = "response_item"
	}
	return r, err
}

// parent returns the session that delegated this one, if it is a subagent's.
func (p *payload) parent() string {
	var source struct {
		Subagent struct {
			Spawn struct {
				Parent string `json:"parent_thread_id"`
			} `json:"thread_spawn"`
		} `json:"subagent"`
	}
	_ = jsonval.Decode(p.Source, &source) // it is a string in a person's session
	return cmp.Or(p.Parent, source.Subagent.Spawn.Parent)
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
	callID       string           // of the current record
	now          transcript.Event // the time, place and turn of the current record

	calls     map[string][]step        // by call id, until the output comes
	cells     map[string][]step        // scripts still running, by cell id
	processes map[int]int              // commands still running: events by process id
	settled   map[int]bool             // events whose result came from the event stream
	told      map[transcript.Kind]bool // kinds of message found in the event stream
}

func newReader(b *transcript.Builder) agent.Reader {
	return &reader{Builder: b, calls: map[string][]step{}, cells: map[string][]step{},
		processes: map[int]int{}, settled: map[int]bool{}, told: map[transcript.Kind]bool{}}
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
	c.historyStart = p.HistoryStart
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

func (c *reader) event(p *payload) {
	switch p.Type {
	case "user_message", "UserMessage":
		c.say(transcript.Prompt, slices.Concat(p.Message, p.Content), false)
	case "agent_message", "AgentMessage":
		c.say(transcript.Reply, slices.Concat(p.Message, p.Content), false)
	case "turn_aborted":
		c.emit(transcript.Interrupt, func(*transcript.Event) {})
	case "exec_command_end", "CommandExecution":
		c.commandEnded(p)
	case "patch_apply_end", "FileChange":
		for _, path := range slices.Sorted(maps.Keys(p.Changes)) {
			c.fileChanged(path, p.Changes[path].Diff, p.Status)
		}
	}
}

// say adds a message. One from the model's stream is provisional: it stays
// only if the event stream has none of its kind.
func (c *reader) say(kind transcript.Kind, blocks []string, provisional bool) {
	c.told[kind] = c.told[kind] || !provisional
	c.Understood = true
	if kind == transcript.Prompt {
		blocks = c.typed(blocks)
	}
	said := strings.TrimSpace(strings.Join(blocks, "\n"))
	if said == "" {
		return
	}
	c.emit(kind, func(e *transcript.Event) {
		e.Text = said
		e.Provisional = provisional
		e.Relayed = kind == transcript.Prompt && c.Delegate
	})
}

// byUser returns the blocks of a user message that Codex marks as a person's,
// or all of them if it marks none.
func (p *payload) byUser() (blocks []string) {
	kinds := p.Marks.Kinds
	if len(kinds) != len(p.Content) { // the marks cannot be matched to the blocks
		if len(kinds) == 0 || slices.Contains(kinds, "user.text") {
			return p.Content
		}
		return nil
	}
	for i, block := range p.Content {
		if kinds[i] == "user.text" {
			blocks = append(blocks, block)
		}
	}
	return blocks
}

// delegation returns the task in a message from one agent to another, or its
// name if the text is encrypted.
func delegation(message string) string {
	head, task, _ := strings.Cut(message, "\nPayload:")
	if !strings.HasPrefix(head, "Message Type: NEW_TASK") {
		return ""
	}
	_, name, _ := strings.Cut(head, "Task name: ")
	name, _, _ = strings.Cut(name, "\n")
	return cmp.Or(strings.TrimSpace(task), name[strings.LastIndexByte(name, '/')+1:])
}

// typed returns the blocks of a user message that a person wrote.
func (c *reader) typed(blocks []string) (typed []string) {
	for _, block := range blocks {
		block = strings.TrimSpace(block)
		if strings.HasPrefix(block, "<environment_context>") {
			agent.SetOnce(&c.Dir, agent.Between(block, "cwd"))
			agent.SetOnce(&c.now.Dir, c.Dir)
		}
		if _, request, ok := strings.Cut(block, "## My request for Codex:"); ok {
			block = request
		}
		if !agent.HasAnyPrefix(block, "# AGENTS.md instructions", "<environment_context>", "<user_instructions>", "<turn_aborted>",
			"<heartbeat>", "<recommended_plugins>", "<image", "</image>", "<skill>", "<subagent_notification>",
			"<user_shell_command>", "<user_action>", "<hook_prompt", "<codex_internal_context",
			"Warning: apply_patch was requested", "Warning: The maximum number of unified exec") {
			typed = append(typed, block)
		}
	}
	return typed
}

// awaiting finds the latest call that the event stream has yet to settle.
func (c *reader) awaiting(matches func(*transcript.Event) bool) (int, bool) {
	const lookBack = 200
	for i := len(c.Events) - 1; i >= max(0, len(c.Events)-lookBack); i-- {
		if e := &c.Events[i]; !c.settled[i] && e.Status == transcript.Unknown && matches(e) {
			return i, true
		}
	}
	return 0, false
}

func (c *reader) commandEnded(p *payload) {
	command := transcript.CommandLine(p.Command)
	i, ok := c.awaiting(func(e *transcript.Event) bool { return e.Kind == transcript.Shell && e.At == c.now.At })
	if !ok {
		i, ok = c.awaiting(func(e *transcript.Event) bool { return e.Kind == transcript.Shell && e.Command == command })
	}
	if !ok {
		if slices.ContainsFunc(c.Events[max(0, len(c.Events)-50):], func(e transcript.Event) bool { return e.At == c.now.At }) {
			return // the model's stream gave the result first
		}
		i = c.emit(transcript.Shell, func(e *transcript.Event) {
			e.Tool = "exec_command"
			e.Command = command
		})
	}
	e := &c.Events[i]
	c.settled[i] = true
	e.Output = ""
	e.Dir = strings.Clone(cmp.Or(filePath(p.Cwd), e.Dir))
	switch {
	case p.Status == "declined":
		e.Status = transcript.Refused
	case p.ExitCode != nil:
		e.Exited(*p.ExitCode)
	}
	c.Output(i, p.Combined)
}

func (c *reader) fileChanged(path, diff, status string) {
	i, ok := c.awaiting(func(e *transcript.Event) bool {
		return e.Kind == transcript.Edit && logpath.Join(e.Dir, e.Path) == logpath.Join(e.Dir, path)
	})
	if !ok {
		i = c.emit(transcript.Edit, func(e *transcript.Event) {
			e.Tool = "apply_patch"
			e.Path = path
			e.Old, e.New = transcript.DiffSides(diff)
		})
	}
	c.settled[i] = true
	c.Events[i].Status = cmp.Or(map[string]transcript.Status{"failed": transcript.Failed, "declined": transcript.Refused}[status], transcript.OK)
}

// filePath turns a file:// URL into a path.
func filePath(location string) string {
	u, err := url.Parse(location)
	if err != nil || u.Scheme != "file" {
		return location
	}
	if len(u.Path) > 2 && u.Path[2] == ':' {
		return u.Path[1:]
	}
	return u.Path
}

func (c *reader) Finish() {
	c.Events = slices.DeleteFunc(c.Events, func(e transcript.Event) bool { return e.Provisional && c.told[e.Kind] })
}
