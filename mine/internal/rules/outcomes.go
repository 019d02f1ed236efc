package rules

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/text"
	"github.com/git-knowledge/git-knowledge/mine/internal/episode"
)

// Outcomes is what a session shows of the findings about failures, whoever mined those.
type Outcomes struct {
	Passed []string            // the work that passed, sorted
	InVain map[string][]string // by trigger, the commands that did not get past it
}

// With returns the outcomes with those of a session, or of its next stretch.
func (o Outcomes) With(t *episode.Timeline) Outcomes {
	earlier := o.InVain
	o.Passed = slices.Compact(slices.Sorted(slices.Values(slices.Concat(o.Passed, t.Passes()))))
	o.InVain = map[string][]string{}
	maps.Copy(o.InVain, earlier)
	for _, f := range t.Episodes {
		if f.Run == nil || f.Context {
			continue
		}
		for _, s := range append([]*episode.Step{f.Step}, f.Tried...) {
			command := example(s.Run)
			helped := slices.ContainsFunc(f.Setup, func(step *episode.Step) bool { return example(step.Run) == command })
			sameAsCure := f.Pass != nil && example(f.Pass.Run) == command
			if !helped && !sameAsCure {
				o.InVain[f.Trigger] = append(slices.Clip(o.InVain[f.Trigger]), t.Clean(command))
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
	return f.Fix != "" && !slices.ContainsFunc(strings.Split(f.Fix, " && "), func(command string) bool { return !slices.Contains(o.InVain[f.Trigger], command) })
}

// metBy is the claim that some work meets a finding's failure. A record holds only its id.
func metBy(finding format.ID, work string) format.Key {
	return format.TopicMetBy.Key(string(finding), text.Clip(work, maxWork))
}

const maxWork = 120 // characters, so that the key is not cut

// Disproves returns the claims of which any, if a record has it, shows that the
// session passed the work that used to meet a finding's failure.
func (o Outcomes) Disproves(f *format.Finding) (ids []format.ID) {
	for _, work := range o.Passed {
		ids = append(ids, metBy(f.ID, work).ID())
	}
	return ids
}

// Grace is how long after a failure was last met such a pass starts to count.
// Any but a test's gets a month, as its cause may only be lying low.
func Grace(f *format.Finding) time.Duration {
	if f.Key.Topic() == format.TopicTest {
		return 0
	}
	return 30 * 24 * time.Hour
}
