package transcript

import (
	"cmp"
	"path"
	"strings"

	"github.com/git-knowledge/git-knowledge/extract/internal/logpath"
	"github.com/git-knowledge/git-knowledge/internal/diagnose"
	"github.com/git-knowledge/git-knowledge/internal/shell"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// LeaveOut removes what the session did in other repositories: each call that ran
// or wrote there, and each turn that was about nothing else. What the agent said
// after such work in a mixed turn stays, marked [Event.Away].
//
// isOther is given folders as they were recorded, slashed, and absolute or below "~".
func (s *Session) LeaveOut(isOther func(dir string) bool) {
	t := trail{Session: s, isOther: isOther}
	kept := s.Events[:0] // it never overtakes the turn that is being read
	for _, turn := range s.Turns() {
		start := len(kept)
		var here, workedAway bool
		for i := range turn.Events {
			e := &turn.Events[i]
			away, works := t.follow(e)
			workedAway = workedAway || away && works
			if !away {
				here = here || e.Kind == Shell || e.Kind == Edit || e.Kind == View
				e.Away = workedAway && e.Kind == Reply
				kept = append(kept, *e)
			}
		}
		if workedAway && !here {
			kept = kept[:start]
		}
	}
	s.Events = kept
}

// A trail follows a session from folder to folder.
type trail struct {
	*Session
	isOther func(dir string) bool
	// Some shells keep their folder between calls, and not every log says so.
	// Then a lone cd in a call recorded at from has led to the folder to.
	from, to string
}

// follow reports whether a call was in another repository, and whether it did more than look.
func (t *trail) follow(e *Event) (away, works bool) {
	recorded := logpath.Join(cmp.Or(t.Dir, t.root), e.Dir)
	switch e.Kind {
	case Edit, View:
		file := logpath.Join(recorded, e.Path)
		_, inside := t.Path(e.Dir, e.Path)
		setting := !inside && strings.Contains(file, "/.") // such as the agent's own memory or plan
		return e.Path != "" && !setting && t.isOther(path.Dir(file)), e.Kind == Edit
	case Shell:
		return t.followShell(e, recorded)
	}
	return false, false
}

func (t *trail) followShell(e *Event, dir string) (away, works bool) {
	if dir != t.from {
		t.from, t.to = dir, dir
	}
	dir = t.to
	moves := text.ContainsAny(e.Command, "cd ", "pushd ", "-Location ", " -C ")
	if !moves && !t.isOther(dir) {
		return false, false
	}
	runs := e.Runs()
	for i := range runs {
		run := &runs[i]
		if t.isOther(moveTo(moveTo(dir, run.Dir), flagDir(run))) {
			away, works = true, works || run.Works()
		}
	}
	if len(runs) > 0 {
		if last := runs[len(runs)-1].Dir; last != "" && t.to != t.from {
			t.to = moveTo(dir, last) // this shell has been seen to keep its folder
		}
		return away, works
	}
	if after := shell.Parse(e.Command + "\ntrue"); len(after) == 1 && e.Status != Failed && e.Status != Refused {
		dir = moveTo(dir, after[0].Dir)
		if t.isOther(dir) && !strings.Contains(e.Output, "cwd was reset") || !t.isOther(dir) && t.to != t.from {
			t.to = dir
		}
	}
	return t.isOther(dir), false
}

// flagDir returns the folder that a command is sent to by -C, or "".
func flagDir(run *diagnose.Run) string {
	if len(run.Args) > 2 && run.Args[1] == "-C" && (run.Args[0] == "git" || run.Args[0] == "make") {
		return run.Args[2]
	}
	return ""
}

// ranInside reports whether a command of a call ran in the repository.
func (s *Session) ranInside(e *Event, run *diagnose.Run) bool {
	_, inside := s.Path(e.Dir, moveTo(run.Dir, flagDir(run)))
	return inside
}

// moveTo returns where a cd leads, or dir if that cannot be told.
func moveTo(dir, target string) string {
	switch below, lost := strings.CutPrefix(target, shell.Elsewhere); {
	case strings.HasPrefix(below, "/~") && lost:
		return below[1:]
	case lost || strings.Contains(target, "$"):
		return dir
	}
	return logpath.Join(dir, target)
}
