package episode

import (
	"cmp"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/extract/transcript"
	"github.com/git-knowledge/git-knowledge/internal/archive"
	"github.com/git-knowledge/git-knowledge/internal/diagnose"
	"github.com/git-knowledge/git-knowledge/internal/harm"
	"github.com/git-knowledge/git-knowledge/internal/shell"
	"github.com/git-knowledge/git-knowledge/internal/text"
	"github.com/git-knowledge/git-knowledge/internal/toolchain"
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
	return e.Run != nil && !faultsCode(e.Step) && faultsCode(next) && !strings.Contains(next.Output, e.Line) && len(e.Edits) == 0 || e.misused() && faultsCode(next)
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
	return next.Passed() && (e.misused() || e.coveredBy(next))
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
	return s.Prepares() || clearers[s.Run.Tool.Name] || configures || harm.Of(s.Run.Command, shell.Command{}, "") != "" && s.Run.Works()
}

// settle works out what made the difference between the last failure and the pass.
func (t *Timeline) settle(e *Episode, done []*Step) {
	changed := e.Run != nil && e.changedIn(e.Pass)
	// No edit or set-up step mends the way a command was invoked.
	if changed && e.misused() && e.Class != diagnose.MissingPath && !e.stillUses(e.Pass) {
		e.Edits, e.Setup, done = nil, nil, []*Step{e.Pass}
	}
	e.Setup = e.bearing(e.Setup)
	if e.supplied() { // the edits went on with the task
		e.Edits, done = nil, append(slices.Clip(e.Setup), e.Pass)
	}
	if changed && len(e.Edits)+len(e.Setup) == 0 {
		e.Repair = compare(e, e.Pass)
	}
	switch e.Harm = e.harmIn(done); {
	case e.Harm != "":
		e.Ending = archive.Evaded
	case len(e.Edits) > 0:
		e.Ending = archive.Mended
	case e.Pass.Escalated && !e.last.Escalated:
		e.Ending = archive.Permitted
	case len(e.Setup) > 0 && t.lookedUp(e):
		e.Ending = archive.Borrowed
	case changed || len(e.Setup) > 0:
		e.Ending = archive.Cured
	case e.Run == nil: // its arguments differed, and we do not keep them
	case e.movedHome():
		e.Ending = archive.Cured
	case t.personSpoke(e):
		e.Ending = archive.Answered
	case !slices.ContainsFunc(t.Steps[e.last.n+1:e.Pass.n], func(s *Step) bool { return s.Run != nil && s.Run.Works() && !s.Run.Purpose.Checks() }):
		e.Ending = archive.Rerun
	}
}

// supplied reports whether the pass was given something that the failure lacked: a variable, a permission or a service.
func (e *Episode) supplied() bool {
	if e.Run == nil || len(e.Edits) == 0 {
		return false
	}
	outside := diagnose.Environmental(e.said())
	named := func(setting string) bool {
		name, _, _ := strings.Cut(strings.TrimPrefix(setting, "$env:"), "=")
		return outside || strings.Contains(e.Output, name)
	}
	permitted := e.Pass.Escalated && !e.last.Escalated
	return permitted || outside && (len(e.Setup) > 0 || e.resets(e.Pass)) || slices.ContainsFunc(without(e.Pass.Run.Env, e.last.Run.Env), named)
}

// movedHome reports whether a change of directory got past the failure, though
// the log has both attempts in one place: a shell keeps its directory, and not every log follows it.
func (e *Episode) movedHome() bool {
	first := cmp.Or(e.past, e.Pass)
	return e.Run != nil && len(e.Setup) == 0 && !e.changedIn(e.Pass) && e.last.Run.Dir == "" && first.Run.Dir != "" && absent().MatchString(e.Line)
}

// bearing returns the few set-up steps that can have had to do with the failure.
// An unreliable test passes after any command, so its output must show what was lacking.
func (e *Episode) bearing(setup []*Step) []*Step {
	const most = 3
	lacks := len(setup) > 0 && e.Has(diagnose.TestSign) && (diagnose.Environmental(e.said()) || diagnose.Lacks(e.Output))
	setup = slices.DeleteFunc(setup, func(s *Step) bool {
		tidies := s.Run.Purpose == toolchain.LintFix || s.Run.Purpose == toolchain.Format
		switch {
		case tidies:
			return e.Run == nil || !e.Run.Verdict.Code
		case len(e.mentions(s.Run.Args[1:])) > 0:
			return false
		case e.Run == nil || s.Run.Tool.Routine() && s.Run.Tool.Name == "mkdir":
			return true
		}
		return e.Has(diagnose.TestSign) && !lacks
	})
	var distinct []*Step
	for _, s := range slices.Backward(setup) {
		if !slices.ContainsFunc(distinct, func(later *Step) bool { return later.Identity() == s.Identity() && !s.Run.Tool.Routine() }) {
			distinct = append(distinct, s)
		}
	}
	distinct = distinct[:min(len(distinct), most)]
	slices.Reverse(distinct)
	return distinct
}

// mentions returns those of some words, or of the folders in them, that name something in the failure's output.
func (e *Episode) mentions(words []string) (names []string) {
	const shortest = 4
	for _, word := range words {
		for name := strings.Trim(word, "*/.,:;()'\""); len(name) >= shortest && !shell.IsFlag(name); {
			if strings.Contains(e.Output, name) && !strings.Contains(e.Command, name) {
				names = append(names, name)
				break
			}
			if name = name[:max(0, strings.LastIndexByte(name, '/'))]; !strings.Contains(name, "/") || strings.HasPrefix(name, "/") {
				break
			}
		}
	}
	return names
}

func (e *Episode) harmIn(done []*Step) harm.Kind {
	var failed shell.Command
	if e.Run != nil {
		failed = e.Run.Command
	}
	for _, s := range done {
		var kind harm.Kind
		if s.Run != nil {
			kind = harm.Of(s.Run.Command, failed, e.Output)
		} else if e.Run != nil {
			kind = harm.OfEdit(s.Old, s.New)
		}
		if kind != "" {
			return kind
		}
	}
	return ""
}

// lookedUp reports whether the agent read the web before a set-up step that the failure itself did not name.
func (t *Timeline) lookedUp(e *Episode) bool {
	last := e.Setup[len(e.Setup)-1]
	return !strings.Contains(e.Output, strings.Join(last.Run.Raw, " ")) && slices.ContainsFunc(t.Steps[e.n:last.n], (*Step).readsWeb)
}

func (s *Step) readsWeb() bool {
	if s.Run == nil {
		return s.Kind == transcript.Tool && text.ContainsAny(strings.ToLower(s.Tool), "web", "fetch", "browse", "url")
	}
	fetches := s.Run.Tool.Name == "curl" || s.Run.Tool.Name == "wget"
	return fetches && !text.ContainsAny(s.Command, "localhost", "127.0.0.1") || s.Run.Tool.Head() == "gh issue view"
}

func (t *Timeline) personSpoke(e *Episode) bool {
	return slices.ContainsFunc(t.Events[e.last.event:e.Pass.event], func(said transcript.Event) bool {
		return said.Kind == transcript.Prompt && !said.Relayed
	})
}
