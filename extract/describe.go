package extract

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/diagnose"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// Description is an account of one session. Its facts describe that session
// only; they are not findings.
type Description struct {
	Meta      Meta           `json:"meta"`
	Knowledge []Fact         `json:"knowledge"`
	Slices    []format.Slice `json:"slices"`
}

// Meta sums up a session.
type Meta struct {
	SessionID string   `json:"session_id"`
	Outcome   string   `json:"session_outcome"`
	Agent     string   `json:"agent"`   // the model
	Program   string   `json:"program"` // what ran the model, such as "codex"
	Task      string   `json:"task"`
	Tools     []string `json:"tools_used"`
	Repos     []string `json:"repos_touched"`
	FactCount int      `json:"fact_count"`
}

// Fact is one statement about a session.
type Fact struct {
	Fact       string      `json:"fact"`
	Category   format.Kind `json:"category"`
	Repo       string      `json:"repo"`
	Confidence float64     `json:"confidence"`
	Evidence   string      `json:"evidence"` // the id of a message or tool call
}

// Describe returns an account of the session, redacted.
func (s *Session) Describe() Description {
	r := s.Record()
	clean := s.cleaner()
	d := Description{
		Meta: Meta{SessionID: s.ID, Outcome: r.Outcome, Agent: cmp.Or(r.Model, "unknown"), Program: s.Agent, Task: r.Task,
			Tools: []string{}, Repos: []string{}},
		Knowledge: []Fact{}, Slices: append([]format.Slice{}, r.Slices...),
	}
	repo := "global"
	if where := cmp.Or(remoteKey(s.Remote), s.root); where != "" {
		where, _, _ = strings.Cut(where, "/.worktrees/")
		where, _, _ = strings.Cut(where, "/.claude/worktrees/")
		repo = text.Clip(path.Base(s.redactor().String(where)), maxName)
		d.Meta.Repos = append(d.Meta.Repos, repo)
	}
	said := map[string]bool{}
	say := func(e *Event, category format.Kind, layout string, args ...any) {
		if fact := clean(fmt.Sprintf(layout, args...), format.MaxContent); !said[fact] {
			said[fact] = true
			d.Knowledge = append(d.Knowledge, Fact{fact, category, repo, 0.9, clean(e.At, maxName)})
		}
	}
	if i := slices.IndexFunc(s.Events, func(e Event) bool { return e.Kind == Prompt }); i >= 0 {
		say(&s.Events[i], format.Fact, "%s in %s handled the task: %s", d.Meta.Agent, s.Agent, r.Task)
	}
	for _, use := range s.tools() {
		d.Meta.Tools = append(d.Meta.Tools, clean(use.Name, maxName))
		first := slices.IndexFunc(s.Events, func(e Event) bool { return e.IsCall() && e.Tool == use.Name })
		say(&s.Events[first], format.Fact, "It used %s %s; %d failed.", use.Name, text.Count(use.Calls, "time"), use.Failed)
	}
	for i := range s.Events {
		e := &s.Events[i]
		for _, file := range s.Edited(s.Events[i : i+1]) {
			say(e, format.Fact, "It edited %s.", text.Code(file))
		}
		for _, run := range e.runs() {
			switch {
			case run.Result == diagnose.Failed && len(run.Errors) > 0 && !run.Verdict.Tests:
				say(e, format.Pitfall, "%s failed with: %s", text.Code(run.Tool.Head()), run.Errors[0].Line)
			case run.Result == diagnose.Failed && run.Works():
				say(e, format.Pitfall, "%s failed.", text.Code(run.Tool.Head()))
			case run.Result == diagnose.Passed && run.Purpose != "":
				say(e, format.Fact, "%s passed.", text.Code(run.Tool.Head()))
			}
		}
		for _, id := range commitIDs(e) {
			say(e, format.Fact, "It made commit %s.", id)
		}
	}
	if outcome, e := s.outcome(); e != nil {
		say(e, format.Fact, "Its outcome was %s, judged by its last check, commit, edit or interruption.", outcome)
	}
	d.Meta.FactCount = len(d.Knowledge)
	return d
}
