package episode

import (
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/extract/transcript"
	"github.com/git-knowledge/git-knowledge/internal/diagnose"
)

// A pass is a step that surely passed, with the errors that it printed all the same.
type pass struct {
	*Step
	alarms []diagnose.Sign
}

// notePasses finds the passes, and takes what they printed out of every failure's signs.
func (t *Timeline) notePasses() {
	harmless := map[string]bool{}
	for i, s := range t.Steps {
		if !s.Passed() || !s.Run.Works() || s.Run.Tool.Routine() || s.Status != transcript.OK || t.callFailed(i) {
			continue
		}
		p := pass{Step: s}
		// Of several commands, there is no telling which one printed what.
		alone := len(t.passes) == 0 || t.passes[len(t.passes)-1].Event != s.Event
		// A script of the moment may well print another program's errors, from a log.
		ownWords := s.Run.Decides && !s.Run.Tool.Interpreted() && !s.Run.Filter
		if alone && (ownWords || diagnose.ReportsSuccess(s.Output) && interpreter(s.Run) == "") {
			p.alarms = diagnose.Alarms(s.Output)
		}
		for _, alarm := range p.alarms {
			harmless[alarm.Shape] = true
		}
		t.passes = append(t.passes, p)
	}
	for _, s := range t.Steps {
		s.signs = slices.DeleteFunc(s.signs, func(sign diagnose.Sign) bool { return harmless[sign.Shape] })
	}
}

// callFailed reports whether any command of a step's line failed.
func (t *Timeline) callFailed(step int) bool {
	event := t.Steps[step].Event
	for step > 0 && t.Steps[step-1].Event == event {
		step--
	}
	for ; step < len(t.Steps) && t.Steps[step].Event == event; step++ {
		if t.Steps[step].Failed() || t.Steps[step].faulty {
			return true
		}
	}
	return false
}

// Work names what a command does, where, and with which variables, whatever its flags and operands.
func (s *Step) Work() string {
	if s.Run == nil {
		return ""
	}
	var words []string
	if s.Where != "." && s.Inside {
		words = append(words, "cd", s.Where, "&&")
	}
	for _, setting := range s.Run.Env {
		name, _, _ := strings.Cut(setting, "=")
		words = append(words, name+"=…")
	}
	return strings.Join(append(words, s.Identity()), " ")
}

// Passes returns the work of the commands that passed without being narrowed to some of the tests.
func (t *Timeline) Passes() (works []string) {
	for _, p := range t.passes {
		if p.whole() {
			works = append(works, t.Clean(p.Work()))
		}
	}
	slices.Sort(works)
	return slices.Compact(works)
}
