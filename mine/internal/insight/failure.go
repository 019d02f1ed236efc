package insight

import (
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/extract/transcript"
	"github.com/git-knowledge/git-knowledge/internal/harm"
	"github.com/git-knowledge/git-knowledge/internal/text"
	"github.com/git-knowledge/git-knowledge/mine/internal/condense"
	"github.com/git-knowledge/git-knowledge/mine/internal/gate"
)

// failure returns a model's trigger, as a failed call printed it, if it tells
// one error from another. The fix is kept with it if it ran afterwards.
func (s *source) failure(trigger, fix string) (string, string) {
	const fewestTerms = 2
	if len(gate.TermsOf(trigger)) < fewestTerms {
		return "", ""
	}
	for _, entry := range s.entries {
		start, end, found := gate.Find(entry.Output, trigger)
		if !found || strings.Contains(entry.Output[start:end], "\n") || !failed(&s.Events[entry.Index]) {
			continue
		}
		trigger, fix = text.Clip(quoted(entry.Output, start, end), maxQuote), text.OneLine(strings.Trim(fix, "` "))
		const longestFix = 300
		unproved := func(command string) bool { return !s.ranAfter(entry.Index, command) }
		if len(fix) > longestFix || slices.ContainsFunc(strings.Split(fix, " && "), unproved) || harm.OfFix(fix, trigger) != "" {
			fix = ""
		}
		return trigger, fix
	}
	return "", ""
}

// failed reports whether a call's status or output shows a failure.
func failed(e *transcript.Event) bool {
	call := e.Call()
	return e.Status == transcript.Failed || len(call.Failure().Signs) > 0
}

// ranAfter reports whether some whole words were a command that worked after an event, and that no page had offered.
func (s *source) ranAfter(event int, command string) bool {
	spaced := strings.NewReplacer(";", " ;", "(", "( ", ")", " )")
	ran := false
	for i := range s.Events {
		e := &s.Events[i]
		if gate.Fetches(e) && strings.Contains(text.OneLine(e.Output), command) {
			return false
		}
		if i > event && !ran && e.Kind == transcript.Shell && e.Status == transcript.OK {
			typed := text.OneLine(spaced.Replace(condense.Clean(s.Session, e.Command)))
			ran = strings.Contains(" "+typed+" ", " "+text.OneLine(spaced.Replace(command))+" ") && !failed(e)
		}
	}
	return ran
}
