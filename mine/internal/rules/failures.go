package rules

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/git-knowledge/git-knowledge/extract/transcript"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/cue"
	"github.com/git-knowledge/git-knowledge/internal/diagnose"
	"github.com/git-knowledge/git-knowledge/internal/text"
	"github.com/git-knowledge/git-knowledge/mine/internal/episode"
)

// Failure is an error that a command met, with the claims that would answer it.
type Failure struct {
	At, Line string
	Claims   []format.ID
}

// Failures returns the session's failed commands, but for those that failed on
// the state of the code or only looked for a file.
func Failures(s *transcript.Session) (list []Failure) {
	o := &observer{Timeline: episode.Read(s)}
	for _, f := range o.Episodes {
		if f.Outside {
			list = append(list, Failure{f.At, f.Line, []format.ID{o.id(f.Key()), o.id(f.Key().Open())}})
		}
	}
	return list
}

// said returns an error message for a finding's content.
func (o *observer) said(line string) string {
	const longest = 160
	return text.Code(text.Clip(strings.Trim(diagnose.Message(o.Clean(line)), "×: "), longest))
}

// reportEpisode records a sighting of a claim about an episode.
func (o *observer) reportEpisode(c Candidate, f *episode.Episode, quote string) {
	f.Claims = append(f.Claims, o.id(c.Key))
	if cured := o.id(f.Key()); !slices.Contains(f.Claims, cured) {
		f.Claims = append(f.Claims, cured)
	}
	// Where only flags or operands make the difference, the same work passes all the time.
	reargued := f.Run == nil || f.Class != diagnose.Other && f.Class != diagnose.MissingTool || f.Repair != nil && f.Pass.Work() == f.Work()
	if !reargued && c.Content != "" {
		o.support(metBy(o.id(c.Key), o.Clean(f.Work())), f.Event)
	}
	o.report(c, f.Event, quote, errorsBeside(f, quote)...)
}

// errorsBeside returns the other errors that a failure printed just before and after
// the one that is quoted. Whoever meets it again may well search for those.
func errorsBeside(f *episode.Episode, quoted string) (lines []string) {
	const most, near = 2, 400 // lines, and bytes
	at := strings.Index(f.Output, quoted)
	if at < 0 {
		return nil
	}
	around := f.Output[max(0, at-near):min(len(f.Output), at+len(quoted)+near)]
	for _, sign := range f.Signs {
		if sign.Kind == diagnose.ErrorSign && sign.Line != quoted && len(lines) < most && strings.Contains(around, sign.Line) {
			lines = append(lines, sign.Line)
		}
	}
	return lines
}

// clear is how well a cause must explain its failure to stand in a finding.
const clear = 4

// withCause puts between a problem and its remedy the sentence that explains it best, if one does and there is room.
func (o *observer) withCause(f *episode.Episode, problem, remedy string) string {
	account := ""
	if best := f.BestCause(); f.Clear >= clear && best.Kind == transcript.Reply && !best.Cues.Has(cue.Narrates) {
		account = "The agent's account"
		if !best.Time.IsZero() {
			account += ", on " + string(format.DateOf(best.Time))
		}
		account += ": “" + text.OneLine(o.Clean(best.Words)) + "”"
	}
	if whole := text.OneLine(problem + " " + account + " " + remedy); utf8.RuneCountInString(whole) <= format.MaxContent {
		return whole
	}
	return text.OneLine(problem + " " + remedy)
}
