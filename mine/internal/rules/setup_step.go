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
	"github.com/git-knowledge/git-knowledge/mine/internal/episode"
)

// setupSteps learns the command that a failed one was waiting for: the same
// command fails, one other command runs, no file is edited, and then it works.
func setupSteps(o *observer) {
	for _, s := range o.Steps {
		if !s.Failed() || !s.Inside || !s.Run.Works() || s.Run.Tool.Routine() {
			continue
		}
		steps := o.setupFor(s)
		if len(steps) == 0 {
			continue
		}
		setup := steps[len(steps)-1]
		if (setup.Run.Purpose == toolchain.LintFix || setup.Run.Purpose == toolchain.Format) && !s.Run.Verdict.Code {
			continue
		}
		target := removedFolder(o, setup)
		e, ok := o.errorAbout(s, target)
		// A flaky test passes after any command, so the error must show what was lacking.
		if target == "" && (!ok || s.TestsRan()) {
			e, ok = diagnose.Lacking(s.Output)
			ok = ok && provides(setup) && !o.Harmless(s, e.Line)
		}
		if !ok {
			continue
		}
		var commands []string
		for _, step := range steps {
			commands = append(commands, example(step.Run))
		}
		c := Candidate{Need: 2, Finding: format.Finding{
			Key: format.TopicSetup.Key(s.Identity(), setup.Identity()), Kind: format.Pitfall, Confidence: verified,
			Trigger: diagnose.Signature(o.Clean(e.Line), target), Fix: strings.Join(commands, " && "), Dir: setup.Where, Tags: []string{s.Run.Tool.Name},
		}}
		if i := slices.IndexFunc(o.Failures, func(known *episode.Failure) bool { return known.Step == s }); i >= 0 {
			f := o.Failures[i]
			if e = f.Error; o.explained[f] || e.Class != diagnose.Other && e.Class != diagnose.MissingTool && e.Class != diagnose.MissingPath {
				continue
			}
			o.explained[f] = true
			c.Trigger, c.Supersedes = f.Signature, []format.ID{o.id(f.Key().Open())}
			// Filed under the error, it answers every session that met that error.
			c.Key, c.Need = f.Key(), 1
			if target != "" && !strings.Contains(e.Line, target) {
				continue
			}
		}
		if strings.Contains(s.Output, c.Fix) {
			continue // the error says as much itself
		}
		remedy := text.Code(c.Fix)
		if setup.Where != s.Where {
			remedy += " " + directory("in", setup.Where)
		}
		c.Content = fmt.Sprintf("When %s fails with %s, run %s and try again.", text.Code(brief(s.Run)), o.said(e.Line), remedy)
		if target != "" {
			c.Key, c.Need, c.Fix = format.TopicSetup.Key("remove", target), 2, ""
			c.Content = fmt.Sprintf("Leftovers in %s make %s fail with %s; delete them and try again.",
				text.Code(target+"/"), text.Code(brief(s.Run)), o.said(e.Line))
		}
		o.report(c, s.Event, e.Line)
	}
}

// provides reports whether a command makes, fetches or starts something.
func provides(s *episode.Step) bool {
	return slices.Contains([]toolchain.Purpose{toolchain.Build, toolchain.Generate, toolchain.Migrate}, s.Run.Purpose) ||
		slices.ContainsFunc(s.Run.Args[1:], func(word string) bool { return toolchain.IsProvider(word[strings.LastIndex(word, ":")+1:]) })
}

// setupFor returns what ran between a failure and its next success, if that
// was one command, or a few that were given as one line.
func (o *observer) setupFor(failed *episode.Step) (setup []*episode.Step) {
	const most = 3
	for _, next := range o.After(failed, episode.CureWithin) {
		switch {
		case next.Edits():
			return nil
		case next.Run == nil:
		case next.Identity() == failed.Identity() && next.Where == failed.Where:
			same := slices.Equal(next.Run.Env, failed.Run.Env) && (slices.Equal(next.Run.Args, failed.Run.Args) || failed.Run.Tool.Name == "git")
			// Once a missing tool is there, it matters little what it is asked or what it finds.
			missing := len(failed.Run.Errors) > 0 && failed.Run.Errors[0].Class == diagnose.MissingTool &&
				!strings.Contains(next.Output, failed.Run.Errors[0].Line) && slices.Equal(next.Run.Env, failed.Run.Env) && next.Run.Args[0] == failed.Run.Args[0]
			if next.Passed() && same || missing && (next.Passed() || next.Run.Verdict.Code || next.Run.Verdict.Tests) {
				return setup
			}
			if next.Passed() || setup != nil {
				return nil
			}
		case next.Run.Tool.Head() == "git stash" || next.Run.Tool.Head() == "git checkout" || slices.Contains(next.Run.Args, "-i"):
			return nil // the code changed after all
		case next.Prepares() && !next.Failed():
			switch n := len(setup); {
			case !next.Inside || next.Run.Dynamic:
				return nil
			case n == 0 || n == 1 && setup[0].Identity() == next.Identity():
				setup = []*episode.Step{next}
			case n < most && setup[0].Event == next.Event && setup[0].Where == next.Where && next.Run.Tool.Name != "rm":
				setup = append(setup, next)
			default:
				return nil
			}
		}
	}
	return nil
}

// removedFolder returns the folder whose contents an rm removed, or "".
func removedFolder(o *observer, s *episode.Step) string {
	if s.Run.Tool.Name != "rm" {
		return ""
	}
	last, _ := o.Path(s.Dir, s.Run.Args[len(s.Run.Args)-1])
	if dir := path.Dir(last); strings.Count(last, "/") >= 2 || strings.HasSuffix(last, "*") {
		return dir
	}
	return last
}

// errorAbout picks the error that a set-up step cured: the one that mentions
// what was removed, if anything was.
func (o *observer) errorAbout(s *episode.Step, removed string) (diagnose.Error, bool) {
	for _, e := range s.Run.Errors {
		if strings.Contains(e.Line, removed) && !diagnose.Passing(e.Line) && !o.Harmless(s, e.Line) {
			return e, true
		}
	}
	return diagnose.Error{}, false
}
