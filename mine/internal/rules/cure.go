package rules

import (
	"path"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/internal/diagnose"
	"github.com/git-knowledge/git-knowledge/internal/text"
	"github.com/git-knowledge/git-knowledge/internal/toolchain"
)

// A change is how a command that worked differs from the one that failed.
type change uint8

const (
	moved     change = iota + 1 // to another directory
	prefixed                    // with an environment variable
	requoted                    // the same words
	wrapped                     // in a launcher, or in another one
	unwrapped                   // without its launcher
	swapped                     // one word for another: the program, a task or a path
	reflagged                   // flags added, removed or both
	narrowed                    // fewer operands
)

// A cure is a later command that is recognisably the failed one, changed.
type cure struct {
	*step
	change         change
	removed, added []string
	// exact is set if nothing but the change can have made the difference: the
	// rest of the command is the same, and no file was edited meanwhile.
	exact bool
}

// cureWithin is how many calls may separate a failure from its cure. Agents
// often run other things first, some of them issued before they saw the error.
const cureWithin = 12

func (o *observer) findCure(f *failure) *cure {
	disturbed := false
	for _, next := range o.after(f.step, cureWithin) {
		if next.run != nil && o.overcomes(f, next) {
			if slices.Equal(f.run.Raw, next.run.Raw) && slices.Equal(f.run.Env, next.run.Env) && f.where == next.where {
				return nil // it works unchanged, so something else was the cure
			}
			if c := compare(f, next); c != nil && (!disturbed || f.Class != diagnose.Other && f.Class != diagnose.MissingPath) {
				return c
			}
		}
		disturbed = disturbed || next.edits() || next.passed() && prepares(next)
	}
	return nil
}

// overcomes reports whether a later command got past the failure's error: it
// passed, or ran far enough to find fault with the code.
func (o *observer) overcomes(f *failure, next *step) bool {
	if strings.Contains(next.Output, f.Line) {
		return false
	}
	named := f.Class != diagnose.Other
	return next.passed() || named && next.failed() && (next.run.Verdict.Code || next.run.Verdict.Tests && next.run.Verdict.Passed)
}

// compare returns how next differs from the failed command, or nil if it is
// another command, or differs in a way that does not fit the error.
func compare(f *failure, next *step) *cure {
	a, b := f.run, next.run
	c := &cure{step: next}
	ownA, ownB := a.Args[a.Tool.At:], b.Args[b.Tool.At:]
	c.removed, c.added = without(ownA, ownB), without(ownB, ownA)
	same := len(c.removed)+len(c.added) == 0
	c.exact = same
	sameTool := a.Tool.Head() == b.Tool.Head() || interpreter(a) != "" && interpreter(a) == interpreter(b)
	launcherA, launcherB := strings.Join(a.Args[:a.Tool.At], " "), strings.Join(b.Args[:b.Tool.At], " ")
	switch {
	case f.Class == diagnose.ReadOnlyName:
		return nil
	case f.Class == diagnose.BadGlob:
		c.change, c.exact = requoted, true
		return keepIf(c, sameTool && slices.Contains(b.Args, f.Subject) && !slices.Contains(b.Raw, f.Subject))
	case f.where == next.where && enclosed(f, b):
		c.change, c.exact = wrapped, true
		return c
	case launcherA != launcherB && sameTool:
		return relaunched(f, c, launcherA, launcherB)
	case f.where != next.where:
		c.change = moved
		return keepIf(c, same && f.inside && next.inside && f.Class != diagnose.BadFlag && b.Works() && misplaced(f, next))
	case len(without(b.Env, a.Env)) > 0 && sameTool && (same || f.Class == diagnose.Other):
		c.change, c.added = prefixed, without(b.Env, a.Env)
		return c
	case same:
		c.change = requoted
		return keepIf(c, slices.Equal(a.Args, b.Args) && !slices.Equal(a.Raw, b.Raw))
	case sameTool && a.Tool.Task == b.Tool.Task && f.Class != diagnose.MissingPath && f.Class != diagnose.MissingTool:
		return reargued(f, c)
	}
	// One word for another. With the error naming the old word, the two need only be alike.
	c.change, c.exact = swapped, len(c.removed) == 1 && len(c.added) == 1 && len(ownA) == len(ownB)
	if f.Class == diagnose.MissingTool && standsIn(f, b) {
		c.removed, c.added = []string{f.Subject}, []string{replacement(f, b, b.Tool.At)}
		c.exact = c.exact || slices.Equal(strings.Fields(strings.Replace(strings.Join(ownA, " "), "-", " ", 1)), ownB)
		return c
	}
	return keepIf(c, c.exact && f.Class != diagnose.Other && c.removed[0] == f.Subject && plausibleSwap(f, c))
}

// enclosed reports whether b is the whole failed command behind a program that
// is not a launcher to us, as in `sh ./configure` and `uv pip install`.
func enclosed(f *failure, b *diagnose.Run) bool {
	a := f.run
	return len(b.Args) == len(a.Args)+1 && slices.Equal(b.Args[1:], a.Args) && b.Tool.At == 0 && b.Works() && !b.Tool.Routine() &&
		(b.Tool.Interpreted() || len(a.Args) > 1 && f.Class == diagnose.MissingTool)
}

var absent = text.Pattern(`(?i)(?:not|n't|unable to) (?:find|found|locate|contain|exist|read|open|appear|a )|\bno\b|missing|ENOENT|directory|outside|workspace`)

// misplaced reports whether the directory can explain the failure. In a project
// of many packages, the same command elsewhere is often just another job.
func misplaced(f *failure, next *step) bool {
	under := func(dir, top string) bool { return top == "." || strings.HasPrefix(dir, top+"/") }
	return (under(f.where, next.where) || under(next.where, f.where)) && (f.Class != diagnose.Other || absent().MatchString(f.Line))
}

// standsIn reports whether b does the job of a missing tool, and does not merely install it.
func standsIn(f *failure, b *diagnose.Run) bool {
	a := f.run
	versioned := strings.TrimRight(b.Tool.Name, "0123456789.") == strings.TrimRight(f.Subject, "0123456789.")
	return related(f.Subject, b.Tool.Name) && !slices.Contains(b.Args[b.Tool.At+1:], f.Subject) &&
		(versioned || a.Purpose == b.Purpose && a.Works() == b.Works() && (a.Purpose != "" || slices.Equal(a.Args[1:], b.Args[max(1, len(b.Args)-len(a.Args)+1):])))
}

// replacement returns the program at a position as it must be typed in place of the missing one.
func replacement(f *failure, b *diagnose.Run, at int) string {
	if at+1 < len(b.Args) && b.Args[at]+"-"+b.Args[at+1] == f.Subject {
		return b.Args[at] + " " + b.Args[at+1]
	}
	return b.Raw[at]
}

func keepIf(c *cure, ok bool) *cure {
	if !ok {
		return nil
	}
	return c
}

func relaunched(f *failure, c *cure, before, now string) *cure {
	c.change, c.removed, c.added = wrapped, []string{before}, []string{now}
	switch {
	case f.Class == diagnose.MissingTool && f.Subject != f.run.Tool.Name:
		// The launcher itself is missing, as in `python -m`.
		c.change, c.removed, c.added = swapped, []string{f.Subject}, []string{replacement(f, c.run, 0)}
		return keepIf(c, related(f.Subject, path.Base(c.run.Args[0])))
	case now == "":
		c.change = unwrapped
	}
	return keepIf(c, f.Class == diagnose.MissingTool || f.Class == diagnose.BadSubcommand || f.Class == diagnose.Other)
}

// plausibleSwap reports whether the new word does the old one's job.
func plausibleSwap(f *failure, c *cure) bool {
	a, b := f.run, c.run
	if f.Class == diagnose.MissingTool {
		return len(a.Args) > 1 && a.Args[0] == f.Subject && slices.Equal(a.Args[1:], b.Args[1:])
	}
	return a.Tool.Name == b.Tool.Name && related(path.Base(c.removed[0]), path.Base(c.added[0])) ||
		f.Class == diagnose.BadSubcommand && a.Tool.Name == b.Tool.Name && a.Purpose != "" && b.Purpose.Checks() && c.call == f.call+1 ||
		a.Args[0] == f.Subject && related(path.Base(c.removed[0]), path.Base(c.added[0]))
}

// related reports whether two names are near enough for one to be a guess at the other.
func related(a, b string) bool {
	a, b = strings.TrimSuffix(a, path.Ext(a)), strings.TrimSuffix(b, path.Ext(b))
	return min(len(a), len(b)) >= 3 && (strings.Contains(a, b) || strings.Contains(b, a))
}

// interpreter returns the language of a command that runs one directly.
func interpreter(run *diagnose.Run) string {
	if name := strings.TrimRight(run.Tool.Name, "0123456789."); toolchain.Lookup(name).Is(toolchain.Language) && run.Tool.Task == "" {
		return name
	}
	return ""
}

// without returns the words of a that are not in b.
func without(a, b []string) []string {
	return slices.DeleteFunc(slices.Clone(a), func(word string) bool { return slices.Contains(b, word) })
}
