package cline

import (
	"bytes"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/git-knowledge/git-knowledge/extract/internal/agent"
	"github.com/git-knowledge/git-knowledge/extract/internal/jsonval"
	"github.com/git-knowledge/git-knowledge/extract/internal/logpath"
	"github.com/git-knowledge/git-knowledge/extract/logfile"
	"github.com/git-knowledge/git-knowledge/extract/transcript"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// Tasks is the [agent.Agent.Files] of an extension's storage.
func Tasks(home string, _ []string) []string {
	return agent.Glob(home, "tasks/*/api_conversation_history.json")
}

// IdentifyTask is the [agent.Agent.Identify] of a task, which is a list of messages.
func IdentifyTask(data []byte, log *logfile.Log) bool {
	var m message
	if !bytes.Contains(data, []byte("environment_details")) || jsonval.Decode(data, &m) != nil || !opensTask(&m) {
		return false
	}
	t := taskOf(log.File, &m)
	log.Dir = t.Dir
	log.Links = []string{t.id}
	if t.Parent != "" {
		log.Links = append(log.Links, t.Parent)
	}
	return true
}

func opensTask(m *message) bool {
	said := m.Content.Text()
	return m.Role == "user" && strings.Contains(said, "<environment_details>") && text.ContainsAny(said, "<task>", "<user_message>")
}

// A task is what its first message and, in Roo Code, a file beside it say of one.
type task struct {
	id, model string
	Dir       string `json:"workspace"`
	Parent    string `json:"parentTaskId"`
}

var (
	folderLine = text.Pattern(`(?m)^# Current Work(?:ing|space) Directory \((.+)\) Files`)
	firstRoot  = text.Pattern(`"workspaces": \{\s*("(?:[^"\\]|\\.)*")`)
)

func taskOf(file logfile.File, first *message) (t task) {
	agent.ReadBeside(file, "history_item.json", &t)
	said := first.Content.Text()
	details := said[max(0, strings.LastIndex(said, "<environment_details>")):]
	if line := folderLine().FindStringSubmatch(details); line != nil && logpath.IsAbs(logpath.Slashed(line[1])) {
		agent.SetOnce(&t.Dir, line[1])
	} else if root := firstRoot().FindStringSubmatch(details); root != nil {
		agent.SetOnce(&t.Dir, string(jsonval.Unquote([]byte(root[1]))))
	}
	t.model = strings.Clone(agent.Between(details, "model"))
	t.id = filepath.Base(filepath.Dir(file.Path))
	if filepath.Base(filepath.Dir(filepath.Dir(file.Path))) != "tasks" { // a copy, whose opening has the time
		t.id = "task-" + transcript.Fingerprint(said)
	}
	return t
}

var (
	resultHeader = text.Pattern(`(?s)\A\[\w+\b.*?\] Result:(?:\n|\z)`)
	// personsWords is a block that hands on what the person wrote. The same tags
	// in a file or in a command's output are no such thing.
	personsWords = text.Pattern(`(?s)\A\s*(?:(?:\[TASK RESUMPTION\]|<explicit_instructions|New instructions for task|New message to respond|` +
		`You seem to be having trouble|The user (?:has )?(?:provided|denied|approved)|\[The user has switched).*?)?<(task|user_message|feedback|answer)>(.*)`)
	mention = text.Pattern(`'([^'\n]+)' \(see below for \w+ content\)`)
)

// hearTask reads a task's message of the user's role: results, the person's words, and much else that is neither.
func (c *reader) hearTask(e transcript.Event, blocks agent.Blocks) {
	c.Understood = true
	for n := 0; n < len(blocks); n++ {
		b := &blocks[n]
		switch header := resultHeader().FindString(b.Text); {
		case b.Type == "tool_result":
			out := b.Result()
			c.endCall(e, c.take(b.Call), out[len(resultHeader().FindString(out)):], b.IsError)
		case header != "":
			out := b.Text[len(header):]
			if out == "" && n+1 < len(blocks) { // it has a block of its own
				n++
				out = blocks[n].Text
			}
			c.endCall(e, c.take(""), out, false)
		default:
			c.say(e, wordsIn(b.Text), strings.HasPrefix(b.Text, "The user "))
		}
	}
}

func wordsIn(block string) string {
	var note struct {
		Status   string `json:"status"`
		Feedback string `json:"feedback"`
	}
	first, _, _ := strings.Cut(block, "\n")
	if strings.HasPrefix(first, `{"status"`) && jsonval.Decode([]byte(first), &note) == nil {
		return note.Feedback
	}
	found := personsWords().FindStringSubmatch(block)
	if found == nil {
		return ""
	}
	words, _, _ := strings.Cut(found[2], "</"+found[1]+">")
	return strings.TrimSpace(mention().ReplaceAllString(words, "@$1"))
}

// say adds a prompt, unless it is only sent again, as on resuming.
func (c *reader) say(e transcript.Event, words string, aside bool) {
	if last := len(c.Events) - 1; last >= 0 && c.Events[last].Kind == transcript.Prompt && c.Events[last].Text == words {
		return
	}
	e.Aside = aside
	c.AddSaid(e, transcript.Prompt, words)
}

var (
	exitCode = text.Pattern(`(?i)\ACommand (?:executed|failed)[^\n]*?(?:\n)?exit code:? (-?\d+)`)
	// commandHeader is what comes before a command's output.
	commandHeader = text.Pattern(`\ACommand (?:executed|failed|terminated|is still running)[^\n]*(?:\nExit code: [^\n]*)?(?:\n(?:Output|Here's the output so far):\n?)?`)
	refusal       = text.Pattern(`\A(?:The user denied|\{"status":"denied"|Skipping tool|Tool \[\w+\] was not executed|Tool was interrupted|Task was interrupted|` +
		`Command cancelled|The command was (?:cancelled|terminated)|Access to .* is blocked|\{"status":"error","type":"access_denied")`)
	failure = text.Pattern(`\A(?:The tool execution failed|\{"status":"error"|Unable to apply|Missing value for|Error\b|(?:[^\n]*\n\n?)?<error_details>|File: [^\n]*\nError:)`)
)

func (c *reader) endCall(e transcript.Event, called call, out string, isError bool) {
	out = strings.TrimSpace(out)
	shell := tools[called.tool] == transcript.Shell
	status, exit, printed := transcript.OK, 0, out
	switch {
	case answers[called.tool]:
		c.say(e, wordsIn(out), false)
	case called.tool == "ask_followup_question":
		printed = "User answered: " + wordsIn(out)
	case refusal().MatchString(out):
		status = transcript.Refused
		c.say(e, wordsIn(out), true)
	case shell:
		if strings.HasPrefix(out, `{"status":"approved"`) {
			c.say(e, wordsIn(out), true)
			_, out, _ = strings.Cut(out, "\n")
			out = strings.TrimSpace(out)
		}
		header := commandHeader().FindString(out)
		printed = out[len(header):]
		if code := exitCode().FindStringSubmatch(header); code != nil {
			exit, _ = strconv.Atoi(code[1]) // the pattern has only digits
		} else if header == "" && (isError || failure().MatchString(out)) {
			status = transcript.Refused // it was not started
		} else {
			status = transcript.Unknown
		}
	case isError || failure().MatchString(out):
		status = transcript.Failed
	case strings.HasPrefix(out, `{"status":"approved"`):
		c.say(e, wordsIn(out), true)
	}
	for _, i := range called.events {
		c.EndToolCall(i, status, exit, printed)
	}
}
