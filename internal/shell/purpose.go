package shell

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/internal/toolchain"
)

// precedence decides between the purposes that the words of one name suggest.
var precedence = []toolchain.Purpose{toolchain.Generate, toolchain.Test, toolchain.Typecheck, toolchain.Format, toolchain.Lint,
	toolchain.Bench, toolchain.Migrate, toolchain.Build, toolchain.Release, toolchain.Check}

// NameWords splits the name of a task, such as "test:e2e" or "spotlessApply".
func NameWords(name string) []string {
	var spaced strings.Builder
	for i, r := range name {
		capital := 'A' <= r && r <= 'Z'
		afterSmall := i > 0 && 'a' <= name[i-1] && name[i-1] <= 'z'
		if capital && afterSmall {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(r)
	}
	return strings.FieldsFunc(strings.ToLower(spaced.String()), func(r rune) bool { return strings.ContainsRune(" :-_./", r) })
}

// Qualifiers returns the words of a task's name that do not tell its purpose:
// "css" for "css:build".
func Qualifiers(task string) []string {
	return slices.DeleteFunc(NameWords(task), func(word string) bool {
		return toolchain.PurposeOf(word) != "" || slices.Contains([]string{"run", "fix", "type", "apply"}, word)
	})
}

// Purpose returns what the command is for, judged by the names in it.
func (c Command) Purpose(t Tool) toolchain.Purpose {
	program := t.Program()
	onlyAsks := slices.ContainsFunc(t.Rest, func(i int) bool { return slices.Contains([]string{"--help", "-h", "--version", "--list"}, c.Args[i]) })
	aimless := program.Aimless.Has(t.firstSub())
	everyday := t.Inspects() || program.Is(toolchain.Routine|toolchain.Versioner)
	if onlyAsks || aimless || everyday {
		return ""
	}
	names := NameWords(strings.Join(t.Sub, " "))
	managesPackages := program.Is(toolchain.PackageManager) && t.Task == "" && toolchain.IsManagerCommand(t.firstSub())
	switch {
	case program.TaskPurposes[t.Task] != "":
		return program.TaskPurposes[t.Task]
	case program.Is(toolchain.TasksInModules):
		names = NameWords(t.Task[strings.LastIndex(t.Task, ":")+1:])
	case program.Is(toolchain.GoalRunner):
		names = NameWords(t.Task)
	case program.Is(toolchain.StepsInGroup) && len(t.Sub) == 2:
		names = NameWords(t.Sub[1])
	case slices.ContainsFunc(t.Sub, toolchain.IsGenerator):
		return toolchain.Generate
	case managesPackages:
		return ""
	case t.IsScript():
		if !t.Interpreted() && len(names) > 0 && !strings.Contains(path.Base(t.Task), ".") {
			return "" // the project's own program, whose subcommands are its features
		}
		names = NameWords(strings.Join(append([]string{path.Base(t.Task)}, t.Sub...), " "))
		if len(t.Sub) == 2 && t.Interpreted() {
			names = NameWords(t.Sub[1])
			if slices.Contains(names, "make") {
				return "" // it writes a new file from a template
			}
		}
	}
	return c.purposeByNames(t, names)
}

// purposeByNames weighs what the program is for against the words that name its task.
func (c Command) purposeByNames(t Tool, names []string) toolchain.Purpose {
	program := t.Program()
	purpose := cmp.Or(program.Purposes[t.firstSub()], program.Purpose)
	if purpose == "" || program.Is(toolchain.TaskRunner) {
		purpose = cmp.Or(namedPurpose(names), purpose)
	}
	runsTask := t.Task != "" && !t.IsScript()
	if purpose == "" && runsTask {
		purpose = toolchain.Lookup(t.Task).Purpose
	}
	toldToFix := slices.Contains(names, "fix") ||
		slices.ContainsFunc(c.Args, toolchain.IsFixingFlag) || slices.ContainsFunc(c.Args[t.At:], program.FixFlags.Has)
	linterFormats := purpose == toolchain.Lint && slices.Contains(names, "format") && slices.ContainsFunc(names, toolchain.IsFormattingLinter)
	unknownTask := purpose == "" && runsTask
	canFix := purpose == toolchain.Lint || purpose == toolchain.Check || unknownTask
	switch {
	case toldToFix && canFix, linterFormats:
		return toolchain.LintFix
	case purpose == toolchain.Check && slices.Contains(names, "type"):
		return toolchain.Typecheck
	case purpose == "" && len(t.Sub) == 0:
		return program.Bare
	}
	return purpose
}

func namedPurpose(names []string) toolchain.Purpose {
	// A leading verb decides: "lint:tests" lints, "build:test" builds.
	if i := slices.IndexFunc(names, func(name string) bool { return name != "run" }); i >= 0 {
		if first := toolchain.PurposeOf(names[i]); first != "" && first != toolchain.Check {
			return first
		}
	}
	for _, purpose := range precedence {
		if slices.ContainsFunc(names, func(name string) bool { return toolchain.PurposeOf(name) == purpose }) {
			return purpose
		}
	}
	return ""
}
