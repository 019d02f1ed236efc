// Package opencode reads OpenCode's database and exports, of versions 1 and 2.
package opencode

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/git-knowledge/git-knowledge/extract/internal/agent"
	"github.com/git-knowledge/git-knowledge/extract/internal/jsonval"
	"github.com/git-knowledge/git-knowledge/extract/logfile"
	"github.com/git-knowledge/git-knowledge/extract/transcript"
)

// Agent is OpenCode.
var Agent = agent.Agent{
	Name: "opencode", HomeEnv: "XDG_DATA_HOME", Home: ".local/share",
	Files:    func(home string, _ []string) []string { return Databases(home, "opencode", "OPENCODE_DB") },
	Identify: identify, NewReader: func(b *transcript.Builder) agent.Reader { return &reader{Builder: b} },
	List: List, Read: Read,
}

func identify(data []byte, log *logfile.Log) bool {
	var export exported
	if jsonval.Decode(data, &export) != nil || !strings.HasPrefix(export.Info.ID, "ses_") || export.Messages == nil {
		return false
	}
	var first int64
	if len(export.Messages) > 0 {
		first = cmp.Or(export.Messages[0].Info.Time.Created, export.Messages[0].Time.Created)
	}
	log.Dir = export.Info.dir()
	log.Links = export.Info.links(first)
	return true
}

// A reader takes a session and then its messages, from an export or the database.
type reader struct {
	*transcript.Builder
	callIDs   map[string]bool
	shells    map[string]int // commands that run in the background, by their shell's id
	undoFrom  string         // the first message that the person took back
	undone    bool           // it has been reached
	request   string         // the last prompt
	compacted bool           // the last message of the user's role asked for a compaction
}

func (o *reader) Record(data []byte) error {
	var export exported
	if err := jsonval.Decode(data, &export); err != nil {
		return err
	}
	if o.ID != "" || export.Info.ID == "" {
		return logfile.ErrMisshapen // a file holds one export
	}
	o.begin(export.Info)
	for _, message := range export.Messages {
		if message.Type != "" {
			o.entry(&message.entry)
			continue
		}
		var parts []messagePart
		for _, raw := range message.Parts {
			parts = o.appendPart(parts, "", raw)
		}
		o.message(&message.Info, parts)
	}
	return nil
}

func (o *reader) Finish() {}

func (o *reader) begin(info session) {
	o.ID = strings.Clone(info.ID)
	o.Root = strings.Clone(info.Parent)
	o.Dir = strings.Clone(info.dir())
	o.Delegate = info.Parent != ""
	o.Opened = fromMillis(info.Time.Created)
	o.callIDs, o.shells = map[string]bool{}, map[string]int{}
	o.undoFrom = info.Revert.Message
}

func (o *reader) appendPart(parts []messagePart, id string, data []byte) []messagePart {
	part := messagePart{ID: id}
	if jsonval.Decode(data, &part) == nil {
		return append(parts, part)
	}
	var head struct {
		Type string `json:"type"`
	}
	if jsonval.Decode(data, &head) != nil || head.Type == "text" || head.Type == "tool" {
		o.Damaged++
	}
	return parts
}

func (o *reader) message(m *message, parts []messagePart) {
	first := len(o.Events)
	e := transcript.Event{At: m.ID, Time: fromMillis(m.Time.Created)}
	switch m.Role {
	case "user":
		o.prompt(e, parts)
	case "assistant":
		if string(m.Summary) != "true" {
			o.answer(e, m, parts)
		}
	}
	for i := first; i < len(o.Events); i++ { // a fork changes every id, so the key holds none
		e := &o.Events[i]
		e.Key = fmt.Sprint(m.Time.Created, " ", i-first, " ", transcript.Fingerprint(e.Text, e.Tool, e.Command, e.Path))
	}
}

func (o *reader) prompt(e transcript.Event, parts []messagePart) {
	var texts []string
	compacts := false
	e.Kind = transcript.Prompt
	e.Relayed = o.Delegate
	for i := range parts {
		switch part := &parts[i]; {
		case part.isSaid():
			texts = append(texts, unquote(strings.TrimSpace(agent.WithoutTags(part.Text, "system-reminder"))))
		case part.Type == "subtask":
			texts = append(texts, part.Prompt)
			e.Relayed = true
		case part.Type == "compaction":
			compacts = true
		}
	}
	e.Text = strings.TrimSpace(strings.Join(texts, "\n"))
	// A request that overflowed the context is sent again after the compaction.
	if e.Text != "" && (!o.compacted || e.Text != o.request) {
		o.request = e.Text
		o.Add(e)
	}
	o.compacted = compacts
}

// unquote undoes the quoting that `opencode run` gives an argument with a space in it.
func unquote(text string) string {
	inside, opens := strings.CutPrefix(text, `"`)
	inside, closes := strings.CutSuffix(inside, `"`)
	if !opens || !closes || strings.Count(inside, `"`) != strings.Count(inside, `\"`) {
		return text
	}
	return strings.ReplaceAll(inside, `\"`, `"`)
}

func (o *reader) answer(e transcript.Event, m *message, parts []messagePart) {
	agent.SetOnce(&o.Model, m.Model)
	for i := range parts {
		part := &parts[i]
		if start := cmp.Or(part.State.Time.Start, part.Time.Start); start > 0 {
			e.Time = fromMillis(start)
		}
		switch text := strings.TrimSpace(part.Text); {
		case part.isSaid() && text != "":
			o.Add(transcript.Event{Kind: transcript.Reply, At: e.At, Time: e.Time, Text: text})
		case part.Type == "tool":
			o.call(transcript.Event{Time: e.Time, Dir: cmp.Or(m.Path.Cwd, o.Dir)}, part)
		}
	}
	if m.Error.Name == "MessageAbortedError" {
		e.Kind = transcript.Interrupt
		o.Add(e)
	}
}
