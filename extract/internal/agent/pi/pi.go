// Package pi reads the sessions of the Pi coding agent.
package pi

import (
	"cmp"
	"path"
	"strconv"
	"strings"

	"github.com/goccy/go-json"

	"github.com/git-knowledge/git-knowledge/extract/internal/agent"
	"github.com/git-knowledge/git-knowledge/extract/internal/jsonval"
	"github.com/git-knowledge/git-knowledge/extract/internal/logpath"
	"github.com/git-knowledge/git-knowledge/extract/logfile"
	"github.com/git-knowledge/git-knowledge/extract/transcript"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// Agent is Pi.
var Agent = agent.Agent{
	Name: "pi", HomeEnv: "PI_CODING_AGENT_DIR", Home: ".pi/agent", Logs: []string{"sessions"},
	Identify: identify, NewReader: newReader,
}

type record struct {
	Type      string  `json:"type"`
	ID        string  `json:"id"`
	Parent    *string `json:"parentId"`
	Timestamp string  `json:"timestamp"`

	Cwd           string `json:"cwd"`
	ParentSession string `json:"parentSession"`
	BranchedFrom  string `json:"branchedFrom"` // its older name

	Message message `json:"message"`
}

type message struct {
	Role       string          `json:"role"`
	Model      string          `json:"model"`
	StopReason string          `json:"stopReason"`
	Content    json.RawMessage `json:"content"`
	Call       string          `json:"toolCallId"`
	IsError    bool            `json:"isError"`
}

func (m *message) text() string {
	var blocks jsonval.Texts
	_ = blocks.UnmarshalJSON(m.Content) // a message without text is an empty one
	return strings.Join(blocks, "\n")
}

func (r *record) isHeader() bool {
	complete := r.ID != "" && r.Cwd != "" && r.Timestamp != ""
	return r.Type == "session" && complete
}

// origin returns the id of the session that this one was forked from, which
// the header gives as the path of its log, <time>_<id>.jsonl.
func (r *record) origin() string {
	name := path.Base(logpath.Slashed(cmp.Or(r.ParentSession, r.BranchedFrom)))
	_, id, _ := strings.Cut(strings.TrimSuffix(name, ".jsonl"), "_")
	return id
}

func identify(data []byte, log *logfile.Log) bool {
	var r record
	if jsonval.Decode(data, &r) != nil || !r.isHeader() {
		return false
	}
	log.Dir = r.Cwd
	log.Links = []string{r.ID}
	if origin := r.origin(); origin != "" {
		log.Links = append(log.Links, origin)
	}
	return true
}

// An entry is a node in the tree of a session's entries.
type entry struct {
	parent   int // an earlier entry, or -1
	from, to int // its events
}

type reader struct {
	*transcript.Builder
	active  bool // the log holds more than a header and settings
	entries []entry
	numbers map[string]int // of entries, by id
	calls   map[string][]int
}

func newReader(b *transcript.Builder) agent.Reader {
	return &reader{Builder: b, numbers: map[string]int{}, calls: map[string][]int{}}
}

func (p *reader) Record(data []byte) error {
	var r record
	if err := jsonval.Decode(data, &r); err != nil {
		return agent.Misshapen(data, err, "message")
	}
	if r.isHeader() && p.ID == "" {
		p.ID = strings.Clone(r.ID)
		p.Dir = strings.Clone(r.Cwd)
		p.Root = strings.Clone(r.origin())
		p.Opened = agent.ParseTime(r.Timestamp)
	}
	p.active = p.active || r.Type != "session" && !strings.HasSuffix(r.Type, "_change")
	if r.Type == "session" || r.ID == "" && r.Type != "message" {
		return nil
	}
	// The first version has no tree, and a damaged line must not cut off all before it.
	entry := entry{parent: len(p.entries) - 1, from: len(p.Events)}
	if r.Parent == nil && r.ID != "" {
		entry.parent = -1
	} else if r.Parent != nil {
		if n, known := p.numbers[*r.Parent]; known {
			entry.parent = n
		}
	}
	if r.Type == "message" {
		at := cmp.Or(r.ID, "m"+strconv.Itoa(len(p.entries)+1))
		p.message(transcript.Event{At: at, Time: agent.ParseTime(r.Timestamp), Key: at + r.Timestamp}, &r.Message)
	}
	entry.to = len(p.Events)
	p.numbers[strings.Clone(r.ID)] = len(p.entries)
	p.entries = append(p.entries, entry)
	return nil
}

var tools = map[string]transcript.Kind{"bash": transcript.Shell, "powershell": transcript.Shell, "edit": transcript.Edit, "write": transcript.Edit, "read": transcript.View}

// message leaves out the other roles: summaries, extensions' text and commands that the person ran.
func (p *reader) message(e transcript.Event, m *message) {
	switch m.Role {
	case "user":
		p.AddSaid(e, transcript.Prompt, typed(m.text()))
	case "assistant":
		agent.SetOnce(&p.Model, m.Model)
		p.AddSaid(e, transcript.Reply, m.text())
		switch m.StopReason {
		case "aborted":
			e.Kind = transcript.Interrupt
			p.Add(e)
		case "error": // the calls of a reply that broke off are never run
		default:
			p.call(e, m)
		}
	case "toolResult":
		p.result(m)
	}
}

var (
	skillElement = text.Pattern(`(?s)\A<skill name="([^"]*)".*?</skill>\s*`)
	fileElement  = text.Pattern(`(?s)<file name="[^"]*">.*?</file>\s*`)
)

// typed undoes the expansion of a skill command and of attached files.
func typed(text string) string {
	return fileElement().ReplaceAllString(skillElement().ReplaceAllString(text, "/skill:$1 "), "")
}

func (p *reader) call(e transcript.Event, m *message) {
	var blocks []struct {
		Type      string          `json:"type"`
		ID        string          `json:"id"`
		Name      string          `json:"name"`
		Arguments json.RawMessage `json:"arguments"`
	}
	_ = jsonval.Decode(m.Content, &blocks) // a plain string holds no call
	for _, block := range blocks {
		if block.Type == "toolCall" {
			// OpenAI's calls have a second, long id after a bar.
			e.At, _, _ = strings.Cut(block.ID, "|")
			e.Kind = tools[block.Name]
			e.Tool = block.Name
			e.Dir = p.Dir
			p.calls[strings.Clone(block.ID)] = p.AddToolCall(e, block.Arguments)
		}
	}
}

func (p *reader) result(m *message) {
	out := m.text()
	printed, last := agent.SplitLastLine(out)
	exit, exited := agent.NumberAfter(last, "Command exited with code")
	for _, i := range p.calls[m.Call] {
		switch shell := p.Events[i].Kind == transcript.Shell; {
		case !m.IsError:
			p.EndToolCall(i, transcript.OK, 0, out)
		case shell && exited:
			p.EndToolCall(i, transcript.Failed, exit, printed)
		case shell || agent.HasAnyPrefix(out, "Operation aborted", "Skipped due to queued user message", "Tool execution was blocked"):
			p.EndToolCall(i, transcript.Refused, 0, out)
		default:
			p.EndToolCall(i, transcript.Failed, 0, out)
		}
	}
	delete(p.calls, m.Call)
}

// Finish keeps the branch that ends in the last entry. The person turned back from the others.
func (p *reader) Finish() {
	current := make([]bool, len(p.entries))
	for n := len(p.entries) - 1; n >= 0; n = p.entries[n].parent {
		current[n] = true
	}
	kept := p.Events[:0]
	for n, entry := range p.entries {
		if current[n] {
			kept = append(kept, p.Events[entry.from:entry.to]...)
		}
	}
	p.Events = kept
	p.Understood = p.Understood || !p.active // an unused session is no sign of a new format
}
