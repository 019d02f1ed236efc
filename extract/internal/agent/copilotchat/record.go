package copilotchat

import (
	"cmp"
	"strings"

	"github.com/goccy/go-json"

	"github.com/git-knowledge/git-knowledge/extract/internal/jsonval"
	"github.com/git-knowledge/git-knowledge/extract/internal/logpath"
)

const knownVersion = "3"

type chat struct {
	Version   jsonval.Scalar  `json:"version"`
	ID        string          `json:"sessionId"`
	Responder *jsonval.Scalar `json:"responderUsername"`
	Created   jsonval.Scalar  `json:"creationDate"`
	Requests  list[request]   `json:"requests"`
}

// origin returns the id of the chat in which the first request was answered.
func (c *chat) origin() string {
	if len(c.Requests) == 0 {
		return ""
	}
	return c.Requests[0].Result.Metadata.Session
}

// id allows for an export, which has none.
func (c *chat) id() string {
	if len(c.Requests) == 0 {
		return c.ID
	}
	return cmp.Or(c.ID, c.origin(), c.Requests[0].ID)
}

// A list keeps the place of an item that has an unexpected shape, as changes go by position.
type list[T any] []T

func (l *list[T]) UnmarshalJSON(data []byte) error {
	var items []json.RawMessage
	_ = jsonval.Decode(data, &items) // anything else is no list
	*l = make([]T, len(items))
	for i, item := range items {
		_ = jsonval.Decode(item, &(*l)[i]) // what comes before the surprise is kept
	}
	return nil
}

const stateCancelled = 2

// A request is a prompt with all that came of it.
type request struct {
	ID        string         `json:"requestId"`
	Timestamp jsonval.Scalar `json:"timestamp"`
	Model     string         `json:"modelId"`
	Message   struct {
		Text *string `json:"text"`
	} `json:"message"`
	Confirmation  jsonval.Scalar `json:"confirmation"`
	BySystem      bool           `json:"isSystemInitiated"`
	Hidden        bool           `json:"hiddenFromTranscript"`
	RequestHidden bool           `json:"requestHiddenFromTranscript"`
	Undone        *struct {
		After string `json:"afterUndoStop"` // only its later edits were undone
	} `json:"shouldBeRemovedOnSend"`

	Response list[part] `json:"response"`
	Result   struct {
		Metadata struct {
			Session  string                `json:"sessionId"`
			Response string                `json:"responseId"`
			Model    string                `json:"resolvedModel"`
			Rounds   list[round]           `json:"toolCallRounds"`
			Results  map[string]toolResult `json:"toolCallResults"`
		} `json:"metadata"`
	} `json:"result"`
	Canceled bool `json:"isCanceled"`
	State    struct {
		Value     int            `json:"value"`
		Completed jsonval.Scalar `json:"completedAt"`
	} `json:"modelState"`
}

// A round is one reply of the model. They are recorded once the request has ended.
type round struct {
	Text      jsonval.Scalar `json:"response"`
	Timestamp jsonval.Scalar `json:"timestamp"`
	Calls     []struct {
		ID        string          `json:"id"`
		Name      string          `json:"name"`
		Arguments json.RawMessage `json:"arguments"`
	} `json:"toolCalls"`
}

// A toolResult is the text of what a tool told the model.
type toolResult string

func (t *toolResult) UnmarshalJSON(data []byte) error {
	var result struct {
		Content list[struct {
			Value json.RawMessage `json:"value"`
		}] `json:"content"`
	}
	_ = jsonval.Decode(data, &result) // of another shape, it has no text
	var text strings.Builder
	for _, each := range result.Content {
		var plain string
		var tree struct {
			Node node `json:"node"`
		}
		if jsonval.Decode(each.Value, &plain) != nil && jsonval.Decode(each.Value, &tree) == nil {
			tree.Node.write(&text)
		}
		text.WriteString(plain)
	}
	*t = toolResult(text.String())
	return nil
}

// A node is a piece of a result that was built as a prompt.
type node struct {
	Text     string `json:"text"`
	NewLine  bool   `json:"lineBreakBefore"`
	Children []node `json:"children"`
}

func (n *node) write(to *strings.Builder) {
	if n.NewLine && to.Len() > 0 {
		to.WriteByte('\n')
	}
	to.WriteString(n.Text)
	for i := range n.Children {
		n.Children[i].write(to)
	}
}

// A part is something that the chat shows of a response.
type part struct {
	Kind      string         `json:"kind"` // none for text
	Text      jsonval.Scalar `json:"value"`
	Subagent  string         `json:"subAgentInvocationId"`
	Name      jsonval.Scalar `json:"name"`
	Reference struct {
		uri
		Name string `json:"name"`
		URI  uri    `json:"uri"`
	} `json:"inlineReference"`

	URI   uri             `json:"uri"`
	Edits json.RawMessage `json:"edits"`

	Call      string          `json:"toolCallId"`
	Tool      string          `json:"toolId"`
	Started   jsonval.Scalar  `json:"startedAt"`
	Confirmed json.RawMessage `json:"isConfirmed"`
	Message   json.RawMessage `json:"invocationMessage"`
	Details   json.RawMessage `json:"resultDetails"`
	Data      struct {
		Kind        string         `json:"kind"`
		Command     jsonval.Scalar `json:"command"` // before commandLine
		CommandLine struct {
			Original string `json:"original"`
			Edited   string `json:"userEdited"`
		} `json:"commandLine"`
		Dir   uri `json:"cwd"`
		State struct {
			Exit      *int           `json:"exitCode"`
			Timestamp jsonval.Scalar `json:"timestamp"`
		} `json:"terminalCommandState"`
		Output struct {
			Text string `json:"text"`
		} `json:"terminalCommandOutput"`
		Prompt jsonval.Scalar `json:"prompt"`
		Result jsonval.Scalar `json:"result"`
	} `json:"toolSpecificData"`
}

type uri struct {
	Path string `json:"path"`
}

func (u uri) path() string { return logpath.FromURIPath(u.Path) }

// proposed returns the command that the model asked for, or "" if the part is no command.
func (p *part) proposed() string { return cmp.Or(p.Data.CommandLine.Original, string(p.Data.Command)) }

// refused reports whether the person denied or skipped the call.
func (p *part) refused() bool {
	const denied, skipped = "0", "5"
	var reason struct {
		Type jsonval.Scalar `json:"type"`
	}
	_ = jsonval.Decode(p.Confirmed, &reason) // it was a boolean at first
	return string(p.Confirmed) == "false" || reason.Type == denied || reason.Type == skipped
}
