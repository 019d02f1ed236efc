package mine

import (
	"fmt"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/extract/transcript"
	"github.com/git-knowledge/git-knowledge/internal/diagnose"
	"github.com/git-knowledge/git-knowledge/internal/handover"
	"github.com/git-knowledge/git-knowledge/internal/shell"
	"github.com/git-knowledge/git-knowledge/internal/text"
	"github.com/git-knowledge/git-knowledge/internal/toolchain"
	"github.com/git-knowledge/git-knowledge/mine/internal/episode"
)

// cures returns each failed command with what then worked. It asks less of a
// cure than a finding does, as it only reminds a session of what it saw itself.
func (r recollection) cures() (lessons []handover.Lesson) {
	positions := map[*transcript.Event]int{}
	for i := range r.Events {
		positions[&r.Events[i]] = i
	}
	failures := map[*episode.Step]*episode.Failure{}
	for _, f := range r.Failures {
		failures[f.Step] = f
	}
	for _, s := range r.Steps {
		f := failures[s]
		rejected := f != nil && r.forgotten.IDs[f.Key().ID()]
		if !s.Failed() || rejected {
			continue
		}
		cure := r.cureOf(s, f)
		if len(cure) == 0 || asksForHelp(cure[len(cure)-1]) && !asksForHelp(s) {
			continue
		}
		if line := r.wordCure(s, tellingError(s, f), cure); line != "" {
			lessons = append(lessons, handover.Lesson{Position: positions[cure[0].Event], Subject: subjectOf(s, f), Text: line})
		}
	}
	return lessons
}

// asksForHelp reports whether a command passes without doing its work.
func asksForHelp(s *episode.Step) bool {
	return slices.Contains(s.Run.Args, "--help") || slices.Contains(s.Run.Args, "--version")
}

func subjectOf(s *episode.Step, f *episode.Failure) string {
	if f != nil {
		return string(f.Key())
	}
	return s.Identity()
}

// cureOf returns the changed command that passed, or the set-up steps and then
// the same command. f is nil unless the failure lay outside the code.
func (r recollection) cureOf(s *episode.Step, f *episode.Failure) []*episode.Step {
	// A wrong guess at a path, or a busy server, is no lesson.
	if f != nil && f.Probes() {
		return nil
	}
	if f != nil && f.Cure != nil {
		return []*episode.Step{f.Cure.Step}
	}
	if !s.Run.Works() || s.Run.Tool.Routine() || diagnose.Passing(tellingError(s, f)) {
		return nil
	}
	var setup []*episode.Step
	for _, next := range r.After(s, episode.CureWithin) {
		again := next.Passed() && next.Run.Tool.Head() == s.Run.Tool.Head()
		switch {
		case next.Edits():
			return nil // whatever passes now may owe it to the edit
		case again && changed(s, next, f != nil):
			return append(setup, next)
		case again && slices.Equal(s.Run.Args, next.Run.Args) && len(setup) == 0:
			return nil
		case again && slices.Equal(s.Run.Args, next.Run.Args):
			return append(setup, next)
		case !again && next.Passed() && next.Prepares():
			setup = append(setup, next)
		}
	}
	return nil
}

// changed reports whether next does the work of a failed command in another way.
// Where the code was at fault, other operands are other work, such as other tests.
func changed(failed, next *episode.Step, outsideCode bool) bool {
	a, b := failed.Run, next.Run
	setting := !slices.Equal(a.Env, b.Env) || !slices.Equal(a.After, b.After) || !slices.Equal(a.Tool.Launcher, b.Tool.Launcher)
	gone, added := lacking(a.Args[a.Tool.At:], b.Args[b.Tool.At:]), lacking(b.Args[b.Tool.At:], a.Args[a.Tool.At:])
	if len(gone)+len(added) == 0 {
		return setting || outsideCode && failed.Where != next.Where
	}
	// Such a flag passes by doing less.
	evades := slices.ContainsFunc(added, func(word string) bool {
		return toolchain.IsEvasiveFlag(shell.FlagName(word)) || toolchain.IsSelectorFlag(shell.FlagName(word))
	})
	const mostChanged = 3
	alike := max(len(gone), len(added)) <= mostChanged && a.Tool.Task == b.Tool.Task
	reflagged := len(gone) == 0 && shell.IsFlag(added[0]) && !toolchain.IsCosmeticFlag(shell.FlagName(added[0]))
	reargued := outsideCode && !narrowed(failed, next, gone, added)
	sameWork := alike && !evades
	return sameWork && (reflagged || reargued)
}

// narrowed reports whether next only runs a part of the tests, which may leave out the one that failed.
func narrowed(failed, next *episode.Step, gone, added []string) bool {
	if failed.Run.Purpose != toolchain.Test || len(added) == 0 || slices.ContainsFunc(next.Run.Args, shell.IsFlag) {
		return false
	}
	return len(gone) == 0 || strings.HasPrefix(added[0], strings.TrimRight(gone[0], "."))
}

// lacking returns the words of a that b lacks.
func lacking(a, b []string) []string {
	return slices.DeleteFunc(slices.Clone(a), func(word string) bool { return slices.Contains(b, word) })
}

// tellingError returns the line of a failed step's output that says most, or "".
func tellingError(s *episode.Step, f *episode.Failure) string {
	if f != nil {
		return f.Line
	}
	if e, ok := diagnose.Lacking(s.Output); ok {
		return e.Line
	}
	if len(s.Run.Errors) > 0 {
		return s.Run.Errors[0].Line
	}
	if output := strings.TrimSpace(s.Output); !strings.Contains(output, "\n") {
		return output
	}
	return ""
}

// wordCure returns "" if the cure cannot be given exactly.
func (r recollection) wordCure(failed *episode.Step, errorLine string, cure []*episode.Step) string {
	const longestFailure, longestCure, mostSteps = 120, 240, 3
	var worked []string
	for _, step := range cure {
		command := r.quote(typed(step))
		if len(command) > longestCure || strings.Contains(command, "\n") || len(cure) > mostSteps {
			return ""
		}
		worked = append(worked, text.Code(command)+r.place(step, failed))
	}
	said := ""
	if errorLine != "" {
		said = " with “" + text.Clip(text.OneLine(r.quote(errorLine)), longestFailure) + "”"
	}
	return fmt.Sprintf("%s%s failed%s. What worked: %s.", text.Code(text.Clip(r.quote(typed(failed)), longestFailure)),
		r.place(failed, cure[len(cure)-1]), said, strings.Join(worked, ", then "))
}

// typed returns a step's command with what set its environment. If that has
// variables, or is fed by a pipe or a here-document, it is the whole line.
func typed(s *episode.Step) string {
	run := s.Run
	if run.Dynamic || run.Filter || strings.Contains(s.Command, "<<") {
		return s.Command
	}
	return strings.Join(append(slices.Clone(run.After), strings.Join(slices.Concat(run.Env, run.Raw), " ")), " && ")
}

// place says where a step ran, unless both it and the other ran at the top.
func (r recollection) place(s, other *episode.Step) string {
	switch {
	case s.Where != ".":
		return " in " + text.Code(r.quote(s.Where))
	case other.Where != ".":
		return " at the top"
	}
	return ""
}
