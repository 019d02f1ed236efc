package condense

import (
	"math"
	"strings"

	"github.com/git-knowledge/git-knowledge/internal/text"
)

// What a line is worth when not all can be kept.
const (
	worthRequest    = 10.0
	worthConclusion = 7.0 // the agent's last words in a turn
	worthFailure    = 6.5
	worthCure       = 6.0 // the edits after a failure, and the run that then passed
	worthDelivery   = 5.5 // a commit or a pull request
	worthPlan       = 5.0
	worthRemark     = 4.5 // what the agent says as it works
	worthWork       = 3.0 // any other command or edit
	worthOutput     = 1.5
	worthLook       = 1.0 // reading and searching
	worthRepeat     = 0.5
)

// proseWorth judges a sentence of a message. Worth falls with the bytes before
// it, as a long message is mostly pasted or routine, and rises if it explains.
func proseWorth(worth float64, sentence string, before int, code bool) float64 {
	const opening, explaining, announcing, coded = 400, 3, 2, 2
	worth -= math.Floor(math.Log2(1 + float64(before)/opening))
	switch lower := " " + strings.ToLower(sentence); {
	case code:
		return worth - coded
	case text.ContainsAny(lower, " because", " cause", " the issue", " the problem", " the bug", " the fix", " turns out", " instead", " rather than",
		" must ", " never ", " always ", " should", " require", " need", " only ", "n't ", " not ", " cannot ", " actually", " wrong", " so that", ", so ",
		" otherwise", " convention", " workaround", " important", " note"):
		return worth + explaining
	case text.ContainsAny(lower, " let me ", " i'll ", " i’ll ", " now i"):
		return worth - announcing
	}
	return worth
}

func errorLine(row string) bool {
	return text.ContainsAny(strings.ToLower(row), "error", "fatal", "fail", "panic", "exception", "not found", "no such", "denied",
		"invalid", "cannot", "unknown", "unrecognized", "unexpected", "undefined")
}
