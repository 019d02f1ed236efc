package transcript

import (
	"cmp"
	"strings"

	"github.com/git-knowledge/git-knowledge/extract/internal/jsonval"
	"github.com/git-knowledge/git-knowledge/internal/archive"
)

// A talk is a call whose arguments or result are somebody's words.
type talk struct {
	role      archive.Role // of what the call says
	asked     string
	questions []question
	told      string // what came back: the person's answers, the approved plan, or a report
}

// talkRoles has the tools that talk, in every agent's spelling, without case or separators.
var talkRoles = map[string]archive.Role{
	"askuserquestion": archive.Choice, "askuser": archive.Choice, "askquestion": archive.Choice, "question": archive.Choice,
	"requestuserinput": archive.Choice, "askfollowupquestion": archive.Choice, "clarify": archive.Choice,
	"askquestions": archive.Choice, "vscodeaskquestions": archive.Choice,
	"exitplanmode": archive.Plan, "exitspecmode": archive.Plan,
	"runsubagent": archive.Brief, "newtask": archive.Brief, "oracle": archive.Brief,
	"task": archive.Brief, "agent": archive.Brief, "subagent": archive.Brief, "spawnagent": archive.Brief, "delegatetask": archive.Brief,
	"invokeagent": archive.Brief, "delegatetoagent": archive.Brief, "codebaseinvestigator": archive.Brief, "generalist": archive.Brief,
	"taskoutput": archive.Report, "waitagent": archive.Report,
	"taskcomplete": archive.Answer, "attemptcompletion": archive.Answer,
}

// talkInput holds the arguments of the tools that talk.
type talkInput struct {
	question
	Questions []question     `json:"questions"`
	Plan      jsonval.Scalar `json:"plan"`
	Summary   jsonval.Scalar `json:"summary"`
	Result    jsonval.Scalar `json:"result"`
	Message   jsonval.Scalar `json:"message"`
	Task      jsonval.Scalar `json:"task"`
	Goal      jsonval.Scalar `json:"goal"`
	Objective jsonval.Scalar `json:"objective"`
	Request   jsonval.Scalar `json:"request"`
	Context   jsonval.Scalar `json:"context"`
	Tasks     []talkInput    `json:"tasks"`
}

func (in *talkInput) brief() string {
	parts := []string{string(cmp.Or(in.Prompt, in.Message, in.Task, in.Goal, in.Objective, in.Request)), string(in.Context)}
	for i := range in.Tasks {
		parts = append(parts, in.Tasks[i].brief())
	}
	return strings.TrimSpace(strings.Join(parts, "\n\n"))
}

// ReadTalk keeps the words in a Tool call's arguments, if it asks the person,
// proposes a plan or delegates. Call it before the event is added.
func (e *Event) ReadTalk(arguments []byte) {
	role := talkRoles[strings.ToLower(strings.ReplaceAll(e.Tool, "_", ""))]
	if role == "" {
		return
	}
	var in talkInput
	_ = jsonval.Decode(arguments, &in) // the model may write anything here
	t := &talk{role: role}
	switch role {
	case archive.Choice:
		t.questions = in.Questions
		if len(t.questions) == 0 {
			t.questions = []question{in.question}
		}
	case archive.Brief:
		t.asked = in.brief()
	case archive.Plan, archive.Answer:
		t.asked = string(cmp.Or(in.Plan, in.Summary, in.Result))
	}
	e.words = &words{talk: t}
}

// Talks reports whether the call's result may be somebody's words, and so is wanted by [Builder.Output].
func (e *Event) Talks() bool { return e.words != nil && e.words.talk != nil }

// heard returns the words in the result of a call that succeeded.
func (t *talk) heard(result string) string {
	switch t.role {
	case archive.Choice:
		return choices(t.questions, result)
	case archive.Plan:
		return approvedPlan(t.asked, result)
	case archive.Brief:
		return reportIn(result)
	case archive.Report:
		return AwaitedReport(result)
	}
	return ""
}

// messages returns what was said in the call.
func (t *talk) messages() []archive.Message {
	switch t.role {
	case archive.Brief:
		return []archive.Message{{Role: archive.Brief, Text: t.asked}, {Role: archive.Report, Text: t.told}}
	case archive.Answer:
		return []archive.Message{{Role: archive.Answer, Text: t.asked}}
	}
	return []archive.Message{{Role: t.role, Text: t.told}}
}

// approvedPlan returns the plan as the person left it, or "" unless they approved it.
func approvedPlan(proposed, result string) string {
	verdict, _, _ := strings.Cut(strings.ToLower(result), "\n")
	if !strings.Contains(verdict, "approved") || strings.Contains(verdict, "not approved") {
		return ""
	}
	_, heading, _ := strings.Cut(result, "\n## Approved Plan")
	_, plan, _ := strings.Cut(heading, "\n")
	return cmp.Or(withoutFooter(plan), proposed)
}
