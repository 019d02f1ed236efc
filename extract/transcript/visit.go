package transcript

import (
	"path"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/extract/internal/logpath"
	"github.com/git-knowledge/git-knowledge/internal/diagnose"
)

// Folders returns where the session's calls ran, read or wrote, once or more
// for each call, in the form that [Session.LeaveOut] gives them.
func (s *Session) Folders() (dirs []string) {
	t := trail{Session: s, isOther: func(dir string) bool {
		dirs = append(dirs, dir)
		return false
	}}
	for i := range s.Events {
		t.follow(&s.Events[i])
	}
	return dirs
}

// KeepVisit is [Session.LeaveOut] for a session that started outside the
// repository, where nothing is ours unless it shows that it is. A turn stays if
// it worked here, or looked here and nowhere else. One without calls stays if the
// session went nowhere else, and it follows a turn that stays or names the repository.
func (s *Session) KeepVisit(isOther func(dir string) bool) {
	start := logpath.Slashed(s.Dir)
	// A look around in the folder where it started, or at a scratch file, leads nowhere else.
	neutral := func(dir string) bool { return dir == start || dir == "/tmp" }
	var left bool
	t := trail{Session: s, isOther: func(dir string) bool {
		other := isOther(dir)
		left = left || other && !neutral(dir)
		return other
	}}
	var visits []visit
	for _, turn := range s.Turns() {
		left = false
		v := t.visit(turn.Events)
		v.elsewhere = v.elsewhere || left
		visits = append(visits, v)
	}
	onlyHere := !slices.ContainsFunc(visits, func(v visit) bool { return v.elsewhere })
	name := path.Base(s.root)
	var kept []Event
	stays, came := false, false
	for _, v := range visits {
		names := slices.ContainsFunc(v.events, func(e Event) bool { return e.Kind == Prompt && strings.Contains(e.Text, name) })
		stays = v.worked || v.looked && !v.elsewhere || onlyHere && !v.outside && (stays || names)
		came = came || stays && v.looked
		for _, e := range v.events {
			e.Away = v.elsewhere && e.Kind == Reply
			if stays {
				kept = append(kept, e)
			}
		}
	}
	s.Events = nil
	if came {
		s.Events = kept
	}
}

// A visit is a turn of a session that started outside the repository.
type visit struct {
	events         []Event // without the calls outside
	looked, worked bool    // in the repository; work is a look too
	outside        bool    // it made a call that was not in the repository
	elsewhere      bool    // it worked outside, or looked into another folder
}

func (t *trail) visit(turn []Event) (v visit) {
	for i := range turn {
		e := &turn[i]
		away, works := t.follow(e)
		switch {
		case e.Kind == Tool:
			_, inside := t.Path(e.Dir, ".")
			away = !inside // it may have searched every project
		case e.Kind == Edit || e.Kind == View:
			_, inside := t.Path(e.Dir, e.Path)
			works = works && (away || inside) // the agent's own plan is no work
			away = !inside
		case e.Kind == Shell && !away:
			works = slices.ContainsFunc(e.Runs(), func(run diagnose.Run) bool { return run.Works() })
		}
		if away {
			v.outside, v.elsewhere = true, v.elsewhere || works
			continue
		}
		v.events = append(v.events, *e)
		if e.IsCall() && e.Kind != Tool {
			v.looked, v.worked = true, v.worked || works
		}
	}
	return v
}
