package gate

import (
	"path"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/extract/transcript"
	"github.com/git-knowledge/git-knowledge/mine/internal/condense"
)

// PathsAmong returns the names that are files which the session read or edited.
// A bare file name counts if it can be only one.
func (w *Witness) PathsAmong(names []string) (paths []string) {
	for _, name := range names {
		var files []string
		for i := range w.Events {
			if e := &w.Events[i]; e.Path != "" && e.Status != transcript.Failed {
				if file, inside := w.Path(e.Dir, e.Path); inside && strings.HasSuffix("/"+file, "/"+path.Clean(name)) && !slices.Contains(files, file) {
					files = append(files, file)
				}
			}
		}
		if len(files) == 1 && condense.Clean(w.Session, files[0]) == files[0] {
			paths = append(paths, files[0])
		}
	}
	return paths
}

// PathsOf returns the files that a claim with these names is about: those among
// the names, or else the one or two in which the session wrote one of them.
func (w *Witness) PathsOf(names []string) (paths []string) {
	const most = 2
	if named := w.PathsAmong(names); len(named) > 0 {
		return slices.Compact(slices.Sorted(slices.Values(named)))
	}
	for i := range w.Events {
		e := &w.Events[i]
		if e.New != "" && slices.ContainsFunc(names, func(name string) bool { return holdsName(e.New, name) }) {
			paths = append(paths, w.Edited(w.Events[i:i+1])...)
		}
	}
	if paths = slices.Compact(slices.Sorted(slices.Values(paths))); len(paths) > most {
		return nil
	}
	return paths
}
