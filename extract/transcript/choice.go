package transcript

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/goccy/go-json"

	"github.com/git-knowledge/git-knowledge/extract/internal/jsonval"
)

// A question is one that the agent put to the person through a tool.
type question struct {
	ID      jsonval.Scalar  `json:"id"`
	Header  jsonval.Scalar  `json:"header"`
	Text    jsonval.Scalar  `json:"question"`
	Prompt  jsonval.Scalar  `json:"prompt"`
	Options json.RawMessage `json:"options"`
}

func (q *question) text() string { return string(cmp.Or(q.Text, q.Prompt)) }

// explain adds to an answer what the agent had said of each option in it.
func (q *question) explain(answer string) string {
	var options []struct{ Label, Description string }
	_ = jsonval.Decode(q.Options, &options) // they may be bare labels
	explained := answer
	for _, option := range options {
		chosen := strings.Contains(", "+answer+", ", ", "+option.Label+", ")
		if chosen && option.Description != "" {
			explained += " (" + option.Description + ")"
		}
	}
	return explained
}

// choices returns each question that was answered after "Q: ", and its answer after "A: ".
func choices(questions []question, result string) string {
	var pairs []string
	for i, answer := range answersIn(questions, result) {
		answer = strings.TrimSpace(answer)
		if answer != "" {
			pairs = append(pairs, "Q: "+questions[i].text()+"\nA: "+questions[i].explain(answer))
		}
	}
	return strings.Join(pairs, "\n\n")
}

// answersIn returns the answers in the order of the questions.
func answersIn(questions []question, result string) []string {
	var fields struct {
		Answers  map[string]json.RawMessage `json:"answers"` // by the question's id, position or header
		Response jsonval.Scalar             `json:"user_response"`
	}
	isJSON := jsonval.Decode([]byte(result), &fields) == nil
	if !isJSON && strings.Contains(result, `"="`) {
		return quotedAnswers(questions, result)
	}
	answers := make([]string, len(questions))
	for i, q := range questions {
		answers[i] = cmp.Or(answerText(fields.Answers[cmp.Or(string(q.ID), strconv.Itoa(i))]), answerText(fields.Answers[string(q.Header)]))
		if _, answer, headed := strings.Cut(result, "\n**"+string(q.Header)+"**: "); headed && !isJSON {
			answers[i], _, _ = strings.Cut(answer, "\n**")
		}
	}
	if len(questions) == 1 && isJSON {
		answers[0] = cmp.Or(answers[0], string(fields.Response))
	}
	for _, label := range []string{"User selected:", "User responded:", "User answered:"} {
		if answer, ok := strings.CutPrefix(result, label); ok && len(questions) == 1 {
			answers[0] = answer
		}
	}
	return answers
}

func answerText(raw []byte) string {
	var one string
	var several struct {
		Answers, Selected []string
		FreeText          string
	}
	if jsonval.Decode(raw, &one) != nil {
		_ = jsonval.Decode(raw, &several) // or it was not answered
	}
	all := slices.Concat([]string{one}, several.Answers, several.Selected, []string{several.FreeText})
	return strings.Join(slices.DeleteFunc(all, func(answer string) bool { return answer == "" }), ", ")
}

// quotedAnswers reads `"question"="answer", "question"="answer" user notes: …`, in which nothing is escaped.
func quotedAnswers(questions []question, result string) []string {
	if end := strings.LastIndex(result, ". You can now continue"); end >= 0 {
		result = result[:end]
	}
	answers := make([]string, len(questions))
	for i, q := range questions {
		_, answer, _ := strings.Cut(result, `"`+q.text()+`"="`)
		for _, other := range questions {
			answer, _, _ = strings.Cut(answer, `, "`+other.text()+`"="`)
		}
		answer, notes, _ := strings.Cut(answer, " user notes: ")
		answer, _, _ = strings.Cut(answer, " selected preview:")
		answers[i] = strings.TrimSuffix(answer, `"`)
		if !strings.Contains(answer, strings.TrimSpace(notes)) {
			answers[i] += ", " + notes
		}
	}
	return answers
}
