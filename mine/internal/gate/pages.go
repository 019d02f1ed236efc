package gate

import (
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/extract/transcript"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

var (
	download = text.Pattern(`\b(?:curl|wget|lynx|w3m|xh|Invoke-WebRequest|iwr)\b.*\bhttps?://|\bgh (?:issue|pr|discussion|gist) view\b`)
	loopback = text.Pattern(`://(?:localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1\])`)
)

// Fetches reports whether a call took in a text from outside the project.
func Fetches(e *transcript.Event) bool {
	if e.Kind == transcript.Tool {
		ours := e.CallsUs() || e.Remembers() != ""
		return !ours && text.ContainsAny(strings.ToLower(e.Tool), "fetch", "web", "brows", "mcp")
	}
	return e.Kind == transcript.Shell && e.Status != transcript.Failed && text.ContainsAny(e.Command, "://", "gh ") &&
		download().MatchString(e.Command) && !loopback().MatchString(e.Command)
}

// onlyRead reports whether a claim rests on a page alone: its quote is the page's,
// or the agent repeated the page and changed nothing afterwards.
func (w *Witness) onlyRead(said *Statement, q *Quote) bool {
	const nearlyAll = 0.8
	if q.Role != ByAgent {
		return q.Role == ByOutput && Fetches(&w.Events[q.Event])
	}
	for i := range slices.Backward(w.Events[:q.Event]) {
		switch e := &w.Events[i]; {
		case e.Kind == transcript.Edit:
			return false
		case Fetches(e) && said.Terms.Share(TermsOf(e.Output)) >= nearlyAll:
			return !slices.ContainsFunc(w.Events[q.Event:], func(e transcript.Event) bool { return e.Kind == transcript.Edit })
		}
	}
	return false
}
