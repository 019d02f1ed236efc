package cline

import (
	"strings"

	"github.com/goccy/go-json"

	"github.com/git-knowledge/git-knowledge/extract/internal/agent"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

var (
	toolTag = text.Pattern(`<(execute_command|read_file|write_to_file|replace_in_file|apply_diff|apply_patch|insert_content|search_and_replace|edit_file|` +
		`search_files|list_files|list_code_definition_names|codebase_search|browser_action|web_fetch|web_search|use_mcp_tool|access_mcp_resource|` +
		`ask_followup_question|attempt_completion|plan_mode_respond|plan_mode_response|act_mode_respond|new_task|switch_mode|fetch_instructions|` +
		`update_todo_list|summarize_task|condense|new_rule|use_skill|use_subagents)>\s*<`)
	parameterTag = text.Pattern(`\A\s*<(\w+)>`)
)

// callsInText parts what a model said from the call that it wrote in tags, as
// those do that have no calls of their own. Only the first of several is run.
func callsInText(reply string) (said string, calls agent.Blocks) {
	at := toolTag().FindStringSubmatchIndex(reply)
	if at == nil {
		return reply, nil
	}
	said, tool := reply[:at[0]], reply[at[2]:at[3]]
	body, after, closed := strings.Cut(reply[at[1]-1:], "</"+tool+">")
	if !closed { // it was cut off
		_, note, _ := strings.Cut(body, "[Response interrupted by ")
		return said + "[Response interrupted by " + note, nil
	}
	in := parameters(body)
	input := encode(in)
	if list, several := in["args"]; several {
		var files []string
		for _, file := range strings.Split(list, "<file>")[1:] {
			files = append(files, string(encode(map[string]string{"path": agent.Between(file, "path"), "diff": file})))
		}
		input = json.RawMessage(`{"files":[` + strings.Join(files, ",") + `]}`)
	}
	if strings.Contains(after, "[Response interrupted by user]") {
		said += "[Response interrupted by user]"
	}
	return said, agent.Blocks{{Type: "tool_use", Name: tool, Input: input}}
}

// parameters reads <name>value</name> for each. Nothing in a value is escaped.
func parameters(body string) map[string]string {
	in := map[string]string{}
	for {
		open := parameterTag().FindStringSubmatch(body)
		if open == nil {
			return in
		}
		name, end := open[1], "</"+open[1]+">"
		body = body[len(open[0]):]
		at := strings.Index(body, end)
		if name == "content" { // a file may hold the tag
			at = strings.LastIndex(body, end)
		}
		if at < 0 {
			return in
		}
		in[name], body = strings.TrimSpace(body[:at]), body[at+len(end):]
	}
}
