// Package geminicli reads Gemini CLI's chats.
package geminicli

import (
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/extract/internal/agent"
	"github.com/git-knowledge/git-knowledge/extract/internal/jsonval"
	"github.com/git-knowledge/git-knowledge/extract/logfile"
	"github.com/git-knowledge/git-knowledge/extract/transcript"
)

// Agent is Gemini CLI.
var Agent = agent.Agent{
	Name: "gemini-cli", HomeEnv: "GEMINI_CLI_HOME", Home: ".gemini", Files: files, Place: place, Memories: memories,
	Identify: identify, NewReader: newReader, HookResult: hookResult,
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

// An entry is the latest version of a message.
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
	// Fingerprints of the reasons that hooks gave, and of the latest prompt as it was typed and sent.
	reasons             map[string]bool
	lastTyped, lastSent string
}

func newReader(b *transcript.Builder) agent.Reader {
	return &reader{Builder: b, numbers: map[string]int{}, said: map[string]bool{}, reasons: map[string]bool{}}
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
		g.Understood = true
		switch prompt := m.prompt(); {
		case prompt == "":
		case g.byHook(m):
			g.SentBack(m.Content.text())
		default:
			g.AddSaid(e, transcript.Prompt, prompt)
			g.lastTyped, g.lastSent = transcript.Fingerprint(prompt), transcript.Fingerprint(m.Content.text())
		}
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
		if reason, ok := strings.CutPrefix(m.Content.text(), "Agent execution blocked:"); ok {
			g.reasons[transcript.Fingerprint(strings.TrimSpace(reason))] = true
		}
		if m.Content.text() == "Request cancelled." {
			e.Kind = transcript.Interrupt
			g.Add(e)
		}
	}
}

// byHook reports whether a user message is the reason with which a hook sent the agent back
// to work. A warning announces it, or it is displayed as what the agent was last given.
func (g *reader) byHook(m *message) bool {
	sent, shown := m.Content.text(), strings.TrimSpace(m.Typed.text())
	showsPrompt := shown != "" && transcript.Fingerprint(shown) == g.lastTyped
	sendsOther := transcript.Fingerprint(sent) != g.lastSent && !strings.Contains(sent, shown)
	return g.reasons[transcript.Fingerprint(strings.TrimSpace(sent))] || m.Typed.hasResults() || showsPrompt && sendsOther
}

func (g *reader) Finish() {
	for _, entry := range g.entries {
		g.Events = append(g.Events, entry.events...)
	}
	agent.SetOnce(&g.Dir, recordedDir(g.Log.File))
}
