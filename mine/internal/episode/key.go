package episode

import (
	"path"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/extract/transcript"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/diagnose"
	"github.com/git-knowledge/git-knowledge/internal/text"
	"github.com/git-knowledge/git-knowledge/internal/toolchain"
)

// name gives an episode the error that it goes by.
func (t *Timeline) name(f *Episode) {
	e := diagnose.Error{Class: diagnose.Other, Line: f.Signs[0].Line}
	// A test's name says less than its message.
	if at := slices.IndexFunc(f.Signs, func(s diagnose.Sign) bool { return s.Kind != diagnose.TestSign }); at >= 0 {
		e.Line = f.Signs[at].Line
	}
	if f.Failed() && len(f.Run.Errors) > 0 {
		if cause, ok := t.cause(f.Step); ok && f.Status != transcript.Refused {
			e, f.Outside = cause, true
		}
	}
	t.nameBy(f, e)
}

// rename lets an episode go by the line that its cause is most about, unless its error is known to be the one.
func (t *Timeline) rename(f *Episode) {
	spoken := terms{}
	for _, s := range f.Cause {
		for stem := range stems(s.Words) {
			spoken[stem] = 1
		}
	}
	line, most := f.Line, spoken.weigh(f.Line)
	for _, sign := range f.Signs {
		if shared := spoken.weigh(t.Relative(sign.Line)); shared > most && !f.Outside && (sign.Kind != diagnose.TestSign || f.Pass == nil) {
			line, most = sign.Line, shared
		}
	}
	if line != f.Line {
		t.nameBy(f, diagnose.Error{Class: diagnose.Other, Line: line})
	}
	f.Attested = most > 0
}

func (t *Timeline) nameBy(f *Episode, e diagnose.Error) {
	f.Error = e
	// An error that names its subject is general only if the subject is.
	keep := e.Subject
	if e.Class == diagnose.ExtraArgument || e.Class == diagnose.BadGlob {
		keep = "…"
		e.Line = strings.ReplaceAll(e.Line, e.Subject, "…")
	}
	f.Signature = diagnose.Signature(t.Clean(e.Line), t.Relative(keep))
	f.Trigger = f.Signature
	if port := diagnose.Port(e.Line); port != "" && keep == "" {
		f.Trigger = diagnose.Signature(t.Clean(e.Line), port)
	}
}

// cause picks the error that explains a failed step, if one does.
func (t *Timeline) cause(s *Step) (diagnose.Error, bool) {
	first := s.Run.Errors[0]
	if first.Class == diagnose.MissingTool && first.Subject == s.Run.Tool.Task && !s.Run.Tool.IsScript() {
		// Either the runner has no such task, or the task calls a program of its own name.
		first.Class = diagnose.Other
		if strings.Contains(first.Line, `Command "`) {
			first.Class = diagnose.BadSubcommand
		}
	}
	// A tool that a script calls may be part of a word of the command, as "vite" is of "vitest".
	inner := first.Class == diagnose.MissingTool && !slices.ContainsFunc(strings.FieldsFunc(s.Command, separates), func(word string) bool { return path.Base(word) == first.Subject })
	if first.Class != diagnose.Other && !inner && strings.Contains(s.Command, first.Subject) {
		return first, true
	}
	if s.Run.Verdict.Code || s.TestsRan() {
		return first, false
	}
	for _, e := range s.Run.Errors {
		if diagnose.Passing(e.Line) {
			return e, false
		}
		if !t.Harmless(s, e.Line) {
			return diagnose.Error{Class: diagnose.Other, Line: e.Line}, true
		}
	}
	return first, false
}

func separates(r rune) bool { return strings.ContainsRune(" \t\n;&|()'\"`", r) }

// TestsRan reports whether a test run got under way. From then on its output is
// that of the tests, which print errors on purpose.
func (s *Step) TestsRan() bool {
	const startUp = 60 // lines
	v := s.Run.Verdict
	if !v.Tests && s.Run.Purpose != toolchain.Test {
		return false
	}
	somePassed := v.Tests && v.Passed
	return somePassed || strings.Count(s.Output, "\n") > startUp || len(diagnose.FailedTests(s.Output)) > 0
}

// Harmless reports whether a run of the same command printed the line and still passed.
func (t *Timeline) Harmless(s *Step, line string) bool {
	return slices.ContainsFunc(t.Around(s), func(other *Step) bool {
		passedElsewhere := other.Passed() && other.Event != s.Event
		return passedElsewhere && other.Run.Tool.Name == s.Run.Tool.Name && strings.Contains(other.Output, line)
	})
}

var quoted = text.Pattern("'[^']*'|\"[^\"]*\"|`[^`]*`")

// Key names the failure, whether or not it was cured.
func (f *Episode) Key() format.Key {
	if f.Run == nil {
		return format.TopicError.Key(f.Tool, f.Signature)
	}
	tool := f.Run.Tool
	if !f.Outside && toolchain.AboutCode.In(f.Line) { // the names are all that tells it from the next
		return format.TopicError.Key(tool.Name, f.Signature)
	}
	head := tool.Name
	if !tool.IsScript() {
		head = strings.Replace(tool.Head(), " run ", " ", 1)
	}
	switch f.Class {
	case diagnose.MissingTool:
		if f.Launched() {
			return format.TopicTool.Key(f.Identity())
		}
		return format.TopicTool.Key(f.Subject)
	case diagnose.BadFlag:
		if wrapper := f.Wrapper(); wrapper != "" {
			return format.TopicWrapper.Key(wrapper, tool.Name)
		}
		return format.TopicFlag.Key(head, f.Subject)
	case diagnose.BadValue:
		return format.TopicValue.Key(head, f.Subject)
	case diagnose.BadSubcommand:
		return format.TopicSubcommand.Key(path.Base(f.Rejecter()), f.Subject)
	case diagnose.ExtraArgument:
		return format.TopicArguments.Key(head)
	case diagnose.BadGlob:
		return format.TopicShell.Key("unmatched-glob")
	case diagnose.ReadOnlyName:
		return format.TopicShell.Key("read-only", f.Subject)
	case diagnose.MissingPath:
		return format.TopicMissing.Key(path.Clean(f.Subject))
	}
	return format.TopicError.Key(tool.Name, quoted().ReplaceAllString(f.Signature, "…"))
}

// Launched reports whether the missing tool is one that a launcher was to run.
func (f *Episode) Launched() bool {
	return len(f.Run.Tool.Launcher) > 0 && f.Run.Tool.Name == f.Subject
}

var usage = text.Pattern(`(?m)^Usage: ([a-z][\w-]*) [a-z][\w-]* `)

// Wrapper returns the program that answered in place of the one that was run,
// as happens when an agent's hook rewrites commands.
func (f *Episode) Wrapper() string {
	oftenRewritten := f.Run.Tool.Inspects() || f.Run.Tool.Name == "git"
	if g := usage().FindStringSubmatch(f.Output); g != nil && g[1] != f.Run.Tool.Name && oftenRewritten {
		return g[1]
	}
	return ""
}

// Rejecter returns the program that refused a subcommand: a wrapper, if the
// subcommand is the very tool it was to run.
func (f *Episode) Rejecter() string {
	if f.Run.Tool.Name == f.Subject {
		return f.Run.Args[0]
	}
	return f.Run.Args[f.Run.Tool.At]
}
