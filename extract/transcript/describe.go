package transcript

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/extract/internal/logpath"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// Description is an account of one session. Its facts describe that session
// only; they are not findings.
type Description struct {
	Meta      Meta           `json:"meta"`
	Knowledge []Fact         `json:"knowledge"`
	Relations []Relation     `json:"relations"`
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

// Relation links the task, the agent, its tools and their errors.
type Relation struct {
	From     string `json:"from"`
	Relation string `json:"relation"` // handled_by, used, completed_by or failed_with
	To       string `json:"to"`
	Evidence string `json:"evidence"`
}

// How sure a fact is: the log shows it, or it is inferred from the log.
const shown, inferred = 0.9, 0.7

type describer struct {
	*Session
	Description
	clean func(raw string, limit int) string
	repo  string
	said  map[string]bool
	sorts map[string]int // facts so far, by their layout
}

// Describe returns an account of the session, redacted.
func (s *Session) Describe() Description {
	r := s.Record()
	d := &describer{Session: s, clean: s.cleaner(), repo: "global", said: map[string]bool{}, sorts: map[string]int{}}
	d.Meta = Meta{SessionID: s.ID, Outcome: r.Outcome, Agent: cmp.Or(r.Model, "unknown"), Program: s.Agent, Task: r.Task, Tools: []string{}, Repos: []string{}}
	d.Knowledge = []Fact{}
	d.Relations = []Relation{}
	d.Slices = append([]format.Slice{}, r.Slices...)
	if where := cmp.Or(logpath.RemoteKey(s.Remote), s.root); where != "" {
		d.repo = d.touch(where)
	}
	d.describeTask(r)
	d.describeTools()
	d.describeCalls()
	d.describeEnd()
	d.Meta.FactCount = len(d.Knowledge)
	return d.Description
}

// touch notes a repository, given by its folder or URL, and returns its name.
func (d *describer) touch(where string) string {
	where, _, _ = strings.Cut(where, "/.worktrees/")
	where, _, _ = strings.Cut(where, "/.claude/worktrees/")
	name := text.Clip(path.Base(d.redactor().String(where)), maxName)
	if !slices.Contains(d.Meta.Repos, name) {
		d.Meta.Repos = append(d.Meta.Repos, name)
	}
	return name
}

// say adds a fact, unless it has been said or there are enough of its sort.
func (d *describer) say(e *Event, category format.Kind, confidence float64, layout string, args ...any) {
	const mostOfASort = 20
	if d.sorts[layout] == mostOfASort {
		return
	}
	if fact := d.clean(fmt.Sprintf(layout, args...), format.MaxContent); !d.said[fact] {
		d.said[fact] = true
		d.sorts[layout]++
		repo := d.repo
		if category == format.ToolQuirk {
			repo = "global"
		}
		d.Knowledge = append(d.Knowledge, Fact{fact, category, repo, confidence, d.clean(e.At, maxName)})
	}
}

func (d *describer) relate(e *Event, from, relation, to string) {
	const most = 100
	r := Relation{d.clean(from, maxName), relation, d.clean(to, maxName), d.clean(e.At, maxName)}
	if len(d.Relations) < most && !slices.ContainsFunc(d.Relations, func(known Relation) bool { known.Evidence = r.Evidence; return known == r }) {
		d.Relations = append(d.Relations, r)
	}
}

// actor is the model, or the program if the log names no model.
func (d *describer) actor() string { return cmp.Or(d.Model, d.Agent) }

func (d *describer) describeTask(r *format.Session) {
	first := &d.Events[max(0, slices.IndexFunc(d.Events, func(e Event) bool { return e.Kind == Prompt }))]
	if r.Task != "" {
		d.say(first, format.Fact, shown, "The task was: %s", r.Task)
	}
	d.say(first, format.Fact, shown, "The session ran in %s.", d.Agent)
	if d.Model != "" {
		d.say(first, format.Fact, shown, "The task was handled by %s.", d.Model)
	}
	d.relate(first, "task", "handled_by", d.actor())
	i := slices.IndexFunc(d.Events, func(e Event) bool { return e.IsCall() })
	if i < 0 {
		return
	}
	if d.repo != "global" {
		d.say(&d.Events[i], format.Fact, shown, "It worked in the repository %s.", d.repo)
	}
	if d.Branch != "" {
		d.say(&d.Events[i], format.Fact, shown, "It worked on the branch %s.", text.Code(d.Branch))
	}
	for _, turn := range d.Turns()[1:] {
		d.say(&turn.Events[0], format.Fact, shown, "A later request was: %s", d.clean(turn.Request(), format.MaxTask))
	}
}

func (d *describer) describeEnd() {
	outcome, last := d.outcome()
	turns := d.Turns()
	if answer := turns[len(turns)-1].Answer; answer != "" {
		for i, e := range slices.Backward(d.Events) {
			if e.Text == answer {
				d.say(&d.Events[i], format.Fact, shown, "Its last answer was: %s", d.clean(answer, format.MaxTask))
				break
			}
		}
	}
	switch {
	case last == nil && len(d.Meta.Tools) > 0:
		d.say(&d.Events[len(d.Events)-1], format.Question, inferred, "No check, commit or push shows whether the task was done.")
	case last == nil:
	case last.good:
		d.say(last.Event, format.Fact, inferred, "The outcome was success: %s.", last.what)
		d.relate(last.Event, "task", "completed_by", d.actor())
	default:
		d.say(last.Event, format.Pitfall, inferred, "The outcome was %s: %s.", outcome, last.what)
		if outcome == "failure" {
			d.relate(last.Event, "task", "failed_with", last.what)
		}
	}
}
