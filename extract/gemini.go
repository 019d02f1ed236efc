package extract

import (
	"bytes"
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/goccy/go-json"
)

var geminiCLI = agent{
	name: "gemini-cli", homeEnv: "GEMINI_CLI_HOME", home: ".gemini", files: geminiFiles, place: geminiPlace,
	identify: geminiIdentify, newReader: newGeminiReader, HookResult: geminiHookResult,
}

// geminiHeader opens a log. The older JSON format is a header that holds all the messages.
type geminiHeader struct {
	SessionID   string `json:"sessionId"`
	ProjectHash string `json:"projectHash"`
	StartTime   string `json:"startTime"`
	Kind        string `json:"kind"`
}

func (h *geminiHeader) valid() bool { return h.SessionID != "" && h.ProjectHash != "" }

// ids returns the session's id and, for a subagent, its parent's.
func (h *geminiHeader) ids(file File) (id, parent string) {
	if h.Kind != "subagent" {
		return h.SessionID, ""
	}
	folder := path.Dir(filepath.ToSlash(file.Path))
	if name := path.Base(folder); path.Base(path.Dir(folder)) == "chats" && name != h.SessionID {
		return h.SessionID, name
	}
	// Outside a folder named for its parent, it may carry the parent's id, and must not pass for a copy.
	return h.SessionID + "-" + fingerprint(h.StartTime), h.SessionID
}

// A geminiRecord is a header, a message or a change to earlier messages.
//
// A $patch is not read. It brings the log in line with what the model is sent
// next: it masks long outputs, and removes compressed history and, on resuming,
// prompts that open with a hook's text. None of that undoes what happened.
type geminiRecord struct {
	geminiHeader
	geminiMessage
	Messages []geminiMessage `json:"messages"`
	RewindTo string          `json:"$rewindTo"`
	Set      struct {
		Messages []geminiMessage `json:"messages"`
	} `json:"$set"`
}

type geminiMessage struct {
	ID        string       `json:"id"`
	Type      string       `json:"type"`
	Timestamp string       `json:"timestamp"`
	Model     string       `json:"model"`
	Content   geminiParts  `json:"content"`
	Typed     geminiParts  `json:"displayContent"` // before files and commands were expanded
	Calls     []geminiCall `json:"toolCalls"`
}

type geminiPart struct {
	Text     string `json:"text"`
	Thought  bool   `json:"thought"`
	Function *struct {
		Response struct {
			Output textBlocks `json:"output"`
			Error  textBlocks `json:"error"`
		} `json:"response"`
	} `json:"functionResponse"`
}

// geminiParts is a string, a part, or a list of either.
type geminiParts []geminiPart

func (p *geminiParts) UnmarshalJSON(data []byte) error {
	items := []json.RawMessage{data}
	if bytes.HasPrefix(data, []byte("[")) {
		items = nil
		if err := decode(data, &items); err != nil {
			return err
		}
	}
	for _, item := range items {
		var part geminiPart
		if decode(item, &part.Text) == nil || decode(item, &part) == nil { // any other shape holds no text
			*p = append(*p, part)
		}
	}
	return nil
}

func (p geminiParts) text() string {
	var texts []string
	for _, part := range p {
		if part.Text != "" && !part.Thought {
			texts = append(texts, part.Text)
		}
	}
	return strings.Join(texts, "\n")
}

func geminiIdentify(record []byte, log *Log) bool {
	var h geminiHeader
	if decode(record, &h) != nil || !h.valid() {
		return false
	}
	id, parent := h.ids(log.File)
	if log.Links = []string{id}; parent != "" {
		log.Links = append(log.Links, parent)
	}
	return true
}

// A geminiEntry is the latest version of a message.
type geminiEntry struct {
	id     string
	events []Event
	kept   int // its share of Builder.Kept
}

type geminiReader struct {
	*Builder
	entries []geminiEntry
	numbers map[string]int  // of entries, by id; -1 once rewound
	said    map[string]bool // fingerprints of the events so far
}

func newGeminiReader(b *Builder) reader {
	return &geminiReader{Builder: b, numbers: map[string]int{}, said: map[string]bool{}}
}

func (g *geminiReader) record(data []byte) error {
	var r geminiRecord
	if err := decode(data, &r); err != nil {
		return misshapen(data, err, "user", "gemini")
	}
	if g.ID == "" && r.valid() {
		id, parent := r.ids(g.Log.File)
		g.ID, g.Root = strings.Clone(id), strings.Clone(parent)
		g.Delegate, g.Opened = parent != "", parseTime(r.StartTime)
	}
	if r.Type != "" {
		g.put(&r.geminiMessage, false)
	}
	g.rewind(r.RewindTo)
	repeats := len(g.said) > 0
	for _, m := range slices.Concat(r.Messages, r.Set.Messages) {
		if _, known := g.numbers[m.ID]; !known || !repeats {
			g.put(&m, repeats)
		}
	}
	if len(r.Messages) > 0 && !g.Understood {
		return errMisshapen // or a whole document in a changed format would pass for an empty session
	}
	return nil
}

// put takes a message in place of its earlier version. A snapshot of the
// history may repeat messages under new ids, so of one only what is new counts.
func (g *geminiReader) put(m *geminiMessage, snapshot bool) {
	before := g.Kept
	g.message(m)
	entry := geminiEntry{id: strings.Clone(m.ID), kept: g.Kept - before}
	for _, e := range g.Events {
		mark := fingerprint(e.Text)
		if e.IsCall() {
			mark = fingerprint(e.At)
		}
		if !snapshot || !g.said[mark] {
			entry.events, g.said[mark] = append(entry.events, e), true
		}
	}
	g.Events = g.Events[:0]
	if n, known := g.numbers[m.ID]; known && n >= 0 && m.ID != "" {
		g.Kept -= g.entries[n].kept
		g.entries[n] = entry
		return
	}
	g.numbers[entry.id], g.entries = len(g.entries), append(g.entries, entry)
}

// rewind drops the message that the person went back to, and all after it.
func (g *geminiReader) rewind(id string) {
	if n, known := g.numbers[id]; known && n >= 0 && id != "" {
		for _, entry := range g.entries[n:] {
			g.numbers[entry.id] = -1
		}
		g.entries = g.entries[:n]
	}
}

func (g *geminiReader) message(m *geminiMessage) {
	e := Event{At: m.ID, Time: parseTime(m.Timestamp)}
	switch m.Type {
	case "user":
		g.addSaid(e, Prompt, m.prompt())
	case "gemini":
		setOnce(&g.Model, m.Model)
		if text := m.Content.text(); !hasAnyPrefix(text, "Got it. Thanks for the additional context!", "Got it. Thanks for the context!") {
			g.addSaid(e, Reply, text) // those two are put in the model's mouth
		}
		for i := range m.Calls {
			g.call(e, &m.Calls[i])
		}
	case "info", "warning", "error":
		g.Understood = true
		if m.Content.text() == "Request cancelled." {
			e.Kind = Interrupt
			g.add(e)
		}
	}
}

// prompt returns what the person typed, if there is any of that in a user message.
func (m *geminiMessage) prompt() string {
	if slices.ContainsFunc(m.Content, func(part geminiPart) bool { return part.Function != nil }) {
		return "" // the results of calls, again
	}
	text, _, _ := strings.Cut(cmp.Or(m.Typed.text(), m.Content.text()), "--- Content from referenced files ---")
	text = strings.TrimSpace(withoutTags(text, "hook_context", "session_context"))
	if strings.Contains(text, "</state_snapshot>") || hasAnyPrefix(text, "System: ", "This is the Gemini CLI. We are setting up",
		"Here is the user's editor context", "Here is a summary of changes in the user's editor context", "I ran the following shell command:") {
		return ""
	}
	return text
}

func (g *geminiReader) finish() {
	for _, entry := range g.entries {
		g.Events = append(g.Events, entry.events...)
	}
	setOnce(&g.Dir, geminiRecordedDir(g.Log.File))
}
