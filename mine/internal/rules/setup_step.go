package rules

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/diagnose"
	"github.com/git-knowledge/git-knowledge/internal/text"
	"github.com/git-knowledge/git-knowledge/internal/toolchain"
)

// setupSteps learns the command that a failed one was waiting for: the same
// command fails, one other command runs, no file is edited, and then it works.
func setupSteps(o *observer) {
	for _, s := range o.steps {
		if !s.failed() || !s.inside || !s.run.Works() || s.run.Tool.Routine() {
			continue
		}
		steps := o.setupFor(s)
		if len(steps) == 0 {
			continue
		}
		setup := steps[len(steps)-1]
		if (setup.run.Purpose == toolchain.LintFix || setup.run.Purpose == toolchain.Format) && !s.run.Verdict.Code {
			continue
		}
		target := removedFolder(o, setup)
		e, ok := o.errorAbout(s, target)
		// A flaky test passes after any command, so the error must show what was lacking.
		if target == "" && (!ok || testsRan(s)) {
			e, ok = diagnose.Lacking(s.Output)
			ok = ok && provides(setup) && !o.harmless(s, e.Line)
		}
		if !ok {
			continue
		}
		var commands []string
		for _, step := range steps {
			commands = append(commands, example(step.run))
		}
		c := Candidate{Need: 2, Finding: format.Finding{
			Key: format.TopicSetup.Key(identity(s.run), identity(setup.run)), Kind: format.Pitfall, Confidence: verified,
			Trigger: diagnose.Signature(o.clean(e.Line), target), Fix: strings.Join(commands, " && "), Dir: setup.where, Tags: []string{s.run.Tool.Name},
		}}
		if i := slices.IndexFunc(o.failures, func(known *failure) bool { return known.step == s }); i >= 0 {
			f := o.failures[i]
			if e = f.Error; f.explained || e.Class != diagnose.Other && e.Class != diagnose.MissingTool && e.Class != diagnose.MissingPath {
				continue
			}
			f.explained, c.Trigger, c.Supersedes = true, f.signature, []format.ID{o.id(f.key().Open())}
			// Filed under the error, it answers every session that met that error.
			c.Key, c.Need = f.key(), 1
			if target != "" && !strings.Contains(e.Line, target) {
				continue
			}
		}
		if strings.Contains(s.Output, c.Fix) {
			continue // the error says as much itself
		}
		remedy := text.Code(c.Fix)
		if setup.where != s.where {
			remedy += " " + directory("in", setup.where)
		}
		c.Content = fmt.Sprintf("When %s fails with %s, run %s and try again.", text.Code(brief(s.run)), o.said(e.Line), remedy)
		if target != "" {
			c.Key, c.Need, c.Fix = format.TopicSetup.Key("remove", target), 2, ""
			c.Content = fmt.Sprintf("Leftovers in %s make %s fail with %s; delete them and try again.",
				text.Code(target+"/"), text.Code(brief(s.run)), o.said(e.Line))
		}
		o.report(c, s.Event, e.Line)
	}
}

// prepares reports whether a command can be what another was missing.
func prepares(s *step) bool {
	tool := s.run.Tool
	switch {
	case tool.Name == "git":
		return tool.Program().Prepares.Has(strings.Join(tool.Sub, " "))
	case slices.ContainsFunc(s.run.Args, func(word string) bool {
		return toolchain.IsEvasiveFlag(word) && word != "-DskipTests" || word == "-version"
	}):
		return false
	case tool.Routine():
		return tool.Program().Is(toolchain.Preparer)
	}
	checks := s.run.Purpose.Checks() && s.run.Purpose != toolchain.Build
	return s.run.Works() && !s.run.Filter && !checks && interpreter(s.run) == "" && tool.Name != "gh"
}

// provides reports whether a command makes, fetches or starts something.
func provides(s *step) bool {
	return slices.Contains([]toolchain.Purpose{toolchain.Build, toolchain.Generate, toolchain.Migrate}, s.run.Purpose) ||
		slices.ContainsFunc(s.run.Args[1:], func(word string) bool { return toolchain.IsProvider(word[strings.LastIndex(word, ":")+1:]) })
}

// setupFor returns what ran between a failure and its next success, if that
// was one command, or a few that were given as one line.
func (o *observer) setupFor(failed *step) (setup []*step) {
	const most = 3
	for _, next := range o.after(failed, cureWithin) {
		switch {
		case next.edits():
			return nil
		case next.run == nil:
		case identity(next.run) == identity(failed.run) && next.where == failed.where:
			same := slices.Equal(next.run.Env, failed.run.Env) && (slices.Equal(next.run.Args, failed.run.Args) || failed.run.Tool.Name == "git")
			// Once a missing tool is there, it matters little what it is asked or what it finds.
			missing := len(failed.run.Errors) > 0 && failed.run.Errors[0].Class == diagnose.MissingTool &&
				!strings.Contains(next.Output, failed.run.Errors[0].Line) && slices.Equal(next.run.Env, failed.run.Env) && next.run.Args[0] == failed.run.Args[0]
			if next.passed() && same || missing && (next.passed() || next.run.Verdict.Code || next.run.Verdict.Tests) {
				return setup
			}
			if next.passed() || setup != nil {
				return nil
			}
		case next.run.Tool.Head() == "git stash" || next.run.Tool.Head() == "git checkout" || slices.Contains(next.run.Args, "-i"):
			return nil // the code changed after all
		case prepares(next) && !next.failed():
			switch n := len(setup); {
			case !next.inside || next.run.Dynamic:
				return nil
			case n == 0 || n == 1 && identity(setup[0].run) == identity(next.run):
				setup = []*step{next}
			case n < most && setup[0].Event == next.Event && setup[0].where == next.where && next.run.Tool.Name != "rm":
				setup = append(setup, next)
			default:
				return nil
			}
		}
	}
	return nil
}

// removedFolder returns the folder whose contents an rm removed, or "".
func removedFolder(o *observer, s *step) string {
	if s.run.Tool.Name != "rm" {
		return ""
	}
	last, _ := o.Path(s.Dir, s.run.Args[len(s.run.Args)-1])
	if dir := path.Dir(last); strings.Count(last, "/") >= 2 || strings.HasSuffix(last, "*") {
		return dir
	}
	return last
}

// errorAbout picks the error that a set-up step cured: the one that mentions
// what was removed, if anything was.
func (o *observer) errorAbout(s *step, removed string) (diagnose.Error, bool) {
	for _, e := range s.run.Errors {
		if strings.Contains(e.Line, removed) && !diagnose.Passing(e.Line) && !o.harmless(s, e.Line) {
			return e, true
		}
	}
	return diagnose.Error{}, false
}
