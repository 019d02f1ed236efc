package cursor

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/extract/internal/agent"
	"github.com/git-knowledge/git-knowledge/extract/internal/jsonval"
	"github.com/git-knowledge/git-knowledge/extract/internal/logpath"
	"github.com/git-knowledge/git-knowledge/extract/logfile"
	"github.com/git-knowledge/git-knowledge/extract/transcript"
)

func files(home string, _ []string) (paths []string) {
	for _, pattern := range []string{"*.jsonl", "*/*.jsonl", "*/subagents/*.jsonl"} {
		paths = append(paths, agent.Glob(home, "projects/*/agent-transcripts/"+pattern)...)
	}
	return paths
}

// projectFolder returns the folder, named for the workspace, in which
// Cursor keeps a log, or "" if the log is elsewhere.
func projectFolder(file logfile.File) string {
	i := strings.LastIndex(filepath.ToSlash(file.Path), "/agent-transcripts/")
	if i < 0 || !file.OnDisk() {
		return ""
	}
	return file.Path[:i]
}

// slugOf keeps what every version keeps of a path in a folder's name: its
// runs of ASCII letters and digits. Each ends in a dash, so a parent's slug is a prefix.
func slugOf(dir string) (slug string) {
	separates := func(r rune) bool {
		letter := 'a' <= r && r <= 'z'
		digit := '0' <= r && r <= '9'
		return !letter && !digit
	}
	for word := range strings.FieldsFuncSeq(strings.ToLower(dir), separates) {
		slug += word + "-"
	}
	return slug
}

// workspaces returns the folders with the log's slug in which its calls worked.
func (c *reader) workspaces() (dirs []string) {
	folder := projectFolder(c.Log.File)
	if folder == "" {
		return nil
	}
	slug := slugOf(filepath.Base(folder))
	tried := map[string]bool{}
	for i := range c.Events {
		dir := c.Events[i].Dir
		if file := c.Events[i].Path; file != "" {
			dir = path.Dir(logpath.Slashed(file))
		}
		const longestPath = 4096
		for ; logpath.IsAbs(dir) && len(dir) < longestPath && !tried[dir]; dir = path.Dir(dir) {
			tried[dir] = true
			if slugOf(dir) == slug {
				dirs = append(dirs, dir)
				break
			}
		}
	}
	return dirs
}

// place works out a log's directory from its slug, which shop/web,
// shop-web and shop_web share. The paths in the log tell them apart. A log with
// none is placed only if a single folder is known to have the slug.
func place(log logfile.Log, roots []string) string {
	folder := projectFolder(log.File)
	slug := slugOf(filepath.Base(folder))
	near := slices.IndexFunc(roots, func(root string) bool { return strings.HasPrefix(slug, slugOf(root)) })
	if folder == "" || near < 0 {
		return ""
	}
	c := &reader{Builder: transcript.NewBuilder(log)}
	if _, err := logfile.Scan(log.File, c.Record); err != nil {
		return ""
	}
	dirs := c.workspaces()
	if dirs == nil {
		dirs = folders(filepath.VolumeName(roots[near])+string(filepath.Separator), slug)
		// These two may have been deleted since.
		for _, dir := range append([]string{trustedWorkspace(folder)}, roots...) {
			if dir != "" && slugOf(dir) == slug && !slices.Contains(dirs, logpath.Slashed(dir)) {
				dirs = append(dirs, logpath.Slashed(dir))
			}
		}
	}
	if len(dirs) != 1 {
		return ""
	}
	return filepath.FromSlash(dirs[0])
}

// folders lists the folders below dir that have a slug.
func folders(dir, slug string) (dirs []string) {
	entries, _ := os.ReadDir(dir) // nobody worked where they cannot read
	for _, entry := range entries {
		if !entry.IsDir() {
			continue
		}
		below := filepath.Join(dir, entry.Name())
		if own := slugOf(below); own == slug {
			dirs = append(dirs, logpath.Slashed(below))
		} else if strings.HasPrefix(slug, own) {
			dirs = append(dirs, folders(below, slug)...)
		}
	}
	return dirs
}

// trustedWorkspace returns the workspace that Cursor's CLI noted in a project folder, or "".
func trustedWorkspace(folder string) string {
	var marker struct {
		Workspace string `json:"workspacePath"`
	}
	if data, err := os.ReadFile(filepath.Join(folder, ".workspace-trusted")); err != nil || jsonval.Decode(data, &marker) != nil {
		return ""
	}
	return marker.Workspace
}

// commandDir stands in for the workspace of a log that has left its folder: the
// highest folder in which a command ran, if the first edit is inside it.
func (c *reader) commandDir() (dir string) {
	edit := slices.IndexFunc(c.Events, func(e transcript.Event) bool { return e.Kind == transcript.Edit })
	if edit < 0 {
		return ""
	}
	edited := logpath.Slashed(c.Events[edit].Path)
	for i := range c.Events {
		ran := c.Events[i].Dir
		higher := dir == "" || len(ran) < len(dir)
		if higher && logpath.IsAbs(ran) && logpath.Within(ran, edited) {
			dir = ran
		}
	}
	return dir
}
