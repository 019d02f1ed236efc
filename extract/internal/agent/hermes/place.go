package hermes

import (
	"cmp"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/extract/internal/agent"
	"github.com/git-knowledge/git-knowledge/extract/internal/logpath"
	"github.com/git-knowledge/git-knowledge/extract/logfile"
	"github.com/git-knowledge/git-knowledge/extract/transcript"
	"github.com/git-knowledge/git-knowledge/internal/git"
)

// place finds where a session worked that recorded no directory, as those
// of chat gateways and cron do not: the repository in which most of its calls
// ran, provided that it edited no other. Calls in folders such as /tmp, which
// exist and are in no repository, do not count.
func place(log logfile.Log, _ []string) string {
	s := transcript.NewBuilder(log)
	if read(log, s) != nil || s.Dir != "" {
		return s.Dir
	}
	places := map[string]workplace{}
	votes := map[string]int{}
	tops := map[string]string{}
	edited := map[string]bool{}
	total := 0
	for i := range s.Events {
		e := &s.Events[i]
		dir := callDir(e)
		at, known := places[dir]
		if !known {
			at = workplaceOf(dir)
			places[dir] = at
		}
		if at.name == "" {
			continue
		}
		votes[at.name]++
		tops[at.name] = cmp.Or(tops[at.name], at.top)
		total++
		if e.Kind == transcript.Edit && at.repository {
			edited[at.name] = true
		}
	}
	for _, name := range slices.Sorted(maps.Keys(votes)) {
		editedNoOther := len(edited) == 0 || len(edited) == 1 && edited[name]
		if 2*votes[name] > total && editedNoOther {
			return tops[name]
		}
	}
	return ""
}

// callDir returns the folder that a call worked in, or "".
func callDir(e *transcript.Event) string {
	switch {
	case e.Status == transcript.Refused:
	case e.Kind == transcript.Shell:
		return logpath.Slashed(dirAfter(e))
	case e.Path != "":
		return path.Dir(logpath.Join(e.Dir, e.Path))
	}
	return ""
}

// workplace is a repository, or a folder that this machine does not have.
type workplace struct {
	name, top  string
	repository bool
}

func workplaceOf(dir string) workplace {
	if below, ok := strings.CutPrefix(dir, "~/"); ok {
		if user, err := os.UserHomeDir(); err == nil {
			dir = path.Join(logpath.Slashed(user), below)
		}
	}
	if !logpath.IsAbs(dir) {
		return workplace{}
	}
	if local := filepath.FromSlash(dir); filepath.IsAbs(local) {
		real, err := filepath.EvalSymlinks(local)
		if top, common, ok := git.Enclosing(cmp.Or(real, local)); ok {
			if spelled, _, ok := git.Enclosing(local); ok && agent.SameFile(spelled, top) {
				top = spelled // so that the recorded paths lie within it
			}
			return workplace{common, top, true}
		}
		if err == nil {
			return workplace{}
		}
	}
	return workplace{name: dir, top: dir}
}
