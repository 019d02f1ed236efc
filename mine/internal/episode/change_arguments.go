package episode

import (
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/internal/diagnose"
	"github.com/git-knowledge/git-knowledge/internal/shell"
	"github.com/git-knowledge/git-knowledge/internal/text"
	"github.com/git-knowledge/git-knowledge/internal/toolchain"
)

// reargued compares two runs of one tool with different arguments.
func reargued(f *Episode, c *Repair) *Repair {
	operands := func(words []string) int { return len(slices.DeleteFunc(slices.Clone(words), shell.IsFlag)) }
	flags := func(words []string) []string {
		return slices.DeleteFunc(slices.Clone(words), func(word string) bool {
			cosmetic := toolchain.IsCosmeticFlag(shell.FlagName(word)) && f.Run.Works()
			return !shell.IsFlag(word) || word == "--" || cosmetic
		})
	}
	changedOperands := operands(c.Removed) + operands(c.Added)
	gone, fresh := flags(c.Removed), flags(c.Added)
	c.Change = Reflagged
	switch f.Class {
	case diagnose.ExtraArgument:
		c.Change = Narrowed
		return keepIf(c, operands(c.Run.Args) < operands(f.Run.Args))
	case diagnose.BadFlag:
		stillThere := slices.ContainsFunc(c.Run.Args, func(word string) bool { return shell.FlagName(word) == f.Subject })
		// A flag's value may go with it.
		flagAndWord := len(fresh) == 1 && len(c.Added) == 2 && c.Added[0] == fresh[0]
		valued := flagAndWord && !strings.Contains(fresh[0], "=")
		oneFlag := len(gone) <= 1 && len(fresh) <= 1
		onlyItsValue := operands(c.Removed) <= 1 && (operands(c.Added) == 0 || valued)
		c.Exact = oneFlag && onlyItsValue
		c.Removed, c.Added = []string{f.Subject}, fresh
		return keepIf(c, !stillThere && c.Exact)
	case diagnose.Other:
		if slices.ContainsFunc(fresh, func(flag string) bool {
			return toolchain.IsEvasiveFlag(shell.FlagName(flag)) || toolchain.IsSelectorFlag(shell.FlagName(flag))
		}) {
			return nil
		}
		if len(gone)+len(fresh) == 0 {
			return revalued(f, c)
		}
		values := withValues(c.Run.Args, fresh)
		c.Exact = changedOperands == len(without(values, fresh))
		c.Removed, c.Added = gone, values
		return keepIf(c, c.Exact && len(gone)+len(fresh) == 1 && c.Run.Works())
	}
	return nil
}

var asksWhich = text.Pattern(`(?i)\bspecify\b|more than one|ambiguous`)

// revalued accepts an operand that the error asked for, or another value for a flag that it objected to.
func revalued(f *Episode, c *Repair) *Repair {
	if len(c.Added) != 1 || len(c.Removed) > 1 || !c.Run.Works() {
		return nil
	}
	at := slices.Index(c.Run.Args, c.Added[0])
	c.Exact = true
	if len(c.Removed) == 0 {
		c.Added = c.Run.Raw[at : at+1]
		return keepIf(c, asksWhich().MatchString(f.Line))
	}
	old := slices.Index(f.Run.Args, c.Removed[0])
	afterSameWord := at > 0 && old > 0 && f.Run.Args[old-1] == c.Run.Args[at-1]
	if !afterSameWord || !toolchain.IsSettingFlag(c.Run.Args[at-1]) {
		return nil
	}
	flag := c.Run.Args[at-1]
	name := strings.TrimLeft(flag, "-")
	objected := strings.Contains(f.Line, c.Removed[0]) || len(name) > 2 && strings.Contains(f.Line, name)
	c.Removed, c.Added = []string{flag + " " + f.Run.Raw[old]}, []string{flag + " " + c.Run.Raw[at]}
	return keepIf(c, objected)
}

// withValues returns flags with the word after each, where that is its value.
func withValues(args, flags []string) (full []string) {
	for _, flag := range flags {
		i := slices.Index(args, flag)
		operandFollows := !strings.Contains(flag, "=") && i+1 < len(args) && !shell.IsFlag(args[i+1])
		nameFollows := operandFollows && !strings.ContainsAny(args[i+1], "./ ")
		setting := operandFollows && toolchain.IsSettingFlag(flag)
		if setting || nameFollows && toolchain.IsValuedFlag(strings.TrimLeft(flag, "-")) {
			flag += " " + shell.Quote(args[i+1])
		}
		full = append(full, flag)
	}
	return full
}
