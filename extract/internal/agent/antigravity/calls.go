package antigravity

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"

	"github.com/goccy/go-json"

	"github.com/git-knowledge/git-knowledge/extract/internal/agent"
	"github.com/git-knowledge/git-knowledge/extract/internal/jsonval"
	"github.com/git-knowledge/git-knowledge/extract/internal/logpath"
	"github.com/git-knowledge/git-knowledge/extract/transcript"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

var tools = map[string]transcript.Kind{"run_command": transcript.Shell, "view_file": transcript.View,
	"write_to_file": transcript.Edit, "replace_file_content": transcript.Edit, "multi_replace_file_content": transcript.Edit}

// ownFile is in the folder of a conversation, where the agent keeps its plans and scratch work.
var ownFile = text.Pattern(`/antigravity[^/]*/brain/`)

func (a *reader) call(e transcript.Event, arguments map[string]json.RawMessage) int {
	for name, value := range arguments {
		arguments[name] = unwrapped(value)
	}
	encoded, _ := json.Marshal(arguments) // they were JSON
	e = transcript.ToolEvents(e, encoded)[0]
	worked := e
	if listed := arguments["DirectoryPath"]; listed != nil {
		worked.Kind, worked.Dir = transcript.View, string(jsonval.Unquote(listed))
	}
	if dir := agent.FolderOf(&worked); !ownFile().MatchString(dir) {
		agent.SetOnce(&a.Dir, dir)
	}
	if ownFile().MatchString(logpath.Slashed(e.Path)) {
		e.Kind, e.Path = transcript.Tool, ""
	}
	return a.Add(e)
}

var cutShort = text.Pattern(`\\?(?:u[0-9a-f]{0,3})?\n<truncated \d+ bytes>\z`)

// unwrapped returns an argument's value. The short transcript has each as JSON in a string, which may be cut.
func unwrapped(value json.RawMessage) json.RawMessage {
	inner := jsonval.Unquote(value)
	if len(inner) == 0 || !bytes.ContainsAny(inner[:1], `"[`) {
		return value
	}
	if cut := cutShort().FindIndex(inner); cut != nil {
		inner = append(inner[:cut[0]:cut[0]], '"')
	}
	if !json.Valid(inner) {
		return value
	}
	return inner
}

var (
	startsTask = text.Pattern(`\ATool is running as a background task with task id: (\S+)`)
	endsTask   = text.Pattern(`(?s)content=Task id "([^"]+)" finished with result:\n(.*?)(?:\nLog: file:[^\n]*)?\s*</SYSTEM_MESSAGE>`)
	exitLine   = text.Pattern(`\A\s*The command (?:completed successfully\.|(?:failed with exit code:|exited with code) (-?\d+)\.?)\s*(?:(?:Output|Stdout):\n\t*)?`)
	answerLine = text.Pattern(`(?m)^A\d+: `)
)

func (a *reader) result(i int, s *step) {
	out := s.result()
	failed := s.Status == "ERROR" || s.Type == "ERROR_MESSAGE" || strings.HasPrefix(out, "Encountered error in step execution")
	shell := a.Events[i].Kind == transcript.Shell
	switch task := startsTask().FindStringSubmatch(out); {
	case task != nil:
		a.running[strings.Clone(task[1])] = i
	case shell && exitLine().MatchString(out):
		a.exited(i, out)
	case s.Status == "CANCELED" || shell && failed:
		a.EndToolCall(i, transcript.Refused, 0, out)
	case failed:
		a.EndToolCall(i, transcript.Failed, 0, out)
	case shell:
		a.EndToolCall(i, transcript.Unknown, 0, out)
	case a.Events[i].Tool == "ask_question":
		a.EndToolCall(i, transcript.OK, 0, answers(out))
	case s.Status == "DONE":
		a.EndToolCall(i, transcript.OK, 0, out)
	}
}

// finished reads the notice that a command in the background has ended.
func (a *reader) finished(notice string) {
	for _, ended := range endsTask().FindAllStringSubmatch(notice, -1) {
		if i, ok := a.running[ended[1]]; ok && a.Events[i].Kind == transcript.Shell && exitLine().MatchString(ended[2]) {
			a.exited(i, ended[2])
			delete(a.running, ended[1])
		}
	}
}

func (a *reader) exited(i int, out string) {
	line := exitLine().FindStringSubmatch(out)
	exit, _ := strconv.Atoi(line[1]) // there is none for success
	a.EndToolCall(i, transcript.OK, exit, out[len(line[0]):])
}

// answers puts "A1: …" and so on as other agents give them, by position.
func answers(out string) string {
	var pairs []string
	for n, answer := range answerLine().Split(out, -1)[1:] {
		pairs = append(pairs, fmt.Sprintf(`"%d":%s`, n, jsonval.Quote(answer)))
	}
	return `{"answers":{` + strings.Join(pairs, ",") + `}}`
}
