package episode

import (
	"path"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/internal/diagnose"
	"github.com/git-knowledge/git-knowledge/internal/shell"
	"github.com/git-knowledge/git-knowledge/internal/text"
	"github.com/git-knowledge/git-knowledge/internal/toolchain"
)

// sameWork reports whether next is another attempt at what failed.
func (e *Episode) sameWork(next *Step) bool {
	if e.Run == nil || next.Run == nil {
		return e.Run == next.Run && e.Kind == next.Kind && e.Path == next.Path && (e.Path != "" || e.Tool == next.Tool)
	}
	a, b := e.Run, next.Run
	sameTool := plainHead(a) == plainHead(b) || interpreter(a) != "" && interpreter(a) == interpreter(b)
	if !a.Works() && !e.Failed() && !e.misused() || e.Class == diagnose.ReadOnlyName {
		return false // it only showed another command's log, or the shell refused the whole line
	}
	if !a.Works() {
		// Agents look at things all day; another look is the same one only if it follows at once, or is at the same thing.
		soon := next.call <= e.last.call+2
		replaceable := e.Class == diagnose.BadFlag || e.Class == diagnose.MissingTool
		sameThing := sharesOperand(e.Step, next) || len(a.Tool.Sub) > 0 && slices.Equal(operands(a), operands(b))
		replaced := replaceable && !b.Works() && !b.Filter && sharesOperand(e.Step, next)
		return sameTool && (soon || sameThing) || soon && replaced
	}
	if sameTool {
		return e.Where == next.Where || misplaced(e, next) || e.Class == diagnose.BadFlag
	}
	return endsWith(b.Args, a.Args) && !next.installs() || endsWith(a.Args, b.Args) || e.respelledIn(next) || compare(e, next) != nil
}

// plainHead is the same for `npm test` and `npm run test`.
func plainHead(run *diagnose.Run) string { return strings.Replace(run.Tool.Head(), " run ", " ", 1) }

func endsWith(long, short []string) bool {
	return len(short) > 1 && len(long) > len(short) && slices.Equal(long[len(long)-len(short):], short)
}

func (s *Step) installs() bool {
	return slices.ContainsFunc(s.Run.Tool.Sub, toolchain.IsManagerCommand)
}

// sharesOperand reports whether two command lines name one thing.
func sharesOperand(a, b *Step) bool {
	const shortest = 6
	return slices.ContainsFunc(strings.Fields(a.Command), func(word string) bool {
		return len(word) >= shortest && strings.ContainsAny(word, "/.") && !strings.ContainsAny(word, "<>") && slices.Contains(b.Run.Raw, word)
	})
}

// respelledIn reports whether next is the failed command with a like word in place of one that its error repeats.
func (e *Episode) respelledIn(next *Step) bool {
	gone, added := without(e.Run.Args, next.Run.Args), without(next.Run.Args, e.Run.Args)
	return len(gone) == 1 && len(added) == 1 && strings.Contains(e.said(), gone[0]) && related(path.Base(gone[0]), path.Base(added[0]))
}

// resets reports whether next is run in another way than the failed command: by
// another program or launcher, elsewhere, or with other variables.
func (e *Episode) resets(next *Step) bool {
	a, b := e.Run, next.Run
	relaunched := !slices.Equal(a.Args[:a.Tool.At+1], b.Args[:b.Tool.At+1])
	return relaunched || e.Where != next.Where || !slices.Equal(a.Env, b.Env) || !slices.Equal(a.After, b.After)
}

// changedIn reports whether next differs from the failed command in more than what it prints.
func (e *Episode) changedIn(next *Step) bool {
	if e.misused() {
		dropped := e.Subject != "" && !strings.Contains(next.Command, e.Subject)
		return e.resets(next) || dropped || !slices.Equal(e.Run.Raw, next.Run.Raw) && !e.stillUses(next)
	}
	gone := slices.DeleteFunc(without(options(e.Run), options(next.Run)), narrows)
	reworded := len(without(options(next.Run), options(e.Run)))+len(gone) > 0
	return e.resets(next) || reworded || plainHead(e.Run) != plainHead(next.Run) || compare(e, next) != nil && !e.Has(diagnose.TestSign) || e.objectsTo(next)
}

// stillUses reports whether next calls on the refused word just as the failed command did.
func (e *Episode) stillUses(next *Step) bool {
	uses := slices.ContainsFunc(next.Run.Raw, func(word string) bool { return word == e.Subject || shell.FlagName(word) == e.Subject })
	return (uses || e.Subject == "") && !e.resets(next)
}

// objectsTo reports whether the error repeats one of the few operands that next has changed.
func (e *Episode) objectsTo(next *Step) bool {
	const few, shortest = 2, 3
	gone := without(operands(e.Run), operands(next.Run))
	named := func(word string) bool { return len(word) >= shortest && strings.Contains(e.said(), word) }
	return len(gone) <= few && slices.ContainsFunc(gone, named) && !e.Has(diagnose.TestSign, diagnose.CodeSign) && e.Run.Purpose != toolchain.Test
}

// coveredBy reports whether next does all that the failed command was to do.
// Fewer tests, or another script, may pass and show nothing.
func (e *Episode) coveredBy(next *Step) bool {
	if slices.ContainsFunc(without(options(next.Run), options(e.Run)), narrows) {
		return false
	}
	before, now := operands(e.Run), operands(next.Run)
	keepsAll := len(without(before, now)) == 0
	narrowed := len(before) == 0 && len(now) > 0
	checks := next.Run.Purpose.Checks()
	switch {
	case keepsAll && !narrowed, checks && next.whole():
		return true
	case e.Has(diagnose.TestSign, diagnose.CodeSign) || faultsCode(e.Step):
		return e.Run.Tool.Head() == "git commit" // its hooks check the same, whatever the message
	}
	delivers := e.Run.Tool.Program().Is(toolchain.Versioner) && e.Run.Works()
	return e.resets(next) || delivers || e.objectsTo(next) || compare(e, next) != nil || keepsAll && !checks
}

// whole reports whether a command is given no part of its work to choose.
func (s *Step) whole() bool {
	part := func(word string) bool {
		return !toolchain.IsWhole(strings.TrimSuffix(word, "/")) && word != "." && !strings.HasSuffix(word, "/...")
	}
	return !slices.ContainsFunc(operands(s.Run), part) && !slices.ContainsFunc(options(s.Run), narrows)
}

var exclusions = text.Words("--ignore --exclude --deselect --skip -skip --only")

// narrows reports whether a flag makes a command do less.
func narrows(flag string) bool {
	name := shell.FlagName(flag)
	return toolchain.IsSelectorFlag(name) || exclusions[name]
}

// idles reports whether next passes by only saying what it is, or what it would do.
func idles(failed, next *Step) bool {
	return slices.ContainsFunc(without(next.Run.Args, failed.Run.Args), func(word string) bool {
		asks := word == "version" || word == "help" || word == "-version" || word == "-V"
		return asks || toolchain.IsEvasiveFlag(word) && !text.ContainsAny(word, "skip", "no-", "zero")
	})
}

// options returns a command's flags, but for those that change only what it prints.
func options(run *diagnose.Run) (flags []string) {
	for _, i := range run.Tool.Rest {
		if word := run.Args[i]; shell.IsFlag(word) && word != "--" && !toolchain.IsCosmeticFlag(shell.FlagName(word)) {
			flags = append(flags, word)
		}
	}
	return flags
}

// operands returns a command's other arguments, the values of its flags among them.
func operands(run *diagnose.Run) (words []string) {
	for _, i := range run.Tool.Rest {
		if !shell.IsFlag(run.Args[i]) && !toolchain.IsCosmeticValuedFlag(run.Args[i-1]) {
			words = append(words, run.Args[i])
		}
	}
	return words
}
