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

// settle works out what made the difference between the last failure and the pass.
func (t *Timeline) settle(e *Episode, done []*Step) {
	changed := e.Run != nil && e.changedIn(e.Pass)
	e.Reargued = changed && !slices.Equal(e.Run.Args, e.Pass.Run.Args)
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
		case e.Reargued && !s.provides():
			return true // the change to the command is the likelier cure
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

// provides reports whether a command makes, fetches or starts something.
func (s *Step) provides() bool {
	makes := slices.Contains([]toolchain.Purpose{toolchain.Build, toolchain.Generate, toolchain.Migrate}, s.Run.Purpose)
	return makes || s.installs() || slices.ContainsFunc(s.Run.Args[1:], func(word string) bool {
		return toolchain.IsProvider(word[strings.LastIndex(word, ":")+1:])
	})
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
