package rules

import (
	"slices"
	"strings"
	"time"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/mine/internal/episode"
)

// Outcomes is what a session shows of the findings about failures, whoever mined those.
type Outcomes struct {
	passed []string               // the work that passed, sorted
	inVain map[format.ID][]string // by claim, the commands that did not get past its failure
}

// OutcomesOf returns those of a session that has been observed.
func OutcomesOf(t *episode.Timeline) Outcomes {
	o := Outcomes{passed: t.Passes(), inVain: map[format.ID][]string{}}
	for _, f := range t.Episodes {
		if f.Run == nil {
			continue
		}
		for _, s := range append([]*episode.Step{f.Step}, f.Tried...) {
			helped := slices.ContainsFunc(f.Setup, func(step *episode.Step) bool { return example(step.Run) == example(s.Run) })
			for _, id := range f.Claims {
				if !helped {
					o.inVain[id] = append(o.inVain[id], t.Clean(example(s.Run)))
				}
			}
		}
	}
	return o
}

// AboutFailure reports whether a key is that of a finding which [Outcomes] can speak against.
func AboutFailure(key format.Key) bool {
	return slices.Contains([]format.Topic{format.TopicTest, format.TopicSetup, format.TopicMissing, format.TopicTool, format.TopicWrapper,
		format.TopicSubcommand, format.TopicFlag, format.TopicValue, format.TopicArguments, format.TopicShell, format.TopicError}, key.Topic())
}

// Refutes reports whether the session met a finding's failure, ran its cure, and still failed.
func (o Outcomes) Refutes(f *format.Finding) bool {
	return f.Fix != "" && !slices.ContainsFunc(strings.Split(f.Fix, " && "), func(command string) bool { return !slices.Contains(o.inVain[f.ID], command) })
}

// Retires reports whether a finding's command passed in the session, so long after
// the failure was last met. Any but a test gets a month, as its cause may only be lying low.
func (o Outcomes) Retires(f *format.Finding, quiet time.Duration) bool {
	const grace = 30 * 24 * time.Hour
	_, passed := slices.BinarySearch(o.passed, f.Command)
	return passed && quiet > 0 && (f.Key.Topic() == format.TopicTest || quiet > grace)
}
