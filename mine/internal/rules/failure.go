package rules

import (
	"path"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/extract"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/diagnose"
	"github.com/git-knowledge/git-knowledge/internal/text"
	"github.com/git-knowledge/git-knowledge/internal/toolchain"
)

// A failure is a command that failed for a reason other than the state of the
// code, and what the agent did about it.
type failure struct {
	*step
	diagnose.Error
	signature string
	cure      *cure // a changed command that worked
	explained bool  // some rule has accounted for it
}

// Failure is an error that a command met, with the claims that would answer it.
type Failure struct {
	At, Line string
	Claims   []format.ID
}

// Failures returns the session's failed commands, but for those that failed on
// the state of the code or only looked for a file.
func Failures(s *extract.Session) (list []Failure) {
	o := &observer{Session: s, steps: stepsOf(s)}
	for _, f := range o.findFailures() {
		if !f.probes() {
			list = append(list, Failure{f.At, f.Line, []format.ID{o.id(f.key()), o.id(f.key().Open())}})
		}
	}
	return list
}

func (o *observer) findFailures() []*failure {
	var failures []*failure
	for _, s := range o.steps {
		if !s.failed() || len(s.run.Errors) == 0 {
			continue
		}
		e, ok := o.cause(s)
		if !ok {
			continue
		}
		f := &failure{step: s, Error: e}
		// An error that names its subject is general only if the subject is.
		keep := e.Subject
		if e.Class == diagnose.ExtraArgument || e.Class == diagnose.BadGlob {
			keep, e.Line = "…", strings.ReplaceAll(e.Line, e.Subject, "…")
		}
		f.signature = diagnose.Signature(o.clean(e.Line), o.Relative(keep))
		f.cure = o.findCure(f)
		failures = append(failures, f)
	}
	return failures
}

// cause picks the error that explains a failed step, if one does.
func (o *observer) cause(s *step) (diagnose.Error, bool) {
	first := s.run.Errors[0]
	if first.Class == diagnose.MissingTool && first.Subject == s.run.Tool.Task && !s.run.Tool.IsScript() {
		// Either the runner has no such task, or the task calls a program of its own name.
		if first.Class = diagnose.Other; strings.Contains(first.Line, `Command "`) {
			first.Class = diagnose.BadSubcommand
		}
	}
	// A tool that a script calls may be part of a word of the command, as "vite" is of "vitest".
	inner := first.Class == diagnose.MissingTool && !slices.ContainsFunc(strings.FieldsFunc(s.Command, separates), func(word string) bool { return path.Base(word) == first.Subject })
	if first.Class != diagnose.Other && !inner && strings.Contains(s.Command, first.Subject) {
		return first, true
	}
	if s.run.Verdict.Code || testsRan(s) {
		return first, false
	}
	for _, e := range s.run.Errors {
		if diagnose.Passing(e.Line) {
			return e, false
		}
		if !o.harmless(s, e.Line) {
			return diagnose.Error{Class: diagnose.Other, Line: e.Line}, true
		}
	}
	return first, false
}

func separates(r rune) bool { return strings.ContainsRune(" \t\n;&|()'\"`", r) }

// testsRan reports whether a test run got under way. From then on its output is
// that of the tests, which print errors on purpose.
func testsRan(s *step) bool {
	const startUp = 60 // lines
	v := s.run.Verdict
	return (v.Tests || s.run.Purpose == toolchain.Test) &&
		(v.Tests && v.Passed || strings.Count(s.Output, "\n") > startUp || len(diagnose.FailedTests(s.Output)) > 0)
}

// harmless reports whether a run of the same command printed the line and still passed.
func (o *observer) harmless(s *step, line string) bool {
	return slices.ContainsFunc(o.around(s), func(other *step) bool {
		return other.passed() && other.Event != s.Event && other.run.Tool.Name == s.run.Tool.Name && strings.Contains(other.Output, line)
	})
}

var quoted = text.Pattern("'[^']*'|\"[^\"]*\"|`[^`]*`")

// key names the failure, whether or not it was cured.
func (f *failure) key() format.Key {
	tool := f.run.Tool
	head := tool.Name
	if !tool.IsScript() {
		head = strings.Replace(tool.Head(), " run ", " ", 1)
	}
	switch f.Class {
	case diagnose.MissingTool:
		if f.launched() {
			return format.TopicTool.Key(identity(f.run))
		}
		return format.TopicTool.Key(f.Subject)
	case diagnose.BadFlag:
		if wrapper := f.wrapper(); wrapper != "" {
			return format.TopicWrapper.Key(wrapper, tool.Name)
		}
		return format.TopicFlag.Key(head, f.Subject)
	case diagnose.BadValue:
		return format.TopicValue.Key(head, f.Subject)
	case diagnose.BadSubcommand:
		return format.TopicSubcommand.Key(path.Base(f.rejecter()), f.Subject)
	case diagnose.ExtraArgument:
		return format.TopicArguments.Key(head)
	case diagnose.BadGlob:
		return format.TopicShell.Key("unmatched-glob")
	case diagnose.ReadOnlyName:
		return format.TopicShell.Key("read-only", f.Subject)
	case diagnose.MissingPath:
		return format.TopicMissing.Key(path.Clean(f.Subject))
	}
	return format.TopicError.Key(tool.Name, quoted().ReplaceAllString(f.signature, "…"))
}

// launched reports whether the missing tool is one that a launcher was to run.
func (f *failure) launched() bool {
	return len(f.run.Tool.Launcher) > 0 && f.run.Tool.Name == f.Subject
}

var usage = text.Pattern(`(?m)^Usage: ([a-z][\w-]*) [a-z][\w-]* `)

// wrapper returns the program that answered in place of the one that was run,
// as happens when an agent's hook rewrites commands.
func (f *failure) wrapper() string {
	if g := usage().FindStringSubmatch(f.Output); g != nil && g[1] != f.run.Tool.Name && (f.run.Tool.Inspects() || f.run.Tool.Name == "git") {
		return g[1]
	}
	return ""
}

// said returns an error message for a finding's content.
func (o *observer) said(line string) string {
	const longest = 160
	return text.Code(text.Clip(strings.Trim(diagnose.Message(o.clean(line)), "×: "), longest))
}

// rejecter returns the program that refused a subcommand: a wrapper, if the
// subcommand is the very tool it was to run.
func (f *failure) rejecter() string {
	if f.run.Tool.Name == f.Subject {
		return f.run.Args[0]
	}
	return f.run.Args[f.run.Tool.At]
}

// probes reports whether the command only looked for a file, so that its
// failure is a wrong guess at a path and no more.
func (f *failure) probes() bool {
	return f.Class == diagnose.MissingPath && f.run.Args[0] != f.Subject &&
		(f.run.Tool.Inspects() || f.run.Tool.Routine() || f.run.Tool.Name == "git")
}
