package episode

import (
	"slices"
	"strings"
	"time"

	"github.com/git-knowledge/git-knowledge/extract/transcript"
	"github.com/git-knowledge/git-knowledge/internal/archive"
	"github.com/git-knowledge/git-knowledge/internal/diagnose"
	"github.com/git-knowledge/git-knowledge/internal/redact"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// AddTo gives the session's turns, as the archive keeps them, their episodes and passes.
func (t *Timeline) AddTo(turns []archive.Turn) {
	var ends []int
	end := 0
	for _, turn := range t.Turns() {
		end += len(turn.Events)
		ends = append(ends, end)
	}
	turnOf := func(s *Step) *archive.Turn {
		n, _ := slices.BinarySearch(ends, s.event+1)
		return &turns[n]
	}
	for _, e := range t.Episodes {
		turn := turnOf(e.Step)
		turn.Episodes = append(turn.Episodes, t.Kept(e))
	}
	noted := map[string]bool{}
	for _, p := range t.passes {
		var kept archive.Pass
		if work := p.Work(); p.whole() && p.Run.Purpose.Checks() && !noted[work] {
			kept.Work, noted[work] = t.Clean(work), true
		}
		for _, alarm := range p.alarms {
			if !noted[alarm.Shape] {
				kept.Alarms, noted[alarm.Shape] = append(kept.Alarms, t.cleanSign(alarm).Shape), true
			}
		}
		if turn := turnOf(p.Step); kept.Work != "" || kept.Alarms != nil {
			turn.Passes = append(turn.Passes, kept)
		}
	}
}

// Kept returns an episode as the archive keeps it, redacted.
func (t *Timeline) Kept(e *Episode) archive.Episode {
	const mostSigns, longestError = 12, 300
	kept := archive.Episode{Time: e.Time.Truncate(time.Second), Claims: e.Claims, Ending: e.Ending}
	signs := slices.Clone(e.Signs)
	slices.SortStableFunc(signs, func(a, b diagnose.Sign) int { return e.rank(a) - e.rank(b) })
	for _, sign := range signs[:min(len(signs), mostSigns)] {
		kept.Signs = append(kept.Signs, t.cleanSign(sign))
	}
	kept.Error = text.Clip(diagnose.Message(t.Clean(e.Line)), longestError)
	kept.Command = t.Typed(e.Step)
	if e.Run != nil {
		kept.Tool, kept.Work = t.Clean(e.Run.Tool.Name), t.Clean(e.Work())
	} else if e.Path != "" {
		kept.Path = t.Clean(e.Path)
	}
	if e.Ending == archive.InProgress {
		return kept
	}
	kept.Harm, kept.Clear, kept.Calls, kept.Attested = e.Harm, e.Clear, e.Calls(), e.Attested
	kept.Seconds, kept.Tried = t.seconds(e), t.Detours(e)
	kept.Anchors = t.anchors(e)
	for _, s := range e.Cause {
		role := map[bool]archive.Role{true: archive.Prompt, false: archive.Remark}[s.Kind == transcript.Prompt]
		kept.Cause = append(kept.Cause, archive.Message{Role: role, Text: text.OneLine(t.Clean(s.Words))})
	}
	switch e.Ending {
	case archive.Cured, archive.Permitted, archive.Borrowed:
		kept.Worked = t.allTyped(append(slices.Clip(e.Setup), e.Pass))
		kept.Partly = !e.Pass.Passed()
		if (e.Pass.Where != e.Where || e.movedHome()) && e.Pass.Inside && e.Inside {
			kept.Dir = t.Clean(e.Pass.Where)
		}
	case archive.Left:
		if e.Instead != nil && (len(e.Cause) > 0 || !faultsCode(e.Step)) {
			kept.Instead = t.Typed(e.Instead)
		}
	case archive.Mended:
		kept.Edited = t.editedBy(e.Edits)
	}
	return kept
}

// rank puts first the signs of the line that the episode goes by.
func (e *Episode) rank(s diagnose.Sign) int {
	if s.Line == e.Line {
		return 0
	}
	return 1
}

// cleanSign redacts a sign. Its paths stay absolute, as they are when a hook meets it.
func (t *Timeline) cleanSign(sign diagnose.Sign) diagnose.Sign {
	return sign.Cleaned(func(words string) string { return redact.String(t.Redact(words)) })
}

// Detours returns the last few commands that did not help, redacted, without any that did harm or was part of the cure.
func (t *Timeline) Detours(e *Episode) []string {
	const most = 3
	tried := t.allTyped(slices.DeleteFunc(slices.Clone(e.Tried), func(s *Step) bool { return e.harmIn([]*Step{s}) != "" }))
	tried = without(tried, []string{t.Typed(e.Step)})
	if e.Pass != nil && e.Run != nil {
		tried = without(tried, t.allTyped(append(slices.Clip(e.Setup), e.Pass)))
	}
	return tried[max(0, len(tried)-most):]
}

func (t *Timeline) allTyped(steps []*Step) (commands []string) {
	for _, s := range steps {
		if command := t.Typed(s); !slices.Contains(commands, command) {
			commands = append(commands, command)
		}
	}
	return commands
}

// Typed returns a step's command with what set its environment, redacted and
// without long arguments, or the name of its tool.
func (t *Timeline) Typed(s *Step) string {
	const longestWord, longest = 100, 240
	if s.Run == nil {
		return t.Clean(s.Tool)
	}
	piped := !s.Run.Works() && strings.Contains(s.Command, " | ")
	if whole := t.Clean(redact.Start(s.Command, longest)); piped && len(whole) < longest && !strings.Contains(whole, "\n") {
		return whole
	}
	cmd := s.Run.Command
	cmd.Raw = slices.Clone(cmd.Raw)
	for i, word := range cmd.Raw {
		if len(word) > 2*longestWord || len(t.Relative(word)) > longestWord || strings.Contains(word, "\n") {
			cmd.Raw[i] = "…"
		}
	}
	return text.Clip(text.OneLine(t.Clean(strings.Join(append(slices.Clone(cmd.After), cmd.String()), " && "))), longest)
}

func (t *Timeline) editedBy(edits []*Step) (names []string) {
	const most = 3
	for _, s := range slices.Backward(edits) {
		name := t.Clean(s.Where)
		if s.Run != nil {
			name = t.Typed(s)
		}
		if len(names) < most && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// anchors returns the paths and names that an episode's cause or cure shares with its errors.
func (t *Timeline) anchors(e *Episode) (names []string) {
	const most = 6
	var words []string
	for _, s := range e.Cause {
		words = append(words, strings.FieldsFunc(s.Words, func(r rune) bool { return r == ' ' || r == '`' })...)
	}
	for _, s := range e.Setup {
		for _, word := range s.Run.Args[1:] {
			words = append(words, t.Relative(word))
		}
	}
	for _, name := range e.mentions(words) {
		particular := strings.ContainsAny(name, "/_.@") || slices.ContainsFunc(e.Setup, func(s *Step) bool { return slices.Contains(operands(s.Run), name) })
		if particular && strings.Contains(e.said(), name) && t.Clean(name) == name && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names[:min(len(names), most)]
}
