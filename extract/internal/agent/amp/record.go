package amp

import (
	"cmp"
	"strings"

	"github.com/goccy/go-json"

	"github.com/git-knowledge/git-knowledge/extract/internal/agent"
	"github.com/git-knowledge/git-knowledge/extract/internal/jsonval"
	"github.com/git-knowledge/git-knowledge/extract/transcript"
)

type thread struct {
	ID       string            `json:"id"`
	Created  jsonval.Scalar    `json:"created"`
	Main     string            `json:"mainThreadID"`   // of a subagent
	Origin   string            `json:"originThreadID"` // of a fork
	Messages []json.RawMessage `json:"messages"`
	Env      struct {
		Initial struct {
			Trees []tree `json:"trees"`
		} `json:"initial"`
	} `json:"env"`
}

// A tree is a folder of the workspace.
type tree struct {
	URI        string `json:"uri"`
	Repository struct {
		URL string `json:"url"`
		Ref string `json:"ref"`
	} `json:"repository"`
}

func (t *thread) valid() bool {
	return strings.HasPrefix(t.ID, "T-") && t.Created != "" && t.Messages != nil
}

func (t *thread) tree() tree { return append(t.Env.Initial.Trees, tree{})[0] }

type message struct {
	Role     string  `json:"role"`
	Subagent string  `json:"parentToolUseId"`
	Content  []block `json:"content"`
	Meta     struct {
		SentAt    jsonval.Scalar `json:"sentAt"`
		ByManager bool           `json:"fromAggman"`
		ByThread  string         `json:"fromExecutorThreadID"`
	} `json:"meta"`
	State struct {
		Type string `json:"type"`
	} `json:"state"`
	Usage struct {
		Model     string         `json:"model"`
		Timestamp jsonval.Scalar `json:"timestamp"`
	} `json:"usage"`
}

func (m *message) text() string {
	var texts []string
	for i := range m.Content {
		if b := &m.Content[i]; b.Type == "text" && !b.Hidden {
			texts = append(texts, b.Text)
		}
	}
	return strings.TrimSpace(strings.Join(texts, "\n"))
}

type block struct {
	Type     string          `json:"type"`
	Text     string          `json:"text"`
	Hidden   bool            `json:"hidden"`
	ID       string          `json:"id"`
	Name     string          `json:"name"`
	Input    json.RawMessage `json:"input"`
	Complete jsonval.Scalar  `json:"complete"`
	Call     string          `json:"toolUseID"`
	Run      run             `json:"run"`
}

// A run is a call's result. Each tool has its own shape of one.
type run struct {
	Status string          `json:"status"`
	Result json.RawMessage `json:"result"`
	Error  json.RawMessage `json:"error"`
	Reason jsonval.Scalar  `json:"reason"`
}

func (r *run) problem() string {
	var problem struct {
		Message string `json:"message"`
	}
	if jsonval.Decode(r.Error, &problem) != nil {
		return string(jsonval.Unquote(r.Error))
	}
	return problem.Message
}

// ending reads a result. A command is "done" even if it failed, and has an error only if it was not started.
func (r *run) ending(kind transcript.Kind) agent.Ending {
	var command struct {
		Output string `json:"output"`
		Exit   *int   `json:"exitCode"`
	}
	var file struct {
		Content string `json:"content"`
	}
	switch {
	case r.Status == "cancelled" || r.Status == "rejected-by-user" || r.Status == "error" && kind == transcript.Shell:
		return agent.Ending{Status: transcript.Refused, Printed: cmp.Or(string(r.Reason), r.problem())}
	case r.Status == "error":
		return agent.Ending{Status: transcript.Failed, Printed: r.problem()}
	case r.Status != "done":
		return agent.Ending{}
	case kind == transcript.View && jsonval.Decode(r.Result, &file) == nil: // its secrets are learned from it
		return agent.Ending{Status: transcript.OK, Printed: file.Content}
	case kind != transcript.Shell:
		return agent.Ending{Status: transcript.OK, Printed: string(jsonval.Unquote(r.Result))}
	case jsonval.Decode(r.Result, &command) != nil:
		return agent.Ending{Printed: string(jsonval.Unquote(r.Result))}
	case command.Exit == nil:
		return agent.Ending{Printed: command.Output}
	}
	return agent.Ending{Status: transcript.OK, Exit: *command.Exit, Printed: command.Output}
}
