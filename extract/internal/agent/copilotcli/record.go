package copilotcli

import (
	"cmp"
	"strings"

	"github.com/goccy/go-json"

	"github.com/git-knowledge/git-knowledge/extract/internal/jsonval"
)

// record leaves its data for later, as events give one name to values of different types.
type record struct {
	Type      string          `json:"type"`
	ID        string          `json:"id"`
	Timestamp string          `json:"timestamp"`
	AgentID   string          `json:"agentId"`
	Data      json.RawMessage `json:"data"`
}

type workplace struct {
	Cwd        string `json:"cwd"`
	Branch     string `json:"branch"`
	Repository string `json:"repository"`
	Host       string `json:"repositoryHost"`
	HostType   string `json:"hostType"`
}

func (c *workplace) remote() string {
	if c.Repository == "" || c.HostType != "github" {
		return ""
	}
	return "https://" + cmp.Or(c.Host, "github.com") + "/" + c.Repository
}

type eventData struct {
	workplace               // of a change of directory
	Context       workplace `json:"context"`
	SessionID     string    `json:"sessionId"`
	Model         string    `json:"model"`
	SelectedModel string    `json:"selectedModel"`
	NewModel      string    `json:"newModel"`

	Content   string `json:"content"`
	Source    string `json:"source"`
	Autopilot bool   `json:"isAutopilotContinuation"`

	HookOutput json.RawMessage `json:"output"`

	ParentCall string          `json:"parentToolCallId"`
	Call       string          `json:"toolCallId"`
	Tool       string          `json:"toolName"`
	Arguments  json.RawMessage `json:"arguments"`
	Success    bool            `json:"success"`
	Result     struct {
		Content string `json:"content"`
	} `json:"result"`
	Error struct {
		Message string `json:"message"`
		Code    string `json:"code"`
	} `json:"error"`
	Notice struct {
		Shell string `json:"shellId"`
		Exit  *int   `json:"exitCode"`
	} `json:"kind"`
}

// blockedFor returns the reason for which a hook did not let the agent stop, or "".
func (d *eventData) blockedFor() string {
	var output struct{ Decision, Reason string }
	if jsonval.Decode(d.HookOutput, &output) != nil || output.Decision != "block" {
		return ""
	}
	return strings.TrimSpace(output.Reason)
}
