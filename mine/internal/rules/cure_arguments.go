package rules

import (
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/internal/diagnose"
	"github.com/git-knowledge/git-knowledge/internal/shell"
	"github.com/git-knowledge/git-knowledge/internal/text"
	"github.com/git-knowledge/git-knowledge/internal/toolchain"
)

// reargued compares two runs of one tool with different arguments.
func reargued(f *failure, c *cure) *cure {
	operands := func(words []string) int { return len(slices.DeleteFunc(slices.Clone(words), shell.IsFlag)) }
	flags := func(words []string) []string {
		return slices.DeleteFunc(slices.Clone(words), func(word string) bool {
			return !shell.IsFlag(word) || word == "--" || toolchain.IsCosmeticFlag(shell.FlagName(word)) && f.run.Works()
		})
	}
	changedOperands := operands(c.removed) + operands(c.added)
	gone, fresh := flags(c.removed), flags(c.added)
	switch c.change = reflagged; f.Class {
	case diagnose.ExtraArgument:
		c.change = narrowed
		return keepIf(c, operands(c.run.Args) < operands(f.run.Args))
	case diagnose.BadFlag:
		stillThere := slices.ContainsFunc(c.run.Args, func(word string) bool { return shell.FlagName(word) == f.Subject })
		// A flag's value may go with it.
		valued := len(fresh) == 1 && len(c.added) == 2 && c.added[0] == fresh[0] && !strings.Contains(fresh[0], "=")
		c.exact = len(gone) <= 1 && len(fresh) <= 1 && operands(c.removed) <= 1 && (operands(c.added) == 0 || valued)
		c.removed, c.added = []string{f.Subject}, fresh
		return keepIf(c, !stillThere && c.exact)
	case diagnose.Other:
		if slices.ContainsFunc(fresh, func(flag string) bool {
			return toolchain.IsEvasiveFlag(shell.FlagName(flag)) || toolchain.IsSelectorFlag(shell.FlagName(flag))
		}) {
			return nil
		}
		if len(gone)+len(fresh) == 0 {
			return revalued(f, c)
		}
		values := withValues(c.run.Args, fresh)
		c.exact = changedOperands == len(without(values, fresh))
		c.removed, c.added = gone, values
		return keepIf(c, c.exact && len(gone)+len(fresh) == 1 && c.run.Works())
	}
	return nil
}

var asksWhich = text.Pattern(`(?i)\bspecify\b|more than one|ambiguous`)

// revalued accepts an operand that the error asked for, or another value for a flag that it objected to.
func revalued(f *failure, c *cure) *cure {
	if len(c.added) != 1 || len(c.removed) > 1 || !c.run.Works() {
		return nil
	}
	at := slices.Index(c.run.Args, c.added[0])
	if c.exact = true; len(c.removed) == 0 {
		c.added = c.run.Raw[at : at+1]
		return keepIf(c, asksWhich().MatchString(f.Line))
	}
	old := slices.Index(f.run.Args, c.removed[0])
	if at == 0 || old == 0 || !toolchain.IsSettingFlag(c.run.Args[at-1]) || f.run.Args[old-1] != c.run.Args[at-1] {
		return nil
	}
	flag := c.run.Args[at-1]
	name := strings.TrimLeft(flag, "-")
	objected := strings.Contains(f.Line, c.removed[0]) || len(name) > 2 && strings.Contains(f.Line, name)
	c.removed, c.added = []string{flag + " " + f.run.Raw[old]}, []string{flag + " " + c.run.Raw[at]}
	return keepIf(c, objected)
}

// withValues returns flags with the word after each, where that is its value.
func withValues(args, flags []string) (full []string) {
	for _, flag := range flags {
		i := slices.Index(args, flag)
		if !strings.Contains(flag, "=") && i+1 < len(args) && !shell.IsFlag(args[i+1]) &&
			(toolchain.IsSettingFlag(flag) || toolchain.IsValuedFlag(strings.TrimLeft(flag, "-")) && !strings.ContainsAny(args[i+1], "./ ")) {
			flag += " " + shell.Quote(args[i+1])
		}
		full = append(full, flag)
	}
	return full
}
