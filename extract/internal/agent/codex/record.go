package codex

import (
	"cmp"
	"strings"

	"github.com/goccy/go-json"

	"github.com/git-knowledge/git-knowledge/extract/internal/jsonval"
)

// record is a line of a rollout. The first rollouts had no envelope: the
// line was the payload.
type record struct {
	Type      string   `json:"type"`
	Timestamp string   `json:"timestamp"`
	Ordinal   *int     `json:"ordinal"`
	Payload   *payload `json:"payload"`
	Metadata  struct {
		Compaction bool `json:"compaction_output"`
	} `json:"metadata"`
}

// payload has the fields we read from every type of payload and item.
type payload struct {
	Type   string `json:"type"`
	ID     string `json:"id"`
	TurnID string `json:"turn_id"`
	Cwd    string `json:"cwd"`
	Model  string `json:"model"`
	Turns  int    `json:"num_turns"` // that are rolled back

	ForkedFrom   string `json:"forked_from_id"`
	Parent       string `json:"parent_thread_id"`
	HistoryStart int    `json:"subagent_history_start_ordinal"`
	Git          *struct {
		Branch string `json:"branch"`
		URL    string `json:"repository_url"`
	} `json:"git"`
	Source json.RawMessage `json:"source"`

	Text    jsonval.Texts `json:"text"` // of a plan
	Role    string        `json:"role"`
	Message jsonval.Texts `json:"message"`
	Content jsonval.Texts `json:"content"`
	Marks   struct {
		Kinds []string `json:"content_item_kinds"`
	} `json:"internal_chat_message_metadata_passthrough"`

	CallID    string          `json:"call_id"`
	Name      string          `json:"name"`
	Arguments json.RawMessage `json:"arguments"`
	Input     jsonval.Texts   `json:"input"`
	Action    json.RawMessage `json:"action"`
	Output    jsonval.Texts   `json:"output"`

	Item     *payload        `json:"item"`
	Command  json.RawMessage `json:"command"`
	Combined string          `json:"aggregated_output"`
	ExitCode *int            `json:"exit_code"`
	Status   string          `json:"status"`
	Changes  map[string]struct {
		Diff string `json:"unified_diff"`
	} `json:"changes"`
}

func decodeRecord(data []byte) (r record, err error) {
	if err := jsonval.Decode(data, &r); err != nil || r.Payload != nil {
		return r, err
	}
	r.Payload = new(payload)
	err = jsonval.Decode(data, r.Payload)
	untypedHeader := r.Type == "" && r.Timestamp != "" && r.Payload.ID != ""
	if untypedHeader && strings.Contains(string(data), `"instructions"`) {
		r.Type = "session_meta"
	} else {
		r.Type = "response_item"
	}
	return r, err
}

// parent returns the session that delegated this one, if it is a subagent's.
func (p *payload) parent() string {
	var source struct {
		Subagent struct {
			Spawn struct {
				Parent string `json:"parent_thread_id"`
			} `json:"thread_spawn"`
		} `json:"subagent"`
	}
	_ = jsonval.Decode(p.Source, &source) // it is a string in a person's session
	return cmp.Or(p.Parent, source.Subagent.Spawn.Parent)
}

// servesHarness reports whether Codex began the session for ends of its own, such as
// to review an approval or to tidy its memory, and not for a task that was delegated.
func (p *payload) servesHarness() bool {
	var source struct {
		Subagent json.RawMessage `json:"subagent"`
		Internal json.RawMessage `json:"internal"`
	}
	_ = jsonval.Decode(p.Source, &source) // it is a string in a person's session
	return source.Internal != nil || source.Subagent != nil && !strings.Contains(string(source.Subagent), `"thread_spawn"`)
}
