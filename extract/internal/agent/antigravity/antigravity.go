// Package antigravity reads the transcripts of Google Antigravity's editor and command line.
package antigravity

import (
	"bytes"
	"path"
	"path/filepath"
	"slices"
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

// Agent is Antigravity.
var Agent = agent.Agent{
	Name: "antigravity", Home: ".gemini/antigravity", Files: files, Place: agent.PlaceByReading(newReader),
	OtherHomes: func(user string) []string { return agent.Glob(user, ".gemini/antigravity-*") },
	Identify:   identify, NewReader: newReader,
}

// files takes the full transcript, where there is one, for that in which long texts are cut.
func files(home string, _ []string) []string {
	const logs = "brain/*/.system_generated/logs/"
	paths := agent.Glob(home, logs+"transcript_full.jsonl")
	full := map[string]bool{}
	for _, path := range paths {
		full[filepath.Dir(path)] = true
	}
	return append(paths, slices.DeleteFunc(agent.Glob(home, logs+"transcript.jsonl"), func(path string) bool { return full[filepath.Dir(path)] })...)
}

// A step is a prompt, a reply with its calls, the result of one, or a note of the harness.
type step struct {
	Index   *int   `json:"step_index"`
	Source  string `json:"source"`
	Type    string `json:"type"`
	Status  string `json:"status"`
	Created string `json:"created_at"`
	Content string `json:"content"`
	Calls   []struct {
		Name      string                     `json:"name"`
		Arguments map[string]json.RawMessage `json:"args"`
	} `json:"tool_calls"`
}

func (s *step) valid() bool { return s.Index != nil && s.Source != "" && s.Type != "" }

const delegated = "Created the following subagents:"

var (
	conversationID = text.Pattern(`"conversationId":\s*"([\w-]+)"`)
	firstWorkspace = text.Pattern(`"workspaceUris":\s*\[\s*"([^"]+)"`)
)

// delegates returns the ids of the subagents that the step started.
func (s *step) delegates() (ids []string) {
	if !strings.HasPrefix(s.result(), delegated) {
		return nil
	}
	for _, found := range conversationID().FindAllStringSubmatch(s.Content, -1) {
		ids = append(ids, strings.Clone(found[1]))
	}
	return ids
}

var stepHeader = text.Pattern(`\A(?:(?:Created|Completed) At: .*\n?)*`)

// result returns the content without the times that open it.
func (s *step) result() string {
	return strings.TrimSpace(s.Content[len(stepHeader().FindString(s.Content)):])
}

// idOf returns the conversation's id, which only its folder has. A copy is named for how it begins.
func idOf(file logfile.File, first *step) string {
	folder, _, found := strings.Cut(filepath.ToSlash(file.Path), "/.system_generated/")
	if found && path.Base(path.Dir(folder)) == "brain" {
		return path.Base(folder)
	}
	return transcript.Fingerprint(first.Created, first.Content[:min(len(first.Content), 200)])
}

func identify(data []byte, log *logfile.Log) bool {
	var s step
	if jsonval.Decode(data, &s) != nil || !s.valid() {
		return false
	}
	log.Links = []string{idOf(log.File, &s)}
	// A subagent's log is like a person's. Only its parent's tells, and anywhere in it.
	_, _ = logfile.Scan(log.File, func(record []byte) error { // reading the log reports any error
		var later step
		if bytes.Contains(record, []byte(delegated)) && jsonval.Decode(record, &later) == nil {
			log.Links = append(log.Links, later.delegates()...)
		}
		return nil
	})
	return true
}

type reader struct {
	*transcript.Builder
	calls   map[int]int    // by the step that is to hold the result
	running map[string]int // commands in the background, by their task
}

func newReader(b *transcript.Builder) agent.Reader {
	return &reader{Builder: b, calls: map[int]int{}, running: map[string]int{}}
}

var chosenModel = text.Pattern("`Model Selection` from .*? to (.+?)\\. No need")

func (a *reader) Record(data []byte) error {
	var s step
	if err := jsonval.Decode(data, &s); err != nil {
		return agent.Misshapen(data, err, "USER_INPUT", "PLANNER_RESPONSE")
	}
	if !s.valid() {
		return nil
	}
	if a.ID == "" {
		a.ID = idOf(a.Log.File, &s)
	}
	if delegates := s.delegates(); delegates != nil {
		a.Delegates = append(a.Delegates, delegates...)
		if workspace := firstWorkspace().FindStringSubmatch(s.Content); workspace != nil {
			agent.SetOnce(&a.Dir, logpath.FromURI(workspace[1]))
		}
	}
	e := transcript.Event{At: "step-" + strconv.Itoa(*s.Index), Time: agent.ParseTime(s.Created)}
	switch s.Type {
	case "USER_INPUT":
		clear(a.calls)
		if model := chosenModel().FindStringSubmatch(agent.Between(s.Content, "USER_SETTINGS_CHANGE")); model != nil {
			agent.SetOnce(&a.Model, model[1])
		}
		if s.Source == "USER_EXPLICIT" {
			a.AddSaid(e, transcript.Prompt, agent.Between(s.Content, "USER_REQUEST"))
		}
	case "PLANNER_RESPONSE":
		clear(a.calls)
		a.AddSaid(e, transcript.Reply, s.Content)
		for n, call := range s.Calls {
			// Calls have no ids. Each takes one of the next steps, which is missing if it never ran.
			index := *s.Index + 1 + n
			e.At, e.Tool, e.Kind = "step-"+strconv.Itoa(index), call.Name, tools[call.Name]
			a.calls[index] = a.call(e, call.Arguments)
		}
	case "SYSTEM_MESSAGE":
		a.finished(s.Content)
	default:
		if i, waits := a.calls[*s.Index]; waits && (s.Source == "MODEL" || s.Type == "ERROR_MESSAGE") {
			a.result(i, &s)
		}
	}
	return nil
}

func (a *reader) Finish() {}
