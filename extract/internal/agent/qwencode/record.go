package qwencode

import (
	"strings"

	"github.com/goccy/go-json"

	"github.com/git-knowledge/git-knowledge/extract/internal/jsonval"
)

type record struct {
	ID         string `json:"uuid"`
	Parent     string `json:"parentUuid"`
	Session    string `json:"sessionId"`
	Timestamp  string `json:"timestamp"`
	Type       string `json:"type"`
	Subtype    string `json:"subtype"`
	Provenance string `json:"provenance"`
	Cwd        string `json:"cwd"`
	Branch     string `json:"gitBranch"`
	Model      string `json:"model"`
	Agent      string `json:"agentId"`
	Sidechain  bool   `json:"isSidechain"`
	Fork       struct {
		Session string `json:"sessionId"`
	} `json:"forkedFrom"`

	Message struct {
		Parts []part `json:"parts"`
	} `json:"message"`
	Result struct {
		Status    string          `json:"status"`
		ErrorType string          `json:"errorType"`
		Display   json.RawMessage `json:"resultDisplay"`
	} `json:"toolCallResult"`
	Payload struct {
		Typed       string `json:"displayText"` // before files and commands were expanded
		Command     string `json:"rawCommand"`
		SentToModel bool   `json:"sentToModel"`
	} `json:"systemPayload"`
}

type part struct {
	Text    string `json:"text"`
	Thought bool   `json:"thought"`
	Call    *struct {
		ID        string          `json:"id"`
		Name      string          `json:"name"`
		Arguments json.RawMessage `json:"args"`
	} `json:"functionCall"`
	Result *struct {
		ID       string `json:"id"`
		Response struct {
			Output jsonval.Texts `json:"output"`
			Error  jsonval.Texts `json:"error"`
		} `json:"response"`
	} `json:"functionResponse"`
}

func (r *record) text() string {
	var texts []string
	for _, part := range r.Message.Parts {
		if part.Text != "" && !part.Thought {
			texts = append(texts, part.Text)
		}
	}
	return strings.Join(texts, "\n")
}
