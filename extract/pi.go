package extract

import (
	"cmp"
	"path"
	"strconv"
	"strings"

	"github.com/goccy/go-json"

	"github.com/git-knowledge/git-knowledge/internal/text"
)

var pi = agent{
	name: "pi", homeEnv: "PI_CODING_AGENT_DIR", home: ".pi/agent", logs: []string{"sessions"},
	identify: piIdentify, newReader: newPiReader,
}

type piRecord struct {
	Type      string  `json:"type"`
	ID        string  `json:"id"`
	Parent    *string `json:"parentId"`
	Timestamp string  `json:"timestamp"`

	Cwd           string `json:"cwd"`
	ParentSession string `json:"parentSession"`
	BranchedFrom  string `json:"branchedFrom"` // its older name

	Message piMessage `json:"message"`
}

type piMessage struct {
	Role       string          `json:"role"`
	Model      string          `json:"model"`
	StopReason string          `json:"stopReason"`
	Content    json.RawMessage `json:"content"`
	Call       string          `json:"toolCallId"`
	IsError    bool            `json:"isError"`
}

func (m *piMessage) text() string {
	var blocks textBlocks
	_ = blocks.UnmarshalJSON(m.Content) // a message without text is an empty one
	return strings.Join(blocks, "\n")
}

func (r *piRecord) isHeader() bool {
	return r.Type == "session" && r.ID != "" && r.Cwd != "" && r.Timestamp != ""
}

// origin returns the id of the session that this one was forked from, which
// the header gives as the path of its log, <time>_<id>.jsonl.
func (r *piRecord) origin() string {
	name := path.Base(slashed(cmp.Or(r.ParentSession, r.BranchedFrom)))
	_, id, _ := strings.Cut(strings.TrimSuffix(name, ".jsonl"), "_")
	return id
}

func piIdentify(record []byte, log *Log) bool {
	var r piRecord
	if decode(record, &r) != nil || !r.isHeader() {
		return false
	}
	log.Dir, log.Links = r.Cwd, []string{r.ID}
	if origin := r.origin(); origin != "" {
		log.Links = append(log.Links, origin)
	}
	return true
}

// A piEntry is a node in the tree of a session's entries.
type piEntry struct {
	parent   int // an earlier entry, or -1
	from, to int // its events
}

type piReader struct {
	*Builder
	active  bool // the log holds more than a header and settings
	entries []piEntry
	numbers map[string]int // of entries, by id
	calls   map[string][]int
}

func newPiReader(b *Builder) reader {
	return &piReader{Builder: b, numbers: map[string]int{}, calls: map[string][]int{}}
}

func (p *piReader) record(data []byte) error {
	var r piRecord
	if err := decode(data, &r); err != nil {
		return misshapen(data, err, "message")
	}
	if r.isHeader() && p.ID == "" {
		p.ID, p.Dir, p.Root = strings.Clone(r.ID), strings.Clone(r.Cwd), strings.Clone(r.origin())
		p.Opened = parseTime(r.Timestamp)
	}
	p.active = p.active || r.Type != "session" && !strings.HasSuffix(r.Type, "_change")
	if r.Type == "session" || r.ID == "" && r.Type != "message" {
		return nil
	}
	// The first version has no tree, and a damaged line must not cut off all before it.
	entry := piEntry{parent: len(p.entries) - 1, from: len(p.Events)}
	if r.Parent == nil && r.ID != "" {
		entry.parent = -1
	} else if r.Parent != nil {
		if n, known := p.numbers[*r.Parent]; known {
			entry.parent = n
		}
	}
	if r.Type == "message" {
		at := cmp.Or(r.ID, "m"+strconv.Itoa(len(p.entries)+1))
		p.message(Event{At: at, Time: parseTime(r.Timestamp), Key: at + r.Timestamp}, &r.Message)
	}
	entry.to = len(p.Events)
	p.numbers[strings.Clone(r.ID)], p.entries = len(p.entries), append(p.entries, entry)
	return nil
}

var piTools = map[string]Kind{"bash": Shell, "powershell": Shell, "edit": Edit, "write": Edit, "read": View}

// message leaves out the other roles: summaries, extensions' text and commands that the person ran.
func (p *piReader) message(e Event, m *piMessage) {
	switch m.Role {
	case "user":
		p.addSaid(e, Prompt, piTyped(m.text()))
	case "assistant":
		setOnce(&p.Model, m.Model)
		p.addSaid(e, Reply, m.text())
		switch m.StopReason {
		case "aborted":
			e.Kind = Interrupt
			p.add(e)
		case "error": // the calls of a reply that broke off are never run
		default:
			p.call(e, m)
		}
	case "toolResult":
		p.result(m)
	}
}

var (
	piSkill = text.Pattern(`(?s)\A<skill name="([^"]*)".*?</skill>\s*`)
	piFile  = text.Pattern(`(?s)<file name="[^"]*">.*?</file>\s*`)
)

// piTyped undoes the expansion of a skill command and of attached files.
func piTyped(text string) string {
	return piFile().ReplaceAllString(piSkill().ReplaceAllString(text, "/skill:$1 "), "")
}

func (p *piReader) call(e Event, m *piMessage) {
	var blocks []struct {
		Type      string          `json:"type"`
		ID        string          `json:"id"`
		Name      string          `json:"name"`
		Arguments json.RawMessage `json:"arguments"`
	}
	_ = decode(m.Content, &blocks) // a plain string holds no call
	for _, block := range blocks {
		if block.Type == "toolCall" {
			// OpenAI's calls have a second, long id after a bar.
			e.At, _, _ = strings.Cut(block.ID, "|")
			e.Kind, e.Tool, e.Dir = piTools[block.Name], block.Name, p.Dir
			p.calls[strings.Clone(block.ID)] = p.addToolCall(e, block.Arguments)
		}
	}
}

func (p *piReader) result(m *piMessage) {
	out := m.text()
	printed, last := splitLastLine(out)
	exit, exited := numberAfter(last, "Command exited with code")
	for _, i := range p.calls[m.Call] {
		switch shell := p.Events[i].Kind == Shell; {
		case !m.IsError:
			p.endToolCall(i, OK, 0, out)
		case shell && exited:
			p.endToolCall(i, Failed, exit, printed)
		case shell || hasAnyPrefix(out, "Operation aborted", "Skipped due to queued user message", "Tool execution was blocked"):
			p.endToolCall(i, Refused, 0, out)
		default:
			p.endToolCall(i, Failed, 0, out)
		}
	}
	delete(p.calls, m.Call)
}

// finish keeps the branch that ends in the last entry. The person turned back from the others.
func (p *piReader) finish() {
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
