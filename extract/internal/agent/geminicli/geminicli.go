// Package geminicli reads Gemini CLI's chats.
package geminicli

import (
	"bytes"
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/goccy/go-json"

	"github.com/git-knowledge/git-knowledge/extract/internal/agent"
	"github.com/git-knowledge/git-knowledge/extract/internal/jsonval"
	"github.com/git-knowledge/git-knowledge/extract/logfile"
	"github.com/git-knowledge/git-knowledge/extract/transcript"
)

// Agent is Gemini CLI.
var Agent = agent.Agent{
	Name: "gemini-cli", HomeEnv: "GEMINI_CLI_HOME", Home: ".gemini", Files: files, Place: place,
	Identify: identify, NewReader: newReader, HookResult: hookResult,
}

// header opens a log. The older JSON format is a header that holds all the messages.
type header struct {
	SessionID   string `json:"sessionId"`
	ProjectHash string `json:"projectHash"`
	StartTime   string `json:"startTime"`
	Kind        string `json:"kind"`
}

func (h *header) valid() bool { return h.SessionID != "" && h.ProjectHash != "" }

// ids returns the session's id and, for a subagent, its parent's.
func (h *header) ids(file logfile.File) (id, parent string) {
	if h.Kind != "subagent" {
		return h.SessionID, ""
	}
	folder := path.Dir(filepath.ToSlash(file.Path))
	if name := path.Base(folder); path.Base(path.Dir(folder)) == "chats" && name != h.SessionID {
		return h.SessionID, name
	}
	// Outside a folder named for its parent, it may carry the parent's id, and must not pass for a copy.
	return h.SessionID + "-" + transcript.Fingerprint(h.StartTime), h.SessionID
}

// A record is a header, a message or a change to earlier messages.
//
// A $patch is not read. It brings the log in line with what the model is sent
// next: it masks long outputs, and removes compressed history and, on resuming,
// prompts that open with a hook's text. None of that undoes what happened.
type record struct {
	header
	message
	Messages []message `json:"messages"`
	RewindTo string    `json:"$rewindTo"`
	Set      struct {
		Messages []message `json:"messages"`
	} `json:"$set"`
}

type message struct {
	ID        string     `json:"id"`
	Type      string     `json:"type"`
	Timestamp string     `json:"timestamp"`
	Model     string     `json:"model"`
	Content   content    `json:"content"`
	Typed     content    `json:"displayContent"` // before files and commands were expanded
	Calls     []toolCall `json:"toolCalls"`
}

type contentPart struct {
	Text     string `json:"text"`
	Thought  bool   `json:"thought"`
	Function *struct {
		Response struct {
			Output jsonval.Texts `json:"output"`
			Error  jsonval.Texts `json:"error"`
		} `json:"response"`
	} `json:"functionResponse"`
}

// content is a string, a part, or a list of either.
type content []contentPart

func (p *content) UnmarshalJSON(data []byte) error {
	items := []json.RawMessage{data}
	if bytes.HasPrefix(data, []byte("[")) {
		items = nil
		if err := jsonval.Decode(data, &items); err != nil {
			return err
		}
	}
	for _, item := range items {
		var part contentPart
		if jsonval.Decode(item, &part.Text) == nil || jsonval.Decode(item, &part) == nil { // any other shape holds no text
			*p = append(*p, part)
		}
	}
	return nil
}

func (p content) text() string {
	var texts []string
	for _, part := range p {
		if part.Text != "" && !part.Thought {
			texts = append(texts, part.Text)
		}
	}
	return strings.Join(texts, "\n")
}

func identify(data []byte, log *logfile.Log) bool {
	var h header
	if jsonval.Decode(data, &h) != nil || !h.valid() {
		return false
	}
	id, parent := h.ids(log.File)
	log.Links = []string{id}
	if parent != "" {
		log.Links = append(log.Links, parent)
	}
	return true
}

// A entry is the latest version of a message.
type entry struct {
	id     string
	events []transcript.Event
	kept   int // its share of Builder.Kept
}

type reader struct {
	*transcript.Builder
	entries []entry
	numbers map[string]int  // of entries, by id; -1 once rewound
	said    map[string]bool // fingerprints of the events so far
}

func newReader(b *transcript.Builder) agent.Reader {
	return &reader{Builder: b, numbers: map[string]int{}, said: map[string]bool{}}
}

func (g *reader) Record(data []byte) error {
	var r record
	if err := jsonval.Decode(data, &r); err != nil {
		return agent.Misshapen(data, err, "user", "gemini")
	}
	if g.ID == "" && r.valid() {
		id, parent := r.ids(g.Log.File)
		g.ID, g.Root = strings.Clone(id), strings.Clone(parent)
		g.Delegate = parent != ""
		g.Opened = agent.ParseTime(r.StartTime)
	}
	if r.Type != "" {
		g.put(&r.message, false)
	}
	g.rewind(r.RewindTo)
	repeats := len(g.said) > 0
	for _, m := range slices.Concat(r.Messages, r.Set.Messages) {
		if _, known := g.numbers[m.ID]; !known || !repeats {
			g.put(&m, repeats)
		}
	}
	if len(r.Messages) > 0 && !g.Understood {
		return logfile.ErrMisshapen // or a whole document in a changed format would pass for an empty session
	}
	return nil
}

// put takes a message in place of its earlier version. A snapshot of the
// history may repeat messages under new ids, so of one only what is new counts.
func (g *reader) put(m *message, snapshot bool) {
	before := g.Kept
	g.message(m)
	entry := entry{id: strings.Clone(m.ID), kept: g.Kept - before}
	for _, e := range g.Events {
		mark := transcript.Fingerprint(e.Text)
		if e.IsCall() {
			mark = transcript.Fingerprint(e.At)
		}
		if !snapshot || !g.said[mark] {
			entry.events = append(entry.events, e)
			g.said[mark] = true
		}
	}
	g.Events = g.Events[:0]
	if n, known := g.numbers[m.ID]; known && n >= 0 && m.ID != "" {
		g.Kept -= g.entries[n].kept
		g.entries[n] = entry
		return
	}
	g.numbers[entry.id] = len(g.entries)
	g.entries = append(g.entries, entry)
}

// rewind drops the message that the person went back to, and all after it.
func (g *reader) rewind(id string) {
	if n, known := g.numbers[id]; known && n >= 0 && id != "" {
		for _, entry := range g.entries[n:] {
			g.numbers[entry.id] = -1
		}
		g.entries = g.entries[:n]
	}
}

func (g *reader) message(m *message) {
	e := transcript.Event{At: m.ID, Time: agent.ParseTime(m.Timestamp)}
	switch m.Type {
	case "user":
		g.AddSaid(e, transcript.Prompt, m.prompt())
	case "gemini":
		agent.SetOnce(&g.Model, m.Model)
		if text := m.Content.text(); !agent.HasAnyPrefix(text, "Got it. Thanks for the additional context!", "Got it. Thanks for the context!") {
			g.AddSaid(e, transcript.Reply, text) // those two are put in the model's mouth
		}
		for i := range m.Calls {
			g.call(e, &m.Calls[i])
		}
	case "info", "warning", "error":
		g.Understood = true
		if m.Content.text() == "Request cancelled." {
			e.Kind = transcript.Interrupt
			g.Add(e)
		}
	}
}

// prompt returns what the person typed, if there is any of that in a user message.
func (m *message) prompt() string {
	if slices.ContainsFunc(m.Content, func(part contentPart) bool { return part.Function != nil }) {
		return "" // the results of calls, again
	}
	text, _, _ := strings.Cut(cmp.Or(m.Typed.text(), m.Content.text()), "--- Content from referenced files ---")
	text = strings.TrimSpace(agent.WithoutTags(text, "hook_context", "session_context"))
	if strings.Contains(text, "</state_snapshot>") || agent.HasAnyPrefix(text, "System: ", "This is the Gemini CLI. We are setting up",
		"Here is the user's editor context", "Here is a summary of changes in the user's editor context", "I ran the following shell command:") {
		return ""
	}
	return text
}

func (g *reader) Finish() {
	for _, entry := range g.entries {
		g.Events = append(g.Events, entry.events...)
	}
	agent.SetOnce(&g.Dir, recordedDir(g.Log.File))
}
