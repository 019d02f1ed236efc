package geminicli

import (
	"bytes"
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/goccy/go-json"

	"github.com/git-knowledge/git-knowledge/extract/internal/agent"
	"github.com/git-knowledge/git-knowledge/extract/internal/jsonval"
	"github.com/git-knowledge/git-knowledge/extract/logfile"
	"github.com/git-knowledge/git-knowledge/extract/transcript"
)

// header opens a log. The older JSON format is a header that holds all the messages.
type header struct {
	SessionID   string `json:"sessionId"`
	ProjectHash string `json:"projectHash"`
	StartTime   string `json:"startTime"`
	Kind        string `json:"kind"`
}

func (h *header) valid() bool { return h.SessionID != "" && h.ProjectHash != "" }

// ids returns the session's id and, for a subagent, its parent's.
func (h *header) ids(file logfile.File) (id, parent string) {
	if h.Kind != "subagent" {
		return h.SessionID, ""
	}
	folder := path.Dir(filepath.ToSlash(file.Path))
	if name := path.Base(folder); path.Base(path.Dir(folder)) == "chats" && name != h.SessionID {
		return h.SessionID, name
	}
	// Outside a folder named for its parent, it may carry the parent's id, and must not pass for a copy.
	return h.SessionID + "-" + transcript.Fingerprint(h.StartTime), h.SessionID
}

// A record is a header, a message or a change to earlier messages.
//
// A $patch is not read. It brings the log in line with what the model is sent
// next: it masks long outputs, and removes compressed history and, on resuming,
// prompts that open with a hook's text. None of that undoes what happened.
type record struct {
	header
	message
	Messages []message `json:"messages"`
	RewindTo string    `json:"$rewindTo"`
	Set      struct {
		Messages []message `json:"messages"`
	} `json:"$set"`
}

type message struct {
	ID        string     `json:"id"`
	Type      string     `json:"type"`
	Timestamp string     `json:"timestamp"`
	Model     string     `json:"model"`
	Content   content    `json:"content"`
	Typed     content    `json:"displayContent"` // before files and commands were expanded
	Calls     []toolCall `json:"toolCalls"`
}

type contentPart struct {
	Text     string `json:"text"`
	Thought  bool   `json:"thought"`
	Function *struct {
		Response struct {
			Output jsonval.Texts `json:"output"`
			Error  jsonval.Texts `json:"error"`
		} `json:"response"`
	} `json:"functionResponse"`
}

// content is a string, a part, or a list of either.
type content []contentPart

func (p *content) UnmarshalJSON(data []byte) error {
	items := []json.RawMessage{data}
	if bytes.HasPrefix(data, []byte("[")) {
		items = nil
		if err := jsonval.Decode(data, &items); err != nil {
			return err
		}
	}
	for _, item := range items {
		var part contentPart
		if jsonval.Decode(item, &part.Text) == nil || jsonval.Decode(item, &part) == nil { // any other shape holds no text
			*p = append(*p, part)
		}
	}
	return nil
}

func (p content) text() string {
	var texts []string
	for _, part := range p {
		if part.Text != "" && !part.Thought {
			texts = append(texts, part.Text)
		}
	}
	return strings.Join(texts, "\n")
}

func (p content) hasResults() bool {
	return slices.ContainsFunc(p, func(part contentPart) bool { return part.Function != nil })
}

// prompt returns what the person typed, if there is any of that in a user message.
func (m *message) prompt() string {
	if m.Content.hasResults() {
		return "" // the results of calls, again
	}
	text, _, _ := strings.Cut(cmp.Or(m.Typed.text(), m.Content.text()), "--- Content from referenced files ---")
	text = strings.TrimSpace(agent.WithoutTags(text, "hook_context", "session_context"))
	if strings.Contains(text, "</state_snapshot>") || agent.HasAnyPrefix(text, "System: ", "This is the Gemini CLI. We are setting up",
		"Here is the user's editor context", "Here is a summary of changes in the user's editor context", "I ran the following shell command:") {
		return ""
	}
	return text
}
