package passage

import (
	"strings"

	"github.com/git-knowledge/git-knowledge/internal/archive"
	"github.com/git-knowledge/git-knowledge/internal/cue"
)

// worth says how likely a sentence of this sort is to answer anything, whatever is asked.
func (r *Reading) worth(i int) float64 {
	s := &r.sentences[i]
	if s.worth != 0 {
		return s.worth
	}
	m := r.messages[s.message]
	s.worth = roleWorth(m.Role)
	cues := cue.Of(s.text)
	for _, sign := range []struct {
		shown  bool
		factor float64
	}{
		{cues.Has(cue.Explains), 1.6},
		{cues.Has(cue.Contrasts) && !cues.Has(cue.Explains), 1.15},
		{s.underCause, 1.4},
		{m.Role == archive.Prompt && cues.Has(cue.Directs|cue.Forbids), 1.6},
		{cues.Has(cue.Intends | cue.Narrates), 0.7},
		{s.heading, 0.7},
		{s.message < r.retracted && ownWords(m), 0.6},
		{s.code, 0.6},
		{len(s.text) < 40, 0.85},
		{m.Subagent && m.Role == archive.Remark, 0.8},
		{strings.HasSuffix(s.text, "?"), 0.7},
	} {
		if sign.shown {
			s.worth *= sign.factor
		}
	}
	return s.worth
}

func roleWorth(role archive.Role) float64 {
	switch role {
	case archive.Plan, archive.Commit:
		return 0.9
	case archive.Report: // long, and mostly a description of the code
		return 0.7
	case archive.Prompt, archive.Brief:
		return 0.6
	case archive.Failure: // it says what was met, and not what came of it
		return 0.3
	}
	return 1
}
