package rules

import (
	"path"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/internal/diagnose"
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
	case launcherA != launcherB && sameTool:
		return relaunched(f, c, launcherA, launcherB)
	case f.where != next.where:
		c.change = moved
		return keepIf(c, same && f.inside && next.inside && f.Class != diagnose.BadFlag && b.Works())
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
	if f.Class == diagnose.MissingTool && related(f.Subject, b.Tool.Name) {
		c.removed, c.added = []string{f.Subject}, []string{b.Tool.Name}
		return c
	}
	return keepIf(c, c.exact && f.Class != diagnose.Other && c.removed[0] == f.Subject && plausibleSwap(f, c))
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
		c.change, c.removed, c.added = swapped, []string{f.Subject}, c.run.Args[:1]
		return keepIf(c, related(f.Subject, c.run.Args[0]))
	case now == "":
		c.change = unwrapped
	}
	return keepIf(c, f.Class == diagnose.MissingTool || f.Class == diagnose.BadSubcommand || f.Class == diagnose.Other)
}

// reargued compares two runs of one tool with different arguments.
func reargued(f *failure, c *cure) *cure {
	operands := func(words []string) int { return len(slices.DeleteFunc(slices.Clone(words), isFlag)) }
	flags := func(words []string) []string {
		return slices.DeleteFunc(slices.Clone(words), func(word string) bool {
			return !isFlag(word) || word == "--" || cosmetic[flagName(word)] && f.run.Works()
		})
	}
	changedOperands := operands(c.removed) + operands(c.added)
	gone, fresh := flags(c.removed), flags(c.added)
	switch c.change = reflagged; f.Class {
	case diagnose.ExtraArgument:
		c.change = narrowed
		return keepIf(c, operands(c.run.Args) < operands(f.run.Args))
	case diagnose.BadFlag:
		stillThere := slices.ContainsFunc(c.run.Args, func(word string) bool { return flagName(word) == f.Subject })
		// A flag's value may go with it.
		valued := len(fresh) == 1 && len(c.added) == 2 && c.added[0] == fresh[0] && !strings.Contains(fresh[0], "=")
		c.exact = len(gone) <= 1 && len(fresh) <= 1 && operands(c.removed) <= 1 && (operands(c.added) == 0 || valued)
		c.removed, c.added = []string{f.Subject}, fresh
		return keepIf(c, !stillThere && c.exact)
	case diagnose.Other:
		values := withValues(c.run.Args, fresh)
		c.exact = changedOperands == len(strings.Fields(strings.Join(values, " ")))-len(fresh)
		c.removed, c.added = gone, values
		return keepIf(c, c.exact && len(gone)+len(fresh) == 1 && c.run.Works())
	}
	return nil
}

// withValues returns flags with the word after each, where that is its value.
func withValues(args, flags []string) (full []string) {
	for _, flag := range flags {
		i := slices.Index(args, flag)
		if !strings.Contains(flag, "=") && i+1 < len(args) && !isFlag(args[i+1]) && !strings.ContainsAny(args[i+1], "./ ") && takesValue(flag) {
			flag += " " + args[i+1]
		}
		full = append(full, flag)
	}
	return full
}

func takesValue(flag string) bool {
	return slices.Contains([]string{"tags", "features", "p", "package", "bin", "target", "profile", "filter", "env", "config", "project", "extra", "group", "platform"},
		strings.TrimLeft(flag, "-"))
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
	if name := strings.TrimRight(run.Tool.Name, "0123456789."); (name == "python" || name == "node" || name == "ruby") && run.Tool.Task == "" {
		return name
	}
	return ""
}

// without returns the words of a that are not in b.
func without(a, b []string) []string {
	return slices.DeleteFunc(slices.Clone(a), func(word string) bool { return slices.Contains(b, word) })
}
