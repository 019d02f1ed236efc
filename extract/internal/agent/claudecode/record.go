package claudecode

import (
	"strings"

	"github.com/git-knowledge/git-knowledge/extract/internal/agent"
	"github.com/git-knowledge/git-knowledge/extract/internal/jsonscan"
	"github.com/git-knowledge/git-knowledge/extract/internal/jsonval"
)

// record is what we use of a line of Claude Code's log. Most of a line is
// a second copy of a tool's result, so it is scanned and not decoded. The byte
// slices are raw JSON, and valid as long as the line is.
type record struct {
	kind, uuid, sessionID, agentID string
	timestamp, cwd, branch         string
	parent, entrypoint             string
	namesParent                    bool // it has that field, if only as null

	sidechain, meta, summary, apiError bool
	denied                             bool
	injected                           bool // it is not a person's, in the versions that record that

	model   string
	content []contentBlock

	queued              []byte   // a prompt typed while the agent worked
	notice              []byte   // what the harness told it meanwhile
	atStop              []string // what a hook told it when it stopped
	operation, enqueued string   // of a change to the queue of prompts
	// Some versions carry a subagent's record inside one of the parent's.
	subagent   []byte
	subagentID string
}

type contentBlock struct {
	kind, text     string
	id, name       string // id is that of the call, in its result too
	input, content []byte
	isError        bool
}

func (r *record) isMessage() bool { return r.kind == "user" || r.kind == "assistant" }

// byModel reports whether the record is a reply that the harness did not make up.
func (r *record) byModel() bool {
	return r.kind == "assistant" && !r.apiError && r.model != "<synthetic>"
}

// byUser reports whether the record is from the person or, to a subagent, from its parent.
func (r *record) byUser() bool {
	injected := r.injected && !r.sidechain
	byHarness := r.meta || r.summary || injected
	return r.kind == "user" && !byHarness
}

func (r *record) decode(data []byte) error {
	s := jsonscan.New(data)
	s.Object(func(key []byte) {
		switch string(key) {
		case "type":
			r.kind = s.Text()
		case "uuid":
			r.uuid = s.Text()
		case "parentUuid":
			r.parent, r.namesParent = s.Text(), true
		case "entrypoint":
			r.entrypoint = s.Text()
		case "sessionId":
			r.sessionID = s.Text()
		case "agentId":
			r.agentID = s.Text()
		case "timestamp":
			r.timestamp = s.Text()
		case "cwd":
			r.cwd = s.Text()
		case "gitBranch":
			r.branch = s.Text()
		case "isSidechain":
			r.sidechain = s.Bool()
		case "isMeta":
			r.meta = s.Bool()
		case "isCompactSummary":
			r.summary = s.Bool()
		case "isApiErrorMessage":
			r.apiError = s.Bool()
		case "toolDenialKind":
			r.denied = s.Text() != ""
		case "origin":
			r.injected = scanInjected(s)
		case "message":
			r.scanMessage(s)
		case "operation":
			r.operation = s.Text()
		case "content":
			r.enqueued = strings.Join(jsonval.TextsOf(s.Raw()), "\n")
		case "attachment":
			r.scanAttachment(s)
		case "data":
			r.scanProgress(s)
		}
	})
	return s.End()
}

func scanInjected(s *jsonscan.Scanner) bool {
	var kind string
	s.Object(func(key []byte) {
		if string(key) == "kind" {
			kind = s.Text()
		}
	})
	return kind != "" && kind != "human"
}

func (r *record) scanMessage(s *jsonscan.Scanner) {
	s.Object(func(key []byte) {
		switch {
		case string(key) == "model":
			r.model = s.Text()
		case string(key) != "content":
		case s.Peek() == '"':
			r.content = []contentBlock{{kind: "text", text: s.Text()}}
		default:
			s.List(func() { r.content = append(r.content, scanBlock(s)) })
		}
	})
}

func scanBlock(s *jsonscan.Scanner) (b contentBlock) {
	s.Object(func(key []byte) {
		switch string(key) {
		case "type":
			b.kind = s.Text()
		case "text":
			b.text = s.Text()
		case "id":
			agent.SetOnce(&b.id, s.Text())
		case "tool_use_id":
			b.id = s.Text()
		case "name":
			b.name = s.Text()
		case "input":
			b.input = s.Raw()
		case "content":
			b.content = s.Raw()
		case "is_error":
			b.isError = s.Bool()
		}
	})
	return b
}

func (r *record) scanAttachment(s *jsonscan.Scanner) {
	var kind, mode, event string
	var prompt, content []byte
	injected := false
	s.Object(func(key []byte) {
		switch string(key) {
		case "type":
			kind = s.Text()
		case "commandMode":
			mode = s.Text()
		case "prompt":
			prompt = s.Raw()
		case "hookEvent":
			event = s.Text()
		case "content":
			content = s.Raw()
		case "origin":
			injected = scanInjected(s)
		}
	})
	if kind == "hook_additional_context" && event == "Stop" {
		var told []string                  // decoding into r would put every record on the heap
		_ = jsonval.Decode(content, &told) // in another shape it is not ours
		r.atStop = told
	}
	typed := (mode == "" || mode == "prompt") && !injected
	if kind == "queued_command" && typed {
		r.queued = prompt
	} else if kind == "queued_command" {
		r.notice = prompt
	}
}

func (r *record) scanProgress(s *jsonscan.Scanner) {
	var kind string
	var message []byte
	s.Object(func(key []byte) {
		switch string(key) {
		case "type":
			kind = s.Text()
		case "agentId":
			r.subagentID = s.Text()
		case "message":
			message = s.Raw()
		}
	})
	if kind == "agent_progress" {
		r.subagent = message
	}
}
