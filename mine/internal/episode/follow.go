package episode

import (
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/extract/transcript"
	"github.com/git-knowledge/git-knowledge/internal/archive"
	"github.com/git-knowledge/git-knowledge/internal/diagnose"
	"github.com/git-knowledge/git-knowledge/internal/harm"
	"github.com/git-knowledge/git-knowledge/internal/shell"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// patience is how many calls may separate one attempt at some work from the next.
const patience = 25

// follow goes through what was done after a failure, until the same work passes.
// It notes in repeats the steps that only met the failure again.
func (t *Timeline) follow(e *Episode, repeats map[*Step]bool) {
	e.Ending = archive.Left
	var done []*Step // all that changed anything, attempts included
	for _, next := range t.Steps[e.n+1:] {
		if next.call > e.last.call+patience {
			break
		}
		if next.Thread != e.Thread || next.Event == e.last.Event {
			continue
		}
		same := e.sameWork(next) && (e.past == nil || next.Identity() == e.past.Identity())
		switch {
		case same && e.recursIn(next):
			repeats[next] = true
			e.Tried = append(e.Tried, e.Setup...)
			e.try(next)
			e.last, e.Setup, e.past = next, nil, nil
		case same && e.overcomeBy(next):
			e.Pass, e.Instead = next, nil
			t.settle(e, append(done, next))
			return
		case e.past != nil: // the rest is about another failure
		case same && e.leftBehindBy(next):
			e.past = next
		case same && len(next.signs) > 0:
			e.try(next)
			e.overtaken = true
		case e.Instead == nil && e.standsIn(next):
			e.Instead = next
		case e.Run != nil && next.changesCode():
			e.Edits, done = append(e.Edits, next), append(done, next)
		case !same && next.setsUp():
			e.Setup, done = append(e.Setup, next), append(done, next)
		}
	}
	if e.past != nil && e.misused() {
		e.Pass, e.Instead = e.past, nil
		t.settle(e, append(done, e.past))
		return
	}
	e.Setup = nil
}

// standsIn reports whether the agent made do with next, soon and without touching the code.
func (e *Episode) standsIn(next *Step) bool {
	const soon = 6 // calls
	if e.Run == nil || !next.Passed() || len(e.Edits) > 0 || next.call > e.last.call+soon {
		return false
	}
	return e.Run.Purpose.Checks() && next.Run.Purpose == e.Run.Purpose && !idles(e.Step, next) && e.harmIn([]*Step{next}) == ""
}

// leftBehindBy reports whether another attempt got as far as the code, which the failed one did not.
func (e *Episode) leftBehindBy(next *Step) bool {
	if e.Run == nil || !faultsCode(next) || e.digresses(next) {
		return false
	}
	gone := !faultsCode(e.Step) && !strings.Contains(next.Output, e.Line)
	return e.misused() || gone && len(e.Edits) == 0
}

// try notes an attempt that failed, if it was another way of doing the work.
func (e *Episode) try(next *Step) {
	if e.Run != nil && e.resets(next) && !faultsCode(next) {
		e.Tried = append(e.Tried, next)
	}
}

func (e *Episode) recursIn(next *Step) bool {
	return slices.ContainsFunc(next.signs, func(s diagnose.Sign) bool { return s.Shape == e.Signs[0].Shape }) ||
		e.Outside && next.Failed() && strings.Contains(next.Output, e.Line)
}

// faultsCode reports whether a command ran far enough to find fault with the code.
func faultsCode(s *Step) bool {
	testsRan := s.Failed() && s.Run.Verdict.Tests && s.TestsRan()
	return testsRan || s.Failed() && s.Run.Verdict.Code
}

// overcomeBy reports whether another attempt at the work got past the failure.
func (e *Episode) overcomeBy(next *Step) bool {
	if e.Run == nil {
		return next.Status == transcript.OK
	}
	if strings.Contains(next.Output, e.Line) || idles(e.Step, next) {
		return false
	}
	return next.Passed() && !e.digresses(next) && (e.misused() || e.coveredBy(next))
}

// digresses reports whether next has several flags in place of the refused one: the agent is trying something else.
func (e *Episode) digresses(next *Step) bool {
	return e.Class == diagnose.BadFlag && len(without(options(next.Run), options(e.Run))) > 1
}

// misused reports whether the command was refused before it could do anything.
func (e *Episode) misused() bool {
	return e.Class != diagnose.Other || e.Status == transcript.Refused
}

func (s *Step) changesCode() bool {
	if s.Run == nil {
		return s.Edits()
	}
	tool := s.Run.Tool
	moves := tool.Name == "git" && len(tool.Sub) > 0 && codeMovers[tool.Sub[0]]
	inPlace := (tool.Name == "sed" || tool.Name == "perl") && slices.ContainsFunc(s.Run.Args, func(word string) bool { return shell.IsFlag(word) && strings.Contains(word, "i") })
	return !s.Failed() && (moves || inPlace)
}

var (
	codeMovers = text.Words("stash checkout switch restore reset pull rebase merge apply revert clean cherry-pick")
	clearers   = text.Words("kill pkill mv Remove-Item del rmdir")
)

// setsUp reports whether a command can be what another was missing.
func (s *Step) setsUp() bool {
	if s.Run == nil || s.Failed() || len(s.signs) > 0 || s.Status == transcript.Refused {
		return false
	}
	configures := s.Run.Tool.Head() == "git config" && len(operands(s.Run)) > 1
	harms := s.Run.Works() && harm.Of(s.Run.Command, shell.Command{}, "") != ""
	return s.Prepares() || clearers[s.Run.Tool.Name] || configures || harms
}
