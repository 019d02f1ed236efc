package extract

import (
	"cmp"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/internal/git"
)

// hermesPlace finds where a session worked that recorded no directory, as those
// of chat gateways and cron do not: the repository in which most of its calls
// ran, provided that it edited no other. Calls in folders such as /tmp, which
// exist and are in no repository, do not count.
func hermesPlace(log Log, _ []string) string {
	s := NewBuilder(log)
	if hermesRead(log, s) != nil || s.Dir != "" {
		return s.Dir
	}
	places := map[string]hermesWorkplace{}
	votes, tops, edited, total := map[string]int{}, map[string]string{}, map[string]bool{}, 0
	for i := range s.Events {
		e := &s.Events[i]
		dir := hermesCallDir(e)
		at, known := places[dir]
		if !known {
			at = hermesWorkplaceOf(dir)
			places[dir] = at
		}
		if at.name == "" {
			continue
		}
		votes[at.name], tops[at.name], total = votes[at.name]+1, cmp.Or(tops[at.name], at.top), total+1
		if e.Kind == Edit && at.repository {
			edited[at.name] = true
		}
	}
	for _, name := range slices.Sorted(maps.Keys(votes)) {
		if 2*votes[name] > total && (len(edited) == 0 || len(edited) == 1 && edited[name]) {
			return tops[name]
		}
	}
	return ""
}

// hermesCallDir returns the folder that a call worked in, or "".
func hermesCallDir(e *Event) string {
	switch {
	case e.Status == Refused:
	case e.Kind == Shell:
		return slashed(hermesDirAfter(e))
	case e.Path != "":
		return path.Dir(joinPath(e.Dir, e.Path))
	}
	return ""
}

// hermesWorkplace is a repository, or a folder that this machine does not have.
type hermesWorkplace struct {
	name, top  string
	repository bool
}

func hermesWorkplaceOf(dir string) hermesWorkplace {
	if below, ok := strings.CutPrefix(dir, "~/"); ok {
		if user, err := os.UserHomeDir(); err == nil {
			dir = path.Join(slashed(user), below)
		}
	}
	if !path.IsAbs(dir) && !hasDrive(dir) {
		return hermesWorkplace{}
	}
	if local := filepath.FromSlash(dir); filepath.IsAbs(local) {
		real, err := filepath.EvalSymlinks(local)
		if top, common, ok := git.Enclosing(cmp.Or(real, local)); ok {
			if spelled, _, ok := git.Enclosing(local); ok && sameFile(spelled, top) {
				top = spelled // so that the recorded paths lie within it
			}
			return hermesWorkplace{common, top, true}
		}
		if err == nil {
			return hermesWorkplace{}
		}
	}
	return hermesWorkplace{name: dir, top: dir}
}
