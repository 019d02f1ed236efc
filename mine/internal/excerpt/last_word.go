package excerpt

import (
	"slices"

	"github.com/git-knowledge/git-knowledge/internal/cue"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// mentions has, for each name that a session puts in backticks, the paragraphs that hold it, in order.
type mentions map[string][]paragraph

var codeName = text.Pattern("`[^`]{3,60}`")

func mentionsIn(talk []*message) mentions {
	all := mentions{}
	for _, m := range talk {
		for _, p := range m.paragraphs {
			for _, name := range namesOf(p) {
				all[name] = append(all[name], p)
			}
		}
	}
	return all
}

func namesOf(p paragraph) []string {
	return slices.Compact(slices.Sorted(slices.Values(codeName().FindAllString(p.text, -1))))
}

var mends = text.Pattern(`(?i)\b(?:fix(?:ed|es|ing)|resolved|now|no longer)\b`)

// lastWord returns the latest line that reports a change to what a paragraph names, or nil.
// Without it, a fault that was mended an hour later would pass for a trap.
func (all mentions) lastWord(p paragraph) (last *line) {
	const particular = 8 // paragraphs; a name in more is that of the whole task
	for _, name := range namesOf(p) {
		if len(all[name]) > particular {
			continue
		}
		for _, later := range all[name] {
			changes := later.cues.Has(cue.Changes|cue.Reverses|cue.Retracts) || mends().MatchString(later.text)
			if changes && later.entry.Index > p.entry.Index && (last == nil || later.entry.Index > last.entry.Index) {
				last = later.line
			}
		}
	}
	return last
}
