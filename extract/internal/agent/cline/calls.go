package cline

import (
	"cmp"
	"slices"
	"strings"

	"github.com/goccy/go-json"

	"github.com/git-knowledge/git-knowledge/extract/internal/agent"
	"github.com/git-knowledge/git-knowledge/extract/internal/jsonval"
	"github.com/git-knowledge/git-knowledge/extract/transcript"
	"github.com/git-knowledge/git-knowledge/internal/shell"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// A call waits for its result.
type call struct {
	id, tool string
	events   []int
}

// take returns the call with an id or, given none, the one that has waited longest.
func (c *reader) take(id string) call {
	n := slices.IndexFunc(c.waiting, func(w call) bool { return w.id == id || id == "" })
	if n < 0 {
		return call{}
	}
	found := c.waiting[n]
	c.waiting = slices.Delete(c.waiting, n, n+1)
	return found
}

func (c *reader) answer(e transcript.Event, blocks agent.Blocks) {
	c.waiting = nil
	said := agent.WithoutTags(blocks.Text(), "thinking", "think")
	if c.task && !slices.ContainsFunc(blocks, func(b agent.Block) bool { return b.Type == "tool_use" }) {
		said, blocks = callsInText(said)
	}
	said, _, interrupted := strings.Cut(said, "[Response interrupted by user]")
	said, _, _ = strings.Cut(said, "[Response interrupted by ")
	c.AddSaid(e, transcript.Reply, said)
	for i := range blocks {
		if b := &blocks[i]; b.Type == "tool_use" {
			c.waiting = append(c.waiting, call{strings.Clone(b.ID), strings.Clone(b.Name), c.call(e, b)})
		}
	}
	if interrupted {
		e.Kind = transcript.Interrupt
		c.Add(e)
	}
}

var tools = map[string]transcript.Kind{
	"execute_command": transcript.Shell, "run_commands": transcript.Shell, "read_file": transcript.View, "read_files": transcript.View,
	"editor": transcript.Edit, "write_to_file": transcript.Edit, "replace_in_file": transcript.Edit, "apply_diff": transcript.Edit,
	"apply_patch": transcript.Edit, "insert_content": transcript.Edit, "search_and_replace": transcript.Edit, "search_replace": transcript.Edit,
	"edit": transcript.Edit, "edit_file": transcript.Edit,
}

// arguments holds those that [transcript.ToolEvents] does not read.
type arguments struct {
	Commands jsonval.List[json.RawMessage] `json:"commands"`
	Files    jsonval.List[json.RawMessage] `json:"files"`
	Path     jsonval.Scalar                `json:"absolutePath"`
	Diff     jsonval.Scalar                `json:"diff"`
	Content  jsonval.Scalar                `json:"content"`

	Result   jsonval.Scalar `json:"result"`
	Response jsonval.Scalar `json:"response"`
	Summary  jsonval.Scalar `json:"summary"`

	Server    jsonval.Scalar  `json:"server_name"`
	Tool      jsonval.Scalar  `json:"tool_name"`
	Arguments json.RawMessage `json:"arguments"`
}

// answers has the tools through which the agent talks to the person.
var answers = text.Words("attempt_completion plan_mode_respond plan_mode_response act_mode_respond submit_and_exit")

// call adds the events of a call, one for each command or file, and returns their indexes.
func (c *reader) call(e transcript.Event, b *agent.Block) (added []int) {
	var in arguments
	_ = jsonval.Decode(b.Input, &in) // the model may write anything here
	if answers[b.Name] {
		c.AddSaid(e, transcript.Reply, string(cmp.Or(in.Result, in.Response, in.Summary)))
		return nil
	}
	e.Kind, e.Tool, e.At, e.Dir = tools[b.Name], b.Name, cmp.Or(b.ID, e.At), c.Dir
	inputs := slices.Concat(in.Commands, in.Files)
	switch {
	case b.Name == "use_mcp_tool":
		e.Tool = "mcp__" + string(in.Server) + "__" + string(in.Tool)
		inputs = []json.RawMessage{jsonval.Unquote(in.Arguments)}
	case in.Path != "":
		inputs = []json.RawMessage{encode(map[string]string{"path": string(in.Path), "diff": string(in.Diff), "content": string(in.Content)})}
	case inputs == nil || e.Kind == 0:
		inputs = []json.RawMessage{b.Input}
	}
	for _, input := range inputs {
		var one struct {
			Diff    string   `json:"diff"`
			Command string   `json:"command"`
			Args    []string `json:"args"`
		}
		_ = jsonval.Decode(input, &one) // a command may be a string
		for _, each := range transcript.ToolEvents(e, input) {
			if each.Kind == transcript.Edit && one.Diff != "" {
				each.Old, each.New = replaced(one.Diff)
			}
			if each.Kind == transcript.Shell && one.Args != nil {
				each.Command = shell.Join(append([]string{one.Command}, one.Args...))
			}
			added = append(added, c.Add(each))
		}
	}
	return added
}

func encode(arguments map[string]string) json.RawMessage {
	encoded, _ := json.Marshal(arguments) // strings always encode
	return encoded
}

var replacement = text.Pattern(`(?ms)^[-<]{3,} SEARCH>?\r?\n(?:(?::\w+:[^\n]*\n)*-------\r?\n)?(.*?)^={3,}\r?\n(.*?)^[+>]{3,} REPLACE`)

// replaced returns both sides of a diff in SEARCH and REPLACE blocks.
func replaced(diff string) (removed, added string) {
	var sides [2]strings.Builder
	for _, block := range replacement().FindAllStringSubmatch(diff, -1) {
		sides[0].WriteString(block[1])
		sides[1].WriteString(block[2])
	}
	return sides[0].String(), sides[1].String()
}
