// Package testlog writes small agent logs for tests, from a story with one
// event on each line:
//
//	> a prompt
//	$ a shell command
//	| a line of its output
//	! 2                        its exit status, if not 0; "! ?" leaves it running, and "! -" gives an error without one
//	$+ a shell command         with leave to run outside the sandbox; for Claude only, as is the next
//	use name {arguments}       of any other tool; they may be left out
//	edit path|old text|new text
//	write path|text            for Claude Code only; the path is as given
//	read path                  followed by "! 1" if there is no such file
//	< a reply
//	cd dir                     relative to the session's directory
//
// In any line, \n stands for a newline.
package testlog

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"path"
	"strings"
	"time"
)

// Session is what a log says beside its story.
type Session struct {
	ID    string
	Dir   string
	Start time.Time // each event is a second after the last
}

type event struct {
	verb, text, output, exit, dir string
}

func (s Session) parse(story string) (events []event) {
	dir := s.Dir
	for line := range strings.Lines(story) {
		verb, text, _ := strings.Cut(strings.TrimRight(strings.TrimLeft(line, "\t"), "\n"), " ")
		text = strings.ReplaceAll(text, `\n`, "\n")
		switch verb {
		case "":
		case "|":
			events[len(events)-1].output += text + "\n"
		case "!":
			events[len(events)-1].exit = text
		case "cd":
			dir = path.Join(s.Dir, text)
		default:
			events = append(events, event{verb: verb, text: text, dir: dir})
		}
	}
	return events
}

func (s Session) stamp(n int) string {
	return s.Start.Add(time.Duration(n) * time.Second).UTC().Format(time.RFC3339)
}

// fill writes a line of JSON, with each value in place of a %s.
func fill(out *bytes.Buffer, layout string, values ...string) {
	var quoted []any
	for _, value := range values {
		data, _ := json.Marshal(value) // a string always encodes
		quoted = append(quoted, data)
	}
	fmt.Fprintf(out, layout+"\n", quoted...)
}

// Claude returns the story as a Claude Code log.
func (s Session) Claude(story string) []byte {
	var out bytes.Buffer
	for n, e := range s.parse(story) {
		call := fmt.Sprintf("toolu_%d", n+1)
		write := func(role, content string, values ...string) {
			head := []string{role, fmt.Sprintf("%s-%s-%d", s.ID, role, n+1), s.ID, s.stamp(n), e.dir, role}
			fill(&out, `{"type":%s,"uuid":%s,"sessionId":%s,"timestamp":%s,"cwd":%s,"gitBranch":"main",`+
				`"message":{"role":%s,"model":"test-model","content":`+content+`}}`, append(head, values...)...)
		}
		const use = `[{"type":"tool_use","id":%s,"name":%s,"input":`
		switch part := append(strings.SplitN(e.text, "|", 3), "", ""); e.verb {
		case ">":
			write("user", "%s", e.text)
			continue
		case "<":
			write("assistant", `[{"type":"text","text":%s}]`, e.text)
			continue
		case "$":
			write("assistant", use+`{"command":%s}}]`, call, "Bash", e.text)
			if e.exit != "" && e.exit != "-" {
				e.output = "Exit code " + e.exit + "\n" + e.output
			}
		case "$+":
			write("assistant", use+`{"command":%s,"dangerouslyDisableSandbox":true}}]`, call, "Bash", e.text)
		case "use":
			name, arguments, _ := strings.Cut(e.text, " ")
			write("assistant", use+strings.ReplaceAll(cmp.Or(arguments, "{}"), "%", "%%")+`}]`, call, name)
		case "edit":
			write("assistant", use+`{"file_path":%s,"old_string":%s,"new_string":%s}}]`, call, "Edit", path.Join(e.dir, part[0]), part[1], part[2])
		case "write":
			write("assistant", use+`{"file_path":%s,"content":%s}}]`, call, "Write", part[0], part[1])
		case "read":
			write("assistant", use+`{"file_path":%s}}]`, call, "Read", path.Join(e.dir, e.text))
			if e.exit != "" {
				e.output = "<tool_use_error>File does not exist.</tool_use_error>"
			}
		default:
			panic("testlog: unknown line " + e.verb)
		}
		if e.exit != "?" {
			write("user", `[{"type":"tool_result","tool_use_id":%s,"content":%s,"is_error":`+fmt.Sprint(e.exit != "")+`}]`, call, e.output)
		}
	}
	return out.Bytes()
}

// Codex returns the story as a Codex rollout with direct tool calls.
func (s Session) Codex(story string) []byte {
	var out bytes.Buffer
	write := func(n int, kind, payload string, values ...string) {
		fill(&out, `{"timestamp":%s,"type":%s,"payload":`+payload+`}`, append([]string{s.stamp(n), kind}, values...)...)
	}
	write(0, "session_meta", `{"id":%s,"cwd":%s,"source":"cli"}`, s.ID, s.Dir)
	write(0, "turn_context", `{"cwd":%s,"model":"test-model"}`, s.Dir)
	for n, e := range s.parse(story) {
		call := fmt.Sprintf("call_%d", n+1)
		switch part := append(strings.SplitN(e.text, "|", 3), "", ""); e.verb {
		case ">", "<":
			write(n, "event_msg", `{"type":%s,"message":%s}`, map[string]string{">": "user_message", "<": "agent_message"}[e.verb], e.text)
			continue
		case "edit":
			write(n, "response_item", `{"type":"custom_tool_call","name":"apply_patch","call_id":%s,"input":%s}`, call,
				fmt.Sprintf("*** Begin Patch\n*** Update File: %s\n@@\n-%s\n+%s\n*** End Patch", path.Join(e.dir, part[0]), part[1], part[2]))
		case "$", "read":
			var arguments bytes.Buffer
			fill(&arguments, `{"cmd":%s,"workdir":%s}`, map[string]string{"read": "cat "}[e.verb]+e.text, e.dir)
			write(n, "response_item", `{"type":"function_call","name":"exec_command","call_id":%s,"arguments":%s}`, call, arguments.String())
		default:
			panic("testlog: unknown line " + e.verb)
		}
		if e.exit != "?" {
			write(n, "response_item", `{"type":"function_call_output","call_id":%s,"output":%s}`, call,
				"Wall time: 0.1 seconds\nProcess exited with code "+cmp.Or(e.exit, "0")+"\nOutput:\n"+e.output)
		}
	}
	return out.Bytes()
}
