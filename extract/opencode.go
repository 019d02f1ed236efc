package extract

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/goccy/go-json"
)

var opencode = agent{
	name: "opencode", homeEnv: "XDG_DATA_HOME", home: ".local/share", files: opencodeFiles,
	identify: opencodeIdentify, newReader: func(b *Builder) reader { return &opencodeReader{Builder: b} },
	list: opencodeList, read: opencodeRead,
}

// opencodeExport is what `opencode export` prints.
type opencodeExport struct {
	Info     opencodeSession `json:"info"`
	Messages []struct {
		Info  opencodeMessage   `json:"info"`
		Parts []json.RawMessage `json:"parts"`
	} `json:"messages"`
}

type opencodeTimes struct {
	Created int64 `json:"created"`
	Start   int64 `json:"start"`
}

type opencodeSession struct {
	ID      string        `json:"id"`
	Parent  string        `json:"parentID"`
	Project string        `json:"projectID"`
	Dir     string        `json:"directory"`
	Time    opencodeTimes `json:"time"`
}

type opencodeMessage struct {
	ID    string        `json:"id"`
	Role  string        `json:"role"`
	Model string        `json:"modelID"`
	Time  opencodeTimes `json:"time"`
	// Summary is true for a compaction's text. In a user's message it is a list of diffs.
	Summary json.RawMessage `json:"summary"`
	Path    struct {
		Cwd string `json:"cwd"`
	} `json:"path"`
	Error struct {
		Name string `json:"name"`
	} `json:"error"`
}

type opencodePart struct {
	ID        string        `json:"id"`
	Type      string        `json:"type"`
	Text      string        `json:"text"`
	Synthetic bool          `json:"synthetic"`
	Ignored   bool          `json:"ignored"`
	Prompt    string        `json:"prompt"` // of a slash command that runs as a subagent
	Tool      string        `json:"tool"`
	CallID    string        `json:"callID"`
	State     opencodeState `json:"state"`
	Time      opencodeTimes `json:"time"`
}

// links returns the [Log.Links] of a session, given the time of its first
// message. A fork has new ids and no pointer to its origin, but keeps that time.
func (o opencodeSession) links(first int64) []string {
	links := []string{o.ID}
	if o.Parent != "" {
		links = append(links, o.Parent)
	}
	if first != 0 {
		links = append(links, fmt.Sprint(o.Project, "/", first))
	}
	return links
}

func opencodeIdentify(record []byte, log *Log) bool {
	var export opencodeExport
	if decode(record, &export) != nil || !strings.HasPrefix(export.Info.ID, "ses_") || export.Messages == nil {
		return false
	}
	var first int64
	if len(export.Messages) > 0 {
		first = export.Messages[0].Info.Time.Created
	}
	log.Dir, log.Links = export.Info.Dir, export.Info.links(first)
	return true
}

func opencodeTime(milliseconds int64) time.Time {
	if milliseconds <= 0 {
		return time.Time{}
	}
	return time.UnixMilli(milliseconds).UTC()
}

// An opencodeReader takes a session and then its messages, from an export or the database.
type opencodeReader struct {
	*Builder
	callIDs   map[string]bool
	request   string // the last prompt
	compacted bool   // the last message of the user's role asked for a compaction
}

func (o *opencodeReader) record(data []byte) error {
	var export opencodeExport
	if err := decode(data, &export); err != nil {
		return err
	}
	if o.ID != "" || export.Info.ID == "" {
		return errMisshapen // a file holds one export
	}
	o.begin(export.Info)
	for _, message := range export.Messages {
		var parts []opencodePart
		for _, raw := range message.Parts {
			parts = o.appendPart(parts, "", raw)
		}
		o.message(&message.Info, parts)
	}
	return nil
}

func (o *opencodeReader) finish() {}

func (o *opencodeReader) begin(info opencodeSession) {
	o.ID, o.Root, o.Dir = strings.Clone(info.ID), strings.Clone(info.Parent), strings.Clone(info.Dir)
	o.Delegate, o.Opened, o.callIDs = info.Parent != "", opencodeTime(info.Time.Created), map[string]bool{}
}

func (o *opencodeReader) appendPart(parts []opencodePart, id string, data []byte) []opencodePart {
	part := opencodePart{ID: id}
	if decode(data, &part) == nil {
		return append(parts, part)
	}
	var head struct {
		Type string `json:"type"`
	}
	if decode(data, &head) != nil || head.Type == "text" || head.Type == "tool" {
		o.Damaged++
	}
	return parts
}

func (o *opencodeReader) message(m *opencodeMessage, parts []opencodePart) {
	first := len(o.Events)
	e := Event{At: m.ID, Time: opencodeTime(m.Time.Created)}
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
		e.Key = fmt.Sprint(m.Time.Created, " ", i-first, " ", fingerprint(e.Text, e.Tool, e.Command, e.Path))
	}
}

func (o *opencodeReader) prompt(e Event, parts []opencodePart) {
	var texts []string
	compacts := false
	e.Kind, e.Relayed = Prompt, o.Delegate
	for i := range parts {
		switch part := &parts[i]; {
		case part.Type == "text" && !part.Synthetic && !part.Ignored:
			texts = append(texts, opencodeUnquote(strings.TrimSpace(withoutTags(part.Text, "system-reminder"))))
		case part.Type == "subtask":
			texts, e.Relayed = append(texts, part.Prompt), true
		case part.Type == "compaction":
			compacts = true
		}
	}
	e.Text = strings.TrimSpace(strings.Join(texts, "\n"))
	// A request that overflowed the context is sent again after the compaction.
	if e.Text != "" && (!o.compacted || e.Text != o.request) {
		o.request = e.Text
		o.add(e)
	}
	o.compacted = compacts
}

// opencodeUnquote undoes the quoting that `opencode run` gives an argument with a space in it.
func opencodeUnquote(text string) string {
	inside, opens := strings.CutPrefix(text, `"`)
	inside, closes := strings.CutSuffix(inside, `"`)
	if !opens || !closes || strings.Count(inside, `"`) != strings.Count(inside, `\"`) {
		return text
	}
	return strings.ReplaceAll(inside, `\"`, `"`)
}

func (o *opencodeReader) answer(e Event, m *opencodeMessage, parts []opencodePart) {
	setOnce(&o.Model, m.Model)
	for i := range parts {
		part := &parts[i]
		if start := cmp.Or(part.State.Time.Start, part.Time.Start); start > 0 {
			e.Time = opencodeTime(start)
		}
		switch text := strings.TrimSpace(part.Text); {
		case part.Type == "text" && text != "" && !part.Synthetic && !part.Ignored:
			o.add(Event{Kind: Reply, At: e.At, Time: e.Time, Text: text})
		case part.Type == "tool":
			o.call(Event{Time: e.Time, Dir: cmp.Or(m.Path.Cwd, o.Dir)}, part)
		}
	}
	if m.Error.Name == "MessageAbortedError" {
		e.Kind = Interrupt
		o.add(e)
	}
}
