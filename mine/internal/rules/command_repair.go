package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/diagnose"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// commandRepairs learns from a failed command and the changed one that worked.
// One sighting is enough when the change alone can have made the difference.
func commandRepairs(o *observer) {
	for _, f := range o.failures {
		if f.probes() || slices.Contains(f.run.Tool.Sub, "version") || !f.inside && f.Class >= diagnose.BadSubcommand && f.Class != diagnose.BadGlob {
			continue
		}
		if f.cure == nil {
			o.support(f.key(), f.Event)
			continue
		}
		f.explained = true
		c := Candidate{Need: 2, Finding: format.Finding{
			Key: f.key(), Kind: format.Pitfall, Confidence: repeated, Trigger: f.signature, Fix: example(f.cure.run),
			Tags: []string{f.run.Tool.Name}, Supersedes: []format.ID{o.id(f.key().Open())},
		}}
		if f.cure.inside {
			c.Dir = f.cure.where
		}
		if f.cure.exact && f.cure.passed() {
			c.Need, c.Confidence, c.Rank = 1, verified, 1
		}
		if problem, ok := o.wrongGuess(f, &c.Finding); ok {
			c.Content = problem + "; " + remedy(f) + "."
		} else {
			c.Content = fmt.Sprintf("%s%s fails with %s; %s.", text.Code(failedForm(f)), place(f), o.said(f.Line), remedy(f))
		}
		if local := func(word string) bool { return strings.Contains(word, "=/") }; slices.ContainsFunc(f.cure.added, local) && !slices.Contains(c.Tags, machineTag) {
			c.Tags = append(c.Tags, machineTag)
		}
		if slices.Contains(c.Tags, machineTag) {
			c.Busy = 2
		}
		o.report(c, f.Event, f.Line)
	}
}

// failedForm returns as much of the failed command as the cure bears on.
func failedForm(f *failure) string {
	if f.cure.change == reflagged {
		return strings.Join(append([]string{brief(f.run)}, f.cure.removed...), " ")
	}
	return brief(f.run)
}

func place(f *failure) string {
	if f.cure.change != moved {
		return ""
	}
	return " " + directory("in", f.where)
}

func directory(preposition, dir string) string {
	if dir == "." {
		return preposition + " the repository root"
	}
	return preposition + " " + text.Code(dir+"/")
}

func remedy(f *failure) string {
	c := f.cure
	added := text.Code(strings.Join(c.added, " "))
	switch c.change {
	case moved:
		return "run it " + directory("from", c.where)
	case prefixed:
		return "set " + added + " first"
	case requoted:
		if f.Class == diagnose.BadGlob {
			return "quote URLs and patterns that are meant for the command"
		}
		return "quote it as " + text.Code(example(c.run))
	case wrapped:
		return "run it as " + text.Code(brief(c.run))
	case unwrapped:
		return "run " + text.Code(brief(c.run)) + " directly, without " + text.Code(c.removed[0])
	case swapped:
		if f.Class == diagnose.MissingTool {
			return "use " + added
		}
		return "use " + text.Code(example(c.run))
	case narrowed:
		return "run it once for each"
	}
	switch {
	case len(c.added) == 0 && f.Class == diagnose.BadFlag:
		return "leave it out"
	case len(c.added) == 0:
		return "leave " + text.Code(c.removed[0]) + " out"
	case len(c.removed) == 0:
		return "add " + added
	}
	return "use " + added
}
