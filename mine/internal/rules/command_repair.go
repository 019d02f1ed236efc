package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/archive"
	"github.com/git-knowledge/git-knowledge/internal/diagnose"
	"github.com/git-knowledge/git-knowledge/internal/text"
	"github.com/git-knowledge/git-knowledge/mine/internal/episode"
)

// plain is the number of sessions from which a failure is worth a finding, though its error says nearly all.
const plain = 3

// commandRepairs learns from a failed command and the changed one that worked.
// One sighting is enough when the change alone can have made the difference.
func commandRepairs(o *observer) {
	for _, f := range o.Episodes {
		if !f.Outside || slices.Contains(f.Run.Tool.Sub, "version") || !f.Inside && f.Class >= diagnose.BadSubcommand && f.Class != diagnose.BadGlob {
			continue
		}
		if f.Repair == nil || f.Ending != archive.Cured {
			o.support(f.Key(), f.Event)
			continue
		}
		o.explained[f] = true
		c := Candidate{Need: 2, Rank: 2, Finding: format.Finding{
			Key: f.Key(), Kind: format.Pitfall, Confidence: repeated, Trigger: f.Trigger, Fix: example(f.Repair.Run),
			Tags: []string{f.Run.Tool.Name}, Supersedes: []format.ID{o.id(f.Key().Open())},
		}}
		if f.Repair.Inside {
			c.Dir = f.Repair.Where
		}
		if f.Repair.Exact && f.Repair.Passed() {
			c.Need, c.Confidence, c.Rank = 1, verified, 3
		}
		if problem, ok := o.wrongGuess(f, &c.Finding); ok {
			c.Content = problem + "; " + remedy(f) + "."
		} else {
			c.Content = o.withCause(f, fmt.Sprintf("%s%s fails with %s; %s.", text.Code(failedForm(f)), place(f), o.said(f.Line), remedy(f)), "")
		}
		if local := func(word string) bool { return strings.Contains(word, "=/") }; slices.ContainsFunc(f.Repair.Added, local) && !slices.Contains(c.Tags, machineTag) {
			c.Tags = append(c.Tags, machineTag)
		}
		c.Busy, c.Unless = 2, o.sameFlag(f)
		if f.Class != diagnose.Other {
			c.Busy = plain
		}
		o.reportEpisode(c, f, f.Line)
	}
}

// failedForm returns as much of the failed command as the cure bears on.
func failedForm(f *episode.Episode) string {
	if f.Repair.Change == episode.Reflagged {
		return strings.Join(append([]string{brief(f.Run)}, f.Repair.Removed...), " ")
	}
	return brief(f.Run)
}

func place(f *episode.Episode) string {
	if f.Repair.Change != episode.Moved {
		return ""
	}
	return " " + directory("in", f.Where)
}

func directory(preposition, dir string) string {
	if dir == "." {
		return preposition + " the repository root"
	}
	return preposition + " " + text.Code(dir+"/")
}

func remedy(f *episode.Episode) string {
	c := f.Repair
	added := text.Code(strings.Join(c.Added, " "))
	switch c.Change {
	case episode.Moved:
		return "run it " + directory("from", c.Where)
	case episode.Prefixed:
		return "set " + added + " first"
	case episode.Requoted:
		if f.Class == diagnose.BadGlob {
			return "quote URLs and patterns that are meant for the command"
		}
		return "quote it as " + text.Code(example(c.Run))
	case episode.Wrapped:
		return "run it as " + text.Code(brief(c.Run))
	case episode.Unwrapped:
		return "run " + text.Code(brief(c.Run)) + " directly, without " + text.Code(c.Removed[0])
	case episode.Swapped:
		if f.Class == diagnose.MissingTool {
			return "use " + added
		}
		return "use " + text.Code(example(c.Run))
	case episode.Narrowed:
		return "run it once for each"
	}
	switch {
	case len(c.Added) == 0 && f.Class == diagnose.BadFlag:
		return "leave it out"
	case len(c.Added) == 0:
		return "leave " + text.Code(c.Removed[0]) + " out"
	case len(c.Removed) == 0:
		return "add " + added
	}
	return "use " + added
}
